"""What methods rely on: generations, parents, second attempts, the library and repeatability."""

import os
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.candidates import Candidate
from engine.proposers.requests import AbstractionRequest, ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.search.grids import abstract, propose
from engine.search.grids.compose import Pass
from engine.search.grids.passes import EFFORTS, PASSES, passes_for
from engine.search.grids.problem import Guess
from engine.search.grids.proposals import propose_with
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, motion, resizing
from engine.values import is_grid


def as_parents(proposals):
    return tuple(Candidate(**dict(proposal), id=f"slot{n}") for n, proposal in enumerate(proposals))


def offering(term, doubt):
    return [Pass("scripted", 0, ("quick",), lambda _: [Guess(term, doubt, "Scripted.")])]


def passes_of(strategy):
    return [entry for entry in PASSES if entry.strategy == strategy]


@pytest.fixture
def flips(make_puzzle, scatter):
    return make_puzzle(lambda rng: ((grid := scatter(rng)), grid[::-1]))


@pytest.fixture
def falls_then_turns_red(make_puzzle, scatter):
    """Everything falls, and then the bottom row is recoloured."""

    def pair(rng):
        grid = scatter(rng, colours=(1, 3, 4), count=24)
        *upper, bottom = motion.fall(basics.freeze(grid), (1, 0))
        return grid, [*upper, [v and 2 for v in bottom]]

    return make_puzzle(pair)


@pytest.mark.parametrize("effort", EFFORTS)
@pytest.mark.parametrize("generations", [1, 2, 5, 25])
def test_every_pass_runs_once_however_many_generations_there_are(effort, generations):
    spread = [entry for n in range(1, generations + 1) for entry in passes_for(n, generations, effort)]
    assert spread == passes_for(1, 1, effort)
    assert passes_for(1, generations, effort)


def test_a_plain_task_is_solved_convincingly_in_the_first_generation(flips, run_source):
    puzzle, answer = flips
    best = propose(ProposalRequest(puzzle=puzzle, count=5, generations=5), "normal")[0]
    assert best.convincing
    assert run_source(best.source, puzzle.test_inputs[0]) == answer


def test_a_doubtful_fit_waits_for_the_last_generation(flips, run_source):
    puzzle, answer = flips
    request = ProposalRequest(puzzle=puzzle, count=5, generations=3)
    proposals = propose_with(request, offering(Term(basics.flip_rows, GRID), 15))
    for generation in (2, 3):
        assert all(run_source(each.source, puzzle.test_inputs[0]) != answer for each in proposals)
        later = request.model_copy(update={"generation": generation, "parents": as_parents(proposals[:1])})
        proposals = propose_with(later, [])
    assert run_source(proposals[0].source, puzzle.test_inputs[0]) == answer
    assert not proposals[0].convincing


def test_a_near_miss_is_proposed_again_only_if_it_is_the_best(flips):
    request = ProposalRequest(puzzle=flips[0], count=5, generations=3)
    passes = [entry for turn in basics.TURNS[2:] for entry in offering(Term(turn, GRID), 1)]
    first = propose_with(request, passes)
    later = request.model_copy(update={"generation": 2, "parents": as_parents(first)})
    assert len(first) == 2
    assert [each.source for each in propose_with(later, passes)] == [first[0].source]


def test_a_later_generation_mends_its_parent(falls_then_turns_red, run_source):
    puzzle, answer = falls_then_turns_red
    first = propose_with(ProposalRequest(puzzle=puzzle), offering(Term(motion.fall, GRID, (1, 0)), 1))
    strangers = (Candidate(id="model", source="def transform(grid): ..."), Candidate(id="old", recipe=[1]))
    request = ProposalRequest(puzzle=puzzle, parents=(*strangers, *as_parents(first)))
    (child,) = propose_with(request, passes_of("refinement"))
    assert child.parents == ("slot0",)
    assert run_source(child.source, puzzle.test_inputs[0]) == answer


def test_examples_that_allow_two_readings_give_two_different_attempts(run_source):
    examples = [([[1, 2], [1, 2]], [[2, 1], [2, 1]]), ([[3, 4, 5, 6]] * 2, [[6, 5, 4, 3]] * 2)]
    question = [[1, 2], [3, 4]]
    puzzle = Puzzle(
        kind="grid", examples=[Example(input=a, output=b) for a, b in examples], test_inputs=[question]
    )
    attempts = [
        run_source(each.source, question)
        for each in propose(ProposalRequest(puzzle=puzzle, count=2), "quick")
    ]
    assert sorted(attempts) == [[[2, 1], [4, 3]], [[4, 3], [2, 1]]]


