"""How quick and how light the dashboard is: `python -m benchmarks.dashboard [keys] [size] [idle]`.

Keys and idleness are measured from outside, on the real program in a pseudo-terminal of 200x60.
"""

import argparse
import asyncio
import fcntl
import itertools
import multiprocessing
import os
import pty
import random
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import psutil

from app.dashboard.application import Dashboard
from app.dashboard.launch import calm_the_collector
from app.dashboard.run.screen import RunScreen
from engine.candidates import Candidate, Trial
from engine.events import Event
from engine.events.lifecycle import EngineStarted, JobJudged, JobStarted, RunCreated, RunStopped, Verdict
from engine.events.progress import CandidateScored, Computed, GenerationScored, OracleQueried
from engine.puzzle import Example, Puzzle
from engine.settings import Settings
from engine.state import JobPlan
from engine.store.opening import open_store
from engine.store.reading import Waiting
from engine.store.store import Store
from engine.store.writing import Entry
from engine.tasks.task import Task

JOBS, AT_ONCE, EVENTS_A_SECOND = 1200, 64, 200
METHODS = ("evolve", "sample", "transduce", "hybrid", "duel")
COLUMNS, ROWS = 200, 60
GRID = [[(row * column) % 10 for column in range(12)] for row in range(12)]
TASK = Task(
    id="task",
    suite="made-up",
    puzzle=Puzzle(kind="grid", examples=(Example(input=GRID, output=GRID[::-1]),)),
    held_out_inputs=(GRID,),
    held_out_outputs=(GRID[::-1],),
)
ESCAPES = re.compile(rb"\x1b\[[0-9;?]*[A-Za-z]")


def job_events(index: int, count: int) -> Iterator[Event]:
    """`count` events in the proportions of a search: generations of five candidates, then a verdict."""
    rng = random.Random(index)

    def generations() -> Iterator[Event]:
        for number in itertools.count(1):
            yield Computed(what="search", cpu_seconds=0.1)
            yield OracleQueried(input=[rng.randrange(99) for _ in range(6)], output=number, source="random")
            for slot in range(5):
                yield Computed(what="sandbox", cpu_seconds=0.01)
                yield CandidateScored(
                    candidate=Candidate(
                        id=f"gen{number}/slot{slot}",
                        generation=number,
                        source="def transform(grid):\n    return grid\n",
                        trials=(Trial(passed=False, closeness=0.5, output=GRID),),
                        fitness=rng.random(),
                    )
                )
            yield GenerationScored(generation=number, best=1 + rng.random(), mean=rng.random(), fitted=False)

    yield JobStarted(baseline=0.5)
    yield from itertools.islice(generations(), count - 2)
    solved = rng.random() < 0.4
    verdict = Verdict(solved=solved, fitted=solved, peeked=False, held_out_passed=solved, held_out_total=1)
    yield JobJudged(verdict=verdict, passed=(solved,), attempts=((GRID,),), programs=(), candidates=())


