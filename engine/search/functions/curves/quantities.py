"""Libraries of quantities that moves choose from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from engine.search.functions.curves.growth import Family
from engine.search.functions.curves.model import Node, places, values_of
from engine.search.functions.curves.table import Column, Table
from engine.search.functions.language.expressions import call

ALWAYS_ACTIVE = 5
MAX_ACTIVE = 6
STEPS_PER_QUANTITY = 120
LARGEST = 1e140  # its square is still finite


class Quantities(NamedTuple):
    nodes: list[Node]
    family: Family


def family_of(nodes: Iterable[Node], table: Table) -> Quantities:
    """Those of `nodes` that exist on every row."""
    nodes = list(nodes)
    table.meter.spend(STEPS_PER_QUANTITY * len(nodes))
    lines = np.empty((len(nodes), len(table.target)))
    for line, node in zip(lines, nodes):
        line[:] = values_of(node)
    usable = (np.abs(lines) < LARGEST).all(axis=1)
    kept = [node for node, is_usable in zip(nodes, np.ravel(usable)) if is_usable]
    return Quantities(kept, Family(lines[usable], np.array([node.size for node in kept])))


def active_columns(table: Table, model: Node) -> tuple[Column, ...]:
    """The columns that are combined with each other: those in the model, and the likeliest others."""
    if len(table.columns) <= MAX_ACTIVE:
        return tuple(table.columns)
    used = [node.column for _, node in places(model) if node.column in table.columns]
    chosen = list(dict.fromkeys([*used, *table.columns[:ALWAYS_ACTIVE]]))[:MAX_ACTIVE]
    return tuple(column for column in table.columns if column in chosen)


def difference(first: Column, second: Column) -> Column:
    """Whichever way round is mostly positive."""
    if np.median(first.values - second.values) < 0:
        first, second = second, first
    # Without the rounding, equal differences would not be equal, and an edge could fall between them.
    values = np.round(first.values - second.values, 12 - int(np.log10(np.abs(first.values).max())))
    return Column(call("subtract", first.expr, second.expr), values, (first, second))
