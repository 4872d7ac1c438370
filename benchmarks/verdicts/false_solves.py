"""Rebuilds standard-library functions as black boxes, and tests each "solved" on inputs from Hypothesis.

python -m benchmarks.verdicts.false_solves [--seed N] [--effort E] [NAME...]
"""

import argparse
import inspect
from collections import Counter

from benchmarks.function_search import run
from benchmarks.verdicts import independent, standard_library
from engine.settings import make_settings
from engine.tasks.loading import load_tasks
from engine.values import Json

INPUTS = 10_000


def difference(name: str, program: str, seed: int) -> list[Json]:
    """An input on which the program is wrong, if there is one."""
    [task] = load_tasks(make_settings({"tasks": [f"{standard_library.__file__}:{name}"]}))
    function, found = getattr(standard_library, name), independent.loaded(program)
    several = len(inspect.signature(function).parameters) > 1
    for value in independent.draw(task.puzzle.domain, INPUTS, seed):
        expected = independent.behaviour(lambda x: function(**x) if several else function(x), value)
        if not task.puzzle.comparison.matches(expected, independent.behaviour(found, value)):
            return [value]
    return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these functions")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--effort", default="normal")
    arguments = parser.parse_args()
    names = arguments.names or [name for name, _ in inspect.getmembers(standard_library, inspect.isfunction)]
    options = ("--seed", str(arguments.seed), "--effort", arguments.effort)
    jobs, _ = run([f"{standard_library.__file__}:{','.join(names)}"], options, "process")
    verdicts: Counter[str] = Counter()
    for job in jobs:
        wrong = difference(job["task"], job["programs"][0], arguments.seed) if job["solved"] else []
        verdicts[verdict := "FALSELY SOLVED" if wrong else job["verdict"] or job["status"]] += 1
        print(job["task"], verdict, *map(ascii, wrong), job["inconclusive"] or job["reason"], flush=True)
        print(*job["programs"][:1] if wrong else (), end="")
    print(f"{len(jobs)} functions: " + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))


if __name__ == "__main__":
    main()
