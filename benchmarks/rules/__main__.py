"""Measures the search on tables, through the real command line and judge.

python -m benchmarks.rules business checksums formulas workplace published [--set-aside]
python -m benchmarks.rules business --corrupt      1% of the outputs are wrong
python -m benchmarks.rules formulas --noise 0.01   the visible outputs have a relative error
python -m benchmarks.rules formulas --operon PYTHON   beside Operon, which that interpreter can import
"""

import argparse
import json
import tempfile
from decimal import Decimal
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from benchmarks.function_search import run
from benchmarks.rules import operon
from benchmarks.rules.cases import Case, Row, cases_of
from engine.values import Json

# Visible, and held out.
ROWS = {
    "business": (200, 300),
    "checksums": (40, 60),
    "formulas": (60, 60),
    "workplace": (40, 100),
    "published": (60, 100),
}
CORRUPT_SHARE = 0.01
TYPED = {"checksums"}  # the other sets are CSV files, with a header on line 1
CLOSE = 1e-3  # a formula is close if no held-out error is above this share of the outputs' range


def corrupted(output: Any, others: list[Any], rng: Random) -> Any:
    """A slip that a person could make: another row's output, a shifted point, or a small change."""
    slips = [rng.choice([other for other in others if other != output])]
    if isinstance(output, Decimal | float) and output:
        slips += [output * 10, output + rng.choice((1, -1, 5, 100))]
    return rng.choice(slips)


def spoil(case: Case, rows: list[Row], visible: int, arguments: argparse.Namespace) -> set[int]:
    """Changes `rows` as the options ask, and gives the rows that were corrupted."""
    rng, outputs = Random(case.name), [row[-1] for row in rows]
    for row in rows[: visible if arguments.noise else 0]:
        row[-1] = float(row[-1]) * rng.gauss(1, arguments.noise)
    if not arguments.corrupt:
        return set()
    count = max(1, round(CORRUPT_SHARE * len(rows)))
    seen = max(1, round(CORRUPT_SHARE * visible))
    chosen = rng.sample(range(visible), seen) + rng.sample(range(visible, len(rows)), count - seen)
    for n in chosen:
        rows[n][-1] = corrupted(rows[n][-1], outputs, rng)
    return set(chosen)


def is_right(job: Json, wrong_lines: set[int]) -> bool:
    """Right on every row; with corrupted rows, wrong on exactly those, and naming them."""
    if wrong_lines:
        return {failure["line"] for failure in job["failures"]} == wrong_lines
    return bool(job["solved"])


def is_close(answers: list[Json], rows: list[Row], share: float) -> bool:
    wanted = [float(row[-1]) for row in rows]
    limit = share * (max(wanted) - min(wanted))
    return len(answers) == len(rows) and all(
        isinstance(answer, int | float) and abs(answer - output) <= limit
        for answer, output in zip(answers, wanted)
    )


def measure(name: str, arguments: argparse.Namespace, folder: Path) -> dict[str, str]:
    cases = cases_of(name, set_aside=arguments.set_aside)
    cases = [case for case in cases if not arguments.only or case.name in arguments.only]
    tables = {case.name: case.rows(sum(ROWS[name])) for case in cases}
    visible = {key: len(rows) * ROWS[name][0] // sum(ROWS[name]) for key, rows in tables.items()}
    wrong = {case.name: spoil(case, tables[case.name], visible[case.name], arguments) for case in cases}
    write = Case.write_typed if name in TYPED else Case.write
    paths = {case.name: write(case, folder, tables[case.name], visible[case.name]) for case in cases}
    jobs, megabytes = run([str(path) for path in paths.values()], ("--method", "fixed"), "process")
    if arguments.keep:
        (arguments.keep / f"{name}.json").write_text(json.dumps(jobs))
    first_line = 1 if name in TYPED else 2
    right = {job["task"]: is_right(job, {n + first_line for n in wrong[job["task"]]}) for job in jobs}
    convincing = [right[job["task"]] for job in jobs if job.get("convincing")]
    seconds = {job["task"]: job["cpu_seconds"] for job in jobs}
    summary = {"set": name}
    if not arguments.noise:
        summary["right"] = f"{sum(right.values())}/{len(jobs)}"
        summary["convincing, and right"] = f"{sum(convincing)}/{len(convincing)}"
        summary["missed"] = ", ".join(task for task in right if not right[task])
    summary["CPU s, median (most)"] = f"{median(seconds.values()):.1f} ({max(seconds.values()):.0f})"
    summary["peak MB"] = f"{megabytes:.0f}"
    if name == "formulas" and not arguments.corrupt:
        answers = {"close": {job["task"]: [tries[0] for tries in job["attempts"] if tries] for job in jobs}}
        if arguments.operon:
            answers["Operon, close"] = operon.answers(arguments.operon, paths, seconds)
        for title, given in answers.items():
            share = max(CLOSE, arguments.noise)
            count = sum(is_close(given[task], tables[task][visible[task] :], share) for task in given)
            summary[title] = f"{count}/{len(given)}"
    return summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", choices=ROWS)
    parser.add_argument("--set-aside", action="store_true", help="the part that development does not use")
    parser.add_argument("--corrupt", action="store_true")
    parser.add_argument("--noise", type=float, default=0.0)
    parser.add_argument("--operon", type=Path, metavar="PYTHON")
    parser.add_argument("--only", nargs="+", metavar="CASE")
    parser.add_argument("--keep", type=Path, help="a folder in which to write each set's jobs as JSON")
    arguments = parser.parse_args()
    for name in arguments.sets:
        with tempfile.TemporaryDirectory() as folder:
            summary = measure(name, arguments, Path(folder))
        print("".join(f"{key}: {value}\n" for key, value in summary.items()), flush=True)


if __name__ == "__main__":
    main()
