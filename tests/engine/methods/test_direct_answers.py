"""transduce, hybrid and ensemble: the methods that withhold an example."""

import pytest

from engine.candidates import Proposal
from engine.errors import JobBudgetSpent
from engine.events.progress import CandidateScored
from engine.methods.shared.marking import withheld_index
from engine.settings import Settings
from engine.values import canonical
from tests.support.runs import grid_task
from tests.support.scripted import Scripted, run, transform

GRIDS = [[[n, 0], [n + 1, 9]] for n in range(1, 6)]
TASK = grid_task(lambda grid: grid[::-1], GRIDS, tests=2)
WITHHELD = TASK.puzzle.examples[withheld_index(TASK.puzzle, Settings())]
RIGHT, ECHO = transform("grid[::-1]"), transform("grid")


def answering(rule):
    return lambda request: Proposal(
        answers=[rule(grid) for grid in request.puzzle.test_inputs], reasoning="So."
    )


flipped, nearly = answering(lambda grid: grid[::-1]), answering(lambda grid: [grid[1], [grid[0][0], 7]])
echoed = answering(lambda grid: grid)


def assert_withheld(requests):
    for request in requests:
        assert request.puzzle.test_inputs == (*TASK.puzzle.test_inputs, WITHHELD.input)
        assert len(request.puzzle.examples) == 2
        assert canonical(WITHHELD.output) not in request.model_dump_json()


async def test_transduce_ranks_by_the_withheld_example_and_reports_only_right_or_wrong():
    proposer = Scripted([lambda request: [echoed(request), nearly(request)], flipped])
    result = await run("transduce", TASK, proposer)
    assert_withheld(proposer.requests)
    best, other = proposer.requests[1].parents
    assert (best.id, best.reasoning, other.id) == ("gen1/slot2", "So.", "gen1/slot1")
    assert (best.fitness, best.trials[0].closeness, best.trials[0].output) == (0, 0, None)
    assert (result.verdict.stop_reason, result.verdict.held_out_passed) == ("fitted", 2)
    assert {each.examples[0] == WITHHELD.input for each in result.of(CandidateScored)} == {True}


def test_the_seed_chooses_the_withheld_example():
    assert {withheld_index(TASK.puzzle, Settings(seed=seed)) for seed in range(30)} == {0, 1, 2}


@pytest.mark.parametrize("answers", [(), (None, "text", [[1], [2, 3]]), tuple(TASK.held_out_outputs)])
async def test_a_reply_that_leaves_out_the_withheld_input_does_not_fit(answers):
    result = await run("transduce", TASK, Scripted([Proposal(answers=answers)]), generations=2)
    assert (result.verdict.stop_reason, result.verdict.fitted) == ("max_generations", False)


async def test_peeking_withholds_nothing_and_marks_against_the_tests():
    proposer = Scripted([Proposal(answers=TASK.held_out_outputs[:1]), flipped])
    result = await run("transduce", TASK, proposer, peek=True)
    assert {request.puzzle == TASK.puzzle for request in proposer.requests} == {True}
    assert [trial.passed for trial in proposer.requests[1].parents[0].trials] == [True, False]
    assert (result.verdict.solved, result.verdict.peeked) == (True, True)


async def test_a_single_example_is_shown_and_nothing_claims_to_fit():
    task = grid_task(lambda grid: grid[::-1], GRIDS[:2])
    proposer = Scripted([flipped])
    result = await run("transduce", task, proposer)
    assert [request.puzzle for request in proposer.requests] == [task.puzzle]
    assert (result.verdict.solved, result.verdict.fitted) == (True, False)
    programmer = Scripted([RIGHT])
    assert (await run("hybrid", task, programmer)).verdict.fitted
    assert programmer.requests[0].want == "program"


async def test_hybrid_feeds_back_the_last_turn_whatever_it_was():
    proposer = Scripted([nearly, ECHO, flipped])
    result = await run("hybrid", TASK, proposer)
    assert_withheld(proposer.requests)
    (grid,), (program,) = (request.parents for request in proposer.requests[1:])
    assert (grid.reasoning, [(each.passed, each.closeness) for each in grid.trials]) == ("So.", [(False, 0)])
    assert [each.output for each in program.trials] == [e.input for e in proposer.requests[0].puzzle.examples]
    assert result.verdict.solved


@pytest.mark.parametrize("trouble", ["==", "!="])
async def test_a_hybrid_program_fits_only_if_the_withheld_example_is_right_too(trouble):
    partial = transform(f"grid if grid[0][0] {trouble} {WITHHELD.input[0][0]} else grid[::-1]")
    proposer = Scripted([partial])
    result = await run("hybrid", TASK, proposer)
    assert (len(proposer.requests), result.verdict.fitted) == (25, False)
    assert_withheld(proposer.requests if trouble == "!=" else proposer.requests[:1])


async def test_a_withheld_example_that_alone_refutes_a_program_is_shown_and_marks_no_more_answers():
    proposer = Scripted([transform(f"grid if grid[0][0] == {WITHHELD.input[0][0]} else grid[::-1]"), RIGHT])
    assert (await run("hybrid", TASK, proposer)).verdict.solved
    second = proposer.requests[1]
    assert (second.puzzle, second.want) == (TASK.puzzle, "program")
    assert [each.output for each in second.parents[0].trials if not each.passed] == [WITHHELD.input]


@pytest.mark.parametrize("method", ["transduce", "hybrid"])
async def test_searching_first_does_not_show_the_withheld_example_either(method):
    model, search = Scripted([nearly]), Scripted([echoed])
    await run(method, TASK, model, search=search, search_first=True, generations=1, iterations=1)
    assert_withheld([*search.requests, *model.requests])
    assert (len(search.requests), len(model.requests)) == (1, 1)


def two_sided(program, answer):
    def reply(request):
        side = answer if request.want == "answer" else program
        return side(request) if callable(side) else side

    return Scripted(reply)


def right_only_where_checked(request):
    return Proposal(answers=[*([[5]] for _ in TASK.puzzle.test_inputs), WITHHELD.output])


async def test_the_ensemble_puts_a_fitting_program_before_any_number_of_answers():
    result = await run("ensemble", TASK, two_sided([RIGHT], right_only_where_checked))
    assert result.judged.attempts == tuple((grid, [[5]]) for grid in TASK.held_out_outputs)


async def test_the_ensemble_puts_a_checked_answer_before_programs_that_fail():
    proposer = two_sided(ECHO, lambda request: [flipped(request)])
    result = await run("ensemble", TASK, proposer)
    assert result.judged.attempts == tuple(zip(TASK.held_out_outputs, TASK.held_out_inputs))
    assert [request.want for request in proposer.requests].count("answer") == 1
    assert len(proposer.requests) == 6


async def test_one_side_running_out_of_budget_does_not_waste_the_other():
    def spent(request):
        raise JobBudgetSpent

    result = await run("ensemble", TASK, two_sided(spent, flipped))
    assert (result.verdict.stop_reason, result.verdict.solved) == ("budget_exhausted", True)


def test_an_example_that_is_given_twice_is_not_the_one_withheld():
    puzzle = grid_task(lambda grid: grid[::-1], [GRIDS[0], *GRIDS[:3]]).puzzle
    assert {withheld_index(puzzle, Settings(seed=seed)) for seed in range(30)} == {2}