@pytest.mark.parametrize(
    ("questions", "fits"), [([[[1, 2], [3, 4]]], 2), ([[[1, 2], [3, 4]], [[1, 2], [2, 1]]], 3)]
)
def test_only_fits_that_give_an_attempt_go_to_the_vote(questions, fits):
    ring = [[1, 1, 1], [1, 2, 1], [1, 1, 1]]
    puzzle = Puzzle(kind="grid", examples=[Example(input=ring, output=ring)], test_inputs=questions)
    turns = (basics.transpose, basics.flip_rows, basics.flip_columns, basics.turn_left)
    passes = [entry for turn in turns for entry in offering(Term(turn, GRID), 0.1)]
    assert len(propose_with(ProposalRequest(puzzle=puzzle, count=5), passes)) == fits


def test_a_background_that_is_not_black_makes_an_answer_no_odder(make_puzzle, scatter):
    """Black is then a colour like any other, so it may be new in the test input."""
    inks = iter([1, 2, 3, 0])

    def pair(rng):
        ink = next(inks)
        grid = [[ink if v else 8 for v in row] for row in scatter(rng)]
        return grid, grid[::-1]

    puzzle, _ = make_puzzle(pair)
    (best,) = propose_with(ProposalRequest(puzzle=puzzle), offering(Term(basics.flip_rows, GRID), 2.8))
    assert best.convincing


def test_a_large_test_input_is_not_copied_for_each_of_its_cells(run_source):
    tiles = [[1, 0], [0, 0]], [[0, 2], [2, 0]]
    examples = [Example(input=tile, output=basics.thaw(resizing.fractal(tile, tile))) for tile in tiles]
    question = [[0, 0, 1] * 10] * 30
    puzzle = Puzzle(kind="grid", examples=examples, test_inputs=[question])
    proposals = propose_with(ProposalRequest(puzzle=puzzle, count=5), passes_of("mosaics"))
    assert max(len(run_source(each.source, question)) for each in proposals) <= 60


def test_the_library_holds_shared_steps_and_the_search_reuses_them(falls_then_turns_red, run_source):
    puzzle, answer = falls_then_turns_red
    fallen = Term(motion.fall, Term(basics.turn_half, Term(basics.turn_half, GRID)), (1, 0))
    terms = [Term(basics.recolour, fallen, ((old, 2),)) for old in (1, 3)]
    programs = as_parents(
        propose_with(ProposalRequest(puzzle=puzzle), offering(term, 1))[0] for term in terms
    )
    found = abstract(AbstractionRequest(puzzle=puzzle, programs=programs))
    shared, question = found.helpers[0], puzzle.test_inputs[0]
    for program in programs:
        rewritten = found.rewritten[program.id]
        assert f"def {shared.name}" not in rewritten
        source = "\n".join([*(helper.source for helper in found.helpers), rewritten])
        assert run_source(source, question) == run_source(program.source, question)
    again = abstract(AbstractionRequest(puzzle=puzzle, programs=programs, library=found.helpers))
    assert not {helper.name for helper in again.helpers} & {helper.name for helper in found.helpers}
    (best,) = propose_with(ProposalRequest(puzzle=puzzle, library=(shared,)), passes_of("library"))
    assert run_source(best.source, question) == answer


def test_results_do_not_depend_on_the_process(falls_then_turns_red):
    request = ProposalRequest(puzzle=falls_then_turns_red[0], count=5, generation=2, generations=5)
    script = (
        "import sys; from engine.proposers.requests import ProposalRequest as Request;"
        "from engine.search.grids import propose;"
        "print(propose(Request.model_validate_json(sys.stdin.read()), 'quick'))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    elsewhere = subprocess.run(
        [sys.executable, "-c", script],
        input=request.model_dump_json(),
        env=environment,
        capture_output=True,
        text=True,
        check=True,
    )
    assert elsewhere.stdout == f"{propose(request, 'quick')}\n"


tiny_grids = st.integers(1, 3).flatmap(
    lambda columns: st.lists(
        st.lists(st.sampled_from([0, 0, 1, 9]), min_size=columns, max_size=columns), min_size=1, max_size=3
    )
)


@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(
    st.lists(st.tuples(tiny_grids, tiny_grids), max_size=2), st.lists(tiny_grids, max_size=1), st.booleans()
)
def test_any_puzzle_gets_programs_that_run_and_give_grids(pairs, questions, same_size):
    examples = [
        Example(input=a, output=[row[::-1] for row in a[1:] + a[:1]] if same_size else b) for a, b in pairs
    ]
    proposals = propose(
        ProposalRequest(puzzle=Puzzle(kind="grid", examples=examples, test_inputs=questions), count=5),
        "normal",
    )
    assert bool(proposals) == bool(pairs)
    for proposal in proposals:
        names = {}
        exec(proposal.source, names)
        assert all(is_grid(names["transform"](grid)) for grid in [*(a for a, _ in pairs), *questions])
