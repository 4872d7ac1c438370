import asyncio
import random
import threading
from unittest.mock import AsyncMock

import pytest

from engine.candidates import Proposal
from engine.errors import UserError
from engine.events.lifecycle import Escalated, Steered
from engine.proposers.showing import as_lists
from engine.reports.comparison import load_comparison
from engine.reports.tables import tables
from engine.running import control, programs
from engine.running.engine import Engine
from engine.running.preview import preview
from engine.search.proposer import SearchProposer
from engine.store.opening import open_store
from engine.store.writing import Entry
from sandbox.results import SandboxUnavailable
from tests.support.model_server import ModelServer, Say, answer, program
from tests.support.runs import events_of, grid_task, plan_of, resume_run, run_plan, start_rulehunt, wait_until
from tests.support.scripted import transform
from tests.support.skilled import ONE_CALL, PRICES, WRONG

SCRAMBLE = "[[(cell * (r + 3) + c * c + r) % 10 for c, cell in enumerate(row)] for r, row in enumerate(grid)]"


def task(id, rule=SCRAMBLE):
    """Out of the search's reach, unless it is given an easier rule."""
    rng = random.Random(id)
    grids = [[[rng.randrange(10) for _ in range(4)] for _ in range(3)] for _ in range(5)]
    return grid_task(lambda grid: eval(rule, {"grid": grid}), grids, id=id)


@pytest.fixture(autouse=True)
def searched(monkeypatch):
    """The puzzles that the search is really put to. On the others it fails at once, to save time."""
    puzzles, real = [], SearchProposer.propose

    async def propose(self, path, request, tools=()):
        return await real(self, path, request) if request.puzzle in puzzles else []

    monkeypatch.setattr(SearchProposer, "propose", propose)
    return puzzles


def is_about(call, task):
    return as_lists(task.puzzle.examples[0].input) in call.prompt


def ladder(server, tasks, /, **settings):
    return plan_of(
        tasks, **{"base_url": server.url, "escalate": ["cheap", "dear"], **PRICES, **ONE_CALL, **settings}
    )


async def test_each_rung_gets_only_what_is_left_and_no_held_out_output_decides(tmp_path, searched):
    easy, middling, hard, lost = task("easy", "grid[::-1]"), task("middling"), task("hard"), task("lost")
    searched.append(easy.puzzle)
    misleading = easy.model_copy(update={"id": "misleading", "held_out_outputs": ([[1]],)})
    lucky = lost.model_copy(update={"held_out_outputs": lost.held_out_inputs})  # WRONG passes its test

    def script(call):
        right = is_about(call, middling) or (is_about(call, hard) and call.body["model"] == "dear")
        return program(transform(SCRAMBLE) if right else WRONG)

    with ModelServer(script) as server:
        plan = ladder(server, [easy, misleading, middling, hard, lucky], name="x")
        document = await run_plan(tmp_path / "runs.db", plan)
    assert [(job["model"], job["model_calls"]) for job in document["jobs"]] == [
        *(("search", 0), ("search", 0), ("cheap", 1), ("dear", 2), ("dear", 2))
    ]
    assert [job["solved"] for job in document["jobs"][:4]] == [True, False, True, True]
    rungs = document["methods"][0]["rungs"]
    assert [(rung["model"], rung["tried"], rung["cost"]) for rung in rungs] == [
        *(("search", 5, 0), ("cheap", 3, 3), ("dear", 2, 2))
    ]
    assert sum(rung["solved"] for rung in rungs) == document["totals"]["solved"]
    assert preview(plan).calls == 10 and preview(plan).cost > document["totals"]["cost"] == 5
    async with open_store(tmp_path / "runs.db") as store:
        assert "By rung" in [table.title for table in tables(await load_comparison(store, ["x"]))]


