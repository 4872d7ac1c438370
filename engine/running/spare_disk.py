"""Disk space set aside, so that calls already paid for can still be stored when the disk fills up."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress

from engine.state import RunState
from engine.store.store import Store, StoreError

BLOCK = 1 << 16
BYTES_PER_JOB = 1 << 20
MOST_BYTES = 256 << 20


class SpareDisk:
    def __init__(self, store: Store, run: RunState, pause: Callable[[str], None]) -> None:
        self._store = store
        self._path = store.locks.spare_disk_path(run.id)
        jobs = (
            run.settings.concurrency if run.settings.uses_model else 1
        )  # the search only has to say why it stops
        self._size = min(jobs * BYTES_PER_JOB, MOST_BYTES)
        self._pause = pause

    def __enter__(self) -> None:
        self._store.make_room = self._give_up
        self._remove()  # that of a killed engine
        with suppress(OSError), self._path.open("wb") as file:
            size = min(self._size, shutil.disk_usage(self._path).free // 2)
            block = os.urandom(BLOCK)  # zeros would take no room on a compressing file system
            file.writelines(block for _ in range(size // BLOCK))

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
