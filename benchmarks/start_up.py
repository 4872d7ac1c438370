"""Times a whole run on a tiny table, which is nearly all start-up, beside another checkout.

python -m benchmarks.start_up OTHER_CHECKOUT
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).parents[1]
TABLE = HERE / "examples" / "totals.csv"
PACKAGES = ("app", "engine", "rulehunt", "sandbox")
RUNS = 9


def seconds(checkout: Path) -> tuple[float, float]:
    """The wall time of one run, and the CPU time of all its processes."""
    command = [sys.executable, "-P", "-m", "app.cli.main", "run", str(TABLE)]
    environment = {**os.environ, "PYTHONPATH": str(checkout.resolve())}
    with tempfile.TemporaryDirectory() as folder:
        before, started = os.times(), time.perf_counter()
        subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
        wall, after = time.perf_counter() - started, os.times()
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("other", type=Path, metavar="OTHER_CHECKOUT")
    checkouts = (HERE, parser.parse_args().other)
    for folder in (checkout / package for checkout in checkouts for package in PACKAGES):
        if folder.is_dir():
            compileall.compile_dir(folder, quiet=1)
    # In turns, and the least of each, since other work on the machine can only add time.
    rounds = [[seconds(checkout) for checkout in checkouts] for _ in range(RUNS)]
    for n, name in enumerate(("wall", "CPU")):
        ours, theirs = (min(run[n] for run in runs) for runs in zip(*rounds))
        print(f"{name}: {ours:.2f} s against {theirs:.2f} s, a ratio of {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
