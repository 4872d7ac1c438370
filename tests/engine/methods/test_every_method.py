"""What must hold for each method in the registry, and for any that is added to it."""

import json
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

from engine.candidates import Helper, Proposal
from engine.events.lifecycle import AttemptStarted
from engine.events.progress import OracleQueried
from engine.methods import METHODS, idle_options
from engine.oracles.function import FunctionBox
from engine.proposers.requests import Abstraction
from engine.running import programs
from engine.running.preview import preview
from engine.settings import Settings
from engine.tasks.suites.schemas import integers
from sandbox.results import SandboxInfo
from tests.support.model_server import ModelServer, Say, answer, error, program
from tests.support.runs import events_of, grid_task, plan_of, resume_run, run_plan
from tests.support.scripted import Scripted, execute_here, function_task, run, solve, transform

GRIDS = [[[n, 0], [0, n + 1]] for n in range(1, 6)]
GRID_TASK = grid_task(lambda grid: grid[::-1], GRIDS, tests=2)
FUNCTION_TASK = function_task(abs, integers(-500, 500), shown=[1, 2, 3], held_out=[77, 78])
# It fails the examples, so the methods go on; on the held-out tests it is right or wrong as they are set.
LUCKY = transform("grid[::-1] if grid[0][0] > 3 else grid")
SHORT = {"generations": 2, "population": 2, "iterations": 3, "max_steps": 3, "max_queries": 20}


@pytest.fixture(autouse=True)
def no_sandbox(monkeypatch):
    """Programs run in this process, which is far quicker."""
    pool = SimpleNamespace(info=SandboxInfo("process"), run=execute_here)
    monkeypatch.setattr(programs, "open_sandbox", lambda *_, **__: nullcontext(pool))


def task_for(method):
    return FUNCTION_TASK if METHODS[method].needs_oracle else GRID_TASK


def model(call):
    if '{"inputs"' in call.prompt:
        used = call.prompt.count("\n")
        count = int(call.prompt.split("Choose exactly ")[1].split()[0])
        return json.dumps({"inputs": [-10 * used - n for n in range(count)]})
    source = solve("x") if "solve(x)" in call.prompt else LUCKY
    if call.tools and not call.tool_results:
        queries = [("query_oracle", {"inputs": [-4, 4]})] * ("query_oracle" in call.tools)
        return Say(tools=[*queries, ("check_candidate", {"code": source})])
    if "Write no code" in call.prompt or ("Either:" in call.prompt and "Earlier" not in call.prompt):
        withheld = [[[0]]] * ("# Test input 3" in call.prompt)
        return answer(*GRID_TASK.held_out_outputs, *withheld)
    return program(source)


def plan_for(folder, server, method, task, **settings):
    if task.puzzle.has_oracle:
        (file := folder / "hidden.py").write_text("def hidden(x):\n    return abs(x)\n")
        oracle = FunctionBox(path=str(file), function="hidden", folder=str(folder))
        task = task.model_copy(update={"oracle": oracle})
    return plan_of([task], methods=[method], model="scripted", base_url=server.url, **SHORT, **settings)


async def requests_sent(folder, name, method, task, **settings):
    with ModelServer(model) as server:
        plan = plan_for(folder, server, method, task, name=name, **settings)
        (job,) = (await run_plan(folder / "runs.db", plan))["jobs"]
    assert job["status"] == "finished"
    assert 1 < len(server.calls) <= METHODS[method].most_calls(plan.settings)
    return sorted(json.dumps(call.body) for call in server.calls), all(job["passed"])


def with_other_answers(task):
    other = [[[7, 7], [7, 7]] if task.puzzle.kind == "grid" else -1 for _ in task.held_out_inputs]
    return task.model_copy(update={"held_out_outputs": tuple(other)})


@pytest.mark.parametrize("method", METHODS)
async def test_the_requests_sent_do_not_depend_on_the_test_outputs(method, tmp_path):
    task = task_for(method)
    sent, solved = await requests_sent(tmp_path, "true", method, task)
    sent_again, solved_again = await requests_sent(tmp_path, "changed", method, with_other_answers(task))
    assert sent == sent_again
    assert (solved, solved_again) == (True, False)


