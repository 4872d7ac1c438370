"""Chooses inputs to put to the oracle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, pairwise, zip_longest
from random import Random

import numpy as np

from engine import domain
from engine.proposers.requests import Effort, InputRequest
from engine.puzzle import Example, Puzzle
from engine.search.functions.descents import Descent, descents
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import Expr
from engine.search.functions.probes import (
    between,
    edge_probes,
    general_probes,
    numbers_in,
    paths,
    relatives,
    replaced,
)
from engine.search.functions.ranking import Ranking
from engine.search.functions.recipes import expression_of
from engine.search.functions.rivals import disagreements, fitting_variants
from engine.values import Json, canonical, raised_type

POOL: dict[Effort, int] = {"quick": 60, "normal": 120, "deep": 400}
RARE = 5  # misses are a rare case if they are at most one example in so many
MAX_RARE = 4
ROUND_DRAWS = REGULAR_DRAWS = 30
MAX_TURNS = 3  # down from one example, so that the pairs differ in their other arguments too
MAX_DRAWS = 2000  # after this many draws in a row bring nothing new, the domain counts as exhausted


def choose_inputs(request: InputRequest, effort: Effort) -> list[Json]:
    """New inputs: first those that test the current programs, then ones that explore the domain."""
    puzzle, rng = request.puzzle, Random(request.seed)
    schema = puzzle.domain or {}
    seen = {canonical(value) for value in (*request.used, *(example.input for example in puzzle.examples))}
    programs = list(filter(None, map(expression_of, request.programs)))
    known = [example.input for example in puzzle.examples]
    with np.errstate(all="ignore"):
        best = Ranking(puzzle, [{"x": x} for x in known]).finding(programs[0]) if programs and known else None
    rare = [*best.wrong, *best.lone] if best and RARE * len(best.wrong) <= len(known) else []
    near_rare = _by_turns(*(iter(relatives(known[row], known, rng)) for row in rare[-MAX_RARE:]))
    if best and not best.wrong:
        pointed = _by_turns(near_rare, _deciding(programs, puzzle, rng, POOL[effort]))
    else:
        unexplained = [puzzle.examples[row] for row in best.wrong] if best else list(puzzle.examples)
        turns = [_descending(each, puzzle, rng) for each in descents(puzzle) if not rare]
        turns *= 2 if len(turns) == 1 else 1
        pointed = _by_turns(_at_breaks(puzzle, rng), near_rare, *turns, _around(unexplained, puzzle, rng))
    # A third of each batch explores, for a guess cannot point to behaviour that it knows nothing of.
    first = islice(_new(pointed, schema, seen), request.count - request.count // 3)
    return list(islice(chain(first, _new(_exploring(puzzle, rng), schema, seen)), request.count))


def _new(values: Iterator[Json], schema: domain.Schema, seen: set[str]) -> Iterator[Json]:
    stale = 0
    for value in values:
        stale += 1
        if (key := canonical(value)) not in seen and domain.contains(schema, value):
            seen.add(key)
            stale = 0
            yield value
        elif stale > MAX_DRAWS:
            return


def _by_turns(*streams: Iterator[Json]) -> Iterator[Json]:
    for turn in zip_longest(*streams, fillvalue=...):
        yield from (value for value in turn if value is not ...)


def _deciding(programs: list[Expr], puzzle: Puzzle, rng: Random, size: int) -> Iterator[Json]:
    """Inputs that, if the best program is right, refute the most rivals."""
    best, schema = programs[0], puzzle.domain or {}
    known = [example.input for example in puzzle.examples]
    if not (rivals := [*programs[1:], *fitting_variants(best, puzzle)[:30]]):
        return
    pool = general_probes(schema, known, rng, size)
    edges = edge_probes(best, schema, known, rng)
    pool += rng.sample(edges, min(len(edges), 2 * size))
    expected = outputs(best, pool)
    splits = [disagreements(expected, outputs(rival, pool), puzzle) for rival in rivals]
    while splits := [split for split in splits if any(split)]:
        votes = list(map(sum, zip(*splits)))
        choice = votes.index(max(votes))
        yield pool[choice]
        splits = [split for split in splits if not split[choice]]


def _at_breaks(puzzle: Puzzle, rng: Random) -> Iterator[Json]:
    """Halfway between two inputs that differ in one number, where the outputs jump or bend."""
    lines: dict[str, list[tuple[float, Example]]] = {}
    for example in puzzle.examples:
        for path, number in numbers_in(example.input)[:8]:
            key = canonical([path, replaced(example.input, path, None)])
            lines.setdefault(key, []).append((number, example))
    breaks = []
    for points in lines.values():
        points.sort(key=lambda point: point[0])
        for position in _broken_gaps([(number, example.output) for number, example in points]):
            (low, example), (high, other) = points[position : position + 2]
            path = next(
                path
                for path, part in numbers_in(other.input)
                if (path, part) not in numbers_in(example.input)
            )
            breaks.append(between(puzzle.domain or {}, example.input, path, low, high))
    rng.shuffle(breaks)
    return (value for value in breaks if value is not None)


def _broken_gaps(points: Sequence[tuple[float, Json]]) -> Iterator[int]:
    """The gaps whose slope is like that of neither neighbour."""
    slopes: list[Json] = []
    for (low, before), (high, after) in pairwise(points):
        is_numeric = all(type(value) in (int, float) and abs(value) < 1e15 for value in (before, after))
        if high == low or before == after:
            slopes.append(0)
        else:
            slopes.append(f"{(after - before) / (high - low):.3g}" if is_numeric else object())
    for position, slope in enumerate(slopes):
        if slope != 0 and slopes[max(0, position - 1) : position + 2].count(slope) == 1:
            yield position


def _descending(descent: Descent, puzzle: Puzzle, rng: Random) -> Iterator[Json]:
    """Examples made smaller a step at a time, so that each answer shows one turn of a loop."""
    known = {canonical(example.input) for example in puzzle.examples}
    answered = [e.input for e in puzzle.examples if e.output is not None and not raised_type(e.output)]
    for value in rng.sample(answered, len(answered)):
        for _ in range(MAX_TURNS):
            value = descent.smaller(value)
            if value is None or canonical(value) in known or not domain.contains(puzzle.domain or {}, value):
                break
            yield value


def _around(examples: list[Example], puzzle: Puzzle, rng: Random) -> Iterator[Json]:
    """Examples with one part changed, which shows what that part alone does."""
    schema = puzzle.domain or {}
    for _ in range(200 if examples else 0):
        value = rng.choice(examples).input
        other = dict(paths(domain.random_input(schema, rng)))
        places = [path for path, part in paths(value) if len(path) == 1 and path in other]
        if isinstance(value, dict) and places and rng.random() < 0.7:
            path = rng.choice(places)
            yield replaced(value, path, other[path])
        else:
            yield domain.mutate(value, schema, rng)


def _round_numbers(schema: domain.Schema, rng: Random) -> Iterator[Json]:
    """Inputs with one large number made round. Rules change at those, and a random draw seldom hits one."""
    for _ in range(ROUND_DRAWS):
        value = domain.random_input(schema, rng)
        if large := [(path, number) for path, number in numbers_in(value) if abs(number) >= 100]:
            path, number = rng.choice(large)
            yield replaced(value, path, round(number, min(-2, 2 - len(str(int(abs(number)))))))


def _exploring(puzzle: Puzzle, rng: Random) -> Iterator[Json]:
    """Random, boundary, regular and round inputs by turns, and neighbours of those whose output is rare."""
    schema = puzzle.domain or {}
    edges = domain.boundary_inputs(schema)
    edges[2:] = rng.sample(edges[2:], len(edges[2:]))
    frequency = Counter(canonical(example.output) for example in puzzle.examples)
    is_lopsided = 2 * max(frequency.values(), default=0) > len(puzzle.examples)
    rare = [
        e
        for e in puzzle.examples
        if is_lopsided and 4 * frequency[canonical(e.output)] <= len(puzzle.examples)
    ]
    streams = [
        (domain.random_input(schema, rng) for _ in count()),
        iter(edges),
        (value for _ in range(REGULAR_DRAWS) for value in domain.structured_inputs(schema, rng, 1)),
        _around(rare, puzzle, rng),
        _round_numbers(schema, rng),
    ]
    if puzzle.examples:
        rng.shuffle(streams)
    return _by_turns(*streams)
