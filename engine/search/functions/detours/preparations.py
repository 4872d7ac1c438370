"""The usual first steps on an input, such as lowering a text or splitting it, and then each of its words."""

import heapq
from collections.abc import Iterator
from itertools import combinations, count, permutations
from typing import NamedTuple

from engine.search.functions.bank import Entry, fingerprint
from engine.search.functions.kinds import NUMBERS, is_list, is_sequence, item_kind
from engine.search.functions.language.expressions import (
    TRUE,
    Binder,
    Expr,
    call,
    const,
    pattern,
    var,
)
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.space import Space, column

MAX_PREPARED = 4  # of a record's variables; the rest stay as they are
MAX_COST = 5.5
MAX_SIZE = 1500  # bytes of a value, on average
MAX_NUMBERS = 6
STEP_COST = 0.3  # beyond a step's own, for each one that went before it
FURTHER_VARIABLE = 0.5  # for a step that only one of several like variables takes
BESIDE_OTHERS = 1.2  # a whole number among other arguments is mostly a count, and its digits mean nothing
ITEM = var("item")
NOTHING, ZERO, TWO = const(""), const(0), const(2)

# By the type of a value: the operations that take nothing else, with their costs.
ON_TEXT = {
    "lower": 0.7,
    "words": 0.8,
    "parse": 1,
    "numbers_in": 1,
    "digits_in": 1.3,
    "upper": 1.8,
    "strip": 2,
    "words_in": 1.8,
    "lines": 1,
    "parse_float": 1.5,
}
ON_INTEGER = {
    "str": 0.5,
    "digits": 0.6,
    "abs": 0.4,
    "prime_factors": 1.5,
    "divisors": 1.5,
    "binary_digits": 1.5,
}
ON_SEQUENCE = {
    "reverse": 1.4,
    "sorted": 1,
    "descending": 1.5,
    "sorted_set": 1.4,
    "unique": 1.6,
    "frequencies": 1.5,
    "run_parts": 1.4,
    "run_lengths": 1.8,
    "squeeze": 2,
    "every_other": 2.2,
    "inner": 2.5,
    "omissions": 2,
    "prefixes": 2,
    "suffixes": 2,
    "rotations": 2.2,
    "stretches": 2,
    "subsets": 2.2,
    "singles": 2.2,
}
ON_NUMBERS = {"steps": 1.5, "running_sum": 1.5, "running_max": 2.5, "histogram": 2}
ON_ROWS = {"flatten": 1, "transpose": 1}
ON_EACH = {
    "int": {"abs": 1.6, "str": 1.8, "digits": 2, "square": 2.2, "sign": 2.2},
    "str": {"length": 1.3, "lower": 1.5, "parse": 0.8, "first": 1.8, "last": 2.2, "sorted": 2.2, "ord": 1.6},
    "[int]": {
        "sum": 0.7,
        "length": 1.3,
        "max": 1.5,
        "min": 1.5,
        "product": 1.8,
        "sorted": 2,
        "from_digits": 1.5,
    },
}
ON_CHARACTERS = {"parse": 0.8, "ord": 1.6, "letter_number": 1.8}
SUMMARIES = {"length": 1.0, "sum": 1.0, "max": 1.2, "min": 1.4}
BETWEEN_SEQUENCES = {"chain": 1.2, "common": 1.5, "except": 1.5}
BETWEEN_VECTORS = {"gaps": 1.2, "sums": 1.5}
BESIDE = 0.3  # for keeping a variable as well as what is made of it
BY_A_COUNT = {"chunks": 1.3, "windows": 1.5, "combinations_of": 1.8, "strides": 2.2, "take": 2, "drop": 2.2}
KEPT_NUMBERS = {
    call("greater", ITEM, ZERO): 1.6,
    call("unequal", ITEM, ZERO): 1.8,
    call("multiple", ITEM, TWO): 1.8,
    call("not_multiple", ITEM, TWO): 1.8,
    call("less", ITEM, ZERO): 2.3,
}
KEPT_CHARACTERS = {"is_alpha": 1.3, "is_alnum": 1.5, "is_digit": 1.6, "is_any_vowel": 2}

