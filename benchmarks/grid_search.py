"""Scores the grid search through `rulehunt run`, alone or beside another checkout of the project.

    python -m benchmarks.grid_search arc1/train [--effort quick] [--sample N] [--disguise] [--beside DIR]
        [--deepen N] [--using PRIMITIVE ...]

Two more sets divide the training tasks that are new in ARC-AGI-2: `new/develop` and `new/aside`. It prints
totals only, so running it on an evaluation set tells nothing about any one task.
"""

import argparse
import ast
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

from engine.proposers.requests import Effort
from engine.settings.tasks import TaskOptions
from engine.tasks.loading import load_tasks
from engine.tasks.task import Task
from engine.values import Json

PROJECT = Path(__file__).parent.parent


def tasks_named(name: str) -> list[Task]:
    if name not in ("new/develop", "new/aside"):
        return list(load_tasks(TaskOptions(tasks=(name,))))
    old = {task.id for suite in ("arc1/train", "arc1/eval") for task in tasks_named(suite)}
    new = sorted((task for task in tasks_named("arc2/train") if task.id not in old), key=lambda task: task.id)
    aside = {task.id for task in random.Random(0).sample(new, len(new) // 3)}
    return [task for task in new if (task.id in aside) == (name == "new/aside")]


def as_file(task: Task, disguise: random.Random | None) -> str:
    """The task in ARC's format. A disguise transposes it and shuffles all ten colours."""
    colours = disguise.sample(range(10), 10) if disguise else None

    def shown(grid: Json) -> Json:
        return [[colours[v] for v in column] for column in zip(*grid)] if colours else grid

    parts = {
        "train": [(example.input, example.output) for example in task.puzzle.examples],
        "test": zip(task.held_out_inputs, task.held_out_outputs or ()),
    }
    return json.dumps(
        {part: [{"input": shown(a), "output": shown(b)} for a, b in pairs] for part, pairs in parts.items()}
    )


def run_jobs(
    checkout: Path, tasks: Sequence[Task], effort: str, disguise: bool = False
) -> tuple[list[dict[str, Any]], float]:
    """The jobs of one run of a checkout's command, and the megabytes of its largest process."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, rng = Path(scratch, "tasks"), random.Random(0)
        folder.mkdir()
        for number, task in enumerate(tasks):
            # Numbered, so that no progress line names an evaluation task.
            (folder / f"{number}.json").write_text(as_file(task, rng if disguise else None))
        command = [sys.executable, "-P", "-m", "app.cli.main", "run", "tasks", "--json", "--effort", effort]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
        with open(Path(scratch, "result.json"), "w+") as result:
            child = subprocess.Popen(command, cwd=scratch, env=environment, stdout=result)
            _, _, usage = os.wait4(child.pid, 0)
            result.seek(0)
            return json.load(result)["jobs"], usage.ru_maxrss / 1024


def primitives_in(source: str) -> set[str]:
    """The functions that the program's own steps call, and not those that its helpers do."""
    own = [each for each in ast.parse(source).body if getattr(each, "name", "").startswith("transform")]
    return {node.id for each in own for node in ast.walk(each) if isinstance(node, ast.Name)}


def totals(jobs: Sequence[dict[str, Any]], megabytes: float) -> dict[str, str]:
    seconds = [job["cpu_seconds"] for job in jobs]
    rows = {"solved in two attempts": f"{sum(bool(job['solved']) for job in jobs)} of {len(jobs)}"}
    for label, key in (("fits", "fitted"), ("convincing fits", "convincing")):
        claims = [job for job in jobs if job.get(key)]
        right = sum(bool(job["solved"]) for job in claims)
        rows[f"{label} that are right"] = f"{right} of {len(claims)}" if key in jobs[0] else "not reported"
    excusing = [bool(job["solved"]) for job in jobs if job.get("convincing") and not job["fitted"]]
    return rows | {
        "  of which rules with an exception": f"{sum(excusing)} of {len(excusing)}",
        "jobs that did not finish": str(sum(job["solved"] is None for job in jobs)),
        "CPU-seconds a task, mean (most)": f"{sum(seconds) / len(jobs):.2f} ({max(seconds):.1f})",
        "largest process, MB": f"{megabytes:.0f}",
    }


def show(title: str, rows: dict[str, str]) -> None:
    print(title, *(f"  {label:36}{value}" for label, value in rows.items()), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", help="a suite, file or folder of grid tasks with their answers")
    parser.add_argument("--effort", choices=get_args(Effort), default="normal")
    parser.add_argument("--sample", type=int, help="a seeded sample of this many tasks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--disguise", action="store_true", help="recolour and transpose every task")
    parser.add_argument("--checkout", type=Path, default=PROJECT, metavar="DIR", help="the code to score")
    parser.add_argument("--beside", type=Path, metavar="DIR", help="another checkout, to run as well")
    parser.add_argument("--deepen", type=int, metavar="N", help="then run `deep` on a sample of the misses")
    parser.add_argument("--using", nargs="+", metavar="PRIMITIVE", help="count the solves that call these")
    options = parser.parse_args()
    rng = random.Random(options.seed)
    tasks = tasks_named(options.tasks)
    tasks = rng.sample(tasks, min(options.sample, len(tasks))) if options.sample else tasks
    for checkout in filter(None, (options.checkout, options.beside)):
        jobs, megabytes = run_jobs(checkout, tasks, options.effort, options.disguise)
        rows = totals(jobs, megabytes)
        if options.using:
            used = [primitives_in("\n".join(job["programs"])) for job in jobs if job["solved"]]
            rows["solved with those primitives"] = str(
                sum(not each.isdisjoint(options.using) for each in used)
            )
        show(str(checkout), rows)
        if options.deepen:
            misses = [tasks[int(job["task"])] for job in jobs if not job["solved"]]
            misses = rng.sample(misses, min(options.deepen, len(misses)))
            show("deep, on its misses", totals(*run_jobs(checkout, misses, "deep", options.disguise)))


if __name__ == "__main__":
    main()
