"""Measures the search on CodeARC's even numbers, through the real command line and judge.

CODEARC_ROOT=path/to/CodeARC python -m benchmarks.codearc development|final SIZE [--list]

The functions run unsandboxed. `--list` prints the files that would run: read them first.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.codearc.functions import ENTRY, Function, sample
from benchmarks.function_search import run
from benchmarks.outcomes import is_right, outcomes
from engine.values import Json

# Fresh tests would hand the search counterexamples beyond its queries.
OPTIONS = ("--method", "duel", "--max-queries", "60", "--fresh-tests", "0", "--oracle-timeout", "1")


def job_for(function: Function, effort: str) -> Json | None:
    """The authors' inputs are the visible examples, and give the domain. None if the task is refused."""
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder, "inputs.json")
        inputs.write_text(json.dumps(function.inputs))
        options = (*OPTIONS, "--inputs", str(inputs), "--effort", effort)
        try:
            (job,), _ = run([f"{function.path}:{ENTRY}"], options, "process")
        except SystemExit:
            return None
    return job | {"task": str(function.number)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("development", "final"))
    parser.add_argument("size", type=int, help="how many of the part's functions, in their seeded order")
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--list", action="store_true")
    parser.add_argument("--keep", type=Path, help="a file of jobs as JSON lines, from which a run goes on")
    arguments = parser.parse_args()
    functions = list(sample(arguments.part, arguments.size))
    left_out = Counter(function.excluded for function in functions if function.excluded)
    lines = arguments.keep.read_text().splitlines() if arguments.keep and arguments.keep.exists() else []
    kept = {int(job["task"]): job for job in map(json.loads, lines)}
    jobs = []
    for function in (function for function in functions if not function.excluded):
        if arguments.list:
            print(function.path)
        elif function.number in kept:
            jobs.append(kept[function.number])
        elif job := job_for(function, arguments.effort):
            jobs.append(job)
            if arguments.keep:
                with arguments.keep.open("a") as file:
                    print(json.dumps(job), file=file)
        else:
            left_out["refused by rulehunt"] += 1
    if jobs:
        right = [is_right(job) and job["fitted"] for job in jobs]  # fitted: the authors' inputs too
        summary = outcomes(jobs, right) | {reason: str(count) for reason, count in left_out.items()}
        print("".join(f"{key}: {value}\n" for key, value in summary.items()))


if __name__ == "__main__":
    main()
