"""Made-up runs with fixed times, for the dashboard's tests. A story plays the part of the engine."""

import os

from engine.candidates import Candidate, Trial
from engine.events.calls import CallFailed, ModelCalled, ToolCall, ToolUsed
from engine.events.lifecycle import (
    EngineStarted,
    JobFailed,
    JobJudged,
    JobStarted,
    RunCreated,
    RunStopped,
    SandboxOpened,
    Verdict,
)
from engine.events.progress import CandidateScored, Decided, GenerationScored, OracleQueried, ProgramRefuted
from engine.puzzle import Example, Puzzle
from engine.settings import Settings
from engine.state import JobPlan
from engine.store.reading import Waiting
from engine.store.writing import Entry
from engine.tasks.task import Task
from sandbox.results import SandboxInfo

START = 1_800_000_000.0
NOW = START + 100
GRID = [[1, 0, 0], [1, 2, 0], [0, 0, 3]]
MIRRORED = [row[::-1] for row in GRID]
ECHO = "def transform(grid):\n    return grid\n"
MIRROR = "def transform(grid):\n    return [row[::-1] for row in grid]\n"


def grid_task(name, grid=GRID, answers=True):
    mirrored = [row[::-1] for row in grid]
    return Task(
        id=name,
        suite="own",
        puzzle=Puzzle(kind="grid", examples=(Example(input=grid, output=mirrored),), test_inputs=(mirrored,)),
        held_out_inputs=(mirrored,),
        held_out_outputs=(grid,) if answers else None,
    )


def function_task(name):
    domain = {"type": "integer", "minimum": -99, "maximum": 99}
    puzzle = Puzzle(kind="value", examples=(Example(input=2, output=2),), domain=domain)
    return Task(id=name, suite="own", puzzle=puzzle, held_out_inputs=(7, -61), held_out_outputs=(7, 61))


def scored(name, source=ECHO, *, output=GRID, parents=(), fitness=0.5, **fields):
    passed = fitness == 2
    trial = Trial(passed=passed, closeness=fitness / 2, output=None if passed else output)
    fields = {"trials": (trial,), "generation": int(name[3]) if name.startswith("gen") else 0, **fields}
    return CandidateScored(
        candidate=Candidate(id=name, source=source, parents=parents, fitness=fitness, **fields)
    )


def generation(number, best, mean=0.4):
    return GenerationScored(generation=number, best=best, mean=mean, fitted=best == 2)


def judged(solved, *, fitted=True, peeked=False, candidates=(), attempts=((GRID,),), passed=None):
    passed = passed or (() if solved is None else (solved,))
    verdict = Verdict(
        solved=solved, fitted=fitted, peeked=peeked, held_out_passed=sum(passed), held_out_total=len(attempts)
    )
    return JobJudged(verdict=verdict, passed=passed, attempts=attempts, programs=(), candidates=candidates)


def called(path, reply="A reply.", cost=0.02, **fields):
    fields = {"prompt": "Find the rule.", "input_tokens": 900, "output_tokens": 300, "seconds": 4.0, **fields}
    return ModelCalled(path=path, model="scripted", reply=reply, cost=cost, **fields)


