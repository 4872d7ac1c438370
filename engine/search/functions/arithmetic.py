"""All formulas of up to three operands, as one matrix. On a few rows, that is far quicker than the bank."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.search.functions.features import Array, Features, as_floats, merge
from engine.search.functions.kinds import NUMBERS, is_sequence, item_kind
from engine.search.functions.language.expressions import Expr, call, const, cost
from engine.search.functions.meter import Meter
from engine.search.functions.space import Space

MAX_OPERANDS = 5
CONSTANTS = (1, 2)
SUMMARIES = ("length", "sum", "max", "min")
OPERATIONS: dict[str, Callable[[Array, Array], Array]] = {
    "add": np.add,
    "multiply": np.multiply,
    "larger": np.maximum,
    "smaller": np.minimum,
    "subtract": np.subtract,
    "divide": np.divide,
    "floor_divide": lambda a, b: np.floor(a / b),
    "modulo": lambda a, b: a - b * np.floor(a / b),
}
COMMUTING = ("add", "multiply", "larger", "smaller")


class Formulas(NamedTuple):
    """A square or an absolute value counts as one operand."""

    operands: Features
    short: Features  # of up to two
    long: Features  # of up to three


def formulas_on(
    space: Space, rows: tuple[int, ...], ops: Sequence[str] = tuple(OPERATIONS), least_variables: int = 1
) -> Formulas | None:
    operands, meter = _operands(space, rows), space.meter
    if len(operands) < len(CONSTANTS) + least_variables:
        return None
    singles = merge([operands, *_unary(operands)])
    pairs = merge([*_combined(operands, operands, ops, meter)]).complete()
    short = merge([singles, *_combined(singles, singles, ops, meter), *_unary(pairs)]).complete()
    ordered = [op for op in ops if op not in COMMUTING]
    triples = (*_combined(short, operands, ops, meter), *_combined(operands, pairs, ordered, meter))
    return Formulas(operands, short, merge([short, *triples]).complete())


def _operands(space: Space, rows: tuple[int, ...]) -> Features:
    leaves = [leaf for leaf in space.leaves if leaf.cost == 1]
    exprs = [leaf.expr for leaf in leaves if leaf.kind in NUMBERS]
    for leaf in (leaf for leaf in leaves if is_sequence(leaf.kind)):
        ops = SUMMARIES if item_kind(leaf.kind) in NUMBERS else SUMMARIES[:1]
        exprs += [call(op, leaf.expr) for op in ops]
    exprs = [*exprs[:MAX_OPERANDS], *map(const, CONSTANTS)]
    columns = map(space.evaluate, exprs)
    matrix = np.array([as_floats([values[row] for row in rows]) for values in columns])
    return Features(matrix, np.array(list(map(cost, exprs))), exprs.__getitem__).complete()


def _unary(found: Features) -> Iterator[Features]:
    def build(op: str, line: int) -> Expr:
        return call(op, found.expr(line))

    for op, matrix in (("abs", np.abs(found.matrix)), ("square", found.matrix**2)):
        yield Features(matrix, found.costs + 1, partial(build, op))


def _combined(left: Features, right: Features, ops: Sequence[str], meter: Meter) -> Iterator[Features]:
    def build(op: str, line: int) -> Expr:
        return call(op, left.expr(line // len(right)), right.expr(line % len(right)))

    costs = (left.costs[:, None] + right.costs + 1).ravel()
    for op in ops:
        matrix = OPERATIONS[op](left.matrix[:, None], right.matrix[None]).reshape(len(costs), -1)
        meter.spend_on_array(6 * matrix.size)
        yield Features(matrix, costs, partial(build, op))
