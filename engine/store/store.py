"""One process's handle on runs.db: a connection to read, and one to write under the OS lock."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

import aiosqlite

from engine.errors import RunHalted
from engine.store.locks import Locks
from engine.store.reading import Reader
from engine.store.writing import Entry, Transaction

_Queued = tuple[Entry, asyncio.Future[None]]


class StoreError(RunHalted):
    """The database cannot be written just now. What it holds is intact."""


def cause_of(error: Exception) -> str:
    cause = str(getattr(error, "strerror", None) or error)
    return (
        f"{cause} (is the disk full, or read-only?)"
        if "I/O error" in cause or "unable to open" in cause
        else cause
    )


class Store(Reader):
    def __init__(
        self, path: Path, locks: Locks, reader: aiosqlite.Connection, writer: aiosqlite.Connection | None
    ) -> None:
        super().__init__(reader, locks)
        self.path = path
        self._writer = writer
        self._turn = asyncio.Lock()  # coroutines on one connection would share one transaction
        self._queued: dict[int, list[_Queued]] = {}
        self._committing: asyncio.Task[None] | None = None
        self.make_room: Callable[[StoreError], bool] = lambda _: (
            False
        )  # True if a failed write should be retried

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        if self._writer is None:
            raise StoreError(f"cannot write to {self.path}: the file or its folder is read-only")
        try:
            async with self._turn, self.locks.writing():
                try:
                    await self._writer.execute("BEGIN IMMEDIATE")
                    yield Transaction(self._writer, self.locks)
                    await self._writer.commit()
                except BaseException:
                    # Cancelling does not withdraw a statement, so even a BEGIN that raised may have run.
                    await self._writer.rollback()
                    raise
        except (sqlite3.OperationalError, OSError) as error:
            raise StoreError(f"cannot write to {self.path}: {cause_of(error)}") from error

    async def append(self, run: int, entry: Entry) -> None:
        """Return once the entry is on disk. Entries that wait together share a commit, in order."""
        stored: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._queued.setdefault(run, []).append((entry, stored))
        if self._committing is None or self._committing.done():
            self._committing = asyncio.create_task(self._commit_queued())
        await stored

    async def flush(self) -> None:
        if self._committing is not None:
            await self._committing

    async def _commit_queued(self) -> None:
        while self._queued:
            await self._commit(*self._queued.popitem())

    async def _commit(self, run: int, batch: Sequence[_Queued]) -> None:
        failure: Exception | None = None
        try:
            async with self.transaction() as transaction:
                await transaction.append(run, [entry for entry, _ in batch])
        except StoreError as error:
            if self.make_room(error):
                return await self._commit(run, batch)
            failure = error
        except Exception as error:
            if len(batch) > 1:  # one bad entry must not take other jobs' work with it
                for queued in batch:
                    await self._commit(run, [queued])
                return None
            failure = error
        for _, stored in batch:
            if not stored.done():
                stored.set_exception(failure) if failure else stored.set_result(None)
        return None
