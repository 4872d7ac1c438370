"""Time, memory and database size of the real command at 400 jobs and at 4,000.

The tasks are small and easy, so that the engine and the store are what is measured, not the search.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_tasks(folder: Path, count: int) -> None:
    rng = random.Random(0)
    folder.mkdir()
    for number in range(count):
        lists = [rng.sample(range(100), 5) for _ in range(6)]
        pairs = [{"input": items, "output": sorted(items)} for items in lists]
        (folder / f"{number}.json").write_text(json.dumps({"train": pairs[:4], "test": pairs[4:]}))


def measure(jobs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_tasks(folder / "tasks", jobs)
        command = [sys.executable, "-P", "-m", "app.cli.main", "run", "tasks", "--effort", "quick", "--json"]
        started = time.monotonic()
        with (folder / "out.json").open("w") as out:
            engine = subprocess.Popen(
                [*command, "--population", "1"], cwd=folder, stdout=out, stderr=subprocess.DEVNULL
            )
            _, _, usage = os.wait4(engine.pid, 0)
        seconds = time.monotonic() - started
        ended = [job["status"] for job in json.loads((folder / "out.json").read_text())["jobs"]]
        if ended != ["finished"] * jobs:
            sys.exit(f"only {ended.count('finished')} of {jobs} jobs finished")
        return {
            "seconds": seconds,
            "CPU seconds": usage.ru_utime + usage.ru_stime,
            "peak MB": usage.ru_maxrss / 1024,
            "database MB": (folder / "runs.db").stat().st_size / 2**20,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, nargs=2, default=[400, 4000])
    few, many = parser.parse_args().jobs
    small, large = measure(few), measure(many)
    print(f"| | {few:,} jobs | {many:,} jobs | ratio |\n|---|---|---|---|")
    for name in small:
        print(f"| {name} | {small[name]:.1f} | {large[name]:.1f} | {large[name] / small[name]:.1f} |")
    print(f"load average {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
