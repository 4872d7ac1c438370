"""agent and its session, and the baseline that it is held against."""

import pytest

from engine.candidates import Proposal
from engine.errors import JobBudgetSpent
from engine.events.progress import OracleQueried
from engine.tasks.suites.schemas import integers
from tests.support.model_server import ModelServer, Say, answer, error
from tests.support.runs import grid_task, plan_of, resume_run, run_plan
from tests.support.scripted import Scripted, function_task, run, solve, transform

GRIDS = [[[n, 0, 7], [3, n + 1, 9]] for n in range(1, 5)]
TASK = grid_task(lambda grid: grid[::-1], GRIDS)
RIGHT, OVERFIT = transform("grid[::-1]"), transform("grid[::-1] if grid[0][0] < 4 else grid")
TABLE = {grid[0][0]: grid[::-1] for grid in GRIDS[:3]}
DONE = Proposal(problem="no code", explanation="Flip it.")


async def converse_with(*steps, task=TASK, **settings):
    """One conversation of (tool, code) steps. Returns what the tools said, and the result."""
    said = []

    async def converse(request, use):
        for tool, code in steps:
            said.append(await use(tool, code=code))
        return DONE

    return said, await run("agent", task, Scripted(converse), iterations=1, **settings)


async def test_the_session_keeps_its_state_through_errors_hangs_and_a_resume(tmp_path):
    cells = [
        "import random\nkept = [random.random()]\nprint(kept[0])\nexamples[0][0].clear()\n1 / 0",
        "kept.append('lost')\nwhile True: pass",
        "import os\nkept.append('lost')\nos._exit(3)",
        "print(kept[0])\nlen(kept), len(examples[0][0]), len(find_objects(test_inputs[0]))",
    ]
    steps = [Say(tools=[("run_python", {"code": code})]) for code in cells]
    ending = [Say(tools=[("check_candidate", {"code": RIGHT})]), "<rule>Flip it.</rule>"]
    with ModelServer([*steps[:3], error(401), steps[3], *ending]) as server:
        await run_plan(
            tmp_path / "runs.db", plan_of([TASK], name="r", methods=["agent"], timeout=0.3, **server.settings)
        )
        [job] = (await resume_run(tmp_path / "runs.db", "r"))["jobs"]
    first, hung, died, last, checked = server.calls[-1].tool_results
    assert "line 5" in first and first.endswith("ZeroDivisionError: division by zero")
    assert "more than 0.3 seconds" in hung and "exit code 3" in died
    assert last.splitlines() == [first.splitlines()[0], "(1, 2, 5)"]
    assert checked == "Passes 3 of 3 known examples.\nFor test input 1 it gives 2x3:\n359\n407"
    assert (job["solved"], job["model_calls"], job["explanation"]) == (True, 6, "Flip it.")


async def test_a_checked_program_stands_alone_with_just_what_it_uses():
    cell = (
        "import functools, json\nunused = 1\nSTEP = {}\nSTEP['rows'] = -1\n"
        "@functools.cache\ndef step(name):\n    return STEP[name]\n"
        "def transform(g):\n    return g\n"
    )
    final = "whole = lambda g: crop(g, [(0, 0), (9, 9)])\n" + transform("whole(grid)[::step('rows')]")
    _, result = await converse_with(("run_python", cell), ("check_candidate", ""), ("check_candidate", final))
    assert result.verdict.solved
    assert "STEP = {'rows': -1}" in result.program and result.program.count("def transform") == 1
    assert not any(name in result.program for name in ("unused", "find_objects"))


@pytest.mark.parametrize(
    "wrapping",
    [
        "import functools\ntransform = functools.partial(transform)",
        "old = transform\ndef transform(grid):\n    return old(grid)",
        "fs = [transform]\ntransform = None\nfs = [*fs, list]\ntransform = lambda g: fs[1](fs[0](g))",
    ],
)
async def test_a_function_that_is_wrapped_under_its_own_name_keeps_its_definition(wrapping):
    _, result = await converse_with(("run_python", RIGHT), ("check_candidate", wrapping))
    assert result.verdict.solved


@pytest.mark.parametrize(
    ("code", "told"),
    [
        ("", "no function `transform` yet"),
        (transform("examples[0][1]"), "uses `examples`"),
        (
            transform("[grid[1], [grid[0][0], 5, 7]]"),
            "Example 1: 1 of 6 cells is wrong: 5 should be 0 at r1 c1",
        ),
        (transform("grid[::-1] if grid[0][0] < 4 else 1 / 0"), "On test input 1"),
    ],
)
async def test_a_check_says_what_is_wrong(code, told):
    [said], _ = await converse_with(("check_candidate", code))
    assert told in said


async def test_the_search_works_on_reshaped_examples_and_its_find_can_be_used():
    search = Scripted([Proposal(source=solve("x[::-1]"), convincing=True, explanation="Reverse it.")])
    said, result = await converse_with(
        ("search", "[(tuple(map(tuple, i))[0], o[1][::-1]) for i, o in examples]"),
        ("search", "7"),
        ("check_candidate", transform("found1(grid)")),
        search=search,
    )
    assert said[0] == "`found1(x)` is now in the session. It fits 3 of 3 pairs: Reverse it."
    assert said[1].startswith("Error") and search.requests[0].puzzle.kind == "value"
    assert result.verdict.solved


