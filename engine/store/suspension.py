"""Putting off Ctrl-Z, since a process that stops while it holds the write lock blocks all others."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class _Suspension:
    def __init__(self) -> None:
        self._holders = 0
        self._wanted = False
        self._usual: Any = None

    @contextmanager
    def put_off(self) -> Iterator[None]:
        """A SIGTSTP that comes within takes effect once the last such block has ended."""
        if threading.current_thread() is not threading.main_thread():  # only that one may set a handler
            yield
            return
        if not self._holders:
            self._usual = signal.signal(signal.SIGTSTP, self._note)
        self._holders += 1
        try:
            yield
        finally:
            self._holders -= 1
            if not self._holders:
                signal.signal(signal.SIGTSTP, self._usual or signal.SIG_DFL)
                if self._wanted:
                    self._wanted = False
                    signal.raise_signal(signal.SIGTSTP)

    def _note(self, *_: object) -> None:
        self._wanted = True


SUSPENSION = _Suspension()