def run_entries(events: int) -> Iterator[Entry]:
    """Those of all jobs, AT_ONCE of which take turns."""
    for first in range(0, JOBS, AT_ONCE):
        indexes = range(first, min(first + AT_ONCE, JOBS))
        jobs = [job_events(index, events // JOBS + (index < events % JOBS)) for index in indexes]
        for turn in itertools.zip_longest(*jobs):
            yield from (Entry(index, [event]) for index, event in zip(indexes, turn) if event is not None)


async def create(store: Store, jobs_a_task: int = 1) -> int:
    plans = [
        JobPlan(
            index=index,
            task=f"t{index // jobs_a_task:04}",
            method=METHODS[index % len(METHODS)],
            suite="made-up",
            kind="grid" if index % len(METHODS) < 4 else "value",
            held_out_total=1,
        )
        for index in range(JOBS)
    ]
    created = RunCreated(settings=Settings(concurrency=AT_ONCE), version="", data_versions={}, directory="")
    async with store.transaction() as transaction:
        run = await transaction.create_run("run", [(plan, TASK) for plan in plans])
        await transaction.append(run, [Entry(None, [created, EngineStarted(version="")])])
    return run


async def write(store: Store, run: int, entries: Iterator[Entry]) -> None:
    while batch := list(itertools.islice(entries, 5000)):
        async with store.transaction() as transaction:
            await transaction.append(run, batch)


def finished_run(folder: Path, events: int) -> Path:
    async def build(path: Path) -> None:
        async with open_store(path) as store:
            stopped = [Entry(None, [RunStopped(status="finished")])]
            await write(store, await create(store), itertools.chain(run_entries(events), stopped))

    path = folder / f"{events}.db"
    if not path.exists():
        asyncio.run(build(folder / "unfinished.db"))
        (folder / "unfinished.db").rename(path)
    return path


def be_an_engine(path: Path, rate: int, jobs_a_task: int, ready) -> None:
    """Hold a run's lock and append `rate` events a second, from halfway through the run."""

    async def serve() -> None:
        async with open_store(path) as store:
            run, entries = await create(store, jobs_a_task), run_entries(100 * JOBS)
            store.locks.try_claim(run)
            await write(store, run, itertools.islice(entries, 50 * JOBS))
            ready.set()
            start, written = time.monotonic(), 0
            while True:
                await asyncio.sleep(0.05)
                batch = list(itertools.islice(entries, int((time.monotonic() - start) * rate) - written))
                written += len(batch)
                if batch:
                    async with store.transaction() as transaction:
                        await transaction.append(run, batch)
                        await transaction.set_waiting(
                            run, {e.job: Waiting("search", time.time()) for e in batch}
                        )

    asyncio.run(serve())


@contextmanager
def live_run(folder: Path, rate: int, jobs_a_task: int = 1) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=folder) as place:
        path, context = Path(place) / "live.db", multiprocessing.get_context("spawn")
        ready = context.Event()
        engine = context.Process(target=be_an_engine, args=(path, rate, jobs_a_task, ready))
        engine.start()
        try:
            if not ready.wait(600):
                raise TimeoutError("the made-up engine did not start")
            yield path
        finally:
            engine.kill()
            engine.join()


class Terminal:
    def __init__(self, database: Path, run: str | None) -> None:
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        code = f"from app.dashboard.launch import *; open_dashboard(Path({str(database)!r}), {run!r})"
        size = {"COLUMNS": str(COLUMNS), "LINES": str(ROWS)}
        self.process = psutil.Popen(
            [sys.executable, "-c", code],
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
            env={**os.environ, **size, "TERM": "xterm-256color", "COLORTERM": "truecolor"},
        )
        os.close(theirs)

    def __enter__(self) -> "Terminal":
        self.wait_for("▌")
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._ours)

    def press(self, key: str) -> None:
        os.write(self._ours, key.encode())

    def wait_for(self, text: str) -> None:
        seen, deadline = b"", time.monotonic() + 120
        while text.encode() not in ESCAPES.sub(b"", seen):
            if not select.select([self._ours], [], [], max(0, deadline - time.monotonic()))[0]:
                raise subprocess.TimeoutExpired(f"waiting for {text}", 120)
            seen = seen[-400:] + os.read(self._ours, 1 << 16)

    def rest(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            if select.select([self._ours], [], [], left)[0]:
                os.read(self._ours, 1 << 16)

    def cpu_seconds(self) -> float:
        """Linux counts nanoseconds for each thread; other systems, hundredths for the process."""
        counts = list(Path(f"/proc/{self.process.pid}/task").glob("*/schedstat"))
        if not counts:
            return sum(self.process.cpu_times()[:2])
        return sum(int(path.read_text().split()[0]) for path in counts) / 1e9


def keys(folder: Path, seconds: float) -> None:
    """From writing the key to reading the cursor on its new row. CPU time tells work from a busy machine."""
    for rate, jobs_a_task in ((0, 1), (EVENTS_A_SECOND, 1), (EVENTS_A_SECOND, len(METHODS))):
        with live_run(folder, rate, jobs_a_task) as path, Terminal(path, "run") as terminal:
            terminal.press("gj")
            terminal.wait_for("▌t0001")
            terminal.rest(3)
            waits, work, memory, rng = [], [], [], random.Random(0)
            start, cpu, row = time.monotonic(), terminal.cpu_seconds(), 1
            while time.monotonic() - start < seconds:
                down = len(waits) // 200 % 2 == 0
                row += 1 if down else -1
                worked, pressed = terminal.cpu_seconds(), time.perf_counter()
                terminal.press("j" if down else "k")
                terminal.wait_for(f"▌t{row:04}")
                waits.append(1000 * (time.perf_counter() - pressed))
                work.append(1000 * (terminal.cpu_seconds() - worked))
                memory.append(terminal.process.memory_info().rss / 2**20)
                terminal.rest(rng.uniform(0.05, 0.25))
            share = (terminal.cpu_seconds() - cpu) / (time.monotonic() - start)
            quarters = ", ".join(f"{memory[len(memory) * part // 4 - 1]:.0f}" for part in (1, 2, 3, 4))
            report(
                f"{len(waits)} keys, {'grid' if jobs_a_task > 1 else 'list'}, {rate} events a second: "
                f"{spread(waits)}; CPU: {spread(work)}; "
                f"{share:.0%} of a core; MB after each quarter: {quarters}"
            )


def spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.0f} ms, 95% {statistics.quantiles(times, n=20)[-1]:.0f} ms"


