"""Tells a provider what to cache. Most need no telling; the two that do charge extra for what they store."""

import re

from engine.model.messages import Conversation, Prompt
from engine.model.wires.base import Object
from engine.values import digest

MARKS = re.compile(r"cache_control|prompt_cache_")

_CACHES_NOTHING_UNASKED = re.compile(r"claude", re.IGNORECASE)
_CACHES_WHOLE_PROMPTS = re.compile(r"gpt-(5\.[6-9]|[6-9])", re.IGNORECASE)
_EPHEMERAL, _EXPLICIT = {"type": "ephemeral"}, {"mode": "explicit"}
_KEYED_CHARACTERS = 2000  # calls that start alike should reach the machine that holds their start


def mark_for_caching(body: Object, conversation: Conversation, *, takes_key: bool) -> None:
    """A conversation with tools is cached as it grows. Of a lone prompt, only what later ones start with."""
    first, model = conversation.messages[0], body["model"]
    assert isinstance(first, Prompt)
    if takes_key:
        body["prompt_cache_key"] = digest(
            first.text[: min(first.shared or len(first.text), _KEYED_CHARACTERS)]
        )
    if _CACHES_NOTHING_UNASKED.search(model):
        if conversation.tools:
            body["cache_control"] = _EPHEMERAL
        elif "messages" in body:
            _mark_shared_part(body, first, {"cache_control": _EPHEMERAL})
        else:  # Responses has no cache_control on parts, and OpenRouter translates this to it
            _mark_shared_part(body, first, {"prompt_cache_breakpoint": _EXPLICIT})
    elif _CACHES_WHOLE_PROMPTS.search(model) and not conversation.tools:
        body["prompt_cache_options"] = _EXPLICIT
        _mark_shared_part(body, first, {"prompt_cache_breakpoint": _EXPLICIT})


def _mark_shared_part(body: Object, prompt: Prompt, mark: Object) -> None:
    if not 0 < prompt.shared < len(prompt.whole):
        return
    message, kind = (body["messages"][0], "text") if "messages" in body else (body["input"][0], "input_text")
    pictures = message["content"][:-1] if prompt.pictures else []
    message["content"] = [
        *pictures,
        {"type": kind, "text": prompt.whole[: prompt.shared], **mark},
        {"type": kind, "text": prompt.whole[prompt.shared :]},
    ]