async def test_an_unconvincing_fit_is_submitted_if_no_later_rung_fits(tmp_path):
    hard = task("hard")
    answers = {str(each.input): each.output for each in hard.puzzle.examples}
    memorised = transform(f"{answers}.get(str(grid)) or {SCRAMBLE}")
    with ModelServer([program(memorised), program(WRONG)]) as server:
        document = await run_plan(tmp_path / "runs.db", ladder(server, [hard]))
    [job] = document["jobs"]
    assert (job["solved"], job["convincing"], job["model_calls"]) == (True, False, 2)
    assert [(rung["answered"], rung["solved"]) for rung in document["methods"][0]["rungs"]] == [
        (0, 0),
        (1, 1),
        (0, 0),
    ]


async def test_earlier_near_misses_take_no_attempt_from_the_last_rung(tmp_path, monkeypatch):
    hard = task("hard")
    monkeypatch.setattr(SearchProposer, "propose", AsyncMock(return_value=[Proposal(source=WRONG)]))
    with ModelServer([answer([[1]]), answer(*hard.held_out_outputs)]) as server:
        plan = ladder(server, [hard], methods=["direct"], escalate=["dear"])
        [job] = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    assert sorted(job["attempts"][0]) == sorted([[[1]], *hard.held_out_outputs])


async def test_a_job_budget_covers_all_rungs_and_ends_in_a_verdict(tmp_path):
    prices = {"input_price": 0, "output_price": 50_000, "max_output_tokens": 20, "job_budget_cost": 1.5}
    with ModelServer([program(WRONG)]) as server:
        plan = ladder(server, [task("hard")], **prices)
        [job] = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    assert preview(plan).cost == 1.5
    assert (job["verdict"], job["reason"], job["cost"]) == ("unsolved", "budget_exhausted", 1)


async def test_a_kill_on_a_rung_loses_nothing_of_the_rungs_below_and_its_model_can_be_replaced(tmp_path):
    def script(call):
        replies = {"cheap": program(WRONG), "dear": Say("never", hold=threading.Event())}
        return replies.get(call.body["model"], program(transform(SCRAMBLE)))

    database = tmp_path / "runs.db"
    with ModelServer(script) as server:
        assert (await run_plan(database, ladder(server, [task("hard")], name="x", budget_tokens=1)))["reason"]
        with start_rulehunt(tmp_path, "resume", "x", "--budget-tokens", 10**6) as engine:
            wait_until(lambda: len(server.calls) == 2)
            engine.kill()
        with pytest.raises(UserError, match="add or drop a rung"):
            await resume_run(database, "x", escalate=["cheap"])
        [job] = (await resume_run(database, "x", escalate=["cheap", "other"]))["jobs"]
    assert [call.body["model"] for call in server.calls] == ["cheap", "dear", "other"]
    assert job["solved"] and len(await events_of(database, "x", types=[Escalated])) == 2


async def test_the_oracles_answers_pass_up_the_ladder(write, tmp_path):
    write("box.py", "def box(n: int) -> int:\n    return (n * n * 7919 + 13) % 1009")
    write("mine.py", "async def mine(hunt):\n    return [await hunt.propose(), await hunt.ask(777)][0]")
    with ModelServer([program("def solve(x):\n    return (x * x * 7919 + 13) % 1009")]) as server:
        options = {"methods": ["mine.py:mine"], "held_out": 20, "fresh_tests": 50}
        plan = await asyncio.to_thread(ladder, server, None, tasks=["box.py:box"], **options)
        [job] = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    assert (job["solved"], job["model"]) == (True, "cheap")
    assert job["queries"] == 1 and "777" in server.calls[0].prompt


async def test_a_model_is_never_called_where_only_a_plain_process_can_be_had(tmp_path, monkeypatch):
    real = programs.open_sandbox

    def only_a_process(kind, *, trusted, **options):
        if not trusted:
            raise SandboxUnavailable("No sandbox works here.")
        return real("process", trusted=trusted)

    monkeypatch.setattr(programs, "open_sandbox", only_a_process)
    with ModelServer([program(WRONG)]) as server:
        async with open_store(tmp_path / "runs.db") as store:
            claim = await control.create(store, plan_of([task("hard")], sandbox="auto", name="x"))
            await store.append(claim.run, Entry(0, [Steered(changes=server.settings)]))
            run = await Engine(store, claim).run()
    assert (run.status, run.reason, server.calls) == ("paused", "No sandbox works here.", [])
