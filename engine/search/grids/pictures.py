"""What a program has made of a grid after each of its steps."""

from engine.search.grids.problem import Problem
from engine.search.grids.recipes import guess_of
from engine.search.grids.vocabulary.basics import OUTSIDE, freeze, swap_colours, thaw
from engine.search.grids.wording.phrases import exchanges
from engine.search.grids.wording.story import steps_of
from engine.values import Grid, Json


def step_pictures(recipe: Json, grid: Grid) -> list[tuple[str, Grid]]:
    """Each step's sentence and picture, in the true colours. Empty if the search did not write it."""
    guess, problem = guess_of(recipe), Problem([freeze(grid)], [])
    if guess is None or not problem.grids(guess.term):
        return []
    pictures = []
    for step in steps_of(guess.term):
        (picture,) = problem[step.term]
        for ground in reversed(exchanges(step.term)):
            picture = swap_colours(picture, problem.values_of(ground)[0], 0)
        if picture and picture[0] and max(map(max, picture)) < OUTSIDE:
            pictures.append((step.sentence, thaw(picture)))
    return pictures
