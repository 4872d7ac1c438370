"""Takes the output apart, or undoes its last step, leaving simpler goals."""

from collections.abc import Iterator
from itertools import permutations, product

from engine.search.functions.attempt import Attempt
from engine.search.functions.constants import tidy
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import DATE
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.language.primitives import PRIMITIVES
from engine.search.functions.roundings import spelt_right, spelt_roundings
from engine.search.functions.tactics.cases import branch
from engine.search.functions.tactics.lookup import constant_for
from engine.values import Json, canonical

MAX_MEMBERS = 6


def each_member(attempt: Attempt, columns: list[list[Json]]) -> tuple[Expr, ...]:
    """A fit for every column, or nothing."""
    members = []
    for values in columns:
        if not (fits := attempt.solve(attempt.goal.wanting(values))):
            return ()
        members.append(fits[0])
    return tuple(members)


def members(attempt: Attempt) -> Iterator[Expr]:
    """A tuple, or a list whose first or last item is an extra one."""
    values = attempt.goal.values
    widths = set(map(len, values))
    if len(widths) == 1 and 0 < len(values[0]) <= MAX_MEMBERS:
        if found := each_member(attempt, [list(column) for column in zip(*values)]):
            yield call("list", *found)
    elif min(widths) > 0 and attempt.depth == 0 and attempt.level > 0:
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            for item in attempt.solve(attempt.goal.wanting([value[end] for value in values]), level=0)[:1]:
                others = attempt.goal.wanting([value[rest] for value in values])
                for body in attempt.solve(others, level=attempt.level - 1)[:1]:
                    yield call("chain", *(call("list", item), body)[:: 1 if end == 0 else -1])


def padded(attempt: Attempt) -> Iterator[Expr]:
    """A list from the input, with copies of one value before or after it."""
    goal = attempt.goal
    for leaf in [leaf for leaf in attempt.space.leaves if leaf.kind == goal.kind][:2]:
        for way in (1, -1):
            pairs = [
                (given[::way], wanted[::way]) for given, wanted in zip(goal.pick(leaf.values), goal.values)
            ]
            extras = [wanted[len(given) :] for given, wanted in pairs if wanted[: len(given)] == given]
            fillers = [item for extra in extras for item in extra]
            if len(extras) == len(pairs) and fillers and fillers.count(fillers[0]) == len(fillers):
                lengths = {row: len(extra) for row, extra in zip(goal.rows, extras) if extra}
                for length in attempt.solve(Goal(tuple(lengths), list(lengths.values()))):
                    yield call("chain", *(leaf.expr, call("repeat", const(fillers[:1]), length))[::way])


def two_outcomes(attempt: Attempt) -> Iterator[Expr]:
    """Outputs such as "yes" and "no", or 1 and 0: which of the two it is, is a truth value."""
    goal = attempt.goal
    outcomes = list({canonical(value): value for value in goal.values}.values())
    if len(outcomes) == 2 and goal.kind != "bool" and not goal.slack:
        other, chosen = sorted(outcomes, key=lambda value: value == 1)
        is_count = goal.kind == "int" and (other, chosen) == (0, 1)
        for test in attempt.solve(goal.wanting([value == chosen for value in goal.values])):
            yield call("int", test) if is_count else branch(test, constant_for(chosen), constant_for(other))


def conversions(attempt: Attempt) -> Iterator[Expr]:
    """A character or a date from its number, or a square root."""
    goal = attempt.goal
    if goal.kind == "str" and attempt.level and all(len(text) == 1 for text in goal.values):
        if any(leaf.kind == "str" for leaf in attempt.space.leaves) or len(set(goal.values)) > 8:
            yield from (
                call("chr", code) for code in attempt.solve(goal.wanting(list(map(ord, goal.values))))
            )
    elif goal.kind == "str" and all(map(DATE.fullmatch, goal.values)):
        days = goal.wanting(PRIMITIVES["day_number"].over(goal.values))
        yield from (call("date", day) for day in attempt.solve(days))
    elif goal.kind == "float" and attempt.level and attempt.depth == 0 and min(goal.values) >= 0:
        squares = goal.wanting([tidy(value * value) if value < 1e100 else 0 for value in goal.values])
        if squares.worth < goal.worth:
            yield from (call("sqrt", number) for number in attempt.solve(squares))


def powers(attempt: Attempt) -> Iterator[Expr]:
    """Outputs that are all powers of two or of ten, or one or two off: the exponent is the simpler goal."""
    goal = attempt.goal
    for base, less in product((2, 10), (0, 1, -1, 2)) if len(set(goal.values)) > 3 else ():
        exponents = {base**n - less: n for n in range(65)}
        if all(value in exponents for value in goal.values):
            for exponent in attempt.solve(goal.wanting([exponents[value] for value in goal.values])):
                power = call("power", const(base), exponent)
                yield call("subtract" if less > 0 else "add", power, const(abs(less))) if less else power


def rounded(attempt: Attempt) -> Iterator[Expr]:
    """Outputs with few decimals may have been rounded; the number before that is known to within a slack."""
    goal = attempt.goal
    places = next((n for n in range(7) if all(round(value, n) == value for value in goal.values)), None)
    if places is None or len(set(goal.values)) < 4:
        return
    if places:
        for digits in dict.fromkeys((places, max(places, 2))):
            inner = attempt.inner(goal.within(0.5 * 10.0**-digits))
            for number in inner.fits[:3]:
                yield number
                unit, is_money = const(tidy(10.0**-digits)), digits == 2 and goal.spare > 0
                yield from spelt_roundings(
                    attempt, call("quantize_half_up", number, unit), prefers_decimals=is_money
                )
        return
    for op, shift in (("floor", 0.5), ("round", 0.0), ("ceil", -0.5)) if attempt.level else ():
        # The interval is open at one end, and an exact integer must fall on the closed one.
        centres = [value + shift * (1 - 1e-4) for value in goal.values]
        for number in attempt.solve(goal.wanting(centres).within(0.5), level=attempt.level - 1):
            # Rounding that merges nothing only gives a few constants the room to be wrong.
            before = set(attempt.space.evaluate(number, goal.rows))
            if len(before) > len(set(goal.values)) or 3 * len(before) > len(goal.rows):
                yield from _whole_division(op, number)
                yield from spelt_right(attempt, call(op, number))


def _whole_division(op: str, number: Expr) -> Iterator[Expr]:
    """`n * 15 // 100` for the floor of `n * 0.15`, which has no floating-point error."""
    if op == "floor" and number.op == "divide":
        yield call("floor_divide", *number.args)
    for ratio, factor in permutations(number.args) if op == "floor" and number.op == "multiply" else ():
        if ratio.op == "divide":
            yield call("floor_divide", call("multiply", ratio.args[0], factor), ratio.args[1])
    if op == "floor" and number.op == "multiply" and number.args[1].op == "const":
        for scale in (100, 1000, 10_000):
            if isinstance(share := tidy(number.args[1].value * scale), int):
                yield call("floor_divide", call("multiply", number.args[0], const(share)), const(scale))
                return