async def test_nor_do_those_of_an_agent_with_an_oracle(tmp_path):
    sent, _ = await requests_sent(tmp_path, "true", "agent", FUNCTION_TASK)
    sent_again, _ = await requests_sent(tmp_path, "changed", "agent", with_other_answers(FUNCTION_TASK))
    assert sent == sent_again


async def test_under_peek_they_do(tmp_path):
    sent, _ = await requests_sent(tmp_path, "true", "evolve", GRID_TASK, peek=True)
    sent_again, _ = await requests_sent(
        tmp_path, "changed", "evolve", with_other_answers(GRID_TASK), peek=True
    )
    assert sent != sent_again


@pytest.mark.parametrize("method", METHODS)
async def test_a_run_that_was_halted_goes_on_without_paying_twice(method, tmp_path):
    database = tmp_path / "runs.db"
    refusal = error(401, "Incorrect API key provided")
    halting = min(3, METHODS[method].most_calls(Settings(**SHORT)))
    with ModelServer(lambda call: refusal if call.number == halting else model(call)) as server:
        plan = plan_for(tmp_path, server, method, task_for(method), name="halted")
        assert (await run_plan(database, plan))["status"] == "paused"
        (job,) = (await resume_run(database, "halted"))["jobs"]
    assert (set(job["passed"]), job["model_calls"]) == ({True}, len(server.calls) - 1)
    assert not await events_of(database, "halted", types=[AttemptStarted])


def proposer_for(task):
    async def converse(request, use):
        if request.want == "answer":
            return Proposal(answers=request.puzzle.test_inputs)
        if task.puzzle.kind == "grid":
            return transform("grid")
        if not request.puzzle.examples:
            await use("query_oracle", inputs=[-4, 4])
        return solve("abs(x)" if request.parents else "x")

    def abstract(request):
        same = Helper(name="same", source="def same(grid): return grid")
        return Abstraction(helpers=[same], rewritten={request.programs[0].id: transform("same(grid)")})

    return Scripted(converse, abstraction=abstract)


@pytest.mark.parametrize("options", [{}, {"peek": True, "rea": True, "single_parent_share": 0.5}], ids=str)
@pytest.mark.parametrize(
    ("method", "task"),
    [*((name, task_for(name)) for name in METHODS), ("agent", FUNCTION_TASK), ("direct", FUNCTION_TASK)],
    ids=lambda value: value if isinstance(value, str) else value.puzzle.kind,
)
async def test_a_replay_gives_the_same_result_and_does_nothing_new(method, task, options):
    settings = {**SHORT, **options, "oracle": abs}
    first_proposer, second_proposer = proposer_for(task), proposer_for(task)
    first = await run(method, task, first_proposer, **settings)
    again = await run(method, task, second_proposer, after=first, **settings)
    assert len({effect.path for effect in first.effects}) == len(first.effects)
    assert first.events
    assert (again.effects, again.events) == ([], [])
    assert again.judged == first.judged
    assert sorted(map(repr, second_proposer.requests)) == sorted(map(repr, first_proposer.requests))


@pytest.mark.parametrize("method", METHODS)
async def test_a_proposer_that_never_answers_ends_the_job_unsolved(method):
    result = await run(method, task_for(method), Scripted([[]], [[]]), oracle=abs, **SHORT)
    assert (result.verdict.solved, result.verdict.fitted) == (False, False)


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.needs_oracle])
async def test_an_oracle_that_never_answers_ends_the_job_unsolved(method):
    task = function_task(abs, integers(-500, 500), held_out=[-77])
    result = await run(method, task, Scripted([solve("x")]), oracle=lambda x: 1 / 0, **SHORT)
    assert (result.verdict.solved, result.verdict.fitted) == (False, False)


def dearest(call):
    """Never right, with results as long as can be shown, and a token for each byte."""
    reply = model(call)
    if call.tools:
        reply = Say(tools=[("run_python", {"code": "print('x' * 30_000)"})] * 3)
    elif "```python" in reply:
        reply = program(transform("'\\U0001f600' * 5000") + solve("'\\U0001f600' * 5000"))
    read = len("".join([call.prompt, *call.tool_results]).encode())
    return replace(reply if isinstance(reply, Say) else Say(reply), usage=(read, 500))


