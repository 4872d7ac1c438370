"""Emitted source, recipes and bit masks all mean what the searched term means."""

import ast
import inspect
import json
import pkgutil
import subprocess
import sys
from collections import Counter
from importlib import import_module
from pathlib import Path
from string import Formatter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.search.grids import vocabulary
from engine.search.grids.declarations import DECLARED, Kind
from engine.search.grids.frames import Frame, colour_frames, squeezed_frames, turned_frames
from engine.search.grids.problem import Problem
from engine.search.grids.recipes import from_recipe, to_recipe
from engine.search.grids.rules.enumeration import Enumerator, Map, Reach
from engine.search.grids.rules.pool import Pool
from engine.search.grids.rules.strokes import Rule, as_term, make_stroke
from engine.search.grids.sorts import ACTION
from engine.search.grids.source import definitions, program_source, standalone
from engine.search.grids.strategies.chains import Chains, Depth
from engine.search.grids.strategies.objectwise import Candidate, action_layers
from engine.search.grids.terms import GRID, Routine, Term
from engine.search.grids.vocabulary import actions, basics, motion, objects, objects_chosen, resizing
from engine.search.grids.wording.story import rule_of

seeded = settings(derandomize=True, deadline=None, max_examples=8, database=None)


@st.composite
def grids(draw, size=None):
    rows, columns = size or (draw(st.integers(1, 7)), draw(st.integers(1, 7)))
    row = st.tuples(*[st.sampled_from([0, 0, 0, 1, 1, 2, 9])] * columns)
    return draw(st.tuples(*[row] * rows))


@st.composite
def same_size_problems(draw):
    inputs = [draw(grids()), draw(grids()), draw(grids())]
    return Problem(inputs, [draw(grids((len(grid), len(grid[0])))) for grid in inputs[:2]])


def bits(grids):
    cells = [v for grid in grids for row in grid for v in row]
    return sum(1 << place for place, v in enumerate(cells) if v)


def one_of_each_kind(terms):
    return {term.function: term for term in terms}.values()


