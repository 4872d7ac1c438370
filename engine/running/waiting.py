"""Tells dashboards what each running job is waiting for."""

import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from engine.journal import Journal
from engine.store.reading import Waiting
from engine.store.store import Store, StoreError
from engine.values import storable

UPDATE_SECONDS = 0.3
TEXT_LIMIT = 4000  # of each call in flight


class WaitingBoard:
    def __init__(self, store: Store, run: int) -> None:
        self._store, self._run = store, run
        self._shown: dict[int, Waiting] | None = None
        self._next_update = 0.0

    async def update(self, journals: Mapping[int, Journal]) -> None:
        if time.monotonic() < self._next_update:
            return
        self._next_update = time.monotonic() + UPDATE_SECONDS
        watched = await self._store.watched(self._run, time.time())
        for index, journal in journals.items():
            journal.watched = index in watched
        waiting = {index: _describe(journal) for index, journal in journals.items() if journal.activities}
        if waiting != self._shown:
            with suppress(StoreError):  # a write that matters will report it
                async with self._store.transaction() as transaction:
                    await transaction.set_waiting(self._run, waiting)
                self._shown = waiting


def _describe(journal: Journal) -> Waiting:
    activities = journal.activities
    counts = Counter(activity.doing for activity in activities.values())
    doing = ", ".join(name if count == 1 else f"{name} x{count}" for name, count in counts.items())
    streams = [(path, each) for path, each in activities.items() if each.text] if journal.watched else []
    text = "\n\n".join(f"{path}\n{''.join(each.text)[-TEXT_LIMIT:]}" for path, each in streams)
    return Waiting(storable(doing), min(activity.since for activity in activities.values()), storable(text))
