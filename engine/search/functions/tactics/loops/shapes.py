"""What the tactics for loops share: writing a loop, and trying one out on a few examples."""

from collections.abc import Iterable, Iterator

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.goal import matches
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import TRUE, Binder, Expr, const, walk
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.scopes import Scope

TRIAL_ROWS = 4
LONGEST = 80  # items; a table over a longer sequence takes too long to try
ZERO, ONE, NO_ITEMS = const(0), const(1), const([])

State = dict[Expr, tuple[Expr, Expr]]  # each variable's start and update


def loop(op: str, head: Expr, binder: Binder, result: Expr, state: State) -> Expr:
    """`head` is what a `fold` or a `scan` runs over, or the test of a `while`."""
    starts, updates = zip(*state.values())
    named = binder._replace(state=tuple(name.text for name in state))
    return Expr(op, (head, result, *starts, *updates), named.text)


def loop_over(op: str, inside: Scope, result: Expr, state: State) -> Expr:
    return loop(op, inside.source.expr, inside.binder, result, state)


def loop_while(test: Expr, result: Expr, state: State) -> Expr:
    return loop("while", test, Binder(("",)), result, state)


def each(source: Expr, items: tuple[Expr, ...], body: Expr, test: Expr = TRUE) -> Expr:
    return Expr("each", (source, body, test), Binder(tuple(item.text for item in items)).text)


def is_due(attempt: Attempt) -> bool:
    """A loop's shapes are the same at every level, and too many to try on every inner goal."""
    return attempt.level == 1 and attempt.depth <= 1 and not attempt.space.nesting


def arguments(attempt: Attempt, *kinds: str) -> list[Entry]:
    """The variables of these kinds that every row has, and that are not too long to loop over."""
    found = [leaf for leaf in attempt.space.leaves if leaf.kind in kinds and leaf.cost == 1]
    return [
        leaf
        for leaf in found
        if all(
            value is not None
            and value is not FAILED
            and not (isinstance(value, list | str) and len(value) > LONGEST)
            for value in attempt.goal.pick(leaf.values)
        )
    ]


def promising(attempt: Attempt, programs: Iterable[Expr]) -> Iterator[Expr]:
    """Those that are right on a few examples with different outputs."""
    goal, space = attempt.goal, attempt.space
    by_output = {repr(value): n for n, value in enumerate(goal.values)}
    trial = list(dict.fromkeys((*list(by_output.values())[-TRIAL_ROWS:], *range(len(goal.rows)))))
    for program in programs:
        misses, size = 0, sum(1 for _ in walk(program))
        for n in trial[:TRIAL_ROWS]:
            variables = space.rows[goal.rows[n]]
            space.meter.spend(size * (20 + len(repr(variables))))
            misses += not matches(goal.values[n], *evaluate(program, [variables]))
            if misses > 1:  # one may be an edge case, such as an empty input
                break
        else:
            yield program
