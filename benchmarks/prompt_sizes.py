"""Fixed replies through an earlier release and this code: each method's calls and prompt characters.

    RULEHUNT_TEST_DATA=FOLDER python -m benchmarks.prompt_sizes CHECKOUT [-m METHOD]

On grids the replies are GPT-4o's logged ones, served in their order whatever the prompt. On functions a
script gives the first of a task's drafts that fits the examples in the prompt. Neither measures a model.
"""

import argparse
import json
import os
import random
import re
import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from engine.model.reading.code import find_program
from engine.proposers.showing import as_lists
from tests.support.model_server import Call, ModelServer, Say, program
from tests.support.runs import plan_of, rulehunt

Script = Callable[[Call], Say | str]

CHECKS = 4  # of logged programs, in a conversation on grids
ON_GRIDS = ("evolve", "sample", "refine", "library", "hybrid", "ensemble", "transduce --peek", "fixed")
ON_FUNCTIONS = ("paper-active", "paper-active, no tools", "active", "duel")
# By the top of its range, which tells a task's prompts apart: the drafts of each function. The last is right.
DRAFTS = {
    1000: ["3 * x + 7"],
    1001: ["x // 10"],
    1002: ["x % 7", "x % 7 + (x > 800)"],
    1003: ["2 * x", "min(2 * x, 1500)"],
    1004: ["x", "x - 100 * (x > 700)", "max(x - 100 * (x > 700), 90)"],
    1005: ["x // 2", "x // 2 if x % 5 else 0"],
}


@dataclass
class Figures:
    calls: int
    characters: int
    feedback: float  # the mean length of a prompt with earlier attempts, or of a check's result
    solved: set[str]


def logged_model(data: Path) -> tuple[list[str], Script]:
    logs: dict[tuple[str, str], deque[str]] = {}
    for kind in ("evolve", "transduce"):
        for row in map(json.loads, (data / f"gpt4o-{kind}.jsonl").read_text().splitlines()):
            logs.setdefault((row["task"], kind), deque()).append(row["reply"])
    chosen = [f"arc1/eval:{','.join(dict.fromkeys(task for task, _ in logs))}"]
    tests = {as_lists(task.puzzle.test_inputs[0]): task.id for task in plan_of(tasks=chosen).tasks}

    def reply(call: Call) -> Say | str:
        prompt = call.prompt.replace(", ", ",")
        task = next((task for grid, task in tests.items() if grid in prompt), "")
        left = logs.get((task, "transduce" if "Write no code" in call.prompt else "evolve"))
        text = left.popleft() if left else "I have no other idea."
        source = find_program(text, "transform") if call.tools and len(call.tool_results) < CHECKS else None
        return Say(tools=[("check_candidate", {"code": source})]) if source else text

    return chosen, reply


def drafting_model(folder: Path, uses_tools: bool) -> tuple[list[str], Script]:
    hidden = [
        f"def f{top}(x: Annotated[int, range({top + 1})]) -> int:\n    return {drafts[-1]}\n"
        for top, drafts in DRAFTS.items()
    ]
    (folder / "hidden.py").write_text("\n".join(["from typing import Annotated", *hidden]))
    unasked = {top: deque(random.Random(top).sample(range(top), 200)) for top in DRAFTS}

    def reply(call: Call) -> Say | str:
        [top] = [top for top in DRAFTS if f"from 0 to {top}" in call.prompt]
        if wanted := re.search(r"Choose exactly (\d+)", call.prompt):
            return json.dumps({"inputs": [unasked[top].pop() for _ in range(int(wanted[1]))]})
        if "query_oracle" in call.tools and not call.tool_results:
            return Say(tools=[("query_oracle", {"inputs": [unasked[top].pop() for _ in range(20)]})])
        pairs = re.findall(r"^(\d+) -> (\d+)$", "\n".join([call.prompt, *call.tool_results]), re.MULTILINE)
        draft = next(d for d in DRAFTS[top] if all(eval(d, {"x": int(x)}) == int(y) for x, y in pairs))
        source = f"def solve(x):\n    return {draft}\n"
        if uses_tools and call.tools and not any("Passes" in result for result in call.tool_results):
            return Say(tools=[("check_candidate", {"code": source})])
        return program(source)

    return [f"hidden.py:f{top}" for top in DRAFTS], reply


def measure(case: str, checkout: Path, data: Path) -> Figures:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tasks, script = logged_model(data) if case in ON_GRIDS else drafting_model(folder, "," not in case)
        flags = f"-m {case.partition(',')[0]} --json --sandbox process --held-out 100".split()
        with ModelServer(script) as server:
            environment = {**os.environ, "PYTHONPATH": str(checkout.resolve())}
            done = rulehunt(folder, "run", *tasks, *flags, *server.arguments, env=environment, timeout=900)
    assert done.stdout, done.stderr
    feedback = [len(call.prompt) for call in server.calls if "# Earlier" in call.prompt and not call.tools]
    checks = [len(call.tool_results[-1]) for call in server.calls if call.tool_results]
    jobs = json.loads(done.stdout)["jobs"]
    return Figures(
        calls=len(server.calls),
        characters=sum(len(json.dumps([call.items, call.body.get("tools", [])])) for call in server.calls),
        feedback=fmean(feedback or checks or [0]),
        solved={job["task"] for job in jobs if job["held_out_passed"] == job["held_out_total"]},
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path, help="of the release to compare with")
    parser.add_argument("-m", dest="methods", action="append", help="only this method")
    arguments = parser.parse_args()
    if not (data := os.environ.get("RULEHUNT_TEST_DATA")):
        parser.error("set RULEHUNT_TEST_DATA to the folder that holds the logs")
    print("| method | calls | characters sent | feedback, mean characters | solved | solves lost |")
    for case in (*ON_GRIDS, *ON_FUNCTIONS):
        if arguments.methods and re.split("[ ,]", case)[0] not in arguments.methods:
            continue
        old, new = (
            measure(case, each, Path(data)) for each in (arguments.checkout, Path(__file__).parents[1])
        )
        cells = [
            _change(old.calls, new.calls),
            _change(old.characters, new.characters),
            _change(old.feedback, new.feedback) if case in ON_GRIDS and old.feedback else "",
            f"{len(old.solved)} → {len(new.solved)}",
            str(len(old.solved - new.solved)),
        ]
        print(f"| {case} | {' | '.join(cells)} |", flush=True)


def _change(old: float, new: float) -> str:
    return f"{old:,.0f} → {new:,.0f} ({new / old:.0%})"


if __name__ == "__main__":
    main()
