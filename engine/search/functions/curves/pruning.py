"""Takes out of a model what later moves have made needless."""

from collections.abc import Iterator

import numpy as np

from engine.search.functions.curves.algebra import expanded, factored, simplified
from engine.search.functions.curves.fitting import Fit, fitted
from engine.search.functions.curves.model import (
    Node,
    fixed,
    number,
    places,
    power,
    product,
    replaced,
    total,
    values_of,
)

ROUNDS = 4
NEAR_EXPONENT = 0.15
NEGLIGIBLE = 30  # a part is worth a trial without it if it moves the outputs by less than this many errors


def pruned(fit: Fit) -> Fit:
    while True:
        weights = fit.weights(fit.table.focus)
        models = sorted(_smaller_models(fit, weights), key=lambda pair: pair[0])
        smaller = (each for _, model in models if _bulk(each := simplified(model)) < _bulk(fit.model))
        trials = (fitted(model, fit.table, ROUNDS, weights) for model in smaller)
        if (better := next((trial for trial in trials if trial.length < fit.length), None)) is None:
            return fit
        fit = better


def _bulk(model: Node) -> float:
    return model.size + sum(int(node.free.sum()) for _, node in places(model))


def _smaller_models(fit: Fit, weights: np.ndarray) -> Iterator[tuple[float, Node]]:
    """Each with how far it moves the outputs."""
    outputs = fit.table.target - fit.errors
    for path, node in places(fit.model):
        for smaller in _reductions(node):
            fit.table.meter.spend(40 * fit.model.size)
            model = replaced(fit.model, path, smaller)
            change = float(np.abs((values_of(model) - outputs) * weights).mean())
            if change < NEGLIGIBLE:
                yield change, model


def _reductions(node: Node) -> Iterator[Node]:
    if node.op == "sum":
        yield from (Node("sum", node.args[:n] + node.args[n + 1 :]) for n in range(len(node.args)))
    if node.op in ("larger", "smaller"):
        yield from node.args
    if node.op == "excess":
        yield total(node.args[0], product(node.args[1], fixed(-1)))
    yield from expanded(node)
    yield from factored(node)
    if node.op in ("sum", "power", "exp", "excess"):
        yield number(float(np.median(values_of(node))))
    if node.op == "power" and node.args[1].is_scalar and not node.args[1].is_fixed:
        exponent = node.args[1].value
        if abs(exponent - (near := round(2 * exponent) / 2)) < NEAR_EXPONENT:
            yield power(node.args[0], near) if near else fixed(1)
    for axis, key in enumerate(node.keys):
        before, after = node.keys[:axis], node.keys[axis + 1 :]
        yield number(np.median(node.numbers, axis=axis), *before, *after)
        for edge in range(len(key.edges) if len(key.edges) > 1 else 0):
            fewer = key.with_edges(*key.edges[:edge], *key.edges[edge + 1 :])
            smaller_band = min((edge, edge + 1), key=lambda band: int((key.codes == band).sum()))
            yield number(np.delete(node.numbers, smaller_band, axis), *before, fewer, *after)
