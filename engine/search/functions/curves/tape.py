"""Runs and differentiates a model for many settings of its numbers."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.search.functions.curves.model import NOTHING, OPERATIONS, Node, places
from engine.search.functions.features import Array


class Tape:
    """A tree laid out flat, parents first."""

    def __init__(self, root: Node, rows: int) -> None:
        self.paths, self.nodes = [path for path, _ in places(root)], [node for _, node in places(root)]
        index = {path: n for n, path in enumerate(self.paths)}
        self._args = [[index[*path, n] for n in range(len(node.args))] for path, node in places(root)]
        self._rows = rows
        self.spans: dict[int, slice] = {}  # of each number node within `numbers`
        start = 0
        for n, node in enumerate(self.nodes):
            if node.op == "number":
                self.spans[n] = slice(start, start := start + node.numbers.size)
        self.numbers = np.concatenate([NOTHING, *(self.nodes[n].numbers.ravel() for n in self.spans)])
        self.free = np.concatenate([NOTHING, *(self.nodes[n].free.ravel() for n in self.spans)]) > 0

    @cached_property
    def multipliers(self) -> Array:
        """Which numbers multiply a power or an exponential."""
        found = np.zeros(len(self.numbers), bool)
        for node, args in zip(self.nodes, self._args):
            if node.op == "product" and any(arg.op in ("power", "exp") for arg in node.args):
                for arg in [arg for arg in args if arg in self.spans][-1:]:
                    found[self.spans[arg]] = True
        return found

    def run(self, numbers: Array) -> list[Array]:
        """The value of every node. The root's is first."""
        values = [NOTHING] * len(self.nodes)
        for n in reversed(range(len(values))):
            node = self.nodes[n]
            if node.column:
                values[n] = node.column.values
            elif node.args:
                values[n] = OPERATIONS[node.op][0](*[values[arg] for arg in self._args[n]])
            else:
                values[n] = numbers[self.spans[n]][node.codes if node.keys else 0]
        return values

    def influences(self, values: list[Array]) -> list[Array]:
        """For every node, how far the root moves for each unit that the node does."""
        found = [np.ones(self._rows)] * len(values)
        for n, args in enumerate(self._args):
            if args:
                slopes = OPERATIONS[self.nodes[n].op][1](values[n], *[values[arg] for arg in args])
                for arg, slope in zip(args, slopes):
                    found[arg] = found[n] * slope
        return found

    def jacobian(self, influences: list[Array]) -> Array:
        """A line for each free number."""
        lines = np.empty((len(self.numbers), self._rows))
        for n, span in self.spans.items():
            lines[span] = influences[n] * self.nodes[n].members if self.nodes[n].keys else influences[n]
        result: Array = lines[self.free]
        return np.where(np.isfinite(result), result, 0)

    def tree(self, numbers: Array, free: Array | None = None, n: int = 0) -> Node:
        node = self.nodes[n]
        if n in self.spans:
            span, shape = self.spans[n], node.numbers.shape
            mask = node.free if free is None else free[span].reshape(shape)
            return replace(node, numbers=numbers[span].reshape(shape), free=mask)
        if node.column:
            return node
        return Node(node.op, tuple(self.tree(numbers, free, arg) for arg in self._args[n]))
