import shutil
import textwrap
from pathlib import Path

import pytest

from engine.errors import InfrastructureError, JobBudgetSpent, UserError
from engine.methods import curriculum
from engine.methods.shared.method_files import MethodError
from engine.tasks.suites.schemas import integers
from tests.support.runs import plan_of
from tests.support.scripted import Scripted, function_task, run, solve

TASK = function_task(abs, integers(-500, 500), shown=[1, 2, 3], held_out=[-77])


@pytest.fixture
def method(write):
    def method(body):
        text = f"import asyncio\nasync def mine(hunt):\n{textwrap.indent(textwrap.dedent(body), '    ')}"
        return write("mine.py", text) + ":mine"

    return method


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("", "gone.py:f", "cannot read the method's file .*gone.py"),
        ("async def mine(hunt): ...", "m.py", "after a colon; its async functions are mine"),
        ("async def mine(hunt): ...", "m.py:min", "no function 'min'"),
        ("def mine(hunt): ...", "m.py:mine", r"async def mine\(hunt\)"),
        ("async def mine(): ...", "m.py:mine", r"async def mine\(hunt\)"),
        ("x = 1\nimport nothing_such", "m.py:mine", "m.py, line 2: ModuleNotFoundError"),
        ("def (", "m.py:mine", r"SyntaxError.*line 1"),
        ("raise SystemExit", "m.py:mine", "SystemExit"),
    ],
)
def test_a_file_that_holds_no_method_is_refused_before_anything_starts(write, text, name, cause):
    write("m.py", text)
    with pytest.raises(UserError, match=cause):
        plan_of([TASK], methods=[name])


async def test_a_copy_of_curriculum_runs_as_anyones_file_would(tmp_path):
    copy = shutil.copy(Path(curriculum.__file__), tmp_path)
    assert (await run(f"{copy}:curriculum", TASK, Scripted([solve("abs(x)")]))).verdict.solved


async def test_answers_join_the_examples_and_what_is_submitted_is_checked_on_them(method):
    name = method("""
        [first] = await hunt.propose()
        assert first.fits and (await hunt.ask(-4)).output == 4 and await hunt.ask("text") is None
        assert -77 not in await hunt.draw(150)
        assert (await hunt.score(first.source)).failures == hunt.examples[3:]
        await hunt.propose(parents=[first], examples=hunt.examples[:1:-1], advice="Mind the sign.")
        return first
    """)
    result = await run(name, TASK, proposer := Scripted([solve("x")]), oracle=abs)
    request = proposer.requests[1]
    assert ([each.input for each in request.puzzle.examples], request.advice) == (
        [-4, 3],
        ("Mind the sign.",),
    )
    assert [trial.passed for trial in request.parents[0].trials] == [False, True]
    assert (result.verdict.fitted, result.verdict.stop_reason) == (False, "gave_up")


async def test_a_replay_is_free_in_whatever_order_the_steps_come(method):
    body = "return sum(await asyncio.gather(*(hunt.propose(advice=word) for word in {})), [])"
    script = Scripted(lambda request: solve(f"x  # {request.advice}"))
    first = await run(method(body.format("'aab'")), TASK, script)
    again = await run(method(body.format("'baa'")), TASK, script, after=first)
    assert (len(first.effects), again.effects) == (3, [])


async def test_a_loop_without_end_is_judged_on_its_best_when_its_proposals_are_spent(method):
    proposer = Scripted([solve("0"), solve("abs(x)"), solve("1")])
    result = await run(method("while True: await hunt.propose(2)"), TASK, proposer, iterations=5)
    assert [request.count for request in proposer.requests] == [2, 2, 1]
    assert (result.verdict.solved, result.verdict.stop_reason) == (True, "budget_exhausted")


async def test_a_spent_budget_leaves_the_method_to_choose_among_what_it_has(method):
    name = method("""
        found = []
        while hunt.proposals_left:
            found += await hunt.propose()
        return found[-1]
    """)
    result = await run(name, TASK, Scripted([solve("abs(x)"), solve("0"), JobBudgetSpent()]))
    assert (result.program, result.verdict.stop_reason) == (solve("0"), "budget_exhausted")


async def test_an_outage_that_the_method_swallows_is_still_no_wrong_answer(method):
    name = method("try:\n    await hunt.propose()\nexcept Exception:\n    return None")
    with pytest.raises(InfrastructureError, match="down"):
        await run(name, TASK, Scripted([InfrastructureError("down")]))


async def test_a_method_cannot_change_what_it_is_scored_on(method):
    task = function_task(sorted, None, shown=[[2, 1]], held_out=[[4, 3]])
    name = method("hunt.examples[0].input.sort()\nreturn await hunt.propose()")
    assert not (await run(name, task, Scripted([solve("x")]))).verdict.fitted


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        ("1 / 0", MethodError, "mine.py, line 3: ZeroDivisionError"),
        ("raise SystemExit", MethodError, "line 3: SystemExit"),
        ("await hunt.propose(parents=['text'])", MethodError, "line 3: TypeError: expected a Program"),
        ("return hunt.propose()", TypeError, "hunt.propose was called without `await`"),
        ("return 'def solve(x): return x'", TypeError, "from hunt.propose or hunt.score, not a str"),
    ],
)
async def test_a_mistake_in_the_method_is_placed_and_named(method, body, kind, cause):
    with pytest.raises(kind, match=cause):
        await run(method(body), TASK, Scripted([]))
