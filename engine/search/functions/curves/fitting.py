"""Fits a model's numbers by reweighted least squares, and measures the fit by its description length."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.search.functions.curves.model import Node, replaced
from engine.search.functions.curves.table import Table
from engine.search.functions.curves.tape import Tape
from engine.search.functions.features import Array

NARROWING = (0.9, 0.7)  # a fit attends to these shares of the rows before it settles on the table's own
DAMPINGS = (0, 1e-7, 1e-5, 1e-3, 0.1, 10)
LEAST_GAIN = 0.02  # of the squared error, for a fit to go on
CLIMB_GAIN = 0.5  # of the squared error, that a step must promise for a worse point to be passed through
NORMS = np.geomspace(3, 120, 40)
RANK_LIMIT = 1e-10
# Lengths are in nats.
NODE_LENGTH = 3.0
NUMBER_LENGTH = 2.5  # and half the length of the precision that the fit has reached
WRONG_ROW_LENGTH = 4.0  # on top of listing its output
STEPS_PER_NODE = 45
STEPS_PER_ROUND = 700


@dataclass(frozen=True, eq=False)
class Fit:
    model: Node
    table: Table
    errors: Array  # what the model lacks on each row
    unknowns: int

    def scale(self, share: float) -> Array:
        return _scale(self.table, self.errors, self.unknowns, share)

    def weights(self, share: float) -> Array:
        return 1 / np.hypot(self.scale(share), self.errors)

    @cached_property
    def precision(self) -> float:
        """How much of an output the model explains, in nats."""
        return float(np.log(self.table.spread * self.table.shape / self.scale(0.5)).mean())

    @cached_property
    def length(self) -> float:
        """Of the model and its errors, less that of the outputs alone.

        The errors follow Cauchy's distribution, whose long tails make a wrong row cost little more than
        listing it, so a model gains nothing by bending towards one.
        """
        table, scale = self.table, self.scale(0.5)
        if not np.isfinite(self.errors).all() or self.unknowns > len(self.errors) - 3:
            return np.inf
        rows = np.log(scale / (table.spread * table.shape)) + np.log1p((self.errors / scale) ** 2)
        numbers = self.unknowns * (NUMBER_LENGTH + max(0, self.precision) / 2)
        return float(np.minimum(rows, WRONG_ROW_LENGTH).sum()) + numbers + NODE_LENGTH * self.model.size


def _scale(table: Table, errors: Array, unknowns: int, share: float) -> Array:
    """The error that `share` of the rows are within, besides those that the unknowns alone could fit."""
    rank = min(len(errors) - 1, int(unknowns + share * (len(errors) - unknowns)))
    size = np.partition(np.abs(errors) / table.shape, rank)[rank]
    result: Array = np.maximum(size * table.shape, table.floor)
    return result


def decomposed(lines: Array) -> tuple[Array, Array, Array]:
    """The singular values of `lines`, between directions over the numbers and over the rows."""
    norms = np.sqrt((lines * lines).sum(axis=1))
    norms[~(norms > 0) | np.isinf(norms)] = np.inf
    over_rows, sizes, over_numbers = np.linalg.svd((lines / norms[:, None]).T, full_matrices=False)
    return over_numbers.T / norms[:, None], sizes, over_rows.T


def fitted(model: Node, table: Table, rounds: int, weights: Array, *, is_robust: bool = True) -> Fit:
    """Levenberg and Marquardt's method. A robust fit uses `weights` for its first round only."""
    tape = Tape(model, len(table.target))
    numbers, unknowns = tape.numbers, int(tape.free.sum())
    values = tape.run(numbers)
    errors = table.target - values[0]
    for done in range(rounds if unknowns and np.isfinite(errors).all() else 0):
        table.meter.spend(STEPS_PER_ROUND + STEPS_PER_NODE * len(values) + unknowns * len(errors) // 4)
        if is_robust and done:
            share = max(table.focus, NARROWING[done - 1] if done <= len(NARROWING) else 0)
            weights = 1 / np.hypot(_scale(table, errors, unknowns, share), errors)
        before = after = ((errors * weights) ** 2).sum()
        for trials in _trials(tape, table, numbers, values, weights):
            for trial, trial_values in trials:
                if (error := (((table.target - trial_values[0]) * weights) ** 2).sum()) < after:
                    numbers, values, after = trial, trial_values, error
            if after < before:
                errors = table.target - values[0]
                break
        is_narrowing = is_robust and done <= len(NARROWING) and table.focus < NARROWING[-1]
        if after >= (1 - LEAST_GAIN) * before and not is_narrowing:
            break
    edges = sum(len(key.edges) for node in tape.nodes for key in node.keys)
    return Fit(tape.tree(numbers), table, errors, unknowns + edges)


def _trials(
    tape: Tape, table: Table, numbers: Array, values: list[Array], weights: Array, *, may_climb: bool = True
) -> Iterator[list[tuple[Array, list[Array]]]]:
    """New numbers, and the values that they give, by ever shorter steps."""
    directions, sizes, over_rows = decomposed(tape.jacobian(tape.influences(values)) * weights)
    weighted = (table.target - values[0]) * weights
    pull = (over_rows @ weighted) * (sizes > RANK_LIMIT)
    for damping in DAMPINGS if pull @ pull > 1e-6 * (weighted @ weighted) else ():
        step = np.zeros(len(numbers))
        step[tape.free] = directions @ (pull * sizes / (sizes**2 + damping + RANK_LIMIT**3))
        trials = [(trial, tape.run(trial)) for trial in _steps(numbers, step, tape.multipliers)]
        table.meter.spend(len(trials) * STEPS_PER_NODE * len(values) // 3)
        yield trials
        # A full step leaves a narrow, curved valley. A second one from there lands far further along it.
        is_promising = pull @ pull > CLIMB_GAIN * (weighted @ weighted) and tape.multipliers.any()
        if may_climb and not damping and is_promising and np.isfinite(trials[-1][1][0] * weights).all():
            table.meter.spend(STEPS_PER_ROUND + STEPS_PER_NODE * len(values))
            yield next(_trials(tape, table, *trials[-1], weights, may_climb=False), [])


def _steps(numbers: Array, step: Array, multipliers: Array) -> list[Array]:
    """When the `p` of `c * x ** p` moves, `c` must follow by a factor, and not by a difference."""
    is_curved = multipliers & (np.abs(step) > 0.02 * np.abs(numbers)) & (numbers != 0)
    if not is_curved.any():
        return [numbers + step]
    return [numbers + step, np.where(is_curved, numbers * np.exp(step / numbers), numbers + step)]


def with_least_worst_error(model: Node, table: Table, weights: Array) -> Node:
    """Newton's method on the sum of ever higher powers of the errors, from a fit that is close already."""
    tape = Tape(model, len(weights))
    if not tape.free.any():
        return model
    table.meter.spend(STEPS_PER_ROUND * len(NORMS) // 2)
    values = tape.run(tape.numbers)
    directions, sizes, slopes = decomposed(tape.jacobian(tape.influences(values)) * weights)
    errors, move = (table.target - values[0]) * weights, np.zeros(len(sizes))
    slopes = slopes * (sizes > RANK_LIMIT)[:, None]
    for norm in NORMS:
        rest = errors - move @ slopes
        emphasis = np.abs(rest / np.abs(rest).max()) ** (norm / 2 - 1) + 1e-3
        move += np.linalg.lstsq((slopes * emphasis).T, rest * emphasis)[0] / (norm - 1)
    numbers = tape.numbers.copy()
    numbers[tape.free] += directions @ (move / np.maximum(sizes, RANK_LIMIT))
    return tape.tree(numbers)


def with_best_edges(fit: Fit, rounds: int) -> Fit:
    """Moves each edge between two bands to where it fits best. No slope can guide that."""
    tape = Tape(fit.model, len(fit.errors))
    if not np.isfinite(fit.length) or not any(key.edges for node in tape.nodes for key in node.keys):
        return fit
    model, influences = fit.model, tape.influences(tape.run(tape.numbers))
    for path, node, influence in zip(tape.paths, tape.nodes, influences):
        for axis, key in enumerate(node.keys):
            edges = tuple(_best_edge(fit, node, axis, n, influence) for n in range(len(key.edges)))
            if edges != key.edges and list(edges) == sorted(set(edges)):
                keys = (*node.keys[:axis], key.with_edges(*edges), *node.keys[axis + 1 :])
                node = replace(node, keys=keys)
                model = replaced(model, path, node)
    if model is fit.model:
        return fit
    moved = fitted(model, fit.table, rounds, fit.weights(NARROWING[0]))
    return with_best_edges(moved, rounds) if moved.length < fit.length else fit


def _best_edge(fit: Fit, node: Node, axis: int, edge: int, influence: Array) -> float:
    key = node.keys[axis]
    assert key.values is not None
    fit.table.meter.spend(STEPS_PER_ROUND)
    rows = np.flatnonzero((key.codes == edge) | (key.codes == edge + 1))
    rows = rows[np.argsort(key.values[rows], kind="stable")]
    codes, scale = [each.codes[rows] for each in node.keys], fit.scale(0.5)[rows]

    def lengths(band: int) -> Array:
        change = node.numbers[*codes[:axis], band, *codes[axis + 1 :]] - node.numbers[*codes]
        result: Array = np.log1p(((fit.errors[rows] - influence[rows] * change) / scale) ** 2)
        return result

    ordered = key.values[rows]
    totals = np.where(np.diff(ordered) > 0, np.cumsum(lengths(edge) - lengths(edge + 1))[:-1], np.inf)
    return float(ordered[np.argmin(totals)]) if np.isfinite(totals).any() else key.edges[edge]