def idle(folder: Path, seconds: float) -> None:
    def measure(name: str, path: Path, run: str | None) -> None:
        with Terminal(path, run) as terminal:
            terminal.rest(5)
            before = terminal.cpu_seconds()
            terminal.rest(seconds)
            report(f"idle, {name}: {(terminal.cpu_seconds() - before) / seconds:.1%} of a core")

    measure("history", finished_run(folder, 10_000), None)
    measure("a finished run", finished_run(folder, 10_000), "run")
    with live_run(folder, 0) as path:
        measure("a live run with no news", path, "run")


async def open_and_seek(store: Store, places: list[float]) -> tuple[float, list[float]]:
    """Seconds until the run is drawn, and until it is drawn as it stood at each place."""
    app = Dashboard(store)
    async with app.run_test(size=(COLUMNS, ROWS)) as pilot:
        await pilot.pause(0.5)

        async def painted(seq: int) -> float:
            screen = app.screen
            assert isinstance(screen, RunScreen)
            while screen.feed.view.seq != seq or not screen.jobs.table.rows:
                await asyncio.sleep(0.002)
            done = asyncio.Event()
            screen.call_after_refresh(done.set)
            await done.wait()
            return time.perf_counter()

        last, start = await store.last_seq(1), time.perf_counter()
        app.open_run(await store.run_named("run"))
        opening, seeks = await painted(last) - start, []
        for seq in (int(place * last) for place in places):
            await pilot.pause(0.1)
            start = time.perf_counter()
            app.screen.seek(seq)
            seeks.append(await painted(seq) - start)
    return opening, seeks


def size(folder: Path) -> None:
    paths = [finished_run(folder, events) for events in (10_000, 1_000_000)]

    async def measure() -> None:
        openings, seeks = ([], []), ([], [])
        async with AsyncExitStack() as stack:
            stores = [await stack.enter_async_context(open_store(path)) for path in paths]
            for _ in range(9):  # in turns, so that a change of load touches both
                for which, store in enumerate(stores):
                    opening, some = await open_and_seek(store, [0.9, 0.1, 0.7, 0.3, 0.5])
                    openings[which].append(opening)
                    seeks[which].extend(some)
        for name, times in (("open", openings), ("seek", seeks)):
            small, large = (1000 * statistics.median(each) for each in times)
            report(f"{name}: {small:.0f} ms with 10k events, {large:.0f} ms with 1M: {large / small:.2f}x")

    calm_the_collector()  # as the program does
    asyncio.run(measure())


def report(text: str) -> None:
    print(f"{text} (load {os.getloadavg()[0]:.1f})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="keys, size or idle (default: all)")
    parser.add_argument("--seconds", type=float, default=120, help="of pressing keys; idleness takes a sixth")
    parser.add_argument("--keep", type=Path, help="a folder to keep the made-up runs in, for next time")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        parts = {
            "keys": lambda: keys(folder, arguments.seconds),
            "size": lambda: size(folder),
            "idle": lambda: idle(folder, arguments.seconds / 6),
        }
        for name in arguments.parts or parts:
            parts[name]()


if __name__ == "__main__":
    main()
