"""The user's own problems, from the file to the verdict."""

import asyncio
import shutil
import subprocess
from pathlib import Path

import pytest

from engine.events.progress import OracleQueried
from tests.support.runs import events_of, plan_of, run_plan

EXAMPLES = Path(__file__).parents[3] / "examples"


async def plan(*tasks, **settings):
    return await asyncio.to_thread(plan_of, tasks=tuple(map(str, tasks)), name="own", **settings)


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
async def test_a_compiled_c_program_is_reconstructed(tmp_path):
    subprocess.run(["cc", "-o", tmp_path / "overdraft", EXAMPLES / "overdraft.c"], check=True)
    box = shutil.copy(EXAMPLES / "overdraft.toml", tmp_path)
    [job] = (await run_plan(tmp_path / "runs.db", await plan(box)))["jobs"]
    assert (job["method"], job["solved"], job["held_out_passed"]) == ("duel", True, 100) and job["queries"]
    program = {}
    exec(job["programs"][0], program)
    assert program["solve"]([-300, 7, -45] * 5) == 1725


async def test_the_other_examples_are_solved(tmp_path):
    tasks = await plan(EXAMPLES / "pricing.py:shipping", EXAMPLES / "totals.csv", effort="normal")
    jobs = (await run_plan(tmp_path / "runs.db", tasks))["jobs"]
    assert [(job["task"], job["solved"]) for job in jobs] == [("shipping", True), ("totals", True)]


async def test_an_oracle_that_hangs_crashes_or_prints_garbage_costs_one_query_each(write, tmp_path):
    write(
        "double.sh",
        """
        read n
        if grep -qx $n examples; then :
        elif rm hang; then sleep 600; elif rm crash; then kill -SEGV $$
        elif rm babble; then echo 'oh no'; fi
        echo $((2 * n))
        """,
    )
    write("double.toml", 'command = "sh double.sh"\ninput = { type = "integer", minimum = 0, maximum = 999 }')
    ready = await plan("double.toml", held_out=10, oracle_timeout=3)
    write("examples", "".join(f"{example.input}\n" for example in ready.tasks[0].puzzle.examples))
    for fault in ("hang", "crash", "babble"):
        write(fault, "")
    [job] = (await run_plan(tmp_path / "runs.db", ready))["jobs"]
    queries = await events_of(tmp_path / "runs.db", "own", types=[OracleQueried])
    hang, crash, garbage = [record.event.failure for record in queries if record.event.failure]
    assert "no answer within" in hang and "crashed" in crash and "not JSON" in garbage
    assert (job["status"], job["solved"], job["queries"]) == ("finished", True, len(queries))


@pytest.mark.parametrize("peek", [False, True])
async def test_probes_made_by_chance_are_held_out_inputs_only_when_peeking(write, tmp_path, peek):
    write("triple.sh", "read n; echo $((3 * n))")
    write("triple.toml", 'command = "sh triple.sh"\ninput = { type = "integer", minimum = 0, maximum = 299 }')
    ready = await plan("triple.toml", peek=peek, predictions=60)
    await run_plan(tmp_path / "runs.db", ready)
    queries = [record.event for record in await events_of(tmp_path / "runs.db", "own", types=[OracleQueried])]
    by_chance = {"random", "structured", "mutation"}
    assert {query.source for query in queries} >= by_chance
    leaks = {query.source for query in queries if query.input in ready.tasks[0].held_out_inputs}
    assert leaks & by_chance == (by_chance if peek else set())
