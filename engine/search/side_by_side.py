"""Runs a search's strands in order, and starts the later ones early on workers that have nothing to do."""

import asyncio
from functools import partial

from engine.candidates import Proposal
from engine.proposers.requests import Effort, ProposalRequest
from engine.search import steps
from engine.search.strands import STRANDS, Yield, best_of
from engine.search.workers import SearchWorkers

HEAD_START = 1.0  # seconds; most searches have ended by then, and their later strands would be wasted


async def follow_strands(
    workers: SearchWorkers, request: ProposalRequest, effort: Effort
) -> tuple[list[Proposal], float]:
    """The proposals, and the CPU time of the strands that they rest on. The caller holds one slot."""

    def start(number: int) -> asyncio.Task[tuple[Yield, float]]:
        step = partial(steps.follow_strand, number=number)
        return asyncio.create_task(workers.run(steps.timed, step, request, effort))

    started: list[asyncio.Task[tuple[Yield, float]]] = []
    done: list[tuple[Yield, float]] = []
    try:
        while not (done and done[-1][0].is_final):
            if len(started) == len(done):
                started.append(start(len(started)))
            if (await asyncio.wait([started[len(done)]], timeout=HEAD_START))[0]:
                done.append(started[len(done)].result())
            elif len(started) < len(STRANDS[effort]) and not workers.slots.locked():
                await workers.slots.acquire()
                started.append(start(len(started)))
                started[-1].add_done_callback(lambda _: workers.slots.release())
    finally:
        for task in started:
            task.cancel()
        await asyncio.gather(*started, return_exceptions=True)
    return best_of([found for found, _ in done]), sum(seconds for _, seconds in done)