@pytest.mark.parametrize(
    ("first", "conversations"),
    [
        (Proposal(source=RIGHT), 1),
        (Proposal(source=transform("find_objects(grid)[0]['cells'] and grid[::-1]")), 1),
        (Proposal(source=OVERFIT, doubt="A special case."), 2),
        (
            Proposal(source=transform(f"{TABLE}.get(grid[0][0], grid)")),
            2,
        ),
        (Proposal(source=transform("grid")), 2),
        (Proposal(answers=([[1]],)), 2),
    ],
    ids=["sure", "uses helpers", "doubts", "memorises", "fails", "guesses"],
)
async def test_an_independent_second_conversation_follows_only_a_doubtful_first(first, conversations):
    proposer = Scripted([first, RIGHT])
    result = await run("agent", TASK, proposer)
    assert [request.parents for request in proposer.requests] == [()] * conversations
    assert result.verdict.solved and len(result.judged.attempts[0]) == conversations


async def test_an_oracle_tries_a_fit_on_fresh_inputs_before_the_model_is_told_that_it_passes():
    task = function_task(abs, integers(-500, 500), shown=[1, 2, 3], held_out=range(-99, -70))
    said, result = await converse_with(
        ("check_candidate", solve("x")), ("check_candidate", solve("abs(x)")), task=task, oracle=abs
    )
    assert "20 fresh ones" in said[0] and "expected" in said[0] and "Passes 43 of 43" in said[1]
    assert (len(result.of(OracleQueried)), result.verdict.evidence, result.judged.passed) == (
        40,
        20,
        (True,) * 29,
    )


async def test_a_spent_budget_leaves_the_best_that_was_checked():
    async def converse(request, use):
        for code in (RIGHT, transform("grid")):
            await use("check_candidate", code=code)
        raise JobBudgetSpent

    result = await run("agent", TASK, Scripted(converse))
    assert (result.verdict.stop_reason, result.program) == ("budget_exhausted", RIGHT)


@pytest.mark.parametrize(("exceptions", "advice"), [((), 1), ((3,), 0)])
async def test_search_first_passes_on_a_partial_rule_and_pays_nothing_for_wrong_rows(exceptions, advice):
    task = function_task(abs, None, shown=[1, 2, 3, -4], held_out=[5])
    found = Proposal(source=solve("x"), convincing=True, explanation="Keep it.", exceptions=exceptions)
    model = Scripted([solve("abs(x)")])
    await run("agent", task, model, search=Scripted([found]), search_first=True, iterations=1)
    assert ["3 of the 4 examples" in request.advice[0] for request in model.requests] == [True] * advice


@pytest.mark.parametrize("method", ["agent", "direct"])
async def test_the_search_stands_in_for_a_model(method):
    search = Scripted([RIGHT])
    assert (await run(method, TASK, search, search=search)).program == RIGHT


async def test_direct_asks_twice_for_the_grid_with_every_example_and_no_feedback(tmp_path):
    usage = {"prompt_tokens": 90, "completion_tokens": 30, "prompt_tokens_details": {"cached_tokens": 7}}
    usage["completion_tokens_details"] = {"reasoning_tokens": 20}
    with ModelServer([Say(answer(grid), usage=usage) for grid in ([[1]], GRIDS[3][::-1])]) as server:
        document = await run_plan(
            tmp_path / "runs.db", plan_of([TASK], methods=["direct"], **server.settings)
        )
    first, second = server.calls
    assert first.body == second.body and "# Example 3" in first.prompt and not first.tools
    [job] = document["jobs"]
    assert (job["solved"], job["programs"]) == (True, [])
    for spent in (job, document["totals"]):
        assert [spent[f"{kind}_tokens"] for kind in ("input", "cached", "output", "reasoning")] == [
            180,
            14,
            60,
            40,
        ]


async def test_direct_asks_once_for_a_function():
    proposer = Scripted([solve("x")])
    await run("direct", function_task(abs, integers(-9, 9), shown=[-1, 2], held_out=[3]), proposer)
    assert [(request.want, request.count) for request in proposer.requests] == [("program", 1)]


async def test_a_query_that_refutes_the_checked_program_says_so():
    said = []

    async def converse(request, use):
        await use("check_candidate", code=solve("x if x != 777 else 0"))
        said.extend([await use("query_oracle", inputs=inputs) for inputs in ([5], [777], [6])])
        return DONE

    task = function_task(abs, integers(0, 10**6), shown=[1, 2, 3], held_out=range(70, 99))
    await run("agent", task, Scripted(converse), iterations=1, oracle=abs)
    assert ["refutes" in each for each in said] == [False, True, False]
    assert "input 777: expected 777, got 0" in said[1]
