"""Parameters on which endpoints differ. What one refuses is left out of later calls, where that is safe."""

import re

from engine.model.failures import Failure, Trouble
from engine.model.wires.base import Object

# A parameter, and how a refusal of it reads.
_REFUSALS = {
    "max_tokens": re.compile(r"use .?max_completion_tokens"),
    "stream_options": re.compile(r"stream_options"),
    "store": re.compile(r"\bstore\b"),
    "summary": re.compile(r"reasoning\.summary|reasoning summar"),
    "tool_choice": re.compile(r"tool_choice"),
    "tools": re.compile(
        r"not support.{0,12}(tool|function)|(tools?|function calling)\b.{0,20}not support"
        r"|support tool use|enable-auto-tool-choice|tools param requires"
    ),
}


class Dialect:
    def __init__(self, *, is_openai: bool) -> None:
        # OpenAI refuses the cap's old name, and several other servers silently ignore its new one.
        self._refused = {"max_tokens"} if is_openai else set()

    def adapt(self, body: Object) -> Object:
        if "max_tokens" in self._refused and "max_tokens" in body:
            body["max_completion_tokens"] = body["max_tokens"]
        if "summary" in self._refused:
            body.get("reasoning", {}).pop("summary", None)
        return {name: value for name, value in body.items() if name not in self._refused}

    def learn(self, failure: Failure, body: Object) -> str | None:
        """The parameter that `failure` objects to, if `body` had it and later calls can do without."""
        if failure.trouble in (Trouble.SETTING, Trouble.REQUEST, Trouble.MODEL, Trouble.PASSING):
            for name, refusal in _REFUSALS.items():
                sent = name in body or name in body.get("reasoning", {})
                # Only llama.cpp reports a refusal as a fault of its own, and only of tools.
                plausible = failure.trouble is not Trouble.PASSING or name == "tools"
                if sent and plausible and refusal.search(failure.message[:2000].lower()):
                    self._refused |= {name, "tool_choice"} if name == "tools" else {name}
                    return name
        return None
