"""Whole runs with a model: how they stop, what they keep, and how they resume."""

import json
import threading
from pathlib import Path

from benchmarks.soak import soak
from engine.events.calls import ModelCalled
from engine.running.preview import preview
from engine.settings.file import read_settings
from tests.support.model_server import ModelServer, Say, error
from tests.support.model_tasks import write_tasks, wrong_program
from tests.support.runs import (
    events_of,
    plan_of,
    query,
    resume_run,
    rulehunt,
    run_plan,
    start_rulehunt,
    wait_until,
)

KEY = "sk-test-0123456789abcdefghij"
SHAPE = {"name": "r", "generations": 2, "population": 2}


def plan(folder, server, tasks=2, **settings):
    return plan_of(
        tasks=[str(write_tasks(folder / "tasks", tasks))], **{**SHAPE, **server.settings, **settings}
    )


def column(document, name):
    return [job[name] for job in document["jobs"]]


async def test_a_spent_budget_pauses_the_run_and_a_resume_can_raise_it(tmp_path):
    database = tmp_path / "runs.db"
    with ModelServer(lambda call: Say(wrong_program(call), usage=(900, 100))) as server:
        paused = await run_plan(database, plan(tmp_path, server, budget_tokens=5000, max_output_tokens=100))
        again = await resume_run(database, "r")
        finished = await resume_run(database, "r", budget_tokens=50_000)
    assert paused["status"] == again["status"] == "paused" and "--budget-tokens" in paused["reason"]
    assert column(paused, "solved") == [None, None]
    assert 0 < sum(column(paused, "tokens")) <= sum(column(again, "tokens")) <= 5000
    assert finished["status"] == "finished"
    assert sum(column(finished, "model_calls")) == len(server.calls) == 8


async def test_a_job_that_spends_its_budget_is_judged_on_what_it_has(tmp_path):
    with ModelServer(lambda call: Say(wrong_program(call), usage=(900, 100))) as server:
        chosen = plan(tmp_path, server, tasks=1, job_budget_tokens=3500, max_output_tokens=100)
        (job,) = (await run_plan(tmp_path / "runs.db", chosen))["jobs"]
    assert (job["status"], job["reason"], job["solved"], job["tokens"]) == (
        "finished",
        "budget_exhausted",
        False,
        2000,
    )
    assert job["programs"]


async def test_an_outage_is_no_wrong_answer_and_its_resume_pays_for_nothing_twice(tmp_path):
    database = tmp_path / "runs.db"
    with ModelServer([wrong_program, wrong_program, error(503)]) as server:
        (failed,) = (await run_plan(database, plan(tmp_path, server, tasks=1, retries=1)))["jobs"]
    with ModelServer(wrong_program) as other:
        (job,) = (await resume_run(database, "r", base_url=other.url))["jobs"]
    assert (failed["status"], failed["solved"]) == ("infrastructure_error", None)
    assert (job["status"], job["model_calls"], len(other.calls)) == ("finished", 4, 2)


async def test_empty_replies_are_charged_and_then_asked_for_afresh(tmp_path, wire):
    database = tmp_path / "runs.db"
    with ModelServer([*[""] * 4, wrong_program]) as server:
        (failed,) = (await run_plan(database, plan(tmp_path, server, tasks=1, wire=wire)))["jobs"]
        (job,) = (await resume_run(database, "r"))["jobs"]
    assert (failed["status"], failed["tokens"]) == ("infrastructure_error", 480)
    assert (job["status"], job["tokens"]) == ("finished", 960)
    outcomes = [record.event.outcome for record in await events_of(database, "r", types=[ModelCalled])]
    assert outcomes == ["empty"] * 4 + ["complete"] * 4


def test_a_refused_key_stops_the_command_once_and_is_written_nowhere(tmp_path):
    write_tasks(tmp_path / "tasks", 3)
    (tmp_path / ".env").write_text(f"OPENAI_API_KEY={KEY}\n")
    with ModelServer([error(401, f"Incorrect API key provided: {KEY}")]) as server:
        done = rulehunt(tmp_path, "run", "tasks", "--json", "--sandbox", "process", *server.arguments)
    document = json.loads(done.stdout)
    assert (done.returncode, document["status"], column(document, "solved")) == (1, "paused", [None] * 3)
    assert "refused the key" in document["reason"]
    assert server.calls[0].headers["authorization"] == f"Bearer {KEY}"
    written = b"".join(
        path.read_bytes() for path in tmp_path.rglob("*") if path.is_file() and path.name != ".env"
    )
    assert KEY not in done.stdout + done.stderr and KEY.encode() not in written


async def test_a_kill_repeats_only_the_calls_in_flight(tmp_path, wire):
    write_tasks(tmp_path / "tasks", 1)
    database = tmp_path / "runs.db"
    flags = f"run tasks --name r --json --sandbox process --generations 2 --population 3 --wire {wire}"
    with ModelServer([*[wrong_program] * 4, Say("Never ends.", hold=threading.Event())]) as server:
        with start_rulehunt(tmp_path, *flags.split(), *server.arguments) as engine:
            try:
                count = "SELECT count(*) FROM events WHERE type = 'ModelCalled'"
                wait_until(lambda: len(server.calls) == 6 and query(database, count) == [(4,)])
            finally:
                engine.kill()
        server.script = wrong_program
        (job,) = (await resume_run(database, "r"))["jobs"]
    assert [call.body for call in server.calls[6:]] == [call.body for call in server.calls[4:6]]
    assert (job["status"], job["model_calls"], job["tokens"]) == ("finished", 6, 720)


def test_a_short_soak(tmp_path):
    tally = soak(tmp_path, kills=3, seed=1, sandbox="process", most_requests=4)
    assert tally.kills == 3 and tally.faults and tally.processes


def test_the_example_comparison_has_a_price_and_can_afford_each_first_call():
    settings = read_settings(Path(__file__).parents[3] / "examples/compare-methods.toml")
    most = preview(plan_of(**settings))
    assert most.warning is None and most.cost <= 5
