import asyncio
from contextlib import asynccontextmanager

import pytest

from engine.events.progress import Computed
from engine.journal import Journal, RecordMismatch, together

FACT = Computed(what="search", cpu_seconds=1)


class Disk:
    def __init__(self):
        self.events, self.effects, self.keys, self.done = [], [], [], []

    async def __call__(self, events, *, effect=None, key=None):
        self.events += events
        self.effects += [effect] if effect else []
        self.keys += [key] if key else []

    def journal(self, attempt=1):
        return Journal(self, attempt, self.effects, self.keys)

    def step(self, journal, path, request="q", wait=None, **options):
        async def work():
            if wait:
                await wait.wait()
            self.done.append(path)
            return [path, (1, 2)]

        return journal.effect(path, request, list, work, doing="test", facts=lambda _: [FACT], **options)


async def settle():
    for _ in range(10):
        await asyncio.sleep(0)


async def test_a_recorded_effect_is_not_done_or_charged_again_and_looks_the_same():
    disk = Disk()
    first = await disk.step(disk.journal(), "a")
    assert await disk.step(disk.journal(), "a") == first == ["a", [1, 2]]
    assert (disk.done, disk.events) == (["a"], [FACT])


async def test_a_note_is_written_once():
    disk = Disk()
    for _ in range(2):
        await disk.journal().note("a", FACT)
    assert disk.events == [FACT]


async def test_a_changed_request_is_noticed_and_a_new_attempt_keeps_what_still_matches():
    disk = Disk()
    await disk.step(disk.journal(), "a")
    await disk.step(disk.journal(), "b")
    with pytest.raises(RecordMismatch):
        await disk.step(disk.journal(), "b", "changed")
    await disk.step(disk.journal(2), "a")
    await disk.step(disk.journal(2), "b", "changed")
    assert disk.done == ["a", "b", "b"]
    assert len(disk.events) == 3


async def test_a_failing_step_does_not_lose_its_siblings_in_flight():
    disk, release = Disk(), asyncio.Event()
    journal = disk.journal()

    async def fail():
        await settle()
        raise KeyError("boom")

    with pytest.raises(KeyError):
        await together([disk.step(journal, "paid", wait=release), fail()])
    release.set()
    await journal.drain()
    assert [effect.path for effect in disk.effects] == ["paid"]


async def test_a_drain_does_not_start_what_was_waiting_for_admission():
    disk, release, slot = Disk(), asyncio.Event(), asyncio.Semaphore(1)
    journal = disk.journal()
    method = asyncio.create_task(
        together(disk.step(journal, path, wait=release, admission=lambda: slot) for path in "ab")
    )
    await settle()
    journal.close_gate()
    release.set()
    await journal.drain()
    await settle()
    assert disk.done == ["a"]
    assert not slot.locked()
    method.cancel()


async def test_admission_is_left_only_after_the_result_is_stored():
    disk, stored_on_leaving = Disk(), []

    @asynccontextmanager
    async def reservation():
        yield
        stored_on_leaving.append(len(disk.effects))

    await disk.step(disk.journal(), "a", admission=reservation)
    assert stored_on_leaving == [1]
