"""Fits the costs of the grid search's primitives to the programs with which it solves development tasks.

    python -m benchmarks.grid_costs [--sample N]

For each solved task it lists the maps and actions that the search enumerates first, and marks those that the
right program uses. A Poisson regression then says how much likelier than its cost suggests a term with each
primitive is to be used. So a primitive that has few forms and is often needed gets cheaper, and one that
floods the queue gets dearer. It rewrites engine/search/grids/costs.json, which the next search reads.
"""

import argparse
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.grid_search import tasks_named
from engine.search.grids.frames import colour_frames
from engine.search.grids.grammar import COSTS_FILE, adjustments
from engine.search.grids.passes import passes_for
from engine.search.grids.problem import Problem
from engine.search.grids.rules.enumeration import Enumerator, Reach
from engine.search.grids.search import search
from engine.search.grids.sorts import ACTION, MAPS
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary.basics import freeze
from engine.tasks.task import Task

ROUNDS = 4  # of rules, in which most tasks are solved
LISTED = 3000  # maps, and as many actions: about what `normal` reaches
COSTLIEST = 8.0  # a costlier program is as often right by luck
SPREAD = 0.3  # the prior's standard deviation of a primitive's logarithm of odds


class Kind(NamedTuple):
    """Terms that the regression cannot tell apart."""

    is_action: bool
    primitives: tuple[str, ...]
    declared_cost: float


def primitives_of(term: Term) -> Iterator[str]:
    yield term.function.__name__
    for arg in term.args:
        if isinstance(arg, Term) and arg is not GRID:
            yield from primitives_of(arg)
        elif callable(arg):
            yield arg.__name__


def observations(problem: Problem, program: Term) -> list[tuple[Kind, bool]]:
    """The first terms of the enumeration, and whether the program uses each."""
    frame, found = colour_frames(problem)[0], []
    if problem.keeps_size and (inner := frame.enter(program)):
        used = set(inner.parts())
        for wanted in (MAPS, (ACTION,)):
            for term, cost, _ in islice(
                Enumerator(frame.problem, GRID, wanted).maps(Reach(9, 10**9)), LISTED
            ):
                names = tuple(sorted(primitives_of(term))) if term is not GRID else ()
                declared = cost - sum(adjustments().get(name, 0) for name in names)
                found.append((Kind(wanted is not MAPS, names, round(declared, 2)), term in used))
    return found


def observe(task: Task) -> list[tuple[Kind, bool]]:
    examples, answers = task.puzzle.examples, tuple(map(freeze, task.held_out_outputs or ()))
    inputs = [*(each.input for each in examples), *task.held_out_inputs]
    problem = Problem(list(map(freeze, inputs)), [freeze(each.output) for each in examples])
    rounds = [each for each in passes_for(1, 1, "normal") if each.strategy in ("rules", "second effects")][
        :ROUNDS
    ]
    for finding in search(problem, rounds) if problem.keeps_size else ():
        is_right = finding.fits and problem[finding.guess.term][len(examples) :] == answers
        if is_right and finding.guess.cost <= COSTLIEST:
            return observations(problem, finding.guess.term)
    return []


def fitted(observed: Iterable[tuple[Kind, bool]]) -> tuple[dict[str, float], float]:
    """What to add to each primitive's cost, and how far the logarithm of odds falls for a unit of cost."""
    counts = Counter(observed)
    kinds = sorted({kind for kind, _ in counts})
    names = sorted({name for kind in kinds for name in kind.primitives})
    rows = [[-kind.declared_cost, 1, kind.is_action, *map(kind.primitives.count, names)] for kind in kinds]
    table, uses = np.array(rows, float), np.array([counts[kind, True] for kind in kinds])
    listed = uses + [counts[kind, False] for kind in kinds]
    stiffness = np.array([0, 0, 0, *[SPREAD**-2] * len(names)])

    def loss(weights: Sequence[float]) -> tuple[float, Sequence[float]]:
        logs = table @ weights
        expected, pull = listed * np.exp(logs), stiffness * weights
        return expected.sum() - uses @ logs + pull @ weights / 2, (expected - uses) @ table + pull

    slope, _, _, *weights = minimize(loss, [2, -2, 0, *[0] * len(names)], jac=True, method="L-BFGS-B").x
    return {name: round(-weight / slope, 2) for name, weight in zip(names, weights)}, slope


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sample", type=int, help="a seeded sample of this many tasks")
    sample = parser.parse_args().sample
    tasks = [*tasks_named("arc1/train"), *tasks_named("new/develop")]
    tasks = random.Random(0).sample(tasks, sample) if sample else tasks
    with ProcessPoolExecutor() as pool:
        programs = list(filter(None, pool.map(observe, tasks)))
    changes, slope = fitted(chain(*programs))
    record = {"tasks": len(tasks), "programs": len(programs), "adjustments": changes}
    Path(str(COSTS_FILE)).write_text(json.dumps(record, indent=1) + "\n")
    print(f"fitted {len(changes)} costs to {len(programs)} programs; a unit of cost is {slope:.1f} nats")


if __name__ == "__main__":
    main()
