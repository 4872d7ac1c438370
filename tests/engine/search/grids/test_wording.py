"""Programs tell their rule in the colours that the user sees, and show each step."""

import pytest

from engine.proposers.requests import ProposalRequest
from engine.search.grids import propose, step_pictures
from engine.search.grids.plainness import plainest
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.recipes import guess_recipe
from engine.search.grids.source import program_source
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import (
    actions,
    aiming,
    basics,
    features,
    lines,
    measures,
    objects,
    objects_chosen,
    painting,
    relations,
    resizing,
)
from engine.search.grids.wording.story import rule_of

ON_ORANGE = Term(basics.swap_colours, GRID, 7, 0)
ENCLOSED = Term(painting.differs, Term(features.enclosed, ON_ORANGE), 0)
FILLED = Term(painting.paint, ON_ORANGE, 7, Term(painting.equals, ON_ORANGE, 0), ENCLOSED)
FILLED_AND_CUT = Term(basics.swap_colours, Term(basics.crop, FILLED), 7, 0)
TALL = Term(painting.above, Term(relations.measured, GRID, Term(objects.pieces, GRID), measures.tallness), 2)
GREY = Term(objects.loose_pieces, Term(basics.only_colour, GRID, 5))
TO_GREY = Term(
    aiming.toward, Term(aiming.with_nearest, Term(objects.loose_clumps, GRID), GREY, measures.anything), 1
)
OBJECTS = Term(objects.loose_clumps, GRID)
SINKING = Term(actions.shifted, Term(aiming.heading, OBJECTS, (1, 0)), 1)
NOT_GREY = Term(painting.differs, GRID, 5)
IN_LARGEST = Term(painting.equals, Term(relations.ranked, GRID, OBJECTS, objects.size, -1), 1)


def painted_where_red_is_seen(*ways):
    term = GRID
    for way in ways:
        term = Term(painting.paint, term, 4, Term(painting.equals, Term(lines.seen, GRID, way), 2))
    return term


@pytest.mark.parametrize(
    ("term", "rule"),
    [
        (GRID, "Leave the input as it is."),
        (
            Term(basics.recolour, Term(basics.flip_columns, GRID), ((1, 2), (8, 3))),
            "Take the input, mirrored left to right, with blue turned red and light blue turned green.",
        ),
        (
            Term(painting.paint, GRID, 1, TALL),
            "Paint blue the cells where the height of its single-coloured area is over 2.",
        ),
        (
            painted_where_red_is_seen((0, -1), (0, 1), (1, 0)),
            "Paint yellow the cells where the first colour seen to the left is red, "
            "and likewise in 2 other directions.",
        ),
        (
            Term(resizing.tile_to, GRID, 3, Term(resizing.linear, Term(basics.width, GRID), 2, -1, 1)),
            "Take the input, cut or repeated to 3 by 2 times the width minus 1.",
        ),
        (
            Term(actions.after, GRID, Term(actions.only_where, Term(actions.slid, GRID, TO_GREY), TALL, 1)),
            "Take the input after sliding each of the objects toward the nearest of the single-coloured "
            "shapes in the grey cells until it is stopped, if it lies where the height of its "
            "single-coloured area is over 2.",
        ),
        (
            Term(actions.after, GRID, Term(actions.only_where, SINKING, NOT_GREY, 1)),
            "Take the input after moving each of the objects downward by 1, if it is not grey.",
        ),
        (
            Term(painting.paint, GRID, 1, IN_LARGEST, NOT_GREY),
            "Paint blue the cells that lie in the largest of the objects and that are not grey.",
        ),
        (
            Term(objects_chosen.lift_out, Term(objects_chosen.lowest, OBJECTS, measures.is_mirrored)),
            "Take the one of the objects without mirror symmetry, alone.",
        ),
        (
            FILLED_AND_CUT,
            "The background is orange. Paint black the orange cells in the areas that the coloured cells "
            "enclose. Take the result, without the empty margin.",
        ),
    ],
)
def test_rules_in_words(term, rule):
    assert rule_of(term) == rule


def test_each_step_has_a_picture_in_the_true_colours(run_source):
    grid = [[7, 7, 7, 7], [7, 7, 1, 7], [7, 1, 7, 1], [7, 7, 1, 7]]
    steps = step_pictures(guess_recipe(Guess(FILLED_AND_CUT, 1, "")), grid)
    assert [sentence.split()[0] for sentence, _ in steps] == ["Paint", "Take"]
    assert steps[0][1] == [[7, 7, 7, 7], [7, 7, 1, 7], [7, 1, 0, 1], [7, 7, 1, 7]]
    assert steps[1][1] == run_source(program_source(FILLED_AND_CUT), grid)


@pytest.mark.parametrize("recipe", [None, "text", guess_recipe(Guess(Term(basics.crop, GRID), 1, ""))])
def test_a_foreign_or_failing_program_has_no_pictures(recipe):
    assert step_pictures(recipe, [[0, 0]]) == []


def test_a_change_of_background_that_plays_no_part_is_left_out():
    problem = Problem([((7, 7, 1),), ((1, 7, 7),)], [])
    framed = Term(basics.swap_colours, Term(basics.recolour, ON_ORANGE, ((0, 5),)), 7, 0)
    assert plainest(problem, framed) == Term(basics.recolour, GRID, ((7, 5),))
    assert plainest(problem, FILLED_AND_CUT).function is basics.swap_colours


def test_a_program_starts_with_its_rule_and_names_its_colours(make_puzzle, scatter):
    puzzle, _ = make_puzzle(
        lambda rng: ((grid := scatter(rng)), [[8 if v == 2 else v for v in row] for row in grid])
    )
    (best,) = propose(ProposalRequest(puzzle=puzzle), "quick")
    assert best.explanation == "Take the input, with red turned light blue."
    assert best.source.startswith(f"# {best.explanation}\n")
    assert "recolour(grid, [(RED, LIGHT_BLUE)])" in best.source


@pytest.mark.parametrize(("test", "is_said"), [(painting.differs, True), (painting.equals, False)])
def test_a_rule_that_holds_beyond_the_edge_says_so(test, is_said):
    term = Term(painting.paint, GRID, 2, Term(test, Term(lines.neighbour, GRID, (0, 1)), 0))
    assert ("or is outside the grid" in rule_of(term)) == is_said
