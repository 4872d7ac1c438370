import asyncio
import random
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from engine.errors import UserError
from engine.events.lifecycle import JobStarted
from engine.events.progress import Computed, GenerationScored, OracleQueried
from engine.fold import fold_job
from engine.running import control
from engine.state import JobState
from engine.store import schema
from engine.store.opening import open_store
from engine.store.writing import Entry
from tests.support.runs import grid_task, plan_of, query

SECOND = Computed(what="search", cpu_seconds=1)

WRITER = """
import asyncio, sys
from engine.events.progress import Computed
from engine.running import control
from engine.store.opening import open_store
from engine.store.writing import Entry
from tests.support.runs import grid_task, plan_of

async def main():
    plan = plan_of([grid_task(lambda g: g, [[[1]], [[2]]])], name=sys.argv[2])
    print(flush=True)
    input()
    async with open_store(sys.argv[1]) as store:
        own = (await control.create(store, plan)).run
        for _ in range(60):
            for run in (own, 1):
                await store.append(run, Entry(0, [Computed(what="search", cpu_seconds=1)]))

asyncio.run(main())
"""


async def new_run(store, jobs=1):
    tasks = [grid_task(lambda g: g, [[[1]], [[2]]], id=f"{n:08}") for n in range(jobs)]
    claim = await control.create(store, plan_of(tasks))
    claim.release()
    return claim.run


def test_several_processes_create_and_write_one_database(tmp_path, pytestconfig):
    database = tmp_path / "runs.db"
    options = {"cwd": pytestconfig.rootpath, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, database, name], **options) for name in "abcd"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=200)
        assert writer.returncode == 0
    assert query(database, "PRAGMA integrity_check") == [("ok",)]
    assert query(database, "PRAGMA journal_mode") == [("wal",)]
    totals = query(database, "SELECT json_extract(state, '$.cpu_seconds') FROM jobs ORDER BY run")
    assert totals == [(300,), (60,), (60,), (60,)]
    assert query(database, "SELECT count(*) = max(seq) FROM events GROUP BY run") == [(1,)] * 4


async def test_a_long_reader_does_not_block_a_writer(tmp_path):
    async with open_store(tmp_path / "runs.db") as store:
        run = await new_run(store)
        with closing(sqlite3.connect(store.path, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM events").fetchone()
            await store.append(run, Entry(0, [SECOND]))
        assert (await store.job(run, 0)).cpu_seconds == 1


async def test_a_bad_entry_fails_alone_and_whole(tmp_path):
    async with open_store(tmp_path / "runs.db") as store:
        run = await new_run(store)
        entries = [Entry(0, [SECOND], key="k"), Entry(0, [SECOND], key="k"), Entry(0, [SECOND])]
        outcomes = await asyncio.gather(
            *(store.append(run, each) for each in entries), return_exceptions=True
        )
        assert [type(outcome) for outcome in outcomes] == [type(None), sqlite3.IntegrityError, type(None)]
        assert (await store.job(run, 0)).cpu_seconds == 2


async def test_a_cancelled_transaction_leaves_nothing(tmp_path):
    async with open_store(tmp_path / "runs.db") as store:
        run, written = await new_run(store), asyncio.Event()

        async def write_and_hang():
            async with store.transaction() as transaction:
                await transaction.append(run, [Entry(0, [SECOND])])
                written.set()
                await asyncio.Event().wait()

        task = asyncio.create_task(write_and_hang())
        await written.wait()
        task.cancel()
        await store.append(run, Entry(0, [SECOND]))
        assert (await store.job(run, 0)).cpu_seconds == 1


async def test_awkward_values_come_back_as_they_went_in(tmp_path):
    asked = OracleQueried(
        input=[2**64, 10**300, "\0'; DROP TABLE runs;--", 1.0, True], output=-0.0, source="s"
    )
    async with open_store(tmp_path / "runs.db") as store:
        run = await new_run(store)
        await store.append(run, Entry(0, [asked]))
        [record] = await store.events(run, types=[OracleQueried])
        assert repr(record.event) == repr(asked)
        assert (await store.job(run, 0)).task == "00000000"


async def test_seeking_gives_the_state_that_folding_from_the_start_does(tmp_path):
    rng = random.Random(0)
    async with open_store(tmp_path / "runs.db") as store:
        run = await store.run(await new_run(store, jobs=3))
        jobs = await store.jobs(run)
        kinds = [
            SECOND,
            JobStarted(baseline=0.5),
            GenerationScored(generation=1, best=1, mean=0, fitted=False),
        ]
        async with store.transaction() as transaction:
            for at in range(120):
                await transaction.append(run.id, [Entry(rng.randrange(3), [rng.choice(kinds)])], at=at)
        async for record in store.trace(run.id):
            if record.job is not None:
                jobs[record.job] = fold_job(jobs[record.job], record)
            _, then = await store.state_at(run, record.seq)
            assert list(map(JobState.model_dump, then)) == list(map(JobState.model_dump, jobs))
            _, changed = await store.state_at(run, record.seq, known_at=record.seq - 1)
            assert changed == [job for job in then if job.index == record.job]


@pytest.mark.parametrize("broken", [False, True])
async def test_a_migration_happens_whole_or_not_at_all(tmp_path, monkeypatch, broken):
    database, released = tmp_path / "runs.db", len(schema.MIGRATIONS)
    async with open_store(database) as store:
        run = await new_run(store)
    step = ("ALTER TABLE runs ADD COLUMN note TEXT", "NONSENSE" if broken else "UPDATE runs SET note = 'x'")
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, step))
    try:
        async with open_store(database) as store:
            assert len(await store.jobs(await store.run(run))) == 1
    except UserError:
        assert broken
    assert query(database, "PRAGMA user_version") == [(released + (not broken),)]
    assert ("note" in query(database, "SELECT sql FROM sqlite_master WHERE name = 'runs'")[0][0]) != broken
