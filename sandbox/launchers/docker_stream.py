"""The stream of an attached container, as a socket that asyncio can use."""

import contextlib
import selectors
import socket
import threading
from typing import Any

_HEADER_BYTES = 8
_STANDARD_OUTPUT = 1
_MAX_ERROR_BYTES = 65536


class Demultiplexer:
    """Docker frames both output streams onto one, cutting them wherever it likes."""

    def __init__(self) -> None:
        self.pending = bytearray()
        self.errors = b""

    def feed(self, chunk: bytes) -> bytes:
        """Gives the standard output that is now complete."""
        self.pending += chunk
        output = b""
        while len(self.pending) >= _HEADER_BYTES:
            end = _HEADER_BYTES + int.from_bytes(self.pending[4:_HEADER_BYTES], "big")
            if len(self.pending) < end:
                break
            if self.pending[0] == _STANDARD_OUTPUT:
                output += self.pending[_HEADER_BYTES:end]
            else:
                self.errors = (self.errors + self.pending[_HEADER_BYTES:end])[-_MAX_ERROR_BYTES:]
            del self.pending[:end]
        return output


def plain_socket(attached: Any) -> socket.socket:
    """Takes over what `attach_socket` gave: a wrapped Unix or TCP socket, a TLS socket or an SSH channel."""
    stream = getattr(attached, "_sock", attached)
    if type(stream) is socket.socket:
        connection = stream.dup()
        if connection.family != socket.AF_UNIX:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _release(attached)
        return connection
    ours, theirs = socket.socketpair()
    threading.Thread(target=_relay, args=(attached, stream, theirs), daemon=True).start()
    return ours


def _relay(attached: Any, stream: Any, local: socket.socket) -> None:
    """One thread for both directions, since a TLS socket cannot be shared by two."""
    with contextlib.suppress(OSError, EOFError), local, selectors.DefaultSelector() as selector:
        for end in (stream, local):
            selector.register(end, selectors.EVENT_READ, end)
        while True:
            buffered = hasattr(stream, "pending") and stream.pending()
            source = stream if buffered else selector.select()[0][0].data
            chunk = source.recv(65536)
            if not chunk:
                break
            (local if source is stream else stream).sendall(chunk)
    _release(attached)


def _release(attached: Any) -> None:
    for part in (getattr(attached, "_response", attached), attached):
        with contextlib.suppress(OSError, ValueError):
            part.close()
