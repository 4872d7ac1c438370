"""Inputs that are worth considering: of every sort that the domain offers, and at a program's edges."""

import re
from collections.abc import Iterator, Sequence
from operator import add
from random import Random

from engine import domain
from engine.search.functions.constants import roundest, tidy
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import BINDING, Expr, walk
from engine.search.functions.language.patterns import CASED_WORD
from engine.values import Json, canonical

Path = tuple[int | str, ...]

STEPS = (1, 0.1, 0.01)  # how far to each side of a constant to look; the domain decides which are allowed
STRIDES = (1, 10, 100, 1000)  # each keeps one more of a number's last digits
MAX_PARTS = 6
MAX_HALVINGS = 24
COMPARISONS = ("less", "at_most", "greater", "at_least", "equal", "unequal", "larger", "smaller")
DIVISIBILITY = ("multiple", "not_multiple")


def distinct(values: Iterator[Json] | Sequence[Json]) -> list[Json]:
    return list({canonical(value): value for value in values}.values())


def general_probes(schema: domain.Schema, known: Sequence[Json], rng: Random, count: int) -> list[Json]:
    """Random, regular and boundary inputs, and changes to known ones, in equal parts."""
    share = count // 4
    edges = domain.boundary_inputs(schema)
    found = [
        *rng.sample(edges, min(share, len(edges))),
        *domain.structured_inputs(schema, rng, share),
        *(domain.random_input(schema, rng) for _ in range(share)),
        *(domain.mutate(rng.choice(known), schema, rng) for _ in range(share if known else 0)),
    ]
    rng.shuffle(found)
    return distinct(found)


def edge_probes(program: Expr, schema: domain.Schema, known: Sequence[Json], rng: Random) -> list[Json]:
    """Inputs on and beside the places where `program` changes its mind."""
    found = [*_at_constants(program, known, rng), *_at_switches(program, schema, known, rng)]
    found += _at_multiples(program, known, rng)
    found += _with_other_tokens(known, rng)
    return [value for value in distinct(found) if domain.contains(schema, value)]


def paths(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """Every part of `value`, with the way to it."""
    yield path, value
    if isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from paths(item, (*path, key))


def numbers_in(value: Json) -> list[tuple[Path, float]]:
    return [(path, part) for path, part in paths(value) if type(part) in (int, float) and abs(part) < 1e15]


def replaced(value: Json, path: Path, part: Json) -> Json:
    if not path:
        return part
    copy = value.copy()
    copy[path[0]] = replaced(value[path[0]], path[1:], part)
    return copy


def between(schema: domain.Schema, value: Json, path: Path, low: float, high: float) -> Json | None:
    """`value` with a round number from the middle of the range at `path`; None if the range is used up."""
    third = (high - low) / 3
    middle = (low + high) / 2
    for number in (roundest(low + third, high - third), tidy(round(middle, 2)), round(middle)):
        if low < number < high and domain.contains(schema, candidate := replaced(value, path, number)):
            return candidate
    return None


def _at_constants(program: Expr, known: Sequence[Json], rng: Random) -> Iterator[Json]:
    compared = [arg for node in walk(program) if node.op in COMPARISONS for arg in node.args]
    constants = [arg.value for arg in compared if arg.op == "const" and type(arg.value) in (int, float)]
    for constant in list(dict.fromkeys(constants))[:10]:
        for value in rng.sample(list(known), min(len(known), 6)):
            places = numbers_in(value)
            for path, _ in rng.sample(places, min(len(places), 3)):
                for offset in (0, *(sign * step for step in STEPS for sign in (1, -1))):
                    yield replaced(value, path, tidy(constant + offset))
            if isinstance(constant, int) and 0 < constant < 100:
                yield from _with_lengths(value, constant)


def _at_multiples(program: Expr, known: Sequence[Json], rng: Random) -> Iterator[Json]:
    divisors = [node.args[1] for node in walk(program) if node.op in DIVISIBILITY]
    for modulus in dict.fromkeys(each.value for each in divisors if each.op == "const" and each.value):
        for value in rng.sample(list(known), min(len(known), 20)):
            if places := numbers_in(value):
                path, number = rng.choice(places)
                yield replaced(value, path, round(number / modulus) * modulus)


def _with_other_tokens(known: Sequence[Json], rng: Random) -> Iterator[Json]:
    """Texts with a word or a number more, or one fewer: that parts rules which count from different ends."""
    for value in rng.sample(list(known), min(len(known), 4)):
        for path, text in [(path, part) for path, part in paths(value) if isinstance(part, str)][:2]:
            tokens = list(re.finditer(CASED_WORD, text))
            for token in rng.sample(tokens, min(len(tokens), 3)):
                for stretch in ("", token[0] * 2, f"{token[0]} {token[0]}"):
                    yield replaced(value, path, text[: token.start()] + stretch + text[token.end() :])


def _with_lengths(value: Json, length: int) -> Iterator[Json]:
    for path, part in paths(value):
        if isinstance(part, list | str) and part and len(path) < 2:
            yield from (replaced(value, path, (part * (n + 1))[:n]) for n in (length - 1, length, length + 1))


def _at_switches(program: Expr, schema: domain.Schema, known: Sequence[Json], rng: Random) -> Iterator[Json]:
    """Bisects on the program's own tests, which costs no queries and reaches thresholds on totals."""
    for test in list(dict.fromkeys(_outer_tests(program)))[:6]:
        for _ in range(6 if known else 0):
            value, places = (chosen := rng.choice(known)), numbers_in(chosen)
            if places:
                path, start = rng.choice(places)
                ends = [n for other in known for where, n in numbers_in(other) if where[-1:] == path[-1:]]
                for end in (min(ends), max(ends)):
                    yield from _switch(test, schema, value, path, sorted((start, end)))


def _outer_tests(expr: Expr) -> Iterator[Expr]:
    if expr.op in ("less", "at_most", "greater", "at_least") and any(
        arg.args[:1] and arg.op not in ("field", "part") for arg in expr.args
    ):
        yield expr
    for arg in expr.args[:1] if expr.op in BINDING else expr.args:
        yield from _outer_tests(arg)


def _switch(test: Expr, schema: domain.Schema, value: Json, path: Path, span: list[float]) -> list[Json]:
    sides = [replaced(value, path, end) for end in span]
    below, above = outputs(test, sides)
    if below == above:
        return []
    for _ in range(MAX_HALVINGS):
        if span[1] - span[0] < 0.011 or (middle := between(schema, value, path, *span)) is None:
            break
        side = int(outputs(test, [middle])[0] != below)
        sides[side], span[side] = middle, dict(numbers_in(middle))[path]
    return sides


def relatives(value: Json, known: Sequence[Json], rng: Random) -> list[Json]:
    """Inputs that share one trait with `value`, and so show which trait makes it a rare case."""
    found = []
    alike: list[Json]
    for path, part in list(paths(value))[:MAX_PARTS]:
        if type(part) is int:
            alike = [part + sign * step for step in STRIDES for sign in (1, -1)] + [2 * part, part % 100]
        elif isinstance(part, str | list) and part:
            others: list[Json] = [
                dict(paths(other)).get(path) for other in rng.sample(list(known), min(len(known), 3))
            ]
            alike = [
                part * 2,
                part[1:],
                part[:-1],
                *(part[n : n + 1] for n in range(min(len(part), MAX_PARTS))),
            ]
            alike += [add(part, other) for other in others if type(other) is type(part)]
        else:
            continue
        found += [replaced(value, path, each) for each in alike]
    rng.shuffle(found)
    return found
