"""Writes a dump of the current format of runs.db, for the test that opens every released format.

It has runs with a model, an oracle, a library, boxes and a table, finished and paused, all on made-up tasks.
The dump of a released format is never written again.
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


USER_FOLDER = "/home/user/hunt"  # stands in a dump for the folder that held USER_FILES
USER_FILES = {
    "fees.py": (
        "from typing import Annotated\n\n\n"
        "def fee(amount: Annotated[int, range(500)], express: bool) -> int:\n"
        "    return 2 * amount + (7 if express else 0)\n"
    ),
    "same.toml": 'command = ["cat"]\n\n[input]\ntype = "integer"\nminimum = 0\nmaximum = 999\n',
    "area.csv": "width,height,area\n" + "".join(f"{w},{w % 7 + 2},{w * (w % 7 + 2)}\n" for w in range(1, 21)),
}
WRONG_FEE = "def solve(x): return 2 * x['amount']"


def write_user_files(folder):
    for name, text in USER_FILES.items():
        (folder / name).write_text(text)


async def fill_with_user_runs(database):
    async def run(name, *tasks, **settings):
        tasks = [str(database.parent / task) for task in tasks]
        await run_plan(database, await asyncio.to_thread(plan_of, name=name, tasks=tasks, **settings))

    write_user_files(database.parent)
    await run("boxes", "fees.py:fee", "same.toml", held_out=20, predictions=5)
    await run("table", "area.csv")

    def reply(_):
        server.replied = getattr(server, "replied", 0) + 1
        source = WRONG_FEE if server.on_box else f"def transform(g): return g * {server.replied}"
        return program(source) if server.replied <= 2 else error(401)  # a refused key pauses the run

    with ModelServer(reply) as server:
        model = {"model": "scripted", "base_url": server.url, "input_price": 1, "output_price": 2}
        server.on_box = False
        await run_plan(database, plan_of(TASKS[:1], name="half-way", generations=4, population=1, **model))
        server.on_box, server.replied = True, 0
        await run("box-half-way", "fees.py:fee", held_out=20, predictions=5, rivals=1, **model)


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
    await fill_with_user_runs(database)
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
            dump = "\n".join([*header, *connection.iterdump(), ""])
            (FORMATS / f"{version}.sql").write_text(dump.replace(folder, USER_FOLDER))
    shown = {each["run"]: {"status": each["status"], "jobs": each["jobs"]} for each in documents}
    (FORMATS / f"{version}.json").write_text(json.dumps(shown) + "\n")


if __name__ == "__main__":
    main()
