"""Measures the function search through the real command line, methods and judge.

python -m benchmarks.function_search io2code [SETTING...]      needs IO2CODE_ROOT
python -m benchmarks.function_search development [SETTING...]
python -m benchmarks.function_search set-aside [SETTING...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from benchmarks.functions import targets
from engine.values import Json

PROJECT = Path(__file__).parent.parent
SETTINGS = {
    "fixed": ("--method", "fixed"),
    "paper-active": ("--method", "paper-active"),
    "two-disciplines": ("--method", "paper-active", "--random-share", "0.5", "--coverage-gate"),
    "rea": ("--method", "paper-active", "--rea"),
    "duel-60": ("--method", "duel", "--max-queries", "60"),
    "duel": ("--method", "duel"),
}
DEFAULTS = {"io2code": list(SETTINGS)[:5], "development": ["fixed", "duel"], "set-aside": ["fixed", "duel"]}
WELL_TESTED = 10  # held-out tests whose inputs the search never asked about


def run(
    tasks: list[str], options: tuple[str, ...], sandbox: str, checkout: Path = PROJECT
) -> tuple[list[Json], float]:
    """The jobs of one run, and the peak memory in MB of its largest process."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", "-m", "app.cli.main", "run", *tasks, *options]
        command += ["--json", "--sandbox", sandbox, "--db", str(Path(folder, "runs.db"))]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            report = process.stdout.read() if process.stdout else b""
            _, status, usage = os.wait4(process.pid, 0)
    if not report:
        sys.exit(f"rulehunt ended with status {os.waitstatus_to_exitcode(status)} and no report")
    return json.loads(report)["jobs"], usage.ru_maxrss / 1024


def summary(setting: str, jobs: list[Json], families: dict[str, str], megabytes: float) -> dict[str, str]:
    groups = defaultdict(list)
    for job in jobs:
        groups[families.get(job["task"], job["group"])].append(bool(job["solved"]))
    unseen = [job["held_out_total"] - job["held_out_seen"] for job in jobs if job["solved"]]
    failed = [not job["solved"] for job in jobs if job["fitted"]]
    queries, seconds, seen, tests = (
        [job[key] for job in jobs] for key in ("queries", "cpu_seconds", "held_out_seen", "held_out_total")
    )
    return {
        "setting": setting,
        **{name: f"{sum(solved)}/{len(solved)}" for name, solved in sorted(groups.items())},
        "solved": f"{len(unseen)}/{len(jobs)}",
        f"on {WELL_TESTED}+ unseen tests": str(sum(count >= WELL_TESTED for count in unseen)),
        "held-out inputs seen": f"{sum(seen)}/{sum(tests)}",
        "fitted, then failed": f"{sum(failed)}/{len(failed)}",
        "queries, mean (most)": f"{fmean(queries):.0f} ({max(queries)})",
        "CPU s, mean (most)": f"{fmean(seconds):.1f} ({max(seconds):.0f})",
        "peak MB": f"{megabytes:.0f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tasks", choices=DEFAULTS)
    parser.add_argument("settings", nargs="*", metavar="SETTING", help=", ".join(SETTINGS))
    parser.add_argument("--sandbox", default="process", help="the search's programs need no isolation")
    parser.add_argument("--keep", type=Path, help="a folder in which to write each setting's jobs as JSON")
    arguments = parser.parse_args()
    if unknown := set(arguments.settings) - SETTINGS.keys():
        parser.error(f"unknown setting {min(unknown)!r}")
    functions = {} if arguments.tasks == "io2code" else targets(arguments.tasks)
    families = {target.rpartition(":")[2]: family for target, family in functions.items()}
    for number, setting in enumerate(arguments.settings or DEFAULTS[arguments.tasks]):
        jobs, megabytes = run(list(functions) or ["io2code"], SETTINGS[setting], arguments.sandbox)
        row = summary(setting, jobs, families, megabytes)
        if number == 0:
            print("| " + " | ".join(row) + " |\n" + "|---" * len(row) + "|")
        print("| " + " | ".join(row.values()) + " |", flush=True)
        if broken := [job["task"] for job in jobs if job["status"] != "finished"]:
            print(f"not finished, and counted as unsolved: {', '.join(broken)}", file=sys.stderr)
        if arguments.keep:
            (arguments.keep / f"{arguments.tasks}-{setting}.json").write_text(json.dumps(jobs))


if __name__ == "__main__":
    main()
