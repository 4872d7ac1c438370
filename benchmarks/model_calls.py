"""200 calls in flight, each answered in 5 s: the real command beside the ideal time and the bare SDK.

    python -m benchmarks.model_calls

40 jobs ask for 5 generations of 5 programs. The time runs from the first request until the process has
exited, so it covers prompts, storage, the sandbox and judging. The baseline only makes the same number of
calls, through the SDK's typed streams. The server runs in this process, on the same cores.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.support.model_server import Call, ModelServer, Say
from tests.support.model_tasks import write_tasks, wrong_program
from tests.support.runs import COMMAND

JOBS, POPULATION, GENERATIONS, SECONDS = 40, 5, 5, 5
IDEAL, TARGET = GENERATIONS * SECONDS, 1.05
REASONING = "The cells may move or change their colours. " * 30

REPLIES: dict[str, Callable[[Call], Say]] = {
    "all at once": lambda call: Say(wrong_program(call, REASONING), delay=SECONDS),
    "50 chunks a second": lambda call: Say(
        wrong_program(call, REASONING), pieces=50 * SECONDS, duration=SECONDS
    ),
}

BARE_SDK = f"""
import asyncio, sys, openai

async def calls(client):
    for _ in range({GENERATIONS}):
        messages = [{{"role": "user", "content": "Hello."}}]
        async for _ in await client.chat.completions.create(model="m", messages=messages, stream=True):
            pass

async def main():
    async with openai.AsyncOpenAI(base_url=sys.argv[1], api_key="none", timeout=600) as client:
        await asyncio.gather(*(calls(client) for _ in range({JOBS * POPULATION})))

asyncio.run(main())
"""


def measure(reply: Callable[[Call], Say], contender: str, sandbox: str) -> tuple[float, str]:
    arrivals: list[float] = []

    def script(call: Call) -> Say:
        arrivals.append(time.monotonic())
        return reply(call)

    with ModelServer(script) as server, tempfile.TemporaryDirectory() as folder:
        write_tasks(Path(folder, "tasks"), JOBS, side=12)
        flags = (
            f"--concurrency {JOBS} --population {POPULATION} --generations {GENERATIONS} --sandbox {sandbox}"
        )
        ours = [*COMMAND, "run", "tasks", "--json", *flags.split(), *server.arguments]
        command = ours if contender == "rulehunt" else [sys.executable, "-c", BARE_SDK, server.url]
        cpu, started = _children_cpu(), time.monotonic()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds = time.monotonic() - arrivals[0]
    assert len(server.calls) == JOBS * POPULATION * GENERATIONS
    return seconds, (
        f"{seconds:5.1f} s, {seconds / IDEAL:.2f} x ideal, after {arrivals[0] - started:.1f} s to start; "
        f"{_children_cpu() - cpu:.1f} CPU-s; {server.most_in_flight} in flight; load {os.getloadavg()[0]:.1f}"
    )


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sandbox", default="auto")
    arguments = parser.parse_args()
    print(f"ideal {IDEAL} s; the target is {TARGET} times the bare SDK's time")
    for name, reply in REPLIES.items():
        seconds = {}
        for contender in ("rulehunt", "bare SDK"):
            seconds[contender], details = measure(reply, contender, arguments.sandbox)
            print(f"{name:20} {contender:9} {details}", flush=True)
        print(f"{name:20} {seconds['rulehunt'] / seconds['bare SDK']:.3f} times the bare SDK")


if __name__ == "__main__":
    main()
