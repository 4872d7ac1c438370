"""Parameters on which endpoints differ. What one refuses is left out of later calls, where that is safe."""

import re

from engine.model.failures import Failure, Trouble
from engine.model.messages import Conversation
from engine.model.wires.base import Object, as_object
from engine.model.wires.caching import MARKS, mark_for_caching

_CACHING = "cache marks"
# A parameter, and how a refusal of it reads.
_REFUSALS = {
    "max_tokens": re.compile(r"use .?max_completion_tokens"),
    "stream_options": re.compile(r"stream_options"),
    _CACHING: MARKS,
    "store": re.compile(r"\bstore\b"),
    "summary": re.compile(r"reasoning\.summary|reasoning summar"),
    "tool_choice": re.compile(r"tool_choice"),
    "tools": re.compile(
        r"not support.{0,12}(tool|function)|(tools?|function calling)\b.{0,20}not support"
        r"|support tool use|enable-auto-tool-choice|tools param requires"
    ),
}


class Dialect:
    def __init__(self, *, is_openai: bool, is_openrouter: bool = False) -> None:
        self._takes_cache_key = is_openai or is_openrouter
        # OpenAI refuses the cap's old name, and several other servers silently ignore its new one.
        self._refused = {"max_tokens"} if is_openai else set()

    def ask_for_caching(self, body: Object, conversation: Conversation) -> None:
        if _CACHING not in self._refused:
            mark_for_caching(body, conversation, takes_key=self._takes_cache_key)

    def adapt(self, body: Object) -> Object:
        if "max_tokens" in self._refused and "max_tokens" in body:
            body["max_completion_tokens"] = body["max_tokens"]
        if "summary" in self._refused:
            _reasoning(body).pop("summary", None)
        return {name: value for name, value in body.items() if name not in self._refused}

    def learn(self, failure: Failure, body: Object) -> str | None:
        """The parameter that `failure` objects to, if `body` had it and later calls can do without."""
        if failure.trouble in (Trouble.SETTING, Trouble.REQUEST, Trouble.MODEL, Trouble.PASSING):
            for name, refusal in _REFUSALS.items():
                sent = MARKS.search(str(body)) if name == _CACHING else name in body | _reasoning(body)
                # Only llama.cpp reports a refusal as a fault of its own, and only of tools.
                plausible = failure.trouble is not Trouble.PASSING or name == "tools"
                if sent and plausible and refusal.search(failure.message[:2000].lower()):
                    self._refused |= {name, "tool_choice"} if name == "tools" else {name}
                    return name
        return None


def _reasoning(body: Object) -> Object:
    return as_object(body.get("reasoning"))
