"""Serves GPT-4o's logged replies from loopback, and checks that the engine makes the same of them.

    RULEHUNT_TEST_DATA=FOLDER python -m benchmarks.replay

FOLDER holds gpt4o-evolve.jsonl and gpt4o-transduce.jsonl. Each task's replies are served in their logged
order whatever the prompt, then empty ones. So this tests reading, running and judging, and no model.
"""

import argparse
import asyncio
import json
import os
import tempfile
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.events import Record
from engine.events.calls import ModelCalled
from engine.events.progress import CandidateScored
from engine.proposers.showing import as_lists
from engine.tasks.task import Task
from tests.support.model_server import Call, ModelServer
from tests.support.runs import events_of, plan_of, run_plan

Row = dict[str, Any]


@dataclass
class Replay:
    rows: list[Row]
    tasks: list[Task]
    jobs: list[Row]
    records: list[Record]

    def solved(self) -> dict[str, Row]:
        """For each solved task, the generation that it ended in and whether its answer fitted."""
        last = {
            record.job: record.event.candidate.generation
            for record in self.records
            if isinstance(record.event, CandidateScored)
        }
        return {
            job["task"]: {"generation": last[index], "fitted": job["fitted"]}
            for index, job in enumerate(self.jobs)
            if job["solved"]
        }

    def agreeing(self) -> int:
        """How many logged programs got the logged result on every example and every test."""
        replies = {
            (r.job, r.event.path): r.event.reply for r in self.records if isinstance(r.event, ModelCalled)
        }
        results = {}
        for record in self.records:
            if isinstance(record.event, CandidateScored) and record.job is not None:
                program, task = record.event.candidate, self.tasks[record.job]
                tests = [
                    got == wanted for got, wanted in zip(program.predictions, task.held_out_outputs or ())
                ]
                reply = replies[record.job, program.call or ""]
                results[task.id, reply] = [trial.passed for trial in program.trials], tests
        return sum(
            results.get((row["task"], row["reply"])) == (row["train_correct"], row["test_correct"])
            for row in self.rows
        )


async def replay(log: Path, **settings: object) -> Replay:
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    left: dict[str, deque[str]] = {}
    for row in rows:
        left.setdefault(row["task"], deque()).append(row["reply"])

    def next_reply(call: Call) -> str:
        (task,) = [task for task in plan.tasks if as_lists(task.puzzle.test_inputs[0]) in call.prompt]
        return left[task.id].popleft() if left[task.id] else ""

    with ModelServer(next_reply) as server, tempfile.TemporaryDirectory() as folder:
        plan = plan_of(tasks=[f"arc1/eval:{','.join(left)}"], name="replay", **server.settings, **settings)
        database = Path(folder, "runs.db")
        document = await run_plan(database, plan)
        return Replay(rows, plan.tasks, document["jobs"], await events_of(database, "replay"))


async def every_program(data: Path, sandbox: str) -> Replay:
    """All of a task's replies in one generation, since `evolve` stops before it has read some of them."""
    log = data / "gpt4o-evolve.jsonl"
    return await replay(log, methods=["sample"], generations=1, population=25, sandbox=sandbox)


async def report(data: Path, sandbox: str) -> None:
    programs = await every_program(data, sandbox)
    print(f"{programs.agreeing()} of {len(programs.rows)} programs get the logged results")
    for method, peek in (("evolve", False), ("evolve", True), ("transduce", True)):
        run = await replay(data / f"gpt4o-{method}.jsonl", methods=[method], peek=peek, sandbox=sandbox)
        print(f"{method}{' --peek' * peek}: {len(run.solved())} of {len(run.jobs)} solved")
        for task, ending in run.solved().items():
            fit = "" if ending["fitted"] else ", without a full fit"
            print(f"  {task}: ended in generation {ending['generation']}{fit}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sandbox", default="auto")
    arguments = parser.parse_args()
    if not (data := os.environ.get("RULEHUNT_TEST_DATA")):
        parser.error("set RULEHUNT_TEST_DATA to the folder that holds the logs")
    asyncio.run(report(Path(data), arguments.sandbox))


if __name__ == "__main__":
    main()
