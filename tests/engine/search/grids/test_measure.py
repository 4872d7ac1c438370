"""A rule must save more than it costs: wrong examples are named, and noise gets no fit."""

import random

import numpy as np
import pytest

from engine.candidates import Candidate
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.search.grids import propose
from engine.search.grids.compose import START, Pass
from engine.search.grids.passes import PASSES
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.proposals import propose_with
from engine.search.grids.rules.enumeration import Enumerator, Reach
from engine.search.grids.search import LARGEST_AREA, search
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, drawing, motion, painting


def upside_down_in_new_colours(grid):
    return [[{1: 6, 2: 7}.get(v, v) for v in row] for row in grid[::-1]]


def with_shadows(grid):
    above = [[0] * len(grid[0]), *grid]
    return [[v or 5 * (over == 2) for v, over in zip(*rows)] for rows in zip(grid, above)]


def with_example(puzzle, number, before, after):
    examples = list(puzzle.examples)
    examples[number] = Example(input=before, output=after)
    return puzzle.model_copy(update={"examples": tuple(examples)})


def fallen(grid):
    return basics.thaw(motion.fall(basics.freeze(grid), (1, 0)))


@pytest.mark.parametrize(
    ("rule", "fault"),
    [(upside_down_in_new_colours, "a wrong cell"), (with_shadows, "a wrong cell"), (fallen, "swapped")],
)
def test_a_simple_rule_is_returned_with_the_example_that_breaks_it(
    rule, fault, make_puzzle, scatter, run_source
):
    puzzle, answer = make_puzzle(lambda rng: ((grid := scatter(rng, 6, 7, count=12)), rule(grid)), examples=4)
    before, after = puzzle.examples[2].input, [list(row) for row in puzzle.examples[2].output]
    if fault == "swapped":
        before, after = after, before
    else:
        after[1][4] = 9
    puzzle = with_example(puzzle, 2, before, after)
    best, *others = propose(ProposalRequest(puzzle=puzzle, count=3), "quick")
    assert best.exceptions == (2,)
    assert "Example 3 does not follow this rule" in best.explanation
    assert ("row 2, column 5" in best.explanation) == (fault == "a wrong cell")
    assert run_source(best.source, puzzle.test_inputs[0]) == answer
    for other in others:
        assert any(run_source(other.source, each.input) != each.output for each in puzzle.examples)


def test_an_exception_is_not_claimed_while_an_exact_rule_may_still_turn_up(make_puzzle, scatter):
    puzzle, _ = make_puzzle(lambda rng: ((grid := scatter(rng)), grid[::-1]), examples=4)
    puzzle = with_example(puzzle, 0, puzzle.examples[0].input, [[1]])
    request = ProposalRequest(puzzle=puzzle, count=2, generations=2)
    early = propose(request, "quick")
    assert not any(each.convincing or each.exceptions for each in early)
    parents = (Candidate(**dict(early[0]), id="first"),)
    last = propose(request.model_copy(update={"generation": 2, "parents": parents}), "quick")[0]
    assert last.exceptions == (0,)
    assert last.explanation.endswith("its output differs in size.")


def best_of(inputs, outputs, *guesses):
    problem = Problem(list(map(basics.freeze, inputs)), list(map(basics.freeze, outputs)))
    return search(problem, [], [Guess(term, cost, "") for term, cost in guesses], [])[0]


def test_a_fit_with_an_equal_rival_is_not_convincing():
    plus, question = [[0, 1, 0], [1, 2, 1], [0, 1, 0]], [[0, 1, 1], [1, 2, 0], [0, 0, 0]]
    grids = [np.kron(plus, np.ones((side, side), int)).tolist() for side in (1, 2, 3)]
    outputs = [basics.recolour(grid, [(2, 3)]) for grid in grids]
    first, second = (
        (Term(basics.recolour, Term(turn, GRID), ((2, 3),)), 1)
        for turn in (basics.flip_rows, basics.flip_columns)
    )
    assert best_of([*grids, plus], outputs, first, second).convincing
    assert not best_of([*grids, question], outputs, first, second).convincing


