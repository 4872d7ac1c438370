"""The protocol, pinned."""

import json
import re

import pytest

from engine.candidates import Proposal
from engine.errors import JobBudgetSpent
from engine.events.progress import OracleQueried, ProgramRefuted
from engine.oracles.function import FunctionBox
from engine.proposers.requests import InputRequest
from engine.tasks.suites.schemas import integers
from tests.support.model_server import ModelServer, Say, program
from tests.support.runs import plan_of, run_plan
from tests.support.scripted import Scripted, fresh_inputs, function_task, run, solve

RIGHT, WRONG = solve("2 * x"), solve("x")


def double(x):
    return 2 * x


TASK = function_task(double, integers(1, 500), shown=[3, 4, 5], held_out=[401, 402])


async def paper_active(proposer, task=TASK, oracle=double, rewrite_fits=True, **settings):
    return await run("paper-active", task, proposer, oracle=oracle, rewrite_fits=rewrite_fits, **settings)


async def test_by_default_a_model_is_asked_only_when_its_program_is_refuted():
    proposer = Scripted([solve("2 * x if x < 9 else 0"), RIGHT], [[1, 2], [*range(3, 31)], fresh_inputs])
    result = await paper_active(proposer, rewrite_fits=False)
    assert [len(request.puzzle.examples) for request in proposer.asked_for()] == [2, 12]
    assert result.streaks == [1, 2, 3, 4, 5]
    assert (len(result.of(OracleQueried)), result.verdict.solved) == (30, True)
    chosen = [(len(request.puzzle.examples), request.count) for request in proposer.asked_for(InputRequest)]
    assert chosen == [(0, 2), (2, 4 + 6 + 8 + 10), (12, 8 + 10)]


async def test_a_slip_among_the_inputs_chosen_ahead_costs_only_that_input():
    ahead = [3, 4, 5, 6, 1, 9000, float("nan"), 13, 7, 7, 8, 9, 10, 11, 12, 14]
    proposer = Scripted([RIGHT], [[1, 2], ahead, [*range(20, 37)]])
    result = await paper_active(proposer, oracle=fussy, rewrite_fits=False, domain_check=True)
    assert all(each.accepted for each in result.decisions("proposal"))
    assert [request.count for request in proposer.asked_for(InputRequest)] == [2, 28, 17]
    assert [query.input for query in result.of(OracleQueried) if not query.failure] == [
        *range(1, 13),
        14,
        *range(20, 37),
    ]


@pytest.mark.parametrize(
    ("settings", "counts"), [({"random_share": 0.5}, [1, 14]), ({"max_queries": 9}, [2, 7])]
)
async def test_no_more_inputs_are_chosen_ahead_than_can_be_used(settings, counts):
    proposer = Scripted([RIGHT], lambda request: [-len(request.used) - n for n in range(request.count)])
    await paper_active(proposer, rewrite_fits=False, **settings)
    assert [request.count for request in proposer.asked_for(InputRequest)] == counts


@pytest.mark.parametrize(("rewrite_fits", "calls"), [(False, 2 + 1), (True, 5 + 5 * 2)])
async def test_by_default_a_check_that_passes_ends_the_conversation(tmp_path, rewrite_fits, calls):
    def reply(call):
        if asked := re.search(r"Choose exactly (\d+)", call.prompt):
            return json.dumps({"inputs": [30 * call.number + n for n in range(int(asked[1]))]})
        rule = "<rule>Double it.</rule>\n"
        check = Say(rule, tools=[("check_candidate", {"code": RIGHT})])
        return rule + program(RIGHT) if call.tool_results else check

    (box := tmp_path / "box.py").write_text("def f(x: int) -> int:\n    return 2 * x\n")
    task = TASK.model_copy(update={"oracle": FunctionBox(path=str(box), function="f", folder=str(tmp_path))})
    with ModelServer(reply) as server:
        plan = plan_of([task], methods=["paper-active"], rewrite_fits=rewrite_fits, **server.settings)
        [job] = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    assert (job["model_calls"], job["reason"], job["programs"]) == (calls, "early_stop", [RIGHT])
    assert job["explanation"] == "Double it."


async def test_batches_grow_by_two_and_the_fifth_promotion_stops():
    proposer = Scripted([RIGHT])
    result = await paper_active(proposer)
    assert [request.count for request in proposer.asked_for(InputRequest)] == [2, 4, 6, 8, 10]
    assert [len(request.puzzle.examples) for request in proposer.asked_for()] == [2, 6, 12, 20, 30]
    assert result.streaks == [1, 2, 3, 4, 5]
    assert [query.source for query in result.of(OracleQueried)] == ["agent"] * 30
    assert (result.verdict.stop_reason, result.verdict.solved) == ("early_stop", True)
    assert result.verdict.evidence == 28


async def test_a_failure_resets_the_streak_and_earns_no_batch():
    proposer = Scripted([RIGHT, WRONG, RIGHT])
    result = await paper_active(proposer)
    assert result.streaks == [1, 0, 1, 2, 3, 4, 5]
    assert [len(request.puzzle.examples) for request in proposer.asked_for()] == [2, 6, 6, 12, 20, 30, 42]
    assert result.decisions("promotion")[1].reason == "it fails 6 of 6 known examples"


