"""What the wires share. Servers do not keep to the protocols' types, so nothing is assumed."""

import json
import re
from abc import ABC, abstractmethod
from typing import ClassVar, Literal

from engine.model.failures import Failure
from engine.model.messages import Conversation, Reply, Usage
from engine.settings import Settings
from engine.values import Json

Object = dict[str, Json]

_MOST_TOKENS, _MOST_DOLLARS = 10**9, 10**6
# How providers say why a reply stopped, on either wire.
_CUT_OFF = re.compile(
    r"length|model_length|max_(output_)?tokens|max_messages|reasoning_deadline_exceeded"
    r"|model_context_window_exceeded"
)
_REFUSED = re.compile(r"content_filter.*|refusal|safety|recitation|prohibited_content|blocklist|spii")
_COMPLETE = re.compile(r"stop|tool_calls|function_call|eos|eos_token|end_turn|stop_sequence")


class Wire(ABC):
    """One call."""

    path: ClassVar[str]

    def __init__(self) -> None:
        self.written: list[str] = []  # everything that the model has produced so far, reasoning included
        self.usage: Usage | None = None
        self.unseen = 0  # characters that are kept beside `written`, such as encrypted reasoning
        self.ending = ""  # why the reply stopped, once the server has said so

    @abstractmethod
    def body(self, conversation: Conversation, settings: Settings, origin: str) -> Object:
        """Replies from another `origin` go without their reasoning, which only their provider can read."""

    @abstractmethod
    def take_event(self, event: Object) -> None: ...

    @abstractmethod
    def take_whole(self, document: Object) -> None: ...

    @abstractmethod
    def reply(self) -> Reply: ...

    def outcome(self) -> Literal["complete", "cut_off", "refused"]:
        if _COMPLETE.fullmatch(self.ending):
            return "complete"
        if _CUT_OFF.fullmatch(self.ending):
            return "cut_off"
        if _REFUSED.fullmatch(self.ending):
            return "refused"
        raise Failure(f"the reply was ended by {self.ending!r}")

    def take_usage(self, usage: Json, read: str, wrote: str) -> None:
        counts = as_object(usage)
        total, written = _count(counts.get(f"{read}_tokens")), _count(counts.get(f"{wrote}_tokens"))
        if not total:  # no prompt is empty, so the server does not count
            return
        # Some servers count reasoning in the total alone, and bill it as output.
        written = max(written, _count(counts.get("total_tokens")) - total)
        details = as_object(counts.get(f"{read}_tokens_details"))
        cached = min(total, _count(details.get("cached_tokens") or counts.get("prompt_cache_hit_tokens")))
        thought = _count(as_object(counts.get(f"{wrote}_tokens_details")).get("reasoning_tokens"))
        self.usage = Usage(
            input_tokens=total,
            output_tokens=written,
            cached_tokens=cached,
            cache_write_tokens=min(total - cached, _count(details.get("cache_write_tokens"))),
            reasoning_tokens=min(written, thought),
            billed=_bill(counts),
        )


def _bill(usage: Object) -> float | None:
    """With the user's own provider key, OpenRouter's `cost` is its fee, and the provider bills the rest."""
    cost = _dollars(usage.get("cost"))
    upstream = _dollars(as_object(usage.get("cost_details")).get("upstream_inference_cost"))
    if usage.get("is_byok", (upstream or 0) > (cost or 0)):
        return (cost or 0) + upstream if upstream else None
    return cost


def _dollars(value: Json) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < _MOST_DOLLARS else None


def as_object(value: Json) -> Object:
    return value if isinstance(value, dict) else {}


def objects(value: Json) -> list[Object]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: Json) -> str:
    """A string, or the text of a list of parts."""
    return value if isinstance(value, str) else "".join(as_text(part.get("text")) for part in objects(value))


def as_arguments(value: Json) -> str:
    return json.dumps(value) if isinstance(value, dict) else as_text(value)


def sendable(arguments: str) -> str:
    """Servers that parse the history refuse a conversation for ever if a model once wrote bad JSON."""
    return arguments if is_object(arguments) else "{}"


def is_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def mended(text: str) -> str:
    """Joins the halves of a character that arrived in two pieces, and replaces a half that stayed alone."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _count(value: Json) -> int:
    return int(value) if isinstance(value, int | float) and 0 < value < _MOST_TOKENS else 0