@pytest.mark.parametrize(("cost", "is_convincing"), [(2.5, True), (4.0, False)])
def test_a_fit_that_is_only_likely_is_not_convincing(cost, is_convincing, scatter):
    rng = random.Random(0)
    grids = [scatter(rng) for _ in range(3)]
    best = best_of(grids, [grid[::-1] for grid in grids], (Term(basics.flip_rows, GRID), cost))
    assert (best.is_sure("normal"), best.convincing) == (True, is_convincing)


@pytest.mark.parametrize(("cost", "is_convincing"), [(2.5, True), (3.3, False)])
def test_a_rule_with_an_exception_convinces_only_as_it_would_without_that_example(
    cost, is_convincing, scatter
):
    rng, guess = random.Random(0), (Term(basics.flip_rows, GRID), cost)
    grids = [scatter(rng) for _ in range(4)]
    outputs = [[list(row) for row in grid[::-1]] for grid in grids]
    outputs[0][1][1] = 9
    best, without = best_of(grids, outputs, guess), best_of(grids[1:], outputs[1:], guess)
    assert (best.is_rule, best.wrong) == (True, (0,))
    assert best.convincing == without.convincing == is_convincing


def test_a_rule_that_calls_a_whole_example_wrong_is_not_convincing(scatter):
    rng = random.Random(0)
    grids = [scatter(rng) for _ in range(5)]
    outputs = [scatter(rng), *(grid[::-1] for grid in grids[1:4])]
    best = best_of(grids, outputs, (Term(basics.flip_rows, GRID), 1))
    assert (best.is_rule, best.wrong, best.convincing) == (True, (0,), False)


def test_the_shortest_near_miss_comes_first_and_then_the_nearest():
    inputs = [((1,) * 8 + (2,) * n + (3, 4),) for n in (1, 2)]
    outputs = [basics.recolour(grid, [(1, 5), (2, 6), (3, 7), (4, 8)]) for grid in inputs]
    short, middling, near = (Term(basics.recolour, GRID, ((1, 5), (2, 6), (3, 7))[:n]) for n in (1, 2, 3))
    guesses = [Guess(near, 15, ""), Guess(middling, 6, ""), Guess(short, 2, "")]
    findings = search(Problem(inputs, outputs), [], guesses)
    assert [each.guess.term for each in findings] == [short, near, middling, GRID]


@pytest.mark.parametrize(("effort", "goes_on"), [("quick", False), ("normal", True)])
def test_quick_is_content_with_a_likely_fit(effort, goes_on, scatter):
    rng, ran = random.Random(0), []
    grids = [basics.freeze(scatter(rng)) for _ in range(3)]
    later = Pass("later", 0.5, (effort,), lambda _: ran.append(True) or [])
    fit = Guess(Term(basics.flip_rows, GRID), 6, "")
    search(Problem(grids, list(map(basics.flip_rows, grids))), [later], [fit], effort=effort)
    assert bool(ran) == goes_on


def test_an_answer_that_breaks_the_patterns_of_the_examples_loses_to_a_costlier_one():
    """Both programs move the dots of the examples, but the cheaper loses the test input's over the edge."""
    inputs = [[[0] * n + [4] + [0] * (7 - n)] for n in (0, 2, 5, 7)]
    shift, roll = (Term(step, GRID, (0, 1)) for step in (basics.shift, basics.roll))
    outputs = [basics.roll(basics.freeze(grid), (0, 1)) for grid in inputs[:3]]
    assert best_of(inputs, outputs, (shift, 1), (roll, 2.5)).guess.term is roll
    assert not best_of(inputs, outputs, (shift, 1)).convincing


def test_an_answer_with_joints_that_no_example_has_is_less_sure():
    """The examples' lines never meet, so they cannot say which goes on top where two cross."""

    def dots(*cells):
        return basics.draw(basics.solid(9, 9), cells)

    def length(question):
        inputs = [dots((r, 0, 2), (r, 8, 2), (r + 3, 0, 3), (r + 3, 8, 3)) for r in (1, 2, 4)]
        outputs = [basics.overlay(grid, drawing.links(grid, basics.STRAIGHT)) for grid in inputs]
        lines = Term(drawing.links, GRID, basics.STRAIGHT)
        term = Term(painting.paint, GRID, lines, Term(painting.equals, GRID, 0))
        return best_of([*inputs, question], outputs, (term, 2)).length

    apart = dots((0, 2, 2), (8, 2, 2), (0, 6, 3), (8, 6, 3))
    crossing = dots((0, 2, 2), (8, 2, 2), (4, 0, 3), (4, 8, 3))
    assert length(apart) < 2.1 < 4 < length(crossing)


