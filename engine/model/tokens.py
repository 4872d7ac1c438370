"""Counting tokens without a tokeniser, since an endpoint may serve any model."""

import re
from functools import lru_cache

from engine.model.messages import Conversation, Prompt, Reply, Usage, transcript

# What a chat template may add around the text.
_PER_CALL, _PER_MESSAGE, _PER_TOOL = 128, 32, 256
# A picture fits one 512-pixel tile. Most models count a few hundred tokens for that, the dearest 8,500.
_MOST_PER_PICTURE, _LIKELY_PER_PICTURE = 8_500, 300

_TOKEN = re.compile(r" ?[A-Za-z]{1,5}|\s+|.")


def most_input_tokens(conversation: Conversation) -> int:
    """An upper bound: no token is shorter than a byte, and grids come close to that."""
    total = _PER_CALL + len(transcript(conversation.messages).encode())
    total += sum(_PER_TOOL + len(tool.model_dump_json().encode()) for tool in conversation.tools)
    for message in conversation.messages:
        total += _PER_MESSAGE
        if isinstance(message, Prompt):
            total += _MOST_PER_PICTURE * len(message.pictures)
        elif isinstance(message, Reply):
            total += message.usage.output_tokens  # reasoning that is sent back unseen counts again
    return total


def likely_input_tokens(conversation: Conversation) -> int:
    """The count that the endpoint is likely to make, with the reasoning that goes back to it."""
    total = sum(_likely_tokens(tool.model_dump_json()) for tool in conversation.tools)
    for message in conversation.messages:
        total += _likely_tokens(transcript([message]))
        if isinstance(message, Prompt):
            total += _LIKELY_PER_PICTURE * len(message.pictures)
        elif isinstance(message, Reply):
            total += message.usage.reasoning_tokens or _likely_tokens(message.reasoning)
    return total


@lru_cache(maxsize=1024)  # a conversation is counted again at each turn
def _likely_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))


def likely_usage(conversation: Conversation, written: str, cap: int) -> Usage:
    """For a call whose endpoint reported none."""
    return Usage(
        input_tokens=likely_input_tokens(conversation),
        output_tokens=min(cap, len(_TOKEN.findall(written))),
        estimated=True,
    )
