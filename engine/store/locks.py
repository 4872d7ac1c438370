"""OS file locks, which the system releases however their holder ends."""

import asyncio
import fcntl
import logging
import math
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from engine.store.suspension import SUSPENSION

POLL_SECONDS = 0.002
PATIENCE_SECONDS = 10

_log = logging.getLogger(__name__)


class Locks:
    """The locks of one database, kept in a folder beside it."""

    def __init__(self, database: Path) -> None:
        self.folder = database.with_name(database.name + "-locks")

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        """Held around every write and checkpoint: older SQLite can corrupt a file when two of them race."""
        with SUSPENSION.put_off():
            # Whoever waits holds the turnstile, so that a busy engine cannot starve a pause command.
            turnstile = await self._wait_for("turnstile")
            try:
                descriptor = await self._wait_for("write")
            finally:
                os.close(turnstile)
            try:
                yield
            finally:
                os.close(descriptor)

    def try_claim(self, run: int) -> int | None:
        """The descriptor that makes its holder the run's engine, or None if someone else has it."""
        return self._try(f"run-{run}")

    def has_engine(self, run: int) -> bool:
        try:
            descriptor = os.open(self.folder / f"run-{run}", os.O_RDONLY)
        except FileNotFoundError:
            return False
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        finally:
            os.close(descriptor)
        return False

    def log_path(self, run: int) -> Path:
        """Where an engine without a terminal writes its last words."""
        return self.folder / f"run-{run}.log"

    def spare_disk_path(self, run: int) -> Path:
        return self.folder / f"run-{run}.reserve"

    def forget(self, run: int) -> None:
        for path in (self.folder / f"run-{run}", self.log_path(run), self.spare_disk_path(run)):
            path.unlink(missing_ok=True)

    async def _wait_for(self, name: str) -> int:
        warn_at = time.monotonic() + PATIENCE_SECONDS
        while (descriptor := self._try(name)) is None:
            if time.monotonic() > warn_at:
                _log.warning("waiting for another rulehunt process to finish writing; is one stopped?")
                warn_at = math.inf
            await asyncio.sleep(POLL_SECONDS)
        return descriptor

    def _try(self, name: str) -> int | None:
        self.folder.mkdir(exist_ok=True)
        try:  # NFS gives an exclusive lock only on a file that is open for writing
            descriptor = os.open(self.folder / name, os.O_RDWR | os.O_CREAT, 0o666)
        except PermissionError:  # another user made it; on a local disk, reading will do
            descriptor = os.open(self.folder / name, os.O_RDONLY | os.O_CREAT, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(descriptor)
            return None
        except OSError as error:
            os.close(descriptor)
            raise OSError(error.errno, f"its file system gives no locks ({error.strerror})") from None
        return descriptor
