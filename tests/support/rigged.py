"""The real command, with extra methods whose pace a test controls through files in the working directory.

`stepwise` does three effects. Each logs "TASK STEP" to work.log, then waits for go-TASK or go-all.
A file suspended-* appears for each job that the engine has told to pause.
KILL_AT_WRITE=N makes the process SIGKILL itself inside its Nth write, before the commit.
"""

import asyncio
import itertools
import os
import signal
import sys
from dataclasses import replace
from pathlib import Path

from app.cli.main import main
from engine.candidates import Proposal
from engine.errors import InfrastructureError, JobSkipped
from engine.job import Submission
from engine.methods import METHODS
from engine.running.job_runner import JobRunner
from engine.store.writing import Transaction

FAULTS = {"crash": ZeroDivisionError, "outage": InfrastructureError, "skip": JobSkipped}


async def stepwise(job):
    task = f"t{job.puzzle.examples[0].input[0][0]}"

    async def work(step):
        with open("work.log", "a") as log:
            log.write(f"{task} {step}\n")
        while not (Path(f"go-{task}").exists() or Path("go-all").exists()):
            await asyncio.sleep(0.01)
        return step

    for step in range(3):
        await job.journal.effect(f"step{step}", "", int, lambda step=step: work(step), doing="test")
    for fault, error in FAULTS.items():
        if Path(f"{fault}-{task}").exists():
            raise error(f"rigged {fault}")
    return Submission([await job.score("end", Proposal(source="def transform(g): return g"), 1)], "done")


def kill_at_write(number):
    append, writes = Transaction.append, itertools.count(1)

    async def fatal_append(*arguments):
        await append(*arguments)
        if next(writes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    Transaction.append = fatal_append


def log_suspensions():
    suspend = JobRunner.suspend

    def logged_suspend(runner):
        suspend(runner)
        Path(f"suspended-{id(runner)}").touch()

    JobRunner.suspend = logged_suspend


if __name__ == "__main__":
    log_suspensions()
    METHODS["stepwise"] = replace(METHODS["sample"], run=stepwise)
    kill_at_write(int(os.environ.get("KILL_AT_WRITE", 0)))
    sys.exit(main())
