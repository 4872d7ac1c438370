"""evolve and its options, sample and refine."""

import pytest

from engine import scoring
from engine.candidates import Proposal
from engine.errors import JobBudgetSpent
from engine.events.progress import CandidateScored, GenerationScored
from engine.tasks.suites.schemas import integers
from engine.values import raises
from tests.support.runs import grid_task
from tests.support.scripted import Scripted, function_task, run, solve, transform

GRIDS = [[[n, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, n, 0]] for n in (1, 2, 3, 4)]
TASK = grid_task(lambda grid: grid[::-1], GRIDS)
RIGHT, ECHO, BLANK = transform("grid[::-1]"), transform("grid"), transform("[[0] * 4] * 4")
BROKEN = transform("1 / 0")
OVERFIT = transform("grid[::-1] if grid[0][0] < 4 else grid")


def parents_of(proposer):
    return [[parent.source for parent in request.parents] for request in proposer.requests]


async def test_each_generation_is_written_from_the_best_two_of_the_last():
    proposer = Scripted([[BROKEN, ECHO, BLANK], [BROKEN], [Proposal(problem="empty")], [ECHO, RIGHT]])
    result = await run("evolve", TASK, proposer)
    assert parents_of(proposer) == [[], [BLANK, ECHO], [BROKEN], [BROKEN]]
    assert [request.count for request in proposer.requests] == [5] * 4
    assert [each.fitted for each in result.of(GenerationScored)] == [False, False, False, True]
    assert (result.verdict.stop_reason, result.verdict.solved, result.program) == ("fitted", True, RIGHT)


async def test_elitism_keeps_the_best_and_drops_copies():
    proposer = Scripted([[BLANK, BLANK, ECHO], [BROKEN]])
    await run("evolve", TASK, proposer, generations=3, elitism=True)
    assert parents_of(proposer) == [[], [BLANK, ECHO], [BLANK, ECHO]]


@pytest.mark.parametrize(
    ("share", "broods"),
    [(0.6, [([BLANK, ECHO], 2), ([BLANK], 2), ([ECHO], 1)]), (1.0, [([BLANK], 3), ([ECHO], 2)])],
)
async def test_a_share_of_a_generation_revises_single_parents(share, broods):
    proposer = Scripted([[ECHO, BLANK], BROKEN])
    result = await run("evolve", TASK, proposer, generations=2, single_parent_share=share)
    assert list(zip(parents_of(proposer), (request.count for request in proposer.requests)))[1:] == broods
    assert len({each.candidate.id for each in result.of(CandidateScored)}) == 2 + 5


async def test_gain_fitness_gives_nothing_for_returning_the_input():
    result = await run("evolve", TASK, Scripted([[ECHO, BLANK, BROKEN, RIGHT]]), gain_fitness=True)
    assert [each.candidate.fitness for each in result.of(CandidateScored)] == [0, 0.5, 0, 2]
    assert (scoring.baseline(TASK.puzzle, as_gain=True), scoring.baseline(TASK.puzzle, as_gain=False)) == (
        0,
        0.75,
    )


async def test_sealed_a_fit_ends_the_search_but_peeking_goes_on_until_the_test_is_right():
    sealed = await run("evolve", TASK, Scripted([OVERFIT, RIGHT]))
    assert (sealed.verdict.fitted, sealed.verdict.solved, sealed.verdict.peeked) == (True, False, False)
    proposer = Scripted([OVERFIT, RIGHT])
    peeked = await run("evolve", TASK, proposer, peek=True)
    assert (peeked.verdict.stop_reason, peeked.verdict.solved, peeked.verdict.peeked) == (
        "peeked",
        True,
        True,
    )
    assert "wrong on the test" in proposer.requests[1].advice[0]


async def test_peeking_stops_at_a_right_answer_that_fits_nothing():
    lucky = transform(repr(TASK.held_out_outputs[0]))
    result = await run("evolve", TASK, Scripted([[OVERFIT, ECHO, lucky]]), peek=True)
    assert (result.program, result.verdict.solved, result.verdict.fitted) == (lucky, True, False)


async def test_peeking_at_unknown_answers_falls_back_on_the_examples():
    unknown = TASK.model_copy(update={"held_out_outputs": None})
    result = await run("evolve", unknown, Scripted([ECHO, RIGHT]), peek=True)
    assert (result.program, result.verdict.stop_reason, result.verdict.solved) == (RIGHT, "fitted", None)


