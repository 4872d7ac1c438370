"""Disk space set aside, so that calls already paid for can still be stored when the disk fills up."""

import os
from collections.abc import Callable
from contextlib import suppress

from engine.state import RunState
from engine.store.store import Store, StoreError

BYTES_PER_JOB = 1 << 20
MOST_BYTES = 256 << 20


class DiskReserve:
    def __init__(self, store: Store, run: RunState, pause: Callable[[str], None]) -> None:
        self._store = store
        self._path = store.locks.reserve_path(run.id)
        self._size = (
            min(run.settings.concurrency * BYTES_PER_JOB, MOST_BYTES) if run.settings.uses_model else 0
        )
        self._pause = pause

    def __enter__(self) -> None:
        self._store.make_room = self._give_up
        if self._size:
            with suppress(OSError), self._path.open("wb") as file:  # as much as there is room for
                block = os.urandom(BYTES_PER_JOB)  # zeros would take no room on a compressing file system
                file.writelines(block for _ in range(self._size // BYTES_PER_JOB))

    def __exit__(self, *_: object) -> None:
        self._remove()

    def _give_up(self, error: StoreError) -> bool:
        self._pause(str(error))
        return self._remove()

    def _remove(self) -> bool:
        try:
            self._path.unlink()
        except OSError:
            return False
        return True
