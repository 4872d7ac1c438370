"""Choosing the cases of a task that has an oracle, and doubting the tests of any task."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from engine import domain
from engine.domain.shape import distinct, interleave
from engine.errors import UserError
from engine.puzzle import Example
from engine.quoting import brief
from engine.values import Json, canonical

VISIBLE = 12
_SPARE = 30  # inputs from which the visible examples are picked
_LOPSIDED = 0.9


def draw_inputs(
    schema: domain.Schema, tests: int, rng: Random, taken: Sequence[Json] = ()
) -> tuple[list[Json], list[Json]]:
    """Inputs to hold out, at most a third of the domain, and others to pick examples from."""
    # Counting different draws also finds the end of a small domain whose size no formula gives.
    ordinary = _different_draws(schema, max(3 * tests, tests + _SPARE + len(taken)), rng)
    if len(ordinary) < 3:
        raise UserError(
            f"the domain, {domain.describe(schema)}, has too few inputs to hold any out as a test"
        )
    tests = min(tests, len(ordinary) // 3)
    edges = domain.boundary_inputs(schema)
    edges = edges[:2] + rng.sample(edges[2:], len(edges[2:]))
    regular = domain.structured_inputs(schema, rng, tests // 5 + _SPARE // 3)
    first, later = regular[: tests // 5], regular[tests // 5 :]
    barred = set(map(canonical, taken))
    held_out = _without(barred, [*edges[: (tests + 2) // 4], *first, *ordinary])[:tests]
    rng.shuffle(held_out)
    barred.update(map(canonical, held_out))
    return held_out, _without(barred, interleave([ordinary[tests:], later]) + ordinary)[:_SPARE]


def pick_visible(spare: Sequence[Example]) -> tuple[Example, ...]:
    """Examples with as many different outputs as can be had. A small domain keeps inputs to ask about."""
    by_output: dict[str, list[Example]] = {}
    for example in spare:
        by_output.setdefault(canonical(example.output), []).append(example)
    return tuple(interleave(list(by_output.values()))[: min(VISIBLE, (len(spare) + 1) // 2)])


def lopsided_tests(outputs: Sequence[Json]) -> tuple[str, ...]:
    """A warning, if a constant would pass nearly all of the tests."""
    if len(outputs) < 5:
        return ()
    [(key, count)] = Counter(map(canonical, outputs)).most_common(1)
    if count < _LOPSIDED * len(outputs):
        return ()
    usual = next(output for output in outputs if canonical(output) == key)
    return (f"{count} of the {len(outputs)} held-out tests have the same output, {brief(usual)}",)


def _different_draws(schema: domain.Schema, count: int, rng: Random) -> list[Json]:
    found: dict[str, Json] = {}
    count = min(count, domain.size(schema) or count)
    for _ in range(30 * count + 100):
        value = domain.random_input(schema, rng)
        found.setdefault(canonical(value), value)
        if len(found) == count:
            break
    return list(found.values())


def _without(barred: set[str], values: list[Json]) -> list[Json]:
    return [value for value in distinct(values) if canonical(value) not in barred]
