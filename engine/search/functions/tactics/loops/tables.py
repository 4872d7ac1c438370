"""Recurrences over a table, in which each entry is made from a few earlier ones."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, product

from engine.search.functions.attempt import Attempt
from engine.search.functions.language.expressions import Binder, Expr, call, const, var
from engine.search.functions.tactics.loops.shapes import (
    NO_ITEMS,
    ONE,
    ZERO,
    arguments,
    each,
    is_due,
    loop,
    loop_while,
    promising,
)

TABLE, ROW, ABOVE = var("table"), var("row"), var("above")
ITEM, EARLIER, BEST, LEFT, RIGHT, INDEX = map(var, ("item", "earlier", "best", "left", "right", "j"))
ORDERS = (3, 4)  # lower ones need no table
WEIGHTS, STARTS = (0, 1, 2), (0, 1, 2, 3)
LONGEST_RECURRENCE = 200
LARGEST_AMOUNT = 500


def tabulated(attempt: Attempt) -> Iterator[Expr]:
    if not is_due(attempt) or len(set(attempt.goal.values)) < 3:
        return
    sequences = [leaf.expr for leaf in arguments(attempt, "[int]", "str", "[str]")[:2]]
    programs = [chain for leaf in arguments(attempt, "[int]")[:1] for chain in _best_chains(leaf.expr)]
    pairs = [*combinations(sequences, 2)] or [(only, call("reverse", only)) for only in sequences]
    programs += [alignment for pair in pairs for alignment in _alignments(*pair)]
    programs += [path for leaf in arguments(attempt, "[[int]]")[:1] for path in _best_paths(leaf.expr)]
    amounts = [
        leaf for leaf in arguments(attempt, "int") if max(attempt.goal.pick(leaf.values)) <= LARGEST_AMOUNT
    ]
    for sizes, amount in product(arguments(attempt, "[int]")[:1], amounts[:1]):
        programs += _compositions(sizes.expr, amount.expr)
    yield from promising(attempt, programs)


def _best_chains(items: Expr) -> Iterator[Expr]:
    """The longest or heaviest subsequence in which each item bears some relation to the one before."""
    gap = call("abs", call("subtract", ITEM, EARLIER))
    relations = [call(op, EARLIER, ITEM) for op in ("less", "at_most", "greater", "at_least")]
    relations += [call("multiple", ITEM, EARLIER), call("equal", call("add", EARLIER, ONE), ITEM)]
    relations += [call(op, gap, ONE) for op in ("equal", "at_most")]
    for relation, weight in product(relations, (ONE, ITEM)):
        extensible = each(call("zip", items, TABLE), (EARLIER, BEST), BEST, relation)
        entry = call("add", call("max_or", extensible, ZERO), weight)
        state = {TABLE: (NO_ITEMS, call("push", TABLE, entry))}
        yield loop("fold", items, Binder((ITEM.text,)), call("max_or", TABLE, ZERO), state)


def _alignments(first: Expr, second: Expr) -> Iterator[Expr]:
    """An entry for each pair of prefixes: common subsequences and stretches, and edit distances."""
    diagonal, up, back = (
        call("at", ABOVE, INDEX),
        call("at", ABOVE, call("add", INDEX, ONE)),
        call("last", ROW),
    )
    width, nearer = call("add", call("length", second), ONE), call("smaller", up, back)
    zeros = (call("repeat", const([0]), width), const([0]))
    counting = (call("listed", call("range", width)), call("list", call("add", call("first", ABOVE), ONE)))
    for (top, edge), same, different in (
        (zeros, call("add", diagonal, ONE), call("larger", up, back)),
        (zeros, call("add", diagonal, ONE), ZERO),
        (counting, diagonal, call("add", nearer, ONE)),
        (counting, diagonal, call("add", call("smaller", nearer, diagonal), ONE)),
        (counting, call("add", diagonal, ONE), call("add", nearer, ONE)),
    ):
        entry = call("if", call("equal", LEFT, RIGHT), same, different)
        row = loop(
            "fold", second, Binder((RIGHT.text,), INDEX.text), ROW, {ROW: (edge, call("push", ROW, entry))}
        )
        binder, state = Binder((LEFT.text,)), {ABOVE: (top, row)}
        if different == ZERO:
            yield call("max_or", loop("scan", first, binder, call("max", ABOVE), state), ZERO)
        else:
            yield loop("fold", first, binder, call("last", ABOVE), state)


def _best_paths(grid: Expr) -> Iterator[Expr]:
    """The cheapest or dearest way through rows of numbers, for each usual set of moves."""
    cells = var("cells")

    def from_above(low: int, high: int) -> Expr:
        start = call("larger", call("subtract", INDEX, ONE), ZERO) if low else INDEX
        return call("slice", ABOVE, start, call("add", INDEX, const(high + 1)))

    beside = call("drop", ROW, const(-1))
    to_corner = [call("chain", from_above(low, 0), beside) for low in (0, -1)]
    to_bottom = [from_above(-1, high) for high in (0, 1)]
    for op, origins in product(("min", "max"), (*to_corner, *to_bottom)):
        entry = call("add", ITEM, call(f"{op}_or", origins, ZERO))
        row = loop(
            "fold", cells, Binder((ITEM.text,), INDEX.text), ROW, {ROW: (NO_ITEMS, call("push", ROW, entry))}
        )
        result = call("last" if origins in to_corner else op, ABOVE)
        yield loop("fold", grid, Binder((cells.text,)), result, {ABOVE: (NO_ITEMS, row)})


def _compositions(sizes: Expr, amount: Expr) -> Iterator[Expr]:
    """An entry for each total that steps of the given sizes can reach: in how many ways, or in how few."""
    usable = call("and", call("greater", ITEM, ZERO), call("at_most", ITEM, call("length", TABLE)))
    origins = each(sizes, (ITEM,), call("at", TABLE, call("negate", ITEM)), usable)
    going_on, last = call("at_most", call("length", TABLE), amount), call("last", TABLE)
    yield loop_while(going_on, last, {TABLE: (const([1]), call("push", TABLE, call("sum", origins)))})
    fewest = call("push", TABLE, call("add", call("min_or", origins, amount), ONE))
    for impossible in (const(-1), const(None)):
        result = call("if", call("greater", last, amount), impossible, last)
        yield loop_while(going_on, result, {TABLE: (const([0]), fewest)})


def long_recurrence(attempt: Attempt) -> Iterator[Expr]:
    """Entry `n` of a table in which each is a weighted sum of the last three or four."""
    goal = attempt.goal
    for leaf in arguments(attempt, "int")[:1] if is_due(attempt) and len(set(goal.values)) > 3 else ():
        cases = sorted(zip(goal.pick(leaf.values), goal.values))
        cases = [(n, value) for n, value in cases if max(ORDERS) <= n <= LONGEST_RECURRENCE][:4]
        if len(cases) < 3 or not 0 < cases[0][1] < cases[-1][1]:
            return
        for weights in (
            w for order in ORDERS for w in product(WEIGHTS, repeat=order) if w[-1] and sum(w) > 1
        ):
            attempt.space.meter.spend(300 + 20 * cases[-1][0])
            for starts in _starts(weights, cases):
                terms = [call("at", TABLE, const(-back)) for back in range(1, len(weights) + 1)]
                terms = [t if w == 1 else call("multiply", t, const(w)) for t, w in zip(terms, weights) if w]
                state = {
                    TABLE: (const(starts), call("push", TABLE, reduce(lambda a, b: call("add", a, b), terms)))
                }
                yield loop_while(
                    call("at_most", call("length", TABLE), leaf.expr), call("at", TABLE, leaf.expr), state
                )


def _starts(weights: tuple[int, ...], cases: list[tuple[int, int]]) -> Iterator[list[int]]:
    """Every entry is linear in the first few, so a table for each of those alone serves for all starts."""
    order = len(weights)
    tables = [[int(n == unit) for n in range(order)] for unit in range(order)]
    for table in tables:
        while len(table) <= cases[-1][0]:
            table.append(sum(weight * table[-back] for back, weight in enumerate(weights, 1)))
    index, value = cases[0]
    *others, last = (table[index] for table in tables)
    for head in product(STARTS, repeat=order - 1) if last else ():
        final, rest = divmod(value - sum(start * share for start, share in zip(head, others)), last)
        starts = [*head, final]
        if not rest and all(sum(s * table[n] for s, table in zip(starts, tables)) == v for n, v in cases):
            yield starts
