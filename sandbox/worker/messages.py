"""A message is four bytes of length and a body."""

from __future__ import annotations

import os


class HungUp(Exception):
    """The other end has gone."""


def send(descriptor: int, body: bytes) -> None:
    message = memoryview(len(body).to_bytes(4, "big") + body)
    while message:
        message = message[os.write(descriptor, message) :]


def receive(descriptor: int) -> bytes:
    return _read(descriptor, int.from_bytes(_read(descriptor, 4), "big"))


def _read(descriptor: int, size: int) -> bytes:
    chunks = []
    while size:
        chunk = os.read(descriptor, min(size, 2**20))
        if not chunk:
            raise HungUp
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)
