"""Fits the costs of the grid search's primitives to the programs with which it solves training tasks.

    python -m benchmarks.grid_costs [--sample N]

A primitive that more solutions use than is usual gets cheaper, and one that fewer use gets dearer. It
rewrites engine/search/grids/costs.json, which the next search reads.
"""

import argparse
import json
import math
import random
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean

from benchmarks.grid_search import PROJECT, primitives_in, run_jobs, tasks_named
from engine.search.grids.grammar import COSTS_FILE, productions
from engine.search.grids.sorts import MAPS

BITS_PER_COST = 3.5
WEIGHT = 0.25  # the declared costs already say roughly how common each primitive is
PRIOR_USES = 2


def adjustments(uses: Mapping[str, int], names: Iterable[str]) -> dict[str, float]:
    """Centred on the uses, so that the solved programs cost as much in all as they did."""
    surprise = {name: -math.log2(uses.get(name, 0) + PRIOR_USES) / BITS_PER_COST for name in sorted(names)}
    usual = fmean(surprise.values(), [uses.get(name, 0) for name in surprise])
    return {name: round(WEIGHT * (value - usual), 2) for name, value in surprise.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--sample", type=int, help="a seeded sample of this many tasks")
    sample = parser.parse_args().sample
    tasks = tasks_named("arc1/train")
    tasks = random.Random(0).sample(tasks, sample) if sample else tasks
    jobs, _ = run_jobs(PROJECT, tasks, "quick")
    programs = [job["programs"][0] for job in jobs if job["solved"] and job["fitted"]]
    uses = Counter(name for source in programs for name in primitives_in(source))
    names = {function.__name__ for function, use in productions() if use.result in MAPS}
    fitted = {"tasks": len(tasks), "programs": len(programs), "adjustments": adjustments(uses, names)}
    Path(str(COSTS_FILE)).write_text(json.dumps(fitted, indent=1) + "\n")
    print(f"fitted {len(names)} costs to {len(programs)} programs; {len(names - uses.keys())} are in none")


if __name__ == "__main__":
    main()
