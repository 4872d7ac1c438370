"""Running rulehunt in tests: in this process, or as the real command."""

import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from engine.puzzle import Example, Puzzle
from engine.reports.document import run_document
from engine.running import control
from engine.running.engine import Engine
from engine.running.planning import make_plan
from engine.settings import make_settings
from engine.store.opening import open_store
from engine.tasks.task import Task

COMMAND = [sys.executable, "-P", "-m", "app.cli.main"]


def grid_task(rule, inputs, tests=1, id="made-up"):
    """A task whose last `tests` inputs are held out."""
    shown, held_out = inputs[:-tests], tuple(inputs[-tests:])
    puzzle = Puzzle(
        kind="grid", examples=[Example(input=g, output=rule(g)) for g in shown], test_inputs=held_out
    )
    return Task(
        id=id,
        suite="own",
        puzzle=puzzle,
        held_out_inputs=held_out,
        held_out_outputs=[rule(g) for g in held_out],
    )


def plan_of(task_list=None, /, **settings):
    return make_plan(make_settings({"sandbox": "process", "effort": "quick", **settings}), task_list)


async def run_plan(database, plan):
    """Run a plan to its end in this process, and return the JSON document."""
    async with open_store(database) as store:
        run = await Engine(store, await control.create(store, plan)).run()
        return json.loads(json.dumps(await run_document(store, run)))


async def resume_run(database, name, task=None, **changes):
    async with open_store(database) as store:
        claim = await control.resume(store, (await store.run_named(name)).id, task, changes)
        return json.loads(json.dumps(await run_document(store, await Engine(store, claim).run())))


async def events_of(database, name, **narrowing):
    async with open_store(database) as store:
        return await store.events((await store.run_named(name)).id, **narrowing)


def rulehunt(folder, *arguments, **options):
    """Run the command in `folder` and wait for it."""
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 300, **options}
    return subprocess.run([*COMMAND, *map(str, arguments)], cwd=folder, **options)


def start_rulehunt(folder, *arguments, **options):
    """Start the command in `folder`. Its standard output is a pipe, and its progress goes to stderr.log."""
    with (folder / "stderr.log").open("a") as log:
        options = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": log,
            "text": True,
            **options,
        }
        return subprocess.Popen([*COMMAND, *map(str, arguments)], cwd=folder, **options)


def results(output):
    """The jobs of a JSON document, without what depends on the clock."""
    return [{**job, "seconds": 0, "cpu_seconds": 0} for job in json.loads(output)["jobs"]]


def query(database, sql, *parameters):
    """Rows of a database that an engine may be writing; none if it is not there yet."""
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True, timeout=30)) as connection:
            return connection.execute(sql, parameters).fetchall()
    except sqlite3.OperationalError as error:
        if "unable to open" in str(error) or "no such table" in str(error):
            return []
        raise


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result
