"""Inputs at which one of a program's own comparisons is just on the turn.

A test such as `width * height > 500` names no value of either input. So the program is run with its
comparisons watched, on inputs and on their neighbours, and the gap between the two sides is followed to zero.
No query is spent.
"""

import ast
import math
from collections.abc import Awaitable, Callable, Sequence
from random import Random

from engine.domain.numbers import Multiples, Reals
from engine.domain.shape import Shape, interleave
from engine.refutation import edges
from engine.refutation.drawing import slots
from engine.refutation.places import is_number, replaced
from engine.syntax import parse
from engine.values import Json
from sandbox.results import Execution

Run = Callable[[str, Sequence[Json]], Awaitable[Execution]]  # a source, on inputs

_ORDERINGS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_WATCHER = """
_operands = {{}}

def _watch(site, value):
    if type(value).__name__ in ("int", "float", "Decimal", "Fraction") and abs(value) < 1e300:
        _operands.setdefault(site, float(value))
    return value

{program}

def {entry}(given, program={entry}):
    _operands.clear()
    try:
        program(given)
    except Exception:
        pass
    return {{str(at): _operands[at] - _operands[at + 1] for at in _operands if at + 1 in _operands}}
"""


class _Watching(ast.NodeTransformer):
    """Operands of one comparison get consecutive numbers."""

    def __init__(self) -> None:
        self.sites = 0

    def visit_Compare(self, node: ast.Compare) -> ast.Compare:
        self.generic_visit(node)
        if all(isinstance(op, _ORDERINGS) for op in node.ops):
            node.left, *node.comparators = map(self._watched, (node.left, *node.comparators))
            self.sites += 1
        return node

    def _watched(self, operand: ast.expr) -> ast.expr:
        self.sites += 1
        return ast.Call(ast.Name("_watch"), [ast.Constant(self.sites), operand], [])


async def turning_points(
    source: str, entry: str, shape: Shape, inputs: Sequence[Json], run: Run, rng: Random
) -> list[Json]:
    """Neighbours of `inputs`, taking the program's comparisons in turn."""
    moves = []
    for value in inputs:
        numbers = [
            (at, part, old) for at, part, old in slots(shape, value) if isinstance(part, Multiples | Reals)
        ]
        moves += [(value, *rng.choice(numbers))] if numbers else []
    if not moves or not (watched := _watched(source, entry)):
        return []
    moved = [replaced(value, place, old + 1) for value, place, _, old in moves]
    gaps = [
        each.value or {} for each in (await run(watched, [*(move[0] for move in moves), *moved])).outcomes
    ]
    by_site: dict[str, list[Json]] = {}
    for (value, place, numbers_there, old), before, after in zip(moves, gaps, gaps[len(moves) :]):
        for site, gap in before.items() if isinstance(before, dict) and isinstance(after, dict) else ():
            if is_number(gap) and is_number(after.get(site)) and gap != after[site] and abs(old) < 1e15:
                zero = old + gap / (gap - after[site])
                near = edges.around(numbers_there, zero) if math.isfinite(zero) else []
                by_site.setdefault(site, []).extend(replaced(value, place, number) for number in near)
    return interleave(list(by_site.values()))


def _watched(source: str, entry: str) -> str | None:
    tree, watching = parse(source), _Watching()
    if tree is None:
        return None
    tree.body = [node for node in tree.body if getattr(node, "module", "") != "__future__"]
    try:
        program = ast.unparse(watching.visit(tree))
    except RecursionError:
        return None
    return _WATCHER.format(program=program, entry=entry) if watching.sites else None
