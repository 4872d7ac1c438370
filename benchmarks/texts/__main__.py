"""Measures the search on text rules, through the real command line and judge.

python -m benchmarks.texts playgol sygus       RULEHUNT_TEST_DATA names the folder of their files
python -m benchmarks.texts sygus --cvc4        SYGUS_ROOT names a checkout of SyGuS-Org/benchmarks
python -m benchmarks.texts formats [--set-aside]
"""

import argparse
import json
import tempfile
from pathlib import Path
from random import Random

from benchmarks.function_search import run
from benchmarks.outcomes import is_right, outcomes
from benchmarks.texts import cvc4
from benchmarks.texts.sets import PUBLIC, format_tasks, public_tasks


def measure(name: str, arguments: argparse.Namespace, folder: Path) -> dict[str, str]:
    tasks = public_tasks(name) if name in PUBLIC else format_tasks(set_aside=arguments.set_aside)
    chosen = Random(0).sample(list(tasks), min(len(tasks), arguments.sample or len(tasks)))
    tasks = {key: task for key, task in tasks.items() if key in chosen}
    for key, task in tasks.items():
        shown = task | {"train": task["train"][: arguments.examples]}
        (folder / f"{key}.json").write_text(json.dumps(shown))
    jobs, _ = run([str(folder)], ("--method", "fixed"), "process")
    if arguments.keep:
        (arguments.keep / f"{name}.json").write_text(json.dumps(jobs))
    return (
        {"set": name}
        | outcomes(jobs, list(map(is_right, jobs)))
        | (cvc4.summary(tasks) if arguments.cvc4 and name == "sygus" else {})
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", choices=(*PUBLIC, "formats"))
    parser.add_argument("--set-aside", action="store_true", help="the third that development does not use")
    parser.add_argument("--examples", type=int, metavar="N", help="show only the first N examples of a task")
    parser.add_argument("--sample", type=int, metavar="N", help="a seeded sample of each set")
    parser.add_argument("--cvc4", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder in which to write each set's jobs as JSON")
    arguments = parser.parse_args()
    for name in arguments.sets:
        with tempfile.TemporaryDirectory() as folder:
            summary = measure(name, arguments, Path(folder))
        print("".join(f"{key}: {value}\n" for key, value in summary.items()), flush=True)


if __name__ == "__main__":
    main()