@pytest.mark.parametrize("method", METHODS)
async def test_a_dry_run_shows_the_first_prompt_and_a_true_bound(method, tmp_path, monkeypatch):
    monkeypatch.undo()  # so each method meets the real sandbox once
    task = function_task(abs, integers(-500, 500), shown=range(8), held_out=[77])
    task = task if METHODS[method].needs_oracle else GRID_TASK
    prices = {"input_price": 1, "output_price": 4, "max_output_tokens": 500, "coverage_gate": True}
    with ModelServer(dearest) as server:
        plan = plan_for(tmp_path, server, method, task, **prices)
        (job,) = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    most = preview(plan)
    # The line on modules is known only once the sandbox has started.
    opening = most.first_prompt.partition("\nA program may import")[0]
    assert any(call.prompt.partition("\nA program may import")[0] == opening for call in server.calls[:4])
    assert not any(task.id in json.dumps(call.body) for call in server.calls)
    assert job["model_calls"] <= most.calls and job["tokens"] <= most.tokens and job["cost"] <= most.cost


async def test_a_model_that_chose_inputs_but_was_always_cut_off_has_not_failed_the_task(tmp_path):
    def cut_off(call):
        return Say(finish="length") if call.tools else model(call)

    with ModelServer(cut_off) as server:
        plan = plan_for(tmp_path, server, "paper-active", FUNCTION_TASK)
        (job,) = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    assert (job["status"], job["solved"]) == ("infrastructure_error", None)
    assert "--max-output-tokens" in job["reason"]


async def test_a_conversation_of_one_step_offers_no_tools(tmp_path):
    with ModelServer(model) as server:
        plan = plan_of([GRID_TASK], methods=["fixed"], max_steps=1, **server.settings)
        (job,) = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    assert job["programs"] == [LUCKY]


def test_every_listed_option_is_a_setting():
    assert {
        option for method in METHODS.values() for option in method.options
    } <= Settings.model_fields.keys()


def test_options_that_steer_none_of_the_chosen_methods_are_found():
    settings = Settings(rea=True, max_queries=9, seed=3)
    assert idle_options(settings, ["duel"]) == ["rea"]
    assert idle_options(settings, ["duel", "paper-active"]) == []


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.needs_oracle])
async def test_an_oracle_that_goes_down_is_no_wrong_answer_and_a_resume_goes_on(method, tmp_path):
    database, outage = tmp_path / "runs.db", tmp_path / "down"
    with ModelServer(model) as server:
        plan = plan_for(tmp_path, server, method, FUNCTION_TASK, name="outage")
        (tmp_path / "hidden.py").write_text(
            "import os\ndef hidden(x):\n    return os._exit(1) if os.path.exists('down') else abs(x)\n"
        )
        outage.touch()
        (job,) = (await run_plan(database, plan))["jobs"]
        assert (job["status"], job["solved"]) == ("infrastructure_error", None)
        outage.unlink()
        (job,) = (await resume_run(database, "outage"))["jobs"]
    assert (job["status"], job["model_calls"]) == ("finished", len(server.calls))
    assert not await events_of(database, "outage", types=[AttemptStarted])


async def test_copies_of_a_program_are_shown_once():
    proposer = Scripted([solve("0")])
    await run("duel", FUNCTION_TASK, proposer, oracle=abs, iterations=2)
    assert len(proposer.asked_for()[1].parents) == 1


async def test_a_duels_probe_that_is_a_held_out_input_is_counted_and_no_random_one_is():
    task = function_task(abs, integers(0, 30), held_out=range(0, 31, 3))
    result = await run("duel", task, Scripted([solve("x")]), oracle=abs)
    seen = [query.source for query in result.of(OracleQueried) if query.input in task.held_out_inputs]
    assert result.verdict.held_out_seen == len(seen) > 0
    assert "random" not in seen
