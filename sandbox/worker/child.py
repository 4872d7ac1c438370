"""A forked process that waits for one candidate. It is forked early, while the host is busy elsewhere."""

from __future__ import annotations

import os
import signal
import struct

from sandbox.worker import candidate, confine, family, messages

_ORDERS = struct.Struct("qd")  # the first input to run, and the seconds allowed


class Child:
    def __init__(self, address_space: int) -> None:
        orders, self.orders = os.pipe()
        self.results, results = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            _live(orders, results, address_space)
        os.close(orders)
        os.close(results)

    def start(self, request: bytes, first: int, seconds: float) -> None:
        messages.send(self.orders, _ORDERS.pack(first, seconds) + request)

    def end(self) -> tuple[int, float]:
        """Gives its wait status, and the CPU seconds of it and all that it started."""
        ending = family.end_all(self.pid)
        os.close(self.orders)
        os.close(self.results)
        return ending


class Nursery:
    """Holds the next child. Never while a candidate lives, which could tamper with it."""

    def __init__(self) -> None:
        self.waiting: Child | None = None
        self.address_space = confine.address_space_limit()

    def prepare(self) -> None:
        self.waiting = Child(self.address_space)

    def take(self) -> Child:
        child, self.waiting = self.waiting or Child(self.address_space), None
        return child

    def clear(self) -> None:
        """For when the worker has changed since the last fork."""
        self.address_space = confine.address_space_limit()
        if self.waiting:
            self.take().end()


def _live(orders: int, results: int, address_space: int) -> None:
    try:
        low, high = sorted((orders, results))
        for gap in ((3, low), (low + 1, high), (high + 1, high + 8)):
            os.closerange(*gap)
        confine.confine_child(address_space)
        message = messages.receive(orders)
        os.close(orders)
        first, seconds = _ORDERS.unpack_from(message)
        candidate.run(message[_ORDERS.size :], first, seconds, results)
    except MemoryError:
        os.kill(os.getpid(), signal.SIGKILL)
    finally:
        os._exit(0)
