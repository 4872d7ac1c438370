"""Writes a dump of the current format of runs.db, for the test that opens every released format.

It has runs with a model, an oracle and a library, and one that is paused, all on made-up tasks.
"""

import asyncio
import itertools
import json
import sqlite3
import tempfile
from contextlib import chdir, closing
from pathlib import Path

from engine.reports.document import run_document
from engine.running import control
from engine.store import schema
from engine.store.opening import open_store
from tests.support.model_server import ModelServer, error, program
from tests.support.runs import grid_task, plan_of, resume_run, run_plan

FORMATS = Path(__file__).parents[1] / "engine/store/formats"
GRIDS = [[[1, 2, 3], [4, 5, 6]], [[7, 0], [0, 8], [2, 2]], [[3, 0, 0], [0, 9, 1]], [[5, 4], [0, 6]]]
TASKS = [
    grid_task(lambda grid: [row[::-1] for row in grid], GRIDS, id="mirror"),
    grid_task(lambda grid: grid[::-1], GRIDS, id="flip"),
]


async def fill(database):
    replies = itertools.chain([error(500)], itertools.repeat(program("def transform(g): return g[::-1]")))
    small = {"generations": 2, "population": 1}
    with ModelServer(lambda _: next(replies)) as server:
        model = {"model": "scripted", "base_url": server.url, "input_price": 1, "output_price": 2}
        await run_plan(
            database, plan_of(TASKS, name="model", retry_wait=0, budget_tokens=9, **model, **small)
        )
        await resume_run(database, "model", budget_tokens=10**6)
    oracle = {"tasks": ["functions"], "sample": 1, "methods": ["paper-active"], "iterations": 2}
    await run_plan(database, await asyncio.to_thread(plan_of, name="oracle", **oracle))
    async with open_store(database) as store:
        claim = await control.create(store, plan_of(TASKS, name="paused", methods=["library"], **small))
        claim.release()
        await control.pause(store, claim.run, "flip")
    await resume_run(database, "paused")
    async with open_store(database) as store:
        return [await run_document(store, listing.run) for listing in await store.listings()]


def main():
    version = len(schema.MIGRATIONS)
    with tempfile.TemporaryDirectory() as folder, chdir("/"):  # a run records its working directory
        database = Path(folder) / "runs.db"
        documents = asyncio.run(fill(database))
        with closing(sqlite3.connect(database)) as connection:
            header = [
                f"PRAGMA application_id = {schema.APPLICATION_ID};",
                f"PRAGMA user_version = {version};",
            ]
            (FORMATS / f"{version}.sql").write_text("\n".join([*header, *connection.iterdump(), ""]))
    shown = {each["run"]: {"status": each["status"], "jobs": each["jobs"]} for each in documents}
    (FORMATS / f"{version}.json").write_text(json.dumps(shown) + "\n")


if __name__ == "__main__":
    main()
