"""Workers are replaced when they die, and never outlive their engine."""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import docker
import pytest

import sandbox.pool
from sandbox.launchers.process import ProcessLauncher, ProcessLink
from sandbox.pool import Pool
from sandbox.results import Outcome, SandboxError
from tests.support.sandboxes import base_image, eventually, living, named, naming, new_name, opened

ROOT = Path(__file__).parents[2]
ECHO = "def solve(x): return x"
PARENT = "import os\ndef solve(x): return os.getppid()"

ENGINE = """
import asyncio, os, sys, time
import sandbox.launchers.docker, sandbox.pool
from sandbox.choose import open_sandbox

kind, image, name, source = sys.argv[1:]
sandbox.launchers.docker.LABEL = name

async def main():
    async with open_sandbox(kind, trusted=False, image=image or None, size=2) as pool:
        for _ in range(sandbox.pool._FEW_RUNS):  # after these it keeps a spare worker, which must go too
            await pool.run("def solve(x): return x", "solve", [0], 60)
        running = asyncio.create_task(pool.run(source, "solve", [0], 600))
        await asyncio.to_thread(input)
        if not os.fork():  # as a pool of processes does; it lives until the test closes its input
            os.read(0, 1)
            os._exit(0)
        print("forked", flush=True)
        await running

asyncio.run(main())
"""


def sleeper(name, seconds=120):
    return f"{naming(name)}import time\ndef solve(x):\n    time.sleep({seconds})\n    return x"


async def test_many_callers_each_get_their_own_answer(kind):
    async with opened(kind, size=2) as pool:
        executions = await asyncio.gather(*(pool.run(ECHO, "solve", [n, -n], 5) for n in range(40)))
        assert (await pool.run(ECHO, "solve", [], 5)).outcomes == ()
    assert [[o.value for o in e.outcomes] for e in executions] == [[n, -n] for n in range(40)]


async def test_a_candidate_whose_worker_is_killed_is_tried_again(kind):
    name = new_name()
    async with opened(kind) as pool:
        running = asyncio.create_task(pool.run(sleeper(name, 1.5), "solve", [7], 30))
        (worker,) = (await eventually(lambda: named(name))).values()
        os.kill(worker, signal.SIGKILL)
        assert (await running).outcomes == (Outcome("value", 7),)


async def test_cancelling_ends_the_candidate_and_spares_the_pool(kind):
    name = new_name()
    async with opened(kind) as pool:
        running = asyncio.create_task(pool.run(sleeper(name), "solve", [0], 600))
        await eventually(lambda: named(name))
        running.cancel()
        await eventually(lambda: not named(name))
        for delay in (0, 0.001, 0.02):  # while the next worker is starting
            running = asyncio.create_task(pool.run(ECHO, "solve", ["stale"], 5))
            await asyncio.sleep(delay)
            running.cancel()
        assert (await pool.run(ECHO, "solve", [1], 5)).outcomes == (Outcome("value", 1),)


async def test_closing_ends_work_in_flight(kind):
    name = new_name()
    async with opened(kind) as pool:
        tasks = [asyncio.create_task(pool.run(sleeper(name), "solve", [0], 600)) for _ in range(2)]
        ((child, worker),) = (await eventually(lambda: named(name))).items()
    assert not {child, worker} & living().keys()
    for task in tasks:
        with pytest.raises(SandboxError, match="closed"):
            await task


async def test_closing_gives_up_on_a_worker_that_never_starts(monkeypatch):
    launching = asyncio.Event()

    class Stuck(ProcessLauncher):
        async def launch(self):
            launching.set()
            await asyncio.Event().wait()

    monkeypatch.setattr(sandbox.pool, "_LAST_START_SECONDS", 0.01)
    pool = Pool(Stuck(), 1)
    running = asyncio.create_task(pool.run(ECHO, "solve", [1], 5))
    await launching.wait()
    await asyncio.wait_for(pool.close(), 20)
    with pytest.raises(SandboxError, match="closed"):
        await running


