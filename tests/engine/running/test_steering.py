import asyncio
import json
import threading

import pytest

from app.cli.main import main
from engine.errors import UserError
from engine.events.lifecycle import JobJudged
from engine.running import control, steering
from engine.running.engine import Engine
from engine.running.steering import Steering
from engine.running.workbench import workbench
from engine.store.opening import open_store
from engine.tasks.readers.programs import Program
from tests.support.model_server import ModelServer, Say, program
from tests.support.runs import events_of, plan_of, resume_run, rulehunt, run_plan
from tests.support.scripted import solve

BOX = """
    from typing import Annotated
    def leap(year: Annotated[int, 1, 90_000]):
        return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
"""
NEARLY = solve("x % 4 == 0")
RIGHT = "def leap(year):\n    return year % 400 == 0 or (year % 4 == 0 and year % 100 != 0)\n"
SMALL = {"methods": ["evolve"], "population": 1, "generations": 1, "fresh_tests": 600, "held_out": 10}


@pytest.fixture
def server():
    def reply(call):
        return program(RIGHT.replace("leap", "solve") if "centuries" in call.prompt else NEARLY)

    with ModelServer(reply) as server:
        yield server


async def plan_for(server, **settings):
    chosen = {"tasks": ["box.py:leap"], "name": "r", "model": "scripted", "base_url": server.url, **SMALL}
    return await asyncio.to_thread(plan_of, **{**chosen, **settings})


@pytest.fixture
async def overfitted(write, tmp_path, server):
    write("box.py", BOX)
    [job] = (await run_plan(tmp_path / "runs.db", await plan_for(server)))["jobs"]
    assert (job["verdict"], job["assisted"]) == ("overfitted", False)
    return tmp_path / "runs.db"


def steer(*arguments):
    done = rulehunt(".", "steer", *arguments, "--json")
    return json.loads(done.stdout) if done.returncode == 0 else done.stderr


async def test_a_persons_fix_is_judged_on_new_tests_at_no_cost_and_stays_out_of_the_figures(
    overfitted, write, server
):
    document = steer("r", "leap", "--program", write("fix.py", RIGHT))
    [job] = document["jobs"]
    assert (job["verdict"], job["assisted"], len(server.calls)) == ("solved", True, 1)
    assert (job["fresh_tests"], job["held_out_seen"]) == (600, 10)
    totals = document["totals"]
    assert [totals[key] for key in ("solved", "overfitted", "assisted", "assisted_solved")] == [0, 1, 1, 1]
    assert document["methods"][0]["solved"] == 0
    verdicts = [
        record.event.verdict.outcome for record in await events_of(overfitted, "r", types=[JobJudged])
    ]
    assert verdicts == ["overfitted", "solved"]


async def test_a_hint_reaches_the_model_with_the_earlier_program_its_misses_and_the_input_asked(
    overfitted, server
):
    [job] = steer("r", "leap", "--hint", "Think of centuries.", "--ask", "77777")["jobs"]
    prompt = server.calls[-1].prompt
    assert all(part in prompt for part in ("Think of centuries.", "x % 4 == 0", "100", "77777"))
    assert (job["verdict"], job["queries"], job["model_calls"]) == ("solved", 1, 2)


async def test_steering_survives_having_no_engine_and_shows_in_a_replay(overfitted):
    async with open_store(overfitted) as store:
        run = await store.run_named("r")
        before = await store.last_seq(run.id)
        order = await steering.prepare(store, run, "leap", Steering(program=Program(RIGHT)))
        (await steering.steer(store, run.id, order)).release()
        [then], [steered] = [(await store.state_at(run, seq))[1] for seq in (before, before + 1)]
    assert (then.assisted, then.solved, steered.assisted, steered.status) == (False, False, True, "queued")
    assert (await resume_run(overfitted, "r"))["jobs"][0]["solved"]


async def test_a_running_job_is_steered_and_keeps_the_call_in_flight(write, tmp_path):
    write("box.py", BOX)
    hold = threading.Event()
    with ModelServer([Say(program(NEARLY), hold=hold)]) as server:
        async with open_store(tmp_path / "runs.db") as store:
            claim = await control.create(store, await plan_for(server))
            engine = asyncio.create_task(Engine(store, claim).run())
            while not server.calls:
                await asyncio.sleep(0.01)
            order = await steering.prepare(
                store, await store.run(claim.run), "leap", Steering(program=Program(RIGHT))
            )
            assert await steering.steer(store, claim.run, order) is None
            hold.set()
            [job] = await store.jobs(await engine)
    assert (job.solved, job.assisted, job.model_calls) == (True, True, 1)


async def test_help_from_the_start_and_a_model_for_one_task_of_a_free_run(write, tmp_path, server, capsys):
    write("t.csv", "n,m\n" + "".join(f"{n},{3 * n + 1}\n" for n in range(20)))
    plan = plan_of(tasks=["t.csv"], name="free", start=write("start.py", "def m(n):\n    return n * 3 + 1\n"))
    [job] = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    assert (job["solved"], job["assisted"], "n * 3 + 1" in job["programs"][0]) == (True, True, True)
    flags = ["steer", "free", "t", "--json", "--hint", "Add one."]
    assert await asyncio.to_thread(main, flags) == 2
    assert "cannot read a hint" in capsys.readouterr().err
    done = rulehunt(tmp_path, *flags, "--model", "scripted", "--base-url", server.url)
    assert done.stderr.startswith("At most 25 model calls") and "Add one." in server.calls[0].prompt


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "give --hint"),
        (["--ask", "0"], "0 is not an input of leap"),
        (["--ask", "{year"], "--ask takes JSON"),
    ],
)
async def test_bad_steering_changes_nothing(overfitted, capsys, flags, cause):
    assert await asyncio.to_thread(main, ["steer", "r", "leap", *flags]) == 2
    assert cause in capsys.readouterr().err
    async with open_store(overfitted) as store:
        assert not (await store.jobs(await store.run_named("r")))[0].assisted


async def test_the_workbench_scores_on_all_that_was_shown(overfitted):
    async with open_store(overfitted) as store:
        run = await store.run_named("r")
        async with workbench(store, run, await store.job(run.id, 0)) as bench:
            assert 100 in [case.input for case in await bench.score(NEARLY) if not case.passed]
            assert all(case.passed for case in await bench.score(RIGHT))
            reply, [outcome] = await bench.try_input(1900, [NEARLY])
            assert (reply.output, outcome.value) == (False, True)


async def test_a_method_and_tasks_are_added_to_a_finished_run(overfitted, write):
    write("t.csv", "n,m\n1,2\n2,4\n3,6\n")
    async with open_store(overfitted) as store:
        for more in ({"methods": ["sample"]}, {"tasks": ["t.csv"]}):
            run = await store.run_named("r")
            run = await Engine(
                store, await steering.add(store, run.id, await steering.plan_more(store, run, **more))
            ).run()
        jobs = [(job.task, job.method, job.status, job.assisted) for job in await store.jobs(run)]
        with pytest.raises(UserError, match="already"):
            await steering.plan_more(store, run, methods=["sample"])
    assert jobs == [
        (task, method, "finished", False) for task in ("leap", "t") for method in ("evolve", "sample")
    ]