class Story:
    def __init__(self, store, run):
        self.store, self.id = store, run
        self._at = START
        self._lock = store.locks.try_claim(run)

    @classmethod
    async def begin(cls, store, jobs, name="story", **settings):
        """`jobs` are pairs of a task and a method."""
        plans = [
            JobPlan(
                index=index,
                task=task.id,
                method=method,
                suite=task.suite,
                kind=task.puzzle.kind,
                held_out_total=len(task.held_out_inputs),
                has_answers=task.held_out_outputs is not None,
                wave=0 if method == "library" else None,
            )
            for index, (task, method) in enumerate(jobs)
        ]
        async with store.transaction() as transaction:
            story = cls(store, await transaction.create_run(name, [*zip(plans, (task for task, _ in jobs))]))
        methods = tuple(dict.fromkeys(method for _, method in jobs))
        settings = Settings(name=name, tasks=("tasks",), methods=methods, **settings)
        created = RunCreated(settings=settings, version="1", data_versions={}, directory="/project")
        await story.add(None, created, EngineStarted(version="1"), SandboxOpened(info=SandboxInfo("process")))
        return story

    async def add(self, job, *events, after=1.0):
        self._at += after
        async with self.store.transaction() as transaction:
            await transaction.append(self.id, [Entry(job, events)], at=self._at)

    async def start(self, *jobs):
        for job in jobs:
            await self.add(job, JobStarted(baseline=0.33))

    async def waits(self, job, doing, text=""):
        async with self.store.transaction() as transaction:
            await transaction.set_waiting(self.id, {job: Waiting(doing, NOW - 12, text)})

    async def stop(self, status="finished", reason=""):
        await self.add(None, RunStopped(status=status, reason=reason))
        self.die()

    def die(self):
        if self._lock is not None:
            os.close(self._lock)
        self._lock = None

    async def state(self):
        return await self.store.run(self.id)

    async def jobs(self):
        return await self.store.jobs(await self.state())


async def busy_run(store, name="story"):
    """A live run with a job in each state: 0 solved, 1 and 4 running, 2 overfitted, 3 failed, 5 queued."""
    mirror, absolute, late = grid_task("007bbfb7"), function_task("absolute"), grid_task("00576224")
    jobs = [(mirror, "evolve"), (mirror, "sample"), (absolute, "duel"), (absolute, "evolve")]
    jobs += [(late, "evolve"), (late, "sample")]
    story = await Story.begin(store, jobs, name, model="scripted", budget_cost=5)
    await story.start(0, 1, 2, 3, 4)
    await story.add(0, scored("gen1/slot1"), scored("gen1/slot2", fitness=0.3), generation(1, 0.5))
    await story.add(1, scored("gen1/slot1"), generation(1, 0.5), generation(2, 0.9))
    tool = ToolCall(id="1", name="run_python", arguments='{"code": "print(grid[i][j])"}')
    await story.add(
        0,
        called("gen2/slot1/call1", "", tool_calls=(tool,)),
        ToolUsed(path="gen2/slot1/call1/tool1", name="run_python", arguments=tool.arguments, result="3"),
        called("gen2/slot1/call2", "Each row is reversed."),
        scored("gen2/slot1", MIRROR, fitness=2, parents=("gen1/slot1", "gen1/slot2"), call="gen2/slot1/call2",
               reasoning="Mirror it.", predictions=(GRID,)),
        scored("gen2/slot2", parents=("gen1/slot1",)),
        generation(2, 2, 1.2),
    )  # fmt: skip
    await story.add(0, judged(True, candidates=("gen2/slot1",)))
    await story.add(
        2,
        scored("gen1/slot1", "def solve(x):\n    return 2\n", fitness=2),
        scored("gen1/slot2", "def solve(x):\n    return x\n", fitness=2),
        generation(1, 2, 2),
        OracleQueried(input=5, output=5, source="disagreement"),
        ProgramRefuted(candidate="gen1/slot1", input=5, predicted=2, expected=5),
        OracleQueried(input=99, failure="timed out", source="boundary"),
        Decided(subject="coverage", accepted=False, reason="a kind is lacking", missing=("negative",)),
        Decided(subject="promotion", accepted=True, reason="it predicted the batch", streak=1),
    )
    await story.add(
        2, judged(False, candidates=("gen1/slot2",), attempts=((7,), (-61,)), passed=(True, False))
    )
    await story.add(3, JobFailed(status="infrastructure_error", reason="the sandbox died"))
    await story.add(4, CallFailed(path="gen1/slot1/call1", reason="HTTP 503", retry_in=8))
    await story.waits(4, "retry")
    return story
