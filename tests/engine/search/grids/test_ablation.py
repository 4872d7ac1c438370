"""The benchmark's ablation removes a strategy from the passes of the others too."""

import pytest

from benchmarks.grid_search import ablate, nested_strategies
from engine.search.grids.compose import quick_solver
from engine.search.grids.problem import Problem
from engine.tasks.task import Task

TILES = ((1, 0), (2, 3)), ((4, 5), (0, 6))
SIGNS = {"mosaics": "copies", "chains": "chain", "rules": "rule"}


@pytest.mark.parametrize("without", ["", *SIGNS])
def test_a_removed_strategy_finds_nothing_for_another(without):
    doubled = Problem(TILES, [tile + tile[::-1] for tile in TILES])
    tinted = Problem(TILES, [tuple(tuple(v and 7 for v in row) for row in tile) for tile in TILES])
    with nested_strategies(without) as used:
        reasons = " ".join(guess.reasoning for each in (doubled, tinted) for guess in quick_solver(each))
    assert (
        {strategy for strategy, sign in SIGNS.items() if sign in reasons} == used == SIGNS.keys() - {without}
    )


def test_only_the_strategies_behind_an_answer_are_removed(make_puzzle, scatter):
    puzzle, answer = make_puzzle(lambda rng: ((grid := scatter(rng, 4, 5)), grid[::-1]))
    task = Task(
        id="flip", suite="", puzzle=puzzle, held_out_inputs=puzzle.test_inputs, held_out_outputs=[answer]
    )
    score = ablate("quick", task)
    assert score.solved
    assert score.solved_without == {"chains": True}  # cell rules can paint with a mirror image