Step = tuple[Expr, float]


class Preparation(NamedTuple):
    """The variables that a search is to see in place of the input's own."""

    cost: float
    variables: tuple[Entry, ...]
    newest: tuple[Entry, ...] = ()  # what its last step made
    steps: int = 0


class Change(NamedTuple):
    cost: float
    kept: tuple[Entry, ...]
    made: tuple[Expr, ...]
    place: int = 0  # of the new variables among the kept


def preparations(space: Space, given: tuple[Entry, ...]) -> Iterator[Preparation]:
    """The distinct ones, cheapest first. A step is taken only when its turn comes."""
    serials, seen = count(), set()
    queue = [(0.0, next(serials), Preparation(0, ()), Change(0, given, ()))]
    while queue:
        price, _, before, (_, kept, made, place) = heapq.heappop(queue)
        newest = tuple(column(expr, space.evaluate(expr)) for expr in made)
        variables = (*kept[:place], *newest, *kept[place:])
        key = frozenset(fingerprint(each.values) for each in variables)
        if key not in seen and len(key) == len(variables) and all(map(_is_usable, newest)):
            seen.add(key)
            yield (found := Preparation(price, variables, newest, before.steps + bool(made)))
            for change in _changes(space, found):
                if (total := price + change.cost + STEP_COST * found.steps) <= MAX_COST:
                    space.meter.spend(30)
                    heapq.heappush(queue, (total, next(serials), found, change))


def _is_usable(entry: Entry) -> bool:
    known = [value for value in entry.values if value is not FAILED]
    if 3 * len(known) < 2 * len(entry.values) or "mixed" in entry.kind:
        return False
    if is_list(entry.kind):  # a text that is split where it has no mark, or the lengths of its characters
        is_one_piece = 10 * sum(len(items) > 1 for items in known) < len(known)
        if is_one_piece or len({repr(item) for items in known for item in items}) < 2:
            return False
    return len(set(map(repr, known))) > 2 and len(fingerprint(known)) <= MAX_SIZE * len(known)


def _changes(space: Space, found: Preparation) -> Iterator[Change]:
    variables = found.variables
    numbers = [each for each in variables if each.kind in NUMBERS]
    for place, entry in enumerate(variables[:MAX_PREPARED]):
        counts = [each.expr for each in numbers if each.kind == "int" and each is not entry][:2]
        alike = [each for each in variables[:MAX_PREPARED] if each.kind == entry.kind]
        for group in ([entry], *[alike] * (len(alike) > 1 and entry is alike[0])):
            extra = FURTHER_VARIABLE * (len(alike) - len(group))
            extra += BESIDE_OTHERS * (entry.kind == "int" and len(variables) > 1)
            steps = (_steps(space, each, counts if len(group) == 1 else []) for each in group)
            for made in zip(*steps):
                exprs = tuple(expr for expr, _ in made)
                # A number that is taken apart costs little to keep.
                stays = entry.kind == "int" and exprs[0].op not in ("abs", "str") and len(variables) == 1
                kept = tuple(each for each in variables if stays or all(each is not n for n in group))
                yield Change(made[0][1] + extra, kept, exprs, place)
        yield from _summaries(variables, place) if is_sequence(entry.kind) else ()
        yield from _between_sequences(variables, entry, alike) if is_sequence(entry.kind) else ()
    if len(numbers) <= MAX_NUMBERS and len(numbers) == len(variables):
        yield from _between_numbers(found, numbers)


def _steps(space: Space, entry: Entry, counts: list[Expr]) -> Iterator[Step]:
    value, kind, item = entry.expr, entry.kind, item_kind(entry.kind)
    plain = {"str": ON_TEXT, "int": ON_INTEGER}.get(kind, {})
    if is_sequence(kind):
        plain = plain | (ON_ROWS if is_list(item) else ON_SEQUENCE) | (ON_NUMBERS if item in NUMBERS else {})
        yield from _on_items(value, kind, counts)
        for op, price in BY_A_COUNT.items():
            yield from ((call(op, value, size), price) for size in counts)
            yield call(op, value, TWO), price + 0.5
    yield from ((call(op, value), price) for op, price in plain.items())
    if kind == "int":
        yield call("format", value, const("b")), 1.5
    if kind == "str":
        yield from _on_text(space, value)


