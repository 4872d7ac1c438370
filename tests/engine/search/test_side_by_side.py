"""The strands of a search give the same answer on one worker as on several."""

import asyncio

import pytest

from engine.candidates import Proposal
from engine.search import side_by_side
from engine.search.strands import Yield
from engine.search.workers import SearchWorkers


class Scripted:
    """A worker on which later strands are quicker, and find ever shorter programs."""

    def __init__(self, final, log):
        self.final, self.log = final, log

    async def run(self, _timed, step, _request, _effort):
        number = step.keywords["number"]
        self.log.append(f"start {number}")
        for _ in range(50 if number == 0 else 0):
            await asyncio.sleep(0.001)
        self.log.append(f"end {number}")
        return Yield([Proposal(source=str(number))], (False, -number), number >= self.final), 1.0

    def stop(self):
        pass


@pytest.mark.parametrize("final", [0, 1, 2])
@pytest.mark.parametrize("size", [1, 3])
def test_the_answer_does_not_depend_on_the_workers(size, final, monkeypatch):
    monkeypatch.setattr(side_by_side, "HEAD_START", 0.001)
    log = []

    async def search():
        workers = SearchWorkers(lambda: Scripted(final, log), size)
        async with workers.slots:
            found = await side_by_side.follow_strands(workers, None, "deep")
        for _ in range(size):
            await asyncio.wait_for(workers.slots.acquire(), 5)
        return found

    assert asyncio.run(search()) == ([Proposal(source=str(final))], final + 1)
    assert ("start 1" in log[: log.index("end 0")]) == (size > 1)
