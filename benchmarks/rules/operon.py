"""Runs Operon, a symbolic regressor, on the same tables for the same time.

This file is also the script that the peer's own interpreter runs, so it imports nothing from the project.
"""

import csv
import json
import subprocess
import sys
import time
from pathlib import Path

SYMBOLS = "add,sub,mul,div,constant,variable,square,sqrt,exp,log,sin,cos,pow"


def answers(python: Path, paths: dict[str, Path], seconds: dict[str, float]) -> dict[str, list[float]]:
    """Operon's answers on each table's held-out rows, after at least that table's CPU seconds."""
    work = json.dumps({task: [str(paths[task]), seconds[task]] for task in seconds})
    done = subprocess.run([python, "-P", __file__], input=work, stdout=subprocess.PIPE, text=True, check=True)
    found: dict[str, list[float]] = json.loads(done.stdout)
    return found


def _predict(path: str, seconds: float) -> list[float]:
    """Its own time limit counts the wall clock, so a short run sets the length of the next."""
    import numpy as np
    from pyoperon.sklearn import SymbolicRegressor

    with open(path, newline="") as file:
        _, *rows = csv.reader(file)
    train, test = (np.array([row[1:] for row in rows if row[0] == part], float) for part in ("train", "test"))
    models, end = [], time.process_time() + seconds
    while (left := end - time.process_time()) > 0:
        started = time.process_time()
        if models:
            generations, spent = models[-1][1:]
            generations = max(1, int(generations * min(1e3, left / spent)))
        else:
            generations = 2
        model = SymbolicRegressor(
            allowed_symbols=SYMBOLS,
            population_size=500,
            pool_size=500,
            generations=generations,
            max_evaluations=10**9,
            max_length=30,
            optimizer_iterations=5,
            epsilon=1e-12,
            random_state=len(models),
        ).fit(train[:, :-1], train[:, -1])
        models.append((model, generations, time.process_time() - started))
    best = max((model for model, *_ in models), key=lambda model: model.score(train[:, :-1], train[:, -1]))
    return [float(answer) for answer in best.predict(test[:, :-1])]


if __name__ == "__main__":
    print(json.dumps({task: _predict(*work) for task, work in json.load(sys.stdin).items()}))
