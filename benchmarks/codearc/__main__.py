"""Measures the search on CodeARC's even numbers, through the real command line and judge.

CODEARC_ROOT=path/to/CodeARC python -m benchmarks.codearc development|final SIZE [--list]
    [--beside DIR] [--deepen N] [--keep FOLDER]

The functions run unsandboxed. `--list` prints the files that would run: read them first.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean, median

from benchmarks.codearc.functions import ENTRY, Function, sample
from benchmarks.function_search import PROJECT, run
from benchmarks.outcomes import is_right, outcomes
from engine.values import Json

OPTIONS = ("--method", "duel", "--max-queries", "60", "--oracle-timeout", "1")
# Fresh tests would hand the search counterexamples beyond its queries. The first release has none.
NO_FRESH_TESTS = ("--fresh-tests", "0")


def job_for(function: Function, effort: str, checkout: Path, keep: Path | None) -> Json | None:
    """The authors' inputs are the visible examples, and give the domain. None if the task is refused."""
    kept = keep and keep / f"{function.number}-{effort}-{checkout.name}.json"
    if kept and kept.exists():
        return json.loads(kept.read_text())
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder, "inputs.json")
        inputs.write_text(json.dumps(function.inputs))
        options = (
            *OPTIONS,
            *NO_FRESH_TESTS * (checkout == PROJECT),
            "--inputs",
            str(inputs),
            "--effort",
            effort,
        )
        try:
            (job,), megabytes = run([f"{function.path}:{ENTRY}"], options, "process", checkout)
        except SystemExit:
            return None
    job |= {"task": str(function.number), "megabytes": megabytes}
    if kept:
        kept.write_text(json.dumps(job))
    return job


def is_found(job: Json) -> bool:
    return is_right(job) and job["fitted"]  # fitted: the authors' inputs too


def summary(jobs: list[Json]) -> dict[str, str]:
    peak = max(job["megabytes"] for job in jobs)
    return outcomes(jobs, list(map(is_found, jobs))) | {"peak MB": f"{peak:.0f}"}


def comparison(pairs: list[tuple[Json, Json]]) -> dict[str, str]:
    """CPU time on the functions that both checkouts find, and on those that both miss."""
    rows = {"right": " against ".join(str(sum(map(is_found, jobs))) for jobs in zip(*pairs))}
    for label, found, average in (("median solve", True, median), ("mean miss", False, fmean)):
        if shared := [pair for pair in pairs if is_found(pair[0]) == is_found(pair[1]) == found]:
            ours, theirs = (average(job["cpu_seconds"] for job in jobs) for jobs in zip(*shared))
            rows[f"{label} of {len(shared)}, CPU s"] = f"{ours:.2f} against {theirs:.2f}: {ours / theirs:.0%}"
    return rows


def show(title: str, rows: dict[str, str]) -> None:
    print(title, *(f"  {key}: {value}" for key, value in rows.items()), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=("development", "final"))
    parser.add_argument("size", type=int, help="how many of the part's functions, in their seeded order")
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--list", action="store_true")
    parser.add_argument(
        "--beside", type=Path, metavar="DIR", help="a checkout of the first release, to run as well"
    )
    parser.add_argument(
        "--deepen", type=int, default=0, metavar="N", help="then run `deep` on the first N misses"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="for the jobs, so that a run can go on")
    arguments = parser.parse_args()
    functions = list(sample(arguments.part, arguments.size))
    left_out = Counter(function.excluded for function in functions if function.excluded)
    functions = [function for function in functions if not function.excluded]
    if arguments.list:
        print(*(function.path for function in functions), sep="\n")
        return
    jobs, pairs, misses = [], [], []
    for function in functions:
        if not (job := job_for(function, arguments.effort, PROJECT, arguments.keep)):
            left_out["refused by rulehunt"] += 1
            continue
        jobs.append(job)
        misses += [function] * (not is_found(job))
        if arguments.beside and (
            other := job_for(function, arguments.effort, arguments.beside, arguments.keep)
        ):
            pairs.append((job, other))
    show(arguments.effort, summary(jobs) | {reason: str(count) for reason, count in left_out.items()})
    if pairs:
        show(f"beside {arguments.beside}", comparison(pairs))
    deeper = (job_for(function, "deep", PROJECT, arguments.keep) for function in misses[: arguments.deepen])
    if jobs := list(filter(None, deeper)):
        show("deep, on the misses", summary(jobs))


if __name__ == "__main__":
    main()
