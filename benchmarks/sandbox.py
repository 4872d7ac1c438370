"""Times one candidate on four 15x15 grids in each sandbox, beside the simple ways to run one.

    .ci/with-docker .venv/bin/python -m benchmarks.sandbox

The contenders take turns, so all meet the same load. A warm sandbox runs a burst of candidates back to back
in its turn, so that work which it leaves until after a reply is paid for too.
"""

import argparse
import asyncio
import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path

import docker

from sandbox.choose import open_sandbox
from sandbox.launchers.docker import LABEL
from sandbox.launchers.docker_image import Recipe
from sandbox.pool import Pool
from sandbox.wire import ENVIRONMENT

PLAIN = "def transform(grid):\n    return [row[::-1] for row in grid]\n"
NUMPY = "import numpy as np\n\ndef transform(grid):\n    return np.fliplr(np.array(grid)).tolist()\n"
DRIVER = "import json, sys\nprint(json.dumps([transform(grid) for grid in json.loads(sys.argv[1])]))\n"
_random = random.Random(0)
GRIDS = [[[_random.randrange(10) for _ in range(15)] for _ in range(15)] for _ in range(4)]
EXPECTED = [[row[::-1] for row in grid] for grid in GRIDS]
BURST = 40
TARGETS = [  # baseline, warm path on the same program, and the least ratio between them
    ("docker exec", "warm docker", 30),
    ("new interpreter, numpy", "warm docker, numpy", 20),
]

Turn = Callable[[], Awaitable[int]]  # runs candidates, and gives how many


def warm(pool: Pool, source: str) -> Turn:
    async def turn() -> int:
        for number in range(BURST):
            execution = await pool.run(f"{source}# {number}\n", "transform", GRIDS, 5)
            assert [outcome.value for outcome in execution.outcomes] == EXPECTED
        return BURST

    return turn


def cold(python: list[str], source: str) -> Turn:
    async def turn() -> int:
        command = [*python, "-c", source + DRIVER, json.dumps(GRIDS)]
        printed = subprocess.check_output(command, env=os.environ | ENVIRONMENT)
        assert json.loads(printed) == EXPECTED
        return 1

    return turn


@contextlib.contextmanager
def idle_container(image: str) -> Iterator[str]:
    command = ["python3", "-c", "import time; time.sleep(3600)"]
    container = docker.from_env().containers.run(image, command, detach=True, network_mode="none")
    try:
        yield str(container.id)
    finally:
        container.remove(force=True)


async def race(turns: dict[str, Turn], rounds: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in turns}
    for _ in range(rounds + 1):
        for name, turn in turns.items():
            started = time.perf_counter()
            count = await turn()
            times[name].append((time.perf_counter() - started) * 1000 / count)
    return {name: samples[1:] for name, samples in times.items()}  # the first round warms up


async def compare_speed(rounds: int) -> bool:
    turns: dict[str, Turn] = {}
    async with contextlib.AsyncExitStack() as stack:
        for kind in ("docker", "bubblewrap", "process"):
            for suffix, source in (("", PLAIN), (", numpy", NUMPY)):
                pool = await stack.enter_async_context(open_sandbox(kind, trusted=False))
                turns[f"warm {kind}{suffix}"] = warm(pool, source)
        container = stack.enter_context(idle_container(Recipe.from_environment().tag))
        turns["docker exec"] = cold(["docker", "exec", container, "python3"], PLAIN)
        turns["docker exec, numpy"] = cold(["docker", "exec", container, "python3"], NUMPY)
        turns["new interpreter"] = cold([sys.executable], PLAIN)
        turns["new interpreter, numpy"] = cold([sys.executable], NUMPY)
        times = await race(turns, rounds)
    print(f"{'ms per candidate':28}{'median':>8}{'least':>8}{'most':>8}")
    for name, samples in times.items():
        print(f"{name:28}{statistics.median(samples):8.2f}{min(samples):8.2f}{max(samples):8.2f}")
    met = True
    for slow, fast, target in TARGETS:
        ratio = statistics.median(times[slow]) / statistics.median(times[fast])
        print(f"({slow}) / ({fast}) = {ratio:.1f}; the target is {target}")
        met &= ratio >= target
    return met


def resident_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


async def watch_memory(candidates: int) -> bool:
    """Needs an engine on this machine. Flat means within 2 MB of the first reading."""
    readings = []
    async with open_sandbox("docker", trusted=False, size=1) as pool:
        (container,) = docker.from_env().containers.list(filters={"label": LABEL})
        pids = (os.getpid(), container.attrs["State"]["Pid"])
        print(f"{'candidates':>10}{'host MB':>10}{'worker MB':>11}")
        done = 0
        for quarter in range(5):
            while done < max(candidates * quarter // 4, BURST):
                done += await warm(pool, NUMPY)()
            readings.append([resident_megabytes(pid) for pid in pids])
            print(f"{done:10}{readings[-1][0]:10.1f}{readings[-1][1]:11.1f}")
    return all(last - first < 2 for first, last in zip(readings[0], readings[-1]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--candidates", type=int, default=20_000, help="for the memory check; 0 skips it")
    options = parser.parse_args()
    if "DOCKER_HOST" not in os.environ:
        parser.error("set DOCKER_HOST, or run this under .ci/with-docker")
    for name, offline in (("BASE", "BASE_IMAGE"), ("WHEELS", "WHEELS")):
        os.environ.setdefault(f"RULEHUNT_DOCKER_{name}", os.environ.get(f"RULEHUNT_TEST_{offline}", ""))
    fast = asyncio.run(compare_speed(options.rounds))
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    flat = not options.candidates or asyncio.run(watch_memory(options.candidates))
    return 0 if fast and flat else 1


if __name__ == "__main__":
    sys.exit(main())
