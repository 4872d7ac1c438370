"""Server-sent events, read in blocks: the SDK's typed stream takes a whole core for a few dozen calls."""

import json
from collections.abc import Iterator
from contextlib import suppress

from pydantic_core import from_json

from engine.model.failures import Failure, complaint
from engine.model.wires.base import Object

_FIELDS = (b"data:", b"event:", b"id:", b"retry:", b":")


class EventReader:
    """Splits a body into events. One that is no event stream is kept whole, whatever it was labelled as."""

    def __init__(self) -> None:
        self._unended = bytearray()
        self._data: list[bytes] = []
        self._others: list[bytes] = []
        self.held = 0  # bytes since the last event
        self.is_stream = False
        self.done = False

    def feed(self, block: bytes) -> Iterator[Object]:
        self._unended += block
        self.held += len(block)
        if b"\n" not in block:
            return
        *lines, rest = bytes(self._unended).split(b"\n")
        self._unended = bytearray(rest)
        for line in lines:
            if (event := self._take(line.rstrip(b"\r"))) is not None:
                yield event

    def whole(self) -> Object:
        """The body, where it held no events."""
        body = b"\n".join(self._others).strip()
        if not body:
            raise Failure("the reply's body is empty")
        return _decode(body)

    def _take(self, line: bytes) -> Object | None:
        if line.startswith(b"data:"):
            self.is_stream = True
            self._data.append(line[5:].strip())
        elif line.startswith(b"error:"):  # llama.cpp's own field
            raise complaint(_decode(line[6:]))
        elif line and not line.startswith(_FIELDS):
            self._others.append(line)
        elif line.startswith(b":") and not (
            self._data or self._others
        ):  # filler, which may go on for minutes
            self.held = len(self._unended)
        elif not line and self._data:
            data, self._data = b"\n".join(self._data), []
            self._others, self.held = [], len(self._unended)
            self.done = self.done or data == b"[DONE]"
            return _decode(data) if data and not self.done else None
        return None


def _decode(data: bytes) -> Object:
    try:
        value = from_json(data)
    except ValueError:  # the quick parser refuses half of a character, with which a chunk may end
        value = None
        with suppress(ValueError, RecursionError):
            value = json.loads(data.decode())
    if not isinstance(value, dict):
        raise Failure(f"the reply is not JSON: {data[:5000].decode(errors='replace')}")
    return value