@pytest.mark.parametrize(("missed", "is_blamed"), [(1, True), (4, False)])
def test_an_example_that_a_rule_explains_in_part_is_blamed_only_for_a_slip(missed, is_blamed):
    inputs = [[[1] * length + [0] * 6] for length in (9, 10, 11, 12, 13)]
    outputs = [[[2] * length + [0] * 6] for length in (9, 10, 11)] + [
        [[2] * (12 + missed) + [0] * (6 - missed)]
    ]
    best = best_of(inputs, outputs, (Term(basics.recolour, GRID, ((1, 2),)), 1))
    assert (best.wrong, best.convincing) == ((3,), is_blamed)


def test_stray_cells_are_not_memorised(make_puzzle, scatter, run_source):
    def pair(rng):
        grid = scatter(rng)
        after = [list(row) for row in grid]
        after[rng.randrange(9)][rng.randrange(10)] = rng.randint(4, 9)
        return grid, after

    puzzle, _ = make_puzzle(pair)
    for proposal in propose(ProposalRequest(puzzle=puzzle, count=5), "quick"):
        assert not proposal.convincing
        assert any(run_source(proposal.source, each.input) != each.output for each in puzzle.examples)


def test_strategies_see_part_of_a_large_puzzle_but_programs_are_measured_on_all_of_it(scatter):
    rng = random.Random(0)
    inputs = [basics.freeze(scatter(rng, 30, 30, count=40)) for _ in range(21)]
    outputs = [*map(basics.flip_rows, inputs[:19]), inputs[19]]
    flip, seen = Guess(Term(basics.flip_rows, GRID), 1, ""), []
    watching = Pass("watching", 0, ("quick",), lambda context: seen.append(context.problem) or [START])
    best = search(Problem(inputs, outputs), [watching], [flip], [])[0]
    assert best.wrong == (19,)
    assert seen[0].area <= LARGEST_AREA
    assert inputs[19] in seen[0].inputs


def test_more_steps_reach_further_along_one_order(scatter):
    rng = random.Random(0)
    grids = [basics.freeze(scatter(rng)) for _ in range(3)]

    def reached(steps):
        problem = Problem(grids, [basics.flip_rows(grid) for grid in grids[:2]])
        return [entry for entry in Enumerator(problem, GRID).maps(Reach(9, steps)) if problem.run(entry.term)]

    few, many = reached(100_000), reached(800_000)
    assert many[: len(few)] == few
    assert max(entry.term.size for entry in few) < max(entry.term.size for entry in many)


def test_a_rule_is_applied_until_nothing_changes(run_source):
    red = Term(drawing.halo, Term(basics.only_colour, GRID, 2), basics.STRAIGHT)
    once = Term(painting.paint, GRID, 2, Term(painting.equals, GRID, 1), Term(painting.differs, red, 0))
    examples = [
        Example(input=[[2, 1, 1, 1, 0, 1]], output=[[2, 2, 2, 2, 0, 1]]),
        Example(input=[[1, 0, 1, 1, 2]], output=[[1, 0, 2, 2, 2]]),
    ]
    puzzle = Puzzle(kind="grid", examples=examples, test_inputs=[[[1, 1, 1, 1, 1, 2, 0, 1]]])
    passes = [Pass("scripted", 0, ("quick",), lambda _: [Guess(once, 2, "")])]
    passes += [entry for entry in PASSES if entry.strategy == "repetition"]
    (best,) = propose_with(ProposalRequest(puzzle=puzzle), passes)
    assert run_source(best.source, puzzle.test_inputs[0]) == [[2, 2, 2, 2, 2, 2, 0, 1]]
    assert "until nothing changes" in best.explanation
