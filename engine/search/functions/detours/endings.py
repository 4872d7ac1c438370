"""The usual last steps, which can be undone: what was there before is then the goal."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.search.functions.bank import Entry
from engine.search.functions.constants import tidy
from engine.search.functions.detours.clues import FEW_OUTPUTS
from engine.search.functions.goal import Goal, matches
from engine.search.functions.kinds import NUMBERS, is_list, is_sequence, item_kind, kind_of
from engine.search.functions.language.evaluate import Variables, evaluate
from engine.search.functions.language.expressions import Expr, call, const, substitute, var
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.space import Space
from engine.search.functions.tactics.loops.shapes import ONE, each
from engine.values import Json

RESULT, ITEM = var("result"), var("entry")
MAX_ARGUMENTS = 4
MAX_STEPS = 4
LEAST_GAIN = 0.85  # a further step is undone only if the outputs are then this much shorter to list
CLUE = 8  # what an ending's cost falls by, times the share of the listing that it saves
NOTHING, LINE = const(""), const("\n")


class Ending(NamedTuple):
    cost: float
    undo: Expr  # each of these is in terms of RESULT
    redo: Expr
    uses: tuple[Expr, ...] = ()  # the variables that it may account for

    def before(self, rows: list[Variables], outputs: list[Json]) -> list[Json]:
        """What would have led to each output, or FAILED if nothing would."""
        undone = evaluate(self.undo, _with_results(rows, outputs))
        undone = [tidy(value) if type(value) is float else value for value in undone]
        redone = evaluate(self.redo, _with_results(rows, undone))
        return [
            value if value is not FAILED and matches(wanted, again) else FAILED
            for value, wanted, again in zip(undone, outputs, redone)
        ]

    def after(self, program: Expr) -> Expr:
        return substitute(self.redo, RESULT, program)


NO_ENDING = Ending(0, RESULT, RESULT)


def _with_results(rows: list[Variables], results: list[Json]) -> list[Variables]:
    return [row | {RESULT.text: result} for row, result in zip(rows, results)]


def endings(space: Space, given: tuple[Entry, ...], outputs: list[Json]) -> list[Ending]:
    """Those that the outputs allow. One that makes them simpler costs less, and may follow another."""
    found, seen = [NO_ENDING], {repr(outputs)}
    newest = [(NO_ENDING, outputs)]
    for depth in range(MAX_STEPS if len(set(map(repr, outputs))) > FEW_OUTPUTS else 0):
        simpler = []
        for last, values in newest:
            for step in _steps(kind_of(values), given, space):
                space.meter.spend(200 * len(values))
                undone = step.before(space.rows, values)
                if repr(undone) in seen or not _is_undone(step, values, undone):
                    continue
                seen.add(repr(undone))
                share = _share_left(values, undone)
                price = last.cost + step.cost - CLUE * max(0, 1 - share)
                undo, redo = substitute(step.undo, RESULT, last.undo), last.after(step.redo)
                ending = Ending(max(price, -depth - 1), undo, redo, (*last.uses, *step.uses))
                found += [ending] * (share <= LEAST_GAIN or not depth)
                simpler += [(ending, undone)] * (share <= LEAST_GAIN)
        newest = sorted(simpler, key=lambda pair: pair[0].cost)[:2]
    return found


def _is_undone(step: Ending, outputs: list[Json], undone: list[Json]) -> bool:
    """Multiplying by zero cannot be undone, and neither can most steps on an empty sequence."""
    lost = [wanted for wanted, value in zip(outputs, undone) if value is FAILED and wanted is not FAILED]
    return not any(lost) and 3 * undone.count(FAILED) < len(undone)


def _share_left(outputs: list[Json], undone: list[Json]) -> float:
    rows = tuple(n for n, value in enumerate(undone) if value is not FAILED)
    before, after = ([values[n] for n in rows] for values in (undone, outputs))
    if kind_of(after) not in NUMBERS or kind_of(before) not in NUMBERS:
        return 1
    return Goal(rows, before).worth / Goal(rows, after).worth


def _steps(kind: str, given: tuple[Entry, ...], space: Space) -> Iterator[Ending]:
    if kind in NUMBERS:
        yield from _on_numbers(kind, given)
    if is_sequence(kind):
        yield Ending(1.8, call("reverse", RESULT), call("reverse", RESULT))
    for glue in map(const, space.literals.glues[:2]) if kind == "str" else ():
        yield Ending(0.8, call("split", RESULT, glue), call("join", RESULT, glue))
    if kind == "str" and LINE.value in space.literals.glues:
        yield Ending(1, _lines(call("split", RESULT, LINE)), call("join", _lines(RESULT), LINE))
    if kind in ("[int]", "[float]"):
        yield Ending(2, call("chain", _first(RESULT), call("steps", RESULT)), call("running_sum", RESULT))
        yield Ending(2.2, _each("str", RESULT), _each("parse", RESULT))
    if kind == "[str]":
        yield Ending(1, _each("parse", RESULT), _each("str", RESULT))
    if is_list(item_kind(kind)):
        yield Ending(2, call("transpose", RESULT), call("transpose", RESULT))
    counts = [entry.expr for entry in given if entry.kind == "int"]
    for size in (*counts[:2], const(2), const(3)):
        if is_list(kind) and is_sequence(item_kind(kind)):
            whole = call("join", RESULT, NOTHING) if kind == "[str]" else call("flatten", RESULT)
            yield Ending(0, whole, call("chunks", RESULT, size), (size,))
        for glue in map(const, space.literals.glues[:2]) if kind == "str" else ():
            for way in (lambda text: text, lambda text: call("reverse", text)):
                redo = way(call("join", call("chunks", way(RESULT), size), glue))
                yield Ending(0, call("replace", RESULT, glue, NOTHING), redo, (size,))


def _on_numbers(kind: str, given: tuple[Entry, ...]) -> Iterator[Ending]:
    amounts = [entry.expr for entry in given if entry.kind in NUMBERS][:MAX_ARGUMENTS]
    for sequence in (entry for entry in given[:2] if is_sequence(entry.kind)):
        ops = ("length", "sum") if item_kind(sequence.kind) in NUMBERS else ("length",)
        amounts += [call(op, sequence.expr) for op in ops]
    for amount in amounts:
        uses, factors = (amount,), [amount]
        if kind == "int":
            factors += [call("add", amount, ONE), call("subtract", amount, ONE), call("triangular", amount)]
        else:
            yield Ending(2, call("multiply", RESULT, amount), call("divide", RESULT, amount), uses)
        for factor in factors:
            undo = call("floor_divide" if kind == "int" else "divide", RESULT, factor)
            yield Ending(2 * (kind != "int"), undo, call("multiply", RESULT, factor), uses)
        yield Ending(2.5, call("subtract", RESULT, amount), call("add", RESULT, amount), uses)
        yield Ending(3, call("subtract", amount, RESULT), call("subtract", amount, RESULT), uses)
    if kind == "int":
        yield Ending(2, call("subtract", RESULT, ONE), call("add", RESULT, ONE))
        yield Ending(1.8, call("str", RESULT), call("parse", RESULT))
        yield Ending(2.2, call("digits", RESULT), call("from_digits", RESULT))


def _first(items: Expr) -> Expr:
    return call("take", items, ONE)


def _each(op: str, items: Expr) -> Expr:
    return each(items, (ITEM,), call(op, ITEM))


def _lines(rows: Expr) -> Expr:
    """The columns of some lines of text, as texts."""
    return each(call("transpose", rows), (ITEM,), call("join", ITEM, NOTHING))