def _on_items(value: Expr, kind: str, counts: list[Expr]) -> Iterator[Step]:
    item = item_kind(kind)
    ops = ON_CHARACTERS if kind == "str" else ON_EACH.get(item, {})
    yield from ((_each(value, call(op, ITEM)), price) for op, price in ops.items())
    if item == "int":
        yield _each(value, call("sum", call("digits", ITEM))), 2.2
        yield _each(value, call("modulo", ITEM, TWO)), 2
        for op in ("floor_divide", "modulo", "subtract"):
            yield from ((_each(value, call(op, ITEM, size)), 1.8) for size in counts)
        yield from ((_each(value, ITEM, test), price) for test, price in KEPT_NUMBERS.items())
    if is_sequence(item) and is_list(kind):
        yield _each(value, ITEM, call("not", call("empty", ITEM))), 2


def _on_text(space: Space, text: Expr) -> Iterator[Step]:
    for op, price in KEPT_CHARACTERS.items():
        yield call("join", _each(text, ITEM, call(op, ITEM)), NOTHING), price
    yield call("find_all", text, pattern("[A-Za-z]+")), 1.8
    for place, mark in enumerate(space.literals.marks):
        yield call("split", text, const(mark)), 0.9 + 0.3 * place
        yield call("replace", text, const(mark), NOTHING), 1.1 + 0.3 * place


def _summaries(variables: tuple[Entry, ...], place: int) -> Iterator[Change]:
    """A sequence gives way to its length or total, or stays beside it."""
    entry = variables[place]
    for op, price in SUMMARIES.items():
        if op == "length" or item_kind(entry.kind) in NUMBERS:
            made = (call(op, entry.expr),)
            yield Change(price, (*variables[:place], *variables[place + 1 :]), made, place)
            yield Change(price + BESIDE, variables, made, len(variables))


def _between_sequences(variables: tuple[Entry, ...], first: Entry, alike: list[Entry]) -> Iterator[Change]:
    ops = BETWEEN_SEQUENCES | (BETWEEN_VECTORS if item_kind(first.kind) in NUMBERS else {})
    for second in (each for each in alike if each is not first):
        others = tuple(each for each in variables if each is not first and each is not second)
        yield from (Change(price, others, (call(op, first.expr, second.expr),)) for op, price in ops.items())


def _between_numbers(found: Preparation, numbers: list[Entry]) -> Iterator[Change]:
    """Two numbers give way to what is made of them, or stay beside it."""
    dear = 0.25 * len(numbers)
    for first, second in permutations(numbers, 2):
        a, b = first.expr, second.expr
        made: dict[tuple[Expr, ...], float] = {(call("subtract", a, b),): 1.0, (call("divide", a, b),): 1.5}
        if first.kind == "int":
            made |= {(call("floor_divide", a, b), call("modulo", a, b)): 0.6}
        if (first, second) in combinations(numbers, 2):
            made |= {(call("smaller", a, b), call("larger", a, b)): 0.3, (call("span", a, b),): 1.0}
            made |= {(call("add", a, b),): 0.8, (call("multiply", a, b),): 1.0}
            made |= {(call("abs", call("subtract", a, b)),): 1.3}
        others = tuple(each for each in found.variables if each is not first and each is not second)
        for exprs, price in made.items():
            yield Change(price + dear, others, exprs)
            if len(exprs) == 1 and len(numbers) < MAX_NUMBERS:
                yield from (Change(price + dear + BESIDE, (kept, *others), exprs) for kept in (first, second))


def _each(source: Expr, body: Expr, test: Expr = TRUE) -> Expr:
    return Expr("each", (source, body, test), Binder((ITEM.text,)).text)
