"""Replies that were paid for before an upgrade reworded their prompts. A job goes on with them."""

import re
from collections.abc import Sequence

from engine.journal import Effect
from engine.model.messages import Conversation, Prompt, Reply
from engine.model.reading.code import find_program

_CALL = re.compile(r"/call\d+$")


def stand_in(
    path: str, conversation: Conversation, model: str, voice: str, old: Sequence[Effect], used: set[bytes]
) -> Effect | None:
    """The reply that this step got then. If the method has renamed its steps, the next unused program."""
    for effect in reversed(old):
        if effect.path == path and _reply_of(effect, model, voice):
            return effect
    latest = conversation.messages[-1]
    renamed = all(_shape(effect.path) != _shape(path) for effect in old)
    if not (renamed and isinstance(latest, Prompt) and latest.entry):
        return None
    for effect in old:
        reply = _CALL.search(effect.path) and effect.result not in used and _reply_of(effect, model, voice)
        if reply and not reply.tool_calls and find_program(reply.text, latest.entry):
            return effect
    return None


def _reply_of(effect: Effect, model: str, voice: str) -> Reply | None:
    """None if another voice gave it. Format 1 records only the model, at the end of the origin."""
    reply = Reply.model_validate_json(effect.result)
    same = reply.voice == voice if reply.voice else reply.origin.split(" ", 2)[2:] == [model]
    return reply if same else None


def _shape(path: str) -> str:
    return re.sub(r"\d+", "", path)
