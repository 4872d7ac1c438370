"""Fits a long conversation into a model's context. The task and the latest turn always stay whole."""

from collections.abc import Iterator, Sequence
from itertools import chain

from engine.model.messages import Conversation, Message, Prompt, Reply, ToolResult
from engine.model.tokens import likely_input_tokens

STRIDE = 4  # turns that go at once, since each cut voids the provider's cache of all that follows it
DROPPED_RESULT = "(left out to save room)"
DROPPED_TURNS = "Your first {} steps are left out below, to save room. What they did still holds."


def trimmed(conversation: Conversation, room: int) -> Conversation:
    """The least cut that fits `room` tokens, or else the deepest."""
    for cut in chain([conversation], _cuts(conversation)):
        if likely_input_tokens(cut) <= room:
            break
    return cut


def _cuts(conversation: Conversation) -> Iterator[Conversation]:
    """Tools' oldest results go first, for the model's own code and notes say more. Then whole turns."""
    task, *rest = conversation.messages
    assert isinstance(task, Prompt)
    starts = [place for place, message in enumerate(rest) if isinstance(message, Reply)]
    if len(starts) < 2:
        return
    depths = [*range(STRIDE, len(starts) - 1, STRIDE), len(starts) - 1]
    for turns in depths:
        bare = [*_without_results(rest[: starts[turns]]), *rest[starts[turns] :]]
        yield conversation.model_copy(update={"messages": (task, *bare)})
    for turns in depths:
        told = task.model_copy(update={"aside": f"{task.aside}\n\n{DROPPED_TURNS.format(turns)}"})
        yield conversation.model_copy(update={"messages": (told, *bare[starts[turns] :])})


def _without_results(messages: Sequence[Message]) -> Iterator[Message]:
    for message in messages:
        is_long = isinstance(message, ToolResult) and len(message.text) > len(DROPPED_RESULT)
        yield message.model_copy(update={"text": DROPPED_RESULT}) if is_long else message