async def test_feedback_is_recomputed_after_a_batch_and_the_refuting_query_is_recorded():
    proposer = Scripted([solve("x + 2 if x == 2 else 2"), RIGHT], [[1, 2], [7, 8, 9, 10], fresh_inputs])
    result = await paper_active(proposer)
    (parent,) = proposer.asked_for()[1].parents
    assert [trial.passed for trial in parent.trials] == [True, True, False, False, False, False]
    (refuted,) = result.of(ProgramRefuted)
    assert (refuted.candidate, refuted.input, refuted.predicted, refuted.expected) == (parent.id, 7, 2, 14)


async def test_fifty_iterations_are_the_limit():
    result = await paper_active(Scripted([WRONG]))
    assert (result.verdict.stop_reason, result.streaks) == ("max_iterations", [0] * 50)


def fussy(x):
    if x == 13:
        raise ValueError("a secret of the hidden function")
    return 2 * x


@pytest.mark.parametrize(
    ("inputs", "reason"),
    [
        ([7], "it had 1 inputs, not 4"),
        ([7, 8, 9, float("nan")], "an input is not plain JSON"),
        ([7, 8, 9, "\ud800"], "an input is not plain JSON"),
        ([7, 8, 9, 1], "1 is a repeat"),
        ([7, 8, 9, 7], "7 is a repeat"),
        ([13, 8, 9000, 8], "8 is a repeat"),
        ([13, 8, 9000, 9], "9000 is outside the range"),
        ([7, 13, 8, 9], "the function gave no answer for 13 (ValueError)"),
    ],
)
async def test_a_bad_proposal_is_rejected_whole_and_told_why(inputs, reason):
    proposer = Scripted([RIGHT], [[1, 2], inputs, [20, 21, 22, 7], fresh_inputs])
    result = await paper_active(proposer, oracle=fussy, domain_check=True, iterations=2)
    assert [(each.accepted, each.reason) for each in result.decisions("proposal")][1] == (False, reason)
    assert reason in proposer.asked_for(InputRequest)[2].advice[0]
    assert [example.input for example in proposer.asked_for()[1].puzzle.examples] == [1, 2, 20, 21, 22, 7]
    assert [query.input for query in result.of(OracleQueried)].count(7) == 1


async def test_three_rejections_end_the_job_and_its_program_is_still_judged():
    proposer = Scripted([RIGHT], [[1, 2], []])
    result = await paper_active(proposer)
    assert [each.accepted for each in result.decisions("proposal")] == [True, False, False, False]
    assert (result.verdict.stop_reason, result.verdict.solved) == ("proposer_failed", True)


async def test_an_oracle_that_often_fails_does_not_end_the_job():
    result = await paper_active(Scripted([RIGHT]), oracle=lambda x: 2 * x + 0 // (x % 3))
    assert (result.verdict.stop_reason, result.verdict.solved) == ("early_stop", True)
    assert any(query.failure for query in result.of(OracleQueried))


async def test_the_final_pick_rescores_every_program_on_the_final_examples():
    early_fit = solve("{1: 2, 2: 4}.get(x)")
    proposer = Scripted([early_fit, RIGHT, WRONG], [[1, 2], fresh_inputs])
    assert (await paper_active(proposer, iterations=3)).program == RIGHT


async def test_the_final_pick_prefers_the_simpler_and_then_the_later():
    branching, twin = solve("2 * x if x else 0"), solve("x + x")
    assert (await paper_active(Scripted([RIGHT, branching]))).program == RIGHT
    assert (await paper_active(Scripted([RIGHT, twin]))).program == twin


async def test_a_spent_budget_still_gets_the_final_pick():
    result = await paper_active(Scripted([RIGHT, WRONG, JobBudgetSpent()]))
    assert (result.verdict.stop_reason, result.program) == ("budget_exhausted", RIGHT)


async def test_a_tiny_domain_ends_cleanly_and_counts_the_tests_that_were_seen():
    proposer = Scripted([RIGHT])
    result = await paper_active(proposer, function_task(double, integers(0, 8), held_out=[0, 1, 2]))
    assert [request.count for request in proposer.asked_for(InputRequest)] == [2, 4, 3]
    assert (result.verdict.stop_reason, result.verdict.held_out_seen) == ("domain_exhausted", 3)


async def test_a_cap_on_queries_holds():
    result = await paper_active(Scripted([RIGHT]), max_queries=9)
    assert (result.verdict.stop_reason, len(result.of(OracleQueried))) == ("max_queries", 9)


async def test_the_search_is_not_asked_the_same_thing_twice():
    search = Scripted([WRONG])
    result = await paper_active(search, search=search)
    assert (result.verdict.stop_reason, len(search.asked_for())) == ("no_fit", 1)


@pytest.mark.parametrize(("convincing", "calls"), [(True, 0), (False, 1)])
async def test_search_first_leaves_the_model_out_if_its_last_fit_convinces(convincing, calls):
    model = Scripted([RIGHT])
    search = Scripted([RIGHT] * 4 + [Proposal(source=RIGHT, convincing=convincing)])
    result = await paper_active(model, search=search, search_first=True)
    assert (result.verdict.stop_reason, len(model.requests)) == ("early_stop", calls)


async def test_a_model_chooses_its_inputs_without_seeing_its_program():
    proposer = Scripted([RIGHT])
    await paper_active(proposer)
    assert {request.programs for request in proposer.asked_for(InputRequest)} == {()}
