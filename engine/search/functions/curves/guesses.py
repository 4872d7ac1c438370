"""Formulas that are linear in their constants, once they are looked at in the right way.

Growth builds on its first moves, and for `a / b - c / d` no first move is any good. Sparse regression over
all the known terms needs none.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from engine.search.functions.curves.algebra import base_and_exponent
from engine.search.functions.curves.factors import products_of_factors
from engine.search.functions.curves.fitting import Fit
from engine.search.functions.curves.growth import Family
from engine.search.functions.curves.model import Node, number, parts, power, product, total, values_of
from engine.search.functions.curves.separable import around_one_curve
from engine.search.functions.curves.sparse import sparse_sum
from engine.search.functions.curves.terms import Terms, exponential
from engine.search.functions.features import Array

NEAR_WHOLE = 0.2  # of an exponent
LEAST_POSITIVE = 0.9  # of the outputs, for their logarithms to be fitted
RATIO_SIZE = 1


def guesses(best: Fit, terms: Terms, *, is_linked: bool) -> Iterator[Node]:
    """Cheapest first. A power of the outputs, which `is_linked` says these are, has the same factors."""
    table, monomials = best.table, terms.monomials
    # Errors are in proportion to the outputs, but rows that `best` is far from may be wrong.
    trust = 1 / np.hypot(1, best.errors / (3 * best.scale(0.8)))
    weights = trust / table.shape

    def fit(families: Sequence[Family], target: Array, weights: Array) -> list[tuple[int, float]]:
        lines = np.vstack([family.lines for family in families]) * weights
        sizes = np.concatenate([family.sizes for family in families])
        return sparse_sum(lines, sizes, target * weights, table.meter)

    def summed(found: list[tuple[int, float]], term: Callable[[int], Node]) -> Node:
        return total(*(product(number(weight), term(line)) for line, weight in found))

    yield summed(fit([monomials.family], table.target, weights), monomials.nodes.__getitem__)

    if (is_positive := table.target > 0).mean() > LEAST_POSITIVE:
        sets = (monomials, terms.logarithms, terms.compoundings, terms.logarithms_of_functions)
        logarithms = np.log(np.where(is_positive, table.target, 1))
        (_, constant), *found = fit([each.family for each in sets], logarithms, trust * is_positive)
        nodes = [node for each in sets for node in each.nodes]
        yield product(number(np.exp(constant)), *(exponential(nodes[line], weight) for line, weight in found))

    if not is_linked:
        yield from around_one_curve(table, terms.singles, weights)
    known = [*monomials.nodes, *terms.functions.nodes]
    families = [monomials.family, terms.functions.family, terms.mixed]
    for factor in _common_factors(best.model):
        values = values_of(factor)
        found = fit(families, table.target / values, weights * values)
        yield product(
            factor, summed(found, lambda n: known[n] if n < len(known) else terms.mixture(n - len(known)))
        )

    # y = p / (1 + q) is y = p - y * q.
    parts_of_ratio = [*monomials.nodes, *terms.logarithms.nodes]
    lines = np.vstack([monomials.family.lines, terms.logarithms.family.lines])
    count, sizes = len(lines), np.array([node.size for node in parts_of_ratio])
    fed_back = Family(-table.target * lines[1:], sizes[1:] + RATIO_SIZE)
    found = fit([Family(lines, sizes), fed_back], table.target, weights)
    if below := [(line - count + 1, weight) for line, weight in found if line >= count]:
        above = summed([pair for pair in found if pair[0] < count], parts_of_ratio.__getitem__)
        yield product(above, power(total(number(1), summed(below, parts_of_ratio.__getitem__)), -1))

    if not is_linked:  # last, since it also imitates the simpler forms above, and less plainly
        yield from products_of_factors(table, terms, trust)


def _common_factors(model: Node) -> Iterator[Node]:
    """1, and the whole powers of columns that the output seems to be in proportion to."""
    yield number(1, free=False)
    powers = [(base, exponent.value) for base, exponent in map(base_and_exponent, parts(model, "product"))]
    whole = [
        power(base, round(exponent))
        for base, exponent in powers
        if base.column
        and base.column.values.all()
        and round(exponent)
        and abs(exponent - round(exponent)) < NEAR_WHOLE
    ]
    if whole:
        yield product(*whole)
