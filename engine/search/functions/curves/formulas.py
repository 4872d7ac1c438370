"""The moves that scientific formulas are made of: products of powers, their sums, and the usual functions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from engine.search.functions.curves.algebra import base_and_exponent, simplified
from engine.search.functions.curves.fitting import Fit
from engine.search.functions.curves.growth import Family, Moves, Site
from engine.search.functions.curves.guesses import guesses
from engine.search.functions.curves.model import (
    Node,
    apply,
    number,
    parts,
    power,
    product,
    total,
    values_of,
    variable,
)
from engine.search.functions.curves.quantities import Quantities, active_columns
from engine.search.functions.curves.table import Column, Grid, Table
from engine.search.functions.curves.terms import Terms, exponential

FUNCTIONS = ("exp", "log", "sin", "cos", "tan", "atan", "asin", "tanh")
SMALL_SHARE = 0.03  # of the typical output; a relative error means little below this

# A formula may be simple only in the square or the inverse of its output. Each is the power to take.
LINKS = (1, 2, -1)


def relative(table: Table) -> Table:
    """Formulas span magnitudes, so their errors are judged in proportion, unless the outputs cross zero."""
    size = np.abs(table.target)
    crosses = min((table.target > 0).mean(), (table.target < 0).mean()) > 0.05
    return replace(
        table, shape=size + np.median(size) * (1 if crosses else SMALL_SHARE) + table.floor, focus=0.85
    )


def linked(table: Table, link: int) -> Table:
    """The table of the outputs' `link`th powers."""
    if link == 1:
        return table
    slope = np.abs(link * table.target ** (link - 1.0))
    return replace(
        table, target=table.target**link, grid=Grid(table.grid.step * slope), shape=table.shape * slope
    )


class Formulas:
    most_moves = 6

    def __init__(self, table: Table, link: int) -> None:
        self.table, self._link = linked(relative(table), link), link
        self._libraries: dict[tuple[Column, ...], Terms] = {}

    def seeds(self) -> Iterator[Node]:
        """A constant, and the product of powers that a straight line through the logarithms gives."""
        target = self.table.target
        yield number(float(np.median(target)))
        columns = [column for column in self.table.columns if column.values.min() > 0][: len(target) // 3]
        rows = target * (sign := np.sign(np.median(target))) > 0
        if columns and rows.sum() > len(columns) + 1:
            design = np.column_stack([*(np.log(column.values) for column in columns), np.ones(len(target))])
            *exponents, constant = np.linalg.lstsq(design[rows], np.log(sign * target[rows]))[0]
            powers = [power(variable(c), exponent, free=True) for c, exponent in zip(columns, exponents)]
            yield product(number(sign * np.exp(constant)), *powers)

    def guesses(self, best: Fit) -> Iterator[Node]:
        return guesses(best, self._library(best.model), is_linked=self._link != 1)

    def _library(self, model: Node) -> Terms:
        columns = active_columns(self.table, model)
        if columns not in self._libraries:
            self._libraries[columns] = Terms(self.table, columns)
        return self._libraries[columns]

    def loosened(self, model: Node) -> Node:
        """An exponent that suited a rough model may not suit the next, so all are fitted again."""
        if model.op == "product":
            return product(*(self.loosened(_freed(factor)) for factor in model.args))
        return total(*map(self.loosened, model.args)) if model.op == "sum" else model

    def moves(self, fit: Fit, site: Site) -> Iterator[Moves]:
        node = site.node
        if (
            node.is_fixed
            or (site.parent == "power" and site.path[-1])
            or (node.is_scalar and site.parent == "product")
        ):
            return
        library = self._library(fit.model)
        if node.op == "column":
            yield from _shifts(node, library)
            return
        # Functions within functions can imitate anything, and are rare in formulas.
        is_plain = any(each.op in FUNCTIONS for each in site.above)
        if site.parent != "sum":
            yield from islice(_additions(node, library), 1 if is_plain else None)
        if site.parent not in ("product", "power"):
            yield from islice(_factors(node, library), 2 if is_plain else None)
        if node.op in ("sum", "sin", "cos", "log") and site.parent != "power" and site.values.min() > 0:
            yield Moves(
                Family(np.log(site.values)[None], 1), lambda _: [power(node, 1, free=True)], scales=True
            )


def _shifts(column: Node, library: Terms) -> Iterator[Moves]:
    """A column is measured from a constant, or from another column."""
    yield Moves(library.plain.family, lambda n: [total(column, product(number(0), library.plain.nodes[n]))])


def _additions(node: Node, library: Terms) -> Iterator[Moves]:
    def adding(quantities: Quantities) -> Moves:
        def build(line: int) -> Iterator[Node]:
            for term in dict.fromkeys((quantities.nodes[line], _freed(quantities.nodes[line]))):
                yield total(node, product(number(0), term))

        return Moves(quantities.family, build)

    yield from map(adding, (library.monomials, library.functions, library.waves, library.decays))
    yield Moves(library.mixed, lambda n: [total(node, product(number(0), library.mixture(n)))])
    yield Moves(library.bends, lambda n: [total(node, product(number(0), apply("log", library.bend(n))))])


def _factors(node: Node, library: Terms) -> Iterator[Moves]:
    def times(factor: Node) -> Node:
        return product(node, factor, number(1 / (np.median(np.abs(values_of(factor))) or 1)))

    def scaling(quantities: Quantities, *, is_exponent: bool = False) -> Moves:
        def build(line: int) -> Iterator[Node]:
            quantity = quantities.nodes[line]
            change = product(number(0), quantity)
            yield product(node, total(number(1), change))
            yield product(node, apply("exp", change)) if is_exponent else times(quantity)

        return Moves(quantities.family, build, scales=True)

    def raising(quantities: Quantities) -> Moves:
        return Moves(quantities.family, lambda n: [product(node, exponential(quantities.nodes[n], 0))], True)

    def bending(line: int) -> Iterator[Node]:
        yield product(node, power(library.bend(line), 0, free=True))
        yield times(power(library.bend(line), -1))

    yield raising(library.logarithms)
    yield Moves(library.bends, bending, scales=True)
    yield scaling(library.monomials, is_exponent=True)
    yield from map(raising, (library.compoundings, library.logarithms_of_functions))
    yield from map(scaling, (library.functions, library.waves, library.decays))


def _freed(term: Node) -> Node:
    """A monomial whose exponents may be fitted, where its columns are positive."""
    factors = [base_and_exponent(factor) for factor in parts(term, "product")]
    if not all(base.column and base.column.values.min() > 0 for base, _ in factors):
        return term
    return simplified(product(*(power(base, exponent.value, free=True) for base, exponent in factors)))