async def test_a_scratch_folder_with_locked_parts_is_removed(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    source = "import os\ndef solve(x): os.makedirs('a/b'); os.chmod('a', 0)"
    async with opened("process") as pool:
        for _ in range(2):
            assert (await pool.run(source, "solve", [0], 5)).outcomes == (Outcome("value"),)
    assert list(tmp_path.iterdir()) == []


async def test_nothing_outlives_an_engine_that_is_killed(kind):
    name = new_name()
    source = f"import os\nif not os.fork(): os.setsid()\n{sleeper(name)}"
    command = [sys.executable, "-c", ENGINE, kind, base_image() if kind == "docker" else "", name, source]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as engine:
        try:
            await eventually(lambda: len(named(name)) == 2)
            doomed = {*named(name), *named(name).values()}
            if kind == "docker":
                client = docker.from_env().api
                await eventually(lambda: len(client.containers(filters={"label": name})) == 2)
            doomed |= {pid for pid, (_, parent) in living().items() if parent == engine.pid}
            engine.stdin.write(b"\n")
            assert engine.stdout.readline() == b"forked\n"
        finally:
            engine.kill()
        await eventually(lambda: not doomed & living().keys())
        if kind == "docker":
            await eventually(lambda: not client.containers(all=True, filters={"label": name}))


async def test_a_container_that_its_engine_did_not_live_to_start_is_removed(image):
    name = new_name()
    die_at_start = "import docker, os\ndocker.APIClient.start = lambda *_: os.kill(os.getpid(), 9)\n"
    command = [sys.executable, "-c", die_at_start + ENGINE, "docker", image, name, ECHO]
    assert subprocess.run(command, cwd=ROOT).returncode == -signal.SIGKILL
    client = docker.from_env().api
    await eventually(lambda: not client.containers(all=True, filters={"label": name}))


async def test_idle_workers_that_all_died_cost_one_attempt(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    async with opened("process", size=4) as pool:
        slow = "import os, time\ndef solve(x):\n    time.sleep(0.1)\n    return os.getppid()"
        workers = set()
        while len(workers) < 4:
            executions = await asyncio.gather(*(pool.run(slow, "solve", [0], 30) for _ in range(8)))
            workers |= {execution.outcomes[0].value for execution in executions}
        assert len(workers) == 4
        for worker in workers:
            os.kill(worker, signal.SIGKILL)
        (outcome,) = (await pool.run(PARENT, "solve", [0], 5)).outcomes
        assert outcome.status == "value"
        assert outcome.value not in workers
    assert list(tmp_path.iterdir()) == []


async def test_a_launcher_that_keeps_failing_is_an_error_and_not_a_result():
    class Failing(ProcessLauncher):
        broken = True

        async def launch(self):
            if self.broken:
                return ProcessLink([sys.executable, "-S", "-c", "raise SystemExit('no room')"], {})
            return await super().launch()

    launcher = Failing()
    pool = Pool(launcher, 2)
    results = await asyncio.gather(
        *(pool.run(ECHO, "solve", [1], 5) for _ in range(3)), return_exceptions=True
    )
    assert [repr(result) for result in results] == [
        repr(SandboxError("the process sandbox failed 3 times in a row: no room"))
    ] * 3
    launcher.broken = False
    assert (await pool.run(ECHO, "solve", [1], 5)).outcomes == (Outcome("value", 1),)
    await pool.close()


@pytest.mark.skipif(sys.platform != "linux", reason="needs CPU affinity")
async def test_waiting_for_a_core_is_not_charged():
    """Six programs share one core, so each takes several times its limit by the clock."""
    source = """
import os, time
def solve(core):
    os.sched_setaffinity(0, {core})
    started = time.monotonic()
    while time.process_time() < 0.2: pass
    return time.monotonic() - started
"""
    core = min(os.sched_getaffinity(0))
    async with opened("process", size=6) as pool:
        executions = await asyncio.gather(*(pool.run(source, "solve", [core], 0.3) for _ in range(6)))
    assert [execution.outcomes[0].status for execution in executions] == ["value"] * 6
    assert max(execution.outcomes[0].value for execution in executions) > 0.3


async def test_with_no_room_for_a_second_worker_the_first_does_the_work():
    class Cramped(ProcessLauncher):
        full = False

        async def launch(self):
            if self.full:
                raise OSError("no room")
            self.full = True
            return await super().launch()

    pool = Pool(Cramped(), 3)
    await pool.start()
    source = "import time\ndef solve(x): return time.sleep(x)"
    executions = await asyncio.gather(*(pool.run(source, "solve", [delay], 5) for delay in (0.8, 0, 0)))
    assert [execution.outcomes for execution in executions] == [(Outcome("value"),)] * 3
    await pool.close()