async def test_sample_never_shows_a_parent():
    proposer = Scripted([ECHO])
    result = await run("sample", TASK, proposer, elitism=True)
    assert (parents_of(proposer), result.verdict.stop_reason) == ([[]] * 5, "max_generations")


async def test_refine_is_twenty_five_generations_of_one():
    proposer = Scripted([ECHO, BROKEN])
    await run("refine", TASK, proposer)
    assert [request.count for request in proposer.requests] == [1] * 25
    assert parents_of(proposer)[:3] == [[], [ECHO], [BROKEN]]


async def test_a_spent_budget_is_judged_on_what_there_is():
    result = await run("evolve", TASK, Scripted([[ECHO, BLANK], JobBudgetSpent()]))
    assert (result.verdict.stop_reason, result.judged.programs) == ("budget_exhausted", (BLANK, ECHO))


@pytest.mark.parametrize("method", ["evolve", "sample", "refine", "library", "fixed"])
async def test_functions_are_found_from_their_examples_errors_included(method):
    task = function_task(
        lambda x: 12 // x if x else raises("ZeroDivisionError"), integers(0, 9), [0, 2, 3], [4]
    )
    result = await run(method, task, Scripted([solve("x and 12 // x"), solve("12 // x")]))
    assert (result.program, result.verdict.solved) == (solve("12 // x"), True)


@pytest.mark.parametrize("method", ["evolve", "sample", "refine", "hybrid", "ensemble", "library", "fixed"])
async def test_search_first_spends_nothing_on_a_convincing_fit(method):
    model, search = Scripted([ECHO]), Scripted([Proposal(source=RIGHT, convincing=True)])
    result = await run(method, TASK, model, search=search, search_first=True)
    assert (model.requests, result.verdict.solved) == ([], True)


@pytest.mark.parametrize("method", ["evolve", "fixed"])
async def test_search_first_passes_on_a_convincing_partial_rule_in_words_or_nothing(method):
    partial = Proposal(source=transform("grid[::-1] if grid[0][0] < 3 else grid"), explanation="Flip it.")
    for found, told in [
        (Proposal(source=OVERFIT, explanation="A table."), ""),
        (partial, ""),
        (
            partial.model_copy(update={"convincing": True}),
            "2 of the 3 examples, and may be a start: Flip it.",
        ),
    ]:
        model = Scripted([RIGHT])
        result = await run(method, TASK, model, search=Scripted([[found]]), search_first=True)
        assert (parents_of(model), result.verdict.solved) == ([[]], True)
        assert "".join(model.requests[0].advice).partition("explains ")[2] == told


async def test_a_model_hears_what_was_tried_only_while_it_makes_no_progress():
    proposer = Scripted([ECHO, ECHO, BROKEN, BLANK, RIGHT])
    await run("refine", TASK, proposer)
    tried = [[each.source for each in request.tried] for request in proposer.requests]
    assert tried == [[], [], [ECHO, ECHO], [ECHO, ECHO, BROKEN], []]


async def test_one_brood_running_out_of_budget_does_not_waste_the_others():
    proposer = Scripted([[ECHO, BLANK], JobBudgetSpent(), RIGHT, JobBudgetSpent()])
    assert (await run("evolve", TASK, proposer, single_parent_share=0.6)).verdict.solved


async def test_of_several_fitting_functions_the_lookup_table_loses():
    task = function_task(abs, integers(-9, 9), [-5, 6], [-7])
    result = await run("evolve", task, Scripted([[solve("{-5: 5, 6: 6}[x]"), solve("abs(x)")]]))
    assert result.verdict.solved


@pytest.mark.parametrize(("convincing", "reason"), [(True, "fitted"), (False, "max_generations")])
async def test_a_convincing_rule_with_exceptions_ends_the_job(convincing, reason):
    nearly = transform("grid[::-1] if grid[0][0] > 1 else grid")
    proposer = Scripted([[Proposal(source=nearly, convincing=convincing, exceptions=(0,))]])
    result = await run("evolve", TASK, proposer, generations=2)
    assert (result.verdict.stop_reason, len(proposer.requests)) == (reason, 1 if convincing else 2)
