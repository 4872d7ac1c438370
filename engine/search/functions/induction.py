"""Finds a loop from pairs of examples that are one of its turns apart.

If `[3, 1]` gives 10 and `[3, 1, 4]` gives 26, then the item 4 added 16, or took the state from 10 to 26.
Either is an ordinary goal, and far simpler than the whole loop. inputs.py asks a black box for such pairs.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.constants import Literals, tidy
from engine.search.functions.descents import Descent, descents
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import NUMBERS, comparable, is_sequence, usual_rows
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import (
    TRUE,
    Binder,
    Expr,
    call,
    const,
    free_variables,
    var,
    walk,
)
from engine.search.functions.lifting import lift_comprehensions
from engine.search.functions.meter import Meter
from engine.search.functions.pruning import has_cases
from engine.search.functions.ranking import Ranking, space_for
from engine.search.functions.scopes import item_name
from engine.search.functions.space import Space, column
from engine.search.functions.tactics import TACTICS
from engine.search.functions.tactics.loops.shapes import NO_ITEMS, ONE, ZERO, loop
from engine.search.functions.variables import unpack
from engine.values import Json, canonical

LEAST_PAIRS, MAX_PAIRS = 8, 48
BODY_STEPS, UPDATE_STEPS = 1_200_000, 2_400_000  # at level 1
KEPT = 2
STATE, COUNTER = var("current"), var("i")


def loops_by_induction(ranking: Ranking, meter: Meter, level: int) -> Iterator[Expr]:
    """Loops that explain the pairs. They may still lack a guard, or a step before or after."""
    for descent in descents(ranking.puzzle):
        if len(pairs := _pairs(ranking, descent)) >= LEAST_PAIRS:
            yield from _Turns(ranking, descent, pairs[-MAX_PAIRS:], meter, level).loops()


def _pairs(ranking: Ranking, descent: Descent) -> list[tuple[int, int]]:
    """The rows before and after each turn, where both have the usual type of output."""
    examples = ranking.puzzle.examples
    usual = usual_rows([example.output for example in examples])
    rows = {canonical(examples[row].input): row for row in usual}
    smaller = ((descent.smaller(examples[row].input), row) for row in rows.values())
    return [
        (rows[key], row) for value, row in smaller if value is not None and (key := canonical(value)) in rows
    ]


def _growth(before: float, after: float) -> float:
    gap = after - before
    return gap if isinstance(gap, int) else tidy(round(gap, 9))


class _Turns:
    """A table with a row for each pair: the last item, what came before it, and the output so far."""

    def __init__(
        self, ranking: Ranking, descent: Descent, pairs: list[tuple[int, int]], meter: Meter, level: int
    ) -> None:
        self.descent, self.meter, self.level = descent, meter, level
        self.before, self.after = ([ranking.goal.values[row] for row in rows] for rows in zip(*pairs))
        self.goal = Goal(tuple(range(len(pairs))), self.after)
        self.whole = space_for(ranking.puzzle, [ranking.rows[row] for _, row in pairs], self.goal, meter)
        ways = {"count": "range_from_one", "digits": "digits"}
        self.source = call(ways[descent.way], descent.argument) if descent.way in ways else descent.argument
        sequences = self.whole.evaluate(self.source)
        self.item = var(item_name(self.whole, self.source, sequences))
        self.binder = Binder((self.item.text,), COUNTER.text)
        self.rows = [
            row | {self.item.text: items[-1], COUNTER.text: len(items) - 1, STATE.text: state}
            for row, items, state in zip(self.whole.rows, sequences, self.before)
        ]

    def loops(self) -> Iterator[Expr]:
        if self.goal.kind in NUMBERS:
            yield from self._sums()
        elif is_sequence(self.goal.kind):
            yield from self._joins()
        if self.descent.way == "count" or not is_sequence(self.goal.kind):
            yield from self._folds()

    def _sums(self) -> Iterator[Expr]:
        for term in self._bodies(list(map(_growth, self.before, self.after))):
            total = call("sum", self._each(term))
            rests = {_growth(a, b) for a, b in zip(self.whole.evaluate(total), self.after) if a is not ...}
            yield call("add", total, const(*rests)) if len(rests) == 1 and any(rests) else total

    def _joins(self) -> Iterator[Expr]:
        for way in (1, -1):
            pairs = [(before[::way], after[::way]) for before, after in zip(self.before, self.after)]
            if all(after[: len(before)] == before for before, after in pairs):
                for parts in self._parts([after[len(before) :][::way] for before, after in pairs]):
                    parts = parts if way == 1 else call("reverse", parts)
                    yield call("join", parts, const("")) if self.goal.kind == "str" else parts
                return

    def _parts(self, added: list[Json]) -> Iterator[Expr]:
        """A list of what each item adds; as a filter and a map, if that is one thing at most."""
        is_first = call("equal", COUNTER, ZERO)  # no pair shows the first item, which is often just kept
        if self.goal.kind == "str":
            plain = self.item if self._plain[0].kind == "str" else call("str", self.item)
            for body in self._bodies(added):
                yield from map(self._each, (body, call("if", is_first, plain, body)))
        elif max(map(len, added)) > 1:
            yield from (call("flatten", self._each(body)) for body in self._bodies(added))
        elif kept := tuple(row for row, part in enumerate(added) if part):
            tests = [TRUE] if all(added) else self._bodies(list(map(bool, added)))
            tests += [call("or", is_first, test) for test in tests if test != TRUE]
            bodies = self._bodies([added[row][0] for row in kept], kept) if tests else []
            yield from (self._each(body, test) for body, test in product(bodies, tests))

    def _folds(self) -> Iterator[Expr]:
        leaves = [column(STATE, self.before), *self._plain]
        leaves += self._history[:1]
        # A state that is a sequence may itself be looped over, as the input is at the top.
        nesting = 0 if is_sequence(self.goal.kind) else 1
        space = Space(self.rows, leaves, Literals.of(self.before, self.after), self.meter, nesting)
        lift_comprehensions(space)
        sources = [self.source]
        if self.descent.way == "count":
            sources.append(call("range_between", const(2), self.descent.argument))
        for update in self._attempt(space, self.goal, is_update=True).fits[:KEPT]:
            if update != STATE and STATE.text in free_variables(update):
                folds = [
                    loop("fold", source, self.binder, STATE, {STATE: (start, update)})
                    for source, start in product(sources, self._starts())
                ]
                yield max(folds, key=lambda fold: sum(self.goal.hits(self.whole.evaluate(fold))))

    def _starts(self) -> list[Expr]:
        kind = comparable(self.goal.kind)
        empty = [ZERO, ONE] if kind == "num" else [const("")] if kind == "text" else [NO_ITEMS]
        given = [leaf.expr for leaf in self._others if comparable(leaf.kind) == kind]
        return [*empty, *given, *([call("first", self.source)] if self.descent.way != "count" else [])]

    def _bodies(self, values: list[Json], rows: tuple[int, ...] = ()) -> list[Expr]:
        """Fits that see only the item and the other arguments, or failing that also the items before it."""
        goal = Goal(rows or self.goal.rows, values)
        attempts = []
        for space in self._spaces:
            if goal.is_determined_by(space.leaves):
                attempts.append(attempt := self._attempt(space, goal))
                if attempt.has_paid and not has_cases(attempt.fits[0]):
                    break
        return [fit for attempt in attempts for fit in attempt.fits[:KEPT]]

    def _attempt(self, space: Space, goal: Goal, *, is_update: bool = False) -> Attempt:
        # A state's update has so many variables that the other tactics would take all the steps.
        attempt = Attempt(space, goal, TACTICS, depth=1, only_deepening=is_update)
        with self.meter.limited_to((UPDATE_STEPS if is_update else BODY_STEPS) * self.level**2):
            attempt.advance(self.level)
        return attempt

    def _each(self, body: Expr, test: Expr = TRUE) -> Expr:
        return Expr("each", (self.source, body, test), self.binder.text)

    @cached_property
    def _spaces(self) -> list[Space]:
        views = [self._plain, self._plain + self._history][: 1 + bool(self._history)]
        return [Space(self.rows, leaves, self.whole.literals, self.meter, nesting=1) for leaves in views]

    @cached_property
    def _others(self) -> list[Entry]:
        argument = self.descent.argument
        return [
            leaf
            for leaf in self.whole.leaves
            if leaf.cost == 1 and argument not in walk(leaf.expr) and leaf.expr not in walk(argument)
        ]

    @cached_property
    def _plain(self) -> list[Entry]:
        return [*unpack(self.item, evaluate(self.item, self.rows)), *self._others]

    @cached_property
    def _history(self) -> list[Entry]:
        around = [
            COUNTER,
            call("previous", self.source, COUNTER, self.item),
            call("count", call("so_far", self.source, COUNTER), self.item),
            call("before", self.source, COUNTER),
        ]
        return [column(expr, evaluate(expr, self.rows)) for expr in around if self.descent.way != "count"]
