"""The host's line to one worker, and what a launcher must provide."""

import asyncio
import contextlib
import os
import socket
import weakref
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

_MAX_REPLY_BYTES = 64 * 2**20
_open_sockets: weakref.WeakSet[socket.socket] = weakref.WeakSet()


class Link(ABC):
    """A worker ends when this socket closes, which the kernel sees to even if the host is killed."""

    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        _open_sockets.add(connection)
        self.connection = connection
        self.received = bytearray()

    async def exchange(self, body: bytes) -> bytes:
        await asyncio.get_running_loop().sock_sendall(self.connection, len(body).to_bytes(4, "big") + body)
        size = int.from_bytes(await self._read(4), "big")
        if size > _MAX_REPLY_BYTES:
            raise ValueError("the worker's reply makes no sense")
        return await self._read(size)

    async def _read(self, size: int) -> bytes:
        while len(self.received) < size:
            chunk = await asyncio.get_running_loop().sock_recv(self.connection, 65536)
            if not chunk:
                raise ConnectionError("the worker ended")
            self.received += self.unwrap(chunk)
        data = bytes(self.received[:size])
        del self.received[:size]
        return data

    def unwrap(self, chunk: bytes) -> bytes:
        """The part of what arrived that is the worker's standard output."""
        return chunk

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)

    @abstractmethod
    async def close(self) -> str:
        """End the worker and all that it started. Gives what it wrote to standard error."""


class Launcher(ABC):
    kind: Literal["docker", "bubblewrap", "process"]
    detail = ""
    paths: Sequence[str] = ()  # where the worker finds numpy and scipy, if its interpreter does not know

    @abstractmethod
    async def launch(self) -> Link:
        """Start `wire.BOOTSTRAP`. Raises OSError or SandboxError."""

    def close(self) -> None:  # noqa: B027
        """Called once every link is closed."""


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:300]


def _close_in_fork() -> None:
    """A fork of the host must not keep workers alive after the host."""
    for connection in list(_open_sockets):
        connection.close()


os.register_at_fork(after_in_child=_close_in_fork)