@seeded
@given(same_size_problems(), grids())
def test_source_and_recipe_do_what_the_term_did(problem, other):
    chains = Chains(Problem(problem.inputs, [other, other]), Depth(100_000, 5))
    terms = [entry.term for entry in Enumerator(problem, GRID).maps(Reach(3, 10**8))]
    terms += chains.found.values()
    found = [entry.term for entry in Enumerator(problem, GRID, (ACTION,)).maps(Reach(2.3, 10**8))]
    aimed = {(term.function, getattr(term.args[0], "function", None)): term for term in found}
    drawn = [Term(actions.after, GRID, term) for term in aimed.values()]
    for term in [*one_of_each_kind(terms), *drawn[:: len(drawn) // 20 + 1]]:
        if not problem.grids(term):
            continue
        assert not set(rule_of(term)) & set("{}_<"), term
        names = {}
        exec(program_source(term), names)
        for grid, expected in zip(problem.inputs, problem[term]):
            assert names["transform"](basics.thaw(grid)) == basics.thaw(expected), term
        assert from_recipe(json.loads(json.dumps(to_recipe(term)))) == term


@seeded
@given(same_size_problems(), st.randoms(use_true_random=False))
def test_bit_masks_equal_the_masks_that_are_emitted(problem, rng):
    pool = Pool(problem, GRID)
    pool.add(Enumerator(problem, GRID).maps(Reach(2.2, 10**8)))
    pool.index()
    count = len(pool.test_costs)
    kept = pool.counts(pool.tests, pool.known)
    for index in rng.sample(range(count), min(count, 40)):
        test, negation = pool.test(index, False), pool.test(index, True)
        assert pool.mask(test) == bits(problem[test])
        assert pool.mask(negation) == bits(problem[negation]) == sum(pool.grids) & ~pool.mask(test)
        assert kept[index] == bits(problem[test][:2]).bit_count()
        stroke = make_stroke(pool, pool.maps[pool.paints[index % len(pool.paints)]].term, (test,))
        painted = as_term(GRID, [Rule((stroke,), 0)])
        wrong = pool.known & ~pool.right(GRID) & ~stroke.covers | stroke.spoils
        assert wrong == pool.known & ~pool.right(painted)


@seeded
@given(same_size_problems(), st.integers(1, 300))
def test_a_pool_that_grows_has_the_tests_of_one_that_is_filled_at_once(problem, first):
    maps = list(Enumerator(problem, GRID).maps(Reach(2.2, 10**8)))

    def prices(*batches):
        pool = Pool(problem, GRID)
        for batch in batches:
            pool.add(batch)
            pool.index()
        masks = [pool.mask(pool.test(index, False)) for index in range(len(pool.test_costs))]
        return {min(mask, sum(pool.grids) & ~mask): cost for mask, cost in zip(masks, pool.test_costs)}

    maps.sort(key=lambda entry: entry.cost)
    assert prices(maps[:first], maps[first:]) == prices(maps)


def test_an_object_that_reaches_over_the_edge_can_be_tested():
    grids = [((0, 0, 0, 0), (2, 0, 0, 0), (0, 0, 0, 0), (0, 0, 1, 1))] * 2
    problem = Problem(grids, [basics.flip_rows(grid) for grid in grids])
    pool = Pool(problem, GRID)
    pool.index()
    turned = Term(actions.changed, Term(objects.pieces, GRID), resizing.doubled)
    large = Term(actions.changed, Term(actions.changed, turned, resizing.doubled), resizing.doubled)
    candidate = Candidate(Map(Term(actions.picked, large), 1, Kind.LAYER), np.array([1, -1, 1, -1]))
    assert next(action_layers(pool, [candidate])).term.args[1].function is actions.only_where


@seeded
@given(grids(), grids(), st.sampled_from(basics.TURNS[:4]))
def test_a_program_found_in_a_frame_solves_the_task_itself(first, second, turn):
    inputs = [resizing.upscale(grid, 2) for grid in (first, second)]
    problem = Problem(inputs, [turn(grid) for grid in inputs])
    plain = Frame(problem)
    for frame in [*colour_frames(problem), *turned_frames(plain), *squeezed_frames(plain)]:
        assert problem[frame.leave(GRID)] == problem.inputs
        for term in filter(frame.problem.fits, (Term(step, GRID) for step in basics.TURNS)):
            assert problem.fits(frame.leave(term))
            assert frame.enter(frame.leave(term)) == term


@settings(seeded, max_examples=40)
@given(grids(), st.sampled_from(basics.AROUND))
def test_an_object_slides_to_the_last_free_place(grid, way):
    for item in objects.loose_pieces(grid):
        free = {(r, c) for r, c, v in basics.placed(objects_chosen.erase(grid, (item,)), 0, 0) if not v}
        places = [{cell[:2] for cell in objects.moved(item, n * way[0], n * way[1])} for n in range(1, 9)]
        assert motion.free_steps(grid, item, way) == [cells <= free for cells in places].index(False)


def test_a_program_holds_only_what_it_needs_and_runs_on_bare_python():
    term = Term(objects.in_boxes, GRID, Term(objects.clumps, GRID), 0, Routine(Term(basics.flip_rows, GRID)))
    source = program_source(term)
    assert "def flip_rows" in source
    assert "def flip_columns" not in source
    script = source + "print(transform([[1, 0, 0], [2, 0, 3]]))"
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout == "[[2, 0, 0], [1, 0, 3]]\n"
    assert from_recipe(to_recipe(term)) == term


def test_vocabulary_names_are_unique_and_need_only_the_standard_library():
    names = Counter()
    for entry in pkgutil.iter_modules(vocabulary.__path__):
        module = import_module(f"{vocabulary.__name__}.{entry.name}")
        for node in ast.parse(Path(module.__file__).read_text()).body:
            assert not isinstance(node, ast.Import)
            if isinstance(node, ast.ImportFrom):
                declaring = ("engine.search.grids.declarations", "engine.search.grids.sorts")
                assert node.module.startswith(
                    (
                        vocabulary.__name__,
                        *declaring,
                        "collections",
                        "graphlib",
                        "itertools",
                        "math",
                        "operator",
                        "typing",
                    )
                )
            elif isinstance(node, ast.FunctionDef):
                names[node.name] += 1
    assert max(names.values()) == 1
    assert names.keys() <= definitions().keys()
    everything = {}
    exec(standalone(f"ALL = [lambda: ({', '.join(names)})]"), everything)
    assert len(everything["ALL"][0]()) == len(names)


@pytest.mark.parametrize(
    "recipe",
    [
        "crop",
        [["exec", {"step": 0}]],
        [["chain", {"step": 0}]],
        [["crop", {"step": 5}]],
        [["crop"]],
        [["each", {"step": 0}, "__import__"]],
        [["crop", None]],
        [7],
    ],
)
def test_a_recipe_that_cannot_be_read_is_ignored(recipe):
    assert from_recipe(recipe) is None


def test_every_declaration_matches_its_function():
    definitions()
    for function, declared in DECLARED.items():
        fields = {name for _, name, _, _ in Formatter().parse(declared.phrase) if name}
        assert fields | {declared.like} - {""} <= set(declared.parameters), function
        for use in declared.uses:
            if use.arguments:
                inspect.signature(function).bind(*use.arguments)
