"""cvc4 on the SyGuS problems. Their files have our visible examples, and also tell it the constants."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

from engine.values import Json

FOLDER = "comp/2019/PBE_SLIA_Track/from_2018"
CPU_SECONDS = 8


def problems() -> Path:
    return Path(
        os.environ.get("SYGUS_ROOT") or sys.exit("set SYGUS_ROOT to a checkout of SyGuS-Org/benchmarks"),
        FOLDER,
    )


def solution(problem: Path) -> str:
    """The definition of a function that fits, or nothing."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    command = ["cvc4", "--lang=sygus1", "--output-lang=smt2", str(problem)]
    printed = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, check=False).stdout
    return next((line for line in printed.splitlines() if line.startswith("(define-fun")), "")


def is_right(definition: str, tests: list[Json]) -> bool:
    """cvc4 itself evaluates its answer: no test may differ."""
    name = definition.split()[1]
    equations = []
    for test in tests:
        arguments = test["input"] if isinstance(test["input"], list) else [test["input"]]
        equations.append(f"(= ({name} {' '.join(map(json.dumps, arguments))}) {json.dumps(test['output'])})")
    script = f"(set-logic ALL)\n{definition}\n(assert (not (and true {' '.join(equations)})))\n(check-sat)\n"
    command = ["cvc4", "--lang=smt2", "--strings-exp"]
    return (
        subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout.strip()
        == "unsat"
    )


def summary(tasks: dict[str, Json]) -> dict[str, str]:
    found = {name: solution(problems() / f"{name}.sl") for name in tasks}
    right = [name for name in tasks if found[name] and is_right(found[name], tasks[name]["test"])]
    return {
        "cvc4 fits": f"{sum(map(bool, found.values()))}/{len(tasks)}",
        "cvc4 right": f"{len(right)}/{len(tasks)}",
    }
