"""A disk that fills up or turns read-only stops a run cleanly, and the run then resumes."""

import json
import os
import resource
import sqlite3

import pytest

from engine.errors import RunHalted, UserError
from engine.events.progress import Computed
from engine.running import control
from engine.running.spare_disk import SpareDisk
from engine.store.opening import open_store
from engine.store.writing import Entry, Transaction
from tests.support.runs import grid_task, plan_of, query, results, rulehunt

PLAN = plan_of([grid_task(lambda grid: grid, [[[1]], [[2]]])], name="r")


def test_a_run_that_cannot_write_says_so_and_resumes(tmp_path):
    (tmp_path / "tasks").mkdir()
    for number in range(12):
        grids = [[[colour, number % 10, 0]] for colour in (1, 2, 3)]
        pairs = [{"input": grid, "output": [grid[0][::-1]]} for grid in grids]
        (tmp_path / f"tasks/{number}.json").write_text(json.dumps({"train": pairs[:2], "test": pairs[2:]}))
    run = ["run", "tasks", "--name", "r", "--effort", "quick", "--sandbox", "process", "--json"]

    stopped = rulehunt(
        tmp_path, *run, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))
    )
    assert stopped.returncode == 1
    assert "cannot write to" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert not all(job["status"] == "finished" for job in results(stopped.stdout))

    resumed = rulehunt(tmp_path, "resume", "r", "--json")
    assert resumed.returncode == 0, resumed.stderr
    assert results(resumed.stdout) == results(rulehunt(tmp_path, *run, "--db", "roomy.db").stdout)
    assert query(tmp_path / "runs.db", "PRAGMA integrity_check") == [("ok",)]


async def test_a_paid_call_is_stored_in_the_reserve_when_the_disk_is_full(tmp_path, monkeypatch):
    async with open_store(tmp_path / "runs.db") as store:
        claim = await control.create(store, PLAN)
        claim.release()
        run = await store.run(claim.run)
        run = run.model_copy(update={"settings": run.settings.model_copy(update={"model": "paid"})})
        append, pauses = Transaction.append, []

        async def append_if_room(*arguments):
            if store.locks.spare_disk_path(run.id).exists():
                raise sqlite3.OperationalError("database or disk is full")
            await append(*arguments)

        monkeypatch.setattr(Transaction, "append", append_if_room)
        with SpareDisk(store, run, pauses.append):
            await store.append(run.id, Entry(0, [Computed(what="search", cpu_seconds=1)]))
        assert (await store.job(run.id, 0)).cpu_seconds == 1
        assert "disk is full" in pauses[0]


async def test_a_read_only_folder_can_be_browsed_but_not_written(tmp_path, monkeypatch):
    async with open_store(tmp_path / "runs.db") as store:
        (await control.create(store, PLAN)).release()
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    async with open_store(tmp_path / "runs.db") as store:
        run = await store.run_named("r")
        with pytest.raises(RunHalted, match="read-only"):
            await control.resume(store, run.id)
    with pytest.raises(UserError, match="read-only"):
        async with open_store(tmp_path / "new.db"):
            pass
