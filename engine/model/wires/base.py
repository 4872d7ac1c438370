"""What the wires share. Servers do not keep to the protocols' types, so nothing is assumed."""

import json
import math
from abc import ABC, abstractmethod
from typing import ClassVar

from engine.model.messages import Conversation, Reply, Usage
from engine.settings import Settings
from engine.values import Json

Object = dict[str, Json]

_MOST_TOKENS = 10**9


class Wire(ABC):
    """One call."""

    path: ClassVar[str]

    def __init__(self) -> None:
        self.written: list[str] = []  # everything that the model has produced so far, reasoning included
        self.usage: Usage | None = None
        self.finished = False  # the server has said how the reply ends

    @abstractmethod
    def body(self, conversation: Conversation, settings: Settings, origin: str) -> Object:
        """Replies from another `origin` go without their reasoning, which only their provider can read."""

    @abstractmethod
    def take_event(self, event: Object) -> None: ...

    @abstractmethod
    def take_whole(self, document: Object) -> None: ...

    @abstractmethod
    def reply(self) -> Reply: ...

    def take_usage(self, usage: Json, read: str, wrote: str) -> None:
        counts = as_object(usage)
        total, written = _count(counts.get(f"{read}_tokens")), _count(counts.get(f"{wrote}_tokens"))
        if not total:  # no prompt is empty, so the server does not count
            return
        # Some servers count reasoning in the total alone, and bill it as output.
        written = max(written, _count(counts.get("total_tokens")) - total)
        details, cost = as_object(counts.get(f"{read}_tokens_details")), counts.get("cost")
        cached = min(total, _count(details.get("cached_tokens") or counts.get("prompt_cache_hit_tokens")))
        thought = _count(as_object(counts.get(f"{wrote}_tokens_details")).get("reasoning_tokens"))
        self.usage = Usage(
            input_tokens=total,
            output_tokens=written,
            cached_tokens=cached,
            cache_write_tokens=min(total - cached, _count(details.get("cache_write_tokens"))),
            reasoning_tokens=min(written, thought),
            billed=cost if type(cost) in (int, float) and 0 <= cost < math.inf else None,  # type: ignore[operator]
        )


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
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


def mended(text: str) -> str:
    """Joins the halves of a character that arrived in two pieces, and replaces a half that stayed alone."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _count(value: Json) -> int:
    return int(value) if isinstance(value, int | float) and 0 < value < _MOST_TOKENS else 0
