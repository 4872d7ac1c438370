"""Cancelling, pausing and Ctrl-Z take effect at once, and harm nothing else."""

import asyncio
import os
import signal
import subprocess
import sys

import psutil

from engine.journal import Journal
from engine.search import workers as search_workers
from engine.store.locks import Locks
from tests.support.sandboxes import eventually


async def test_a_cancelled_step_stops_computing_and_the_one_beside_it_goes_on(monkeypatch, tmp_path):
    monkeypatch.setattr(search_workers, "_cores", lambda: 2)
    step = (
        "import os, time\nos.mkdir(f'{0}/{1}-{{os.getpid()}}')\n"
        "while not os.path.exists('{0}/go'): time.sleep(0.01)"
    )
    async with search_workers.open_workers(None) as workers:
        doomed, other = (
            asyncio.create_task(workers.run(exec, step.format(tmp_path, name), {})) for name in "ab"
        )
        await eventually(lambda: len(list(tmp_path.iterdir())) == 2)
        [pid] = [int(mark.name[2:]) for mark in tmp_path.glob("a-*")]
        doomed.cancel()
        await eventually(lambda: not psutil.pid_exists(pid))
        (tmp_path / "go").mkdir()
        await other
        assert len(list(tmp_path.glob("b-*"))) == 1 and await workers.run(abs, -3) == 3


async def test_a_pause_waits_for_paid_work_but_not_for_what_is_free_to_repeat():
    stored, paid = [], asyncio.Event()

    async def record(events, *, effect=None, key=None):
        stored.append(effect.path)

    journal = Journal(record)
    steps = [
        asyncio.create_task(journal.effect("call", "", bool, paid.wait, doing="model")),
        asyncio.create_task(
            journal.effect("step", "", bool, asyncio.Event().wait, doing="search", repeatable=True)
        ),
    ]
    await eventually(lambda: [each.doing for each in journal.activities.values()] == ["model", "search"])
    draining = asyncio.create_task(journal.drain())
    await eventually(steps[1].cancelled)
    assert not draining.done()
    paid.set()
    await draining
    assert stored == ["call"]


async def test_ctrl_z_stops_a_writer_only_once_it_has_let_go_of_the_lock(tmp_path):
    writer = """
import asyncio, pathlib, signal, sys
from engine.store.locks import Locks
async def write():
    async with Locks(pathlib.Path(sys.argv[1])).writing():
        signal.raise_signal(signal.SIGTSTP)
        await asyncio.sleep(0.05)
asyncio.run(write())
"""
    with subprocess.Popen([sys.executable, "-c", writer, tmp_path / "runs.db"], process_group=0) as process:
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            async with asyncio.timeout(30), Locks(tmp_path / "runs.db").writing():
                process.send_signal(signal.SIGCONT)
            assert process.wait(60) == 0
        finally:
            process.kill()
