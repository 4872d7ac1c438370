"""The tactic that fits tariffs and formulas, and the goals that it is worth trying on."""

from collections.abc import Iterator
from dataclasses import replace

from engine.search.functions.attempt import Attempt
from engine.search.functions.curves.finishing import programs
from engine.search.functions.curves.fitting import fitted
from engine.search.functions.curves.growth import FULL_ROUNDS
from engine.search.functions.curves.model import number, product, total, variable
from engine.search.functions.curves.search import CurveSearch
from engine.search.functions.curves.table import Column, table_of
from engine.search.functions.language.expressions import Expr

LEAST_ROWS = 6
LEAST_SHARE = 0.7  # of the table's rows; the fits are robust, so parts of it need none of their own
LEAST_AMOUNT = 100  # an inner goal of smaller integers is an index or a count
LEAST_OUTPUTS = 3


def curves(attempt: Attempt) -> Iterator[Expr]:
    if _is_suited(attempt):
        search = attempt.space.once(("curves", attempt.goal.key), lambda: CurveSearch(attempt))
        yield from search.advance(0 if attempt.depth else attempt.level)


def _is_suited(attempt: Attempt) -> bool:
    goal, space = attempt.goal, attempt.space
    if (
        len(goal.rows) < max(LEAST_ROWS, LEAST_SHARE * len(space.rows))
        or len(set(goal.values)) < LEAST_OUTPUTS
    ):
        return False
    if attempt.level and attempt.best and attempt.best.is_clean and attempt.has_paid:
        return False
    if not attempt.depth:
        return True
    # Such as a field of a record, or the rows that raise no error.
    is_amount = goal.kind == "float" or max(goal.values) >= LEAST_AMOUNT
    return attempt.depth == 1 and is_amount and not (goal.slack or space.nesting or space.is_derived)


def line_through(attempt: Attempt, column: Column) -> Iterator[Expr]:
    """Programs for the outputs as a multiple of `column` plus a constant."""
    table = replace(table_of(attempt, [column]), keys=[])
    for amount in map(variable, table.columns):
        model = total(product(number(0), amount), number(0))
        yield from programs(fitted(model, table, FULL_ROUNDS, table.shape), attempt, is_tariff=True)
