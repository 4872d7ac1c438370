"""The picture after each step of a grid program that the search wrote."""

import json
from functools import lru_cache

from app.view.drawing.grids import Picture, picture_row
from app.view.drawing.lines import Line, heading, paragraph, wrap_all
from engine.candidates import Candidate
from engine.puzzle import Puzzle
from engine.values import Grid


def step_lines(puzzle: Puzzle, candidate: Candidate, width: int, height: int, digits: bool) -> list[Line]:
    """On the first example. Nothing for a single step, whose picture is the prediction."""
    if puzzle.kind != "grid" or candidate.recipe is None or not puzzle.examples:
        return []
    given = puzzle.examples[0].input
    found = _pictures(json.dumps([candidate.recipe, given]))
    if len(found) < 2:
        return []
    pictures = [
        Picture("input", given),
        *(Picture(f"step {n}", grid) for n, (_, grid) in enumerate(found, 1)),
    ]
    lines = [heading("Steps on example 1", width), *picture_row(pictures, width, height - 1, digits)]
    for number, (sentence, _) in enumerate(found, 1):
        lines += wrap_all(paragraph(f"{number}. {sentence}", "muted"), width)
    return [*lines, []]


@lru_cache(maxsize=32)  # a tab is laid out again with each event of its job
def _pictures(recipe_and_grid: str) -> list[tuple[str, Grid]]:
    from engine.search.grids import step_pictures  # it loads numpy, which would slow the dashboard's start

    return step_pictures(*json.loads(recipe_and_grid))
