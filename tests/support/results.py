"""Runs with chosen results, written straight into a database."""

from engine.events.calls import ModelCalled
from engine.events.lifecycle import (
    Commanded,
    JobFailed,
    JobJudged,
    JobStarted,
    RunCreated,
    RunStopped,
    Verdict,
)
from engine.puzzle import Example, Puzzle
from engine.settings import Settings
from engine.state import JobState
from engine.store.writing import Entry
from engine.tasks.task import Task
from tests.support.runs import plan_of

IDENTITY = "def solve(x):\n    return x\n"


def job_state(task="t", method="evolve", passed=1, total=1, seen=0, peeked=False, **fields):
    """A judged job, unless it is given a status."""
    verdict = Verdict(
        solved=None if passed is None else passed == total,
        fitted=fields.pop("fitted", True),
        peeked=peeked,
        held_out_passed=passed or 0,
        held_out_total=total,
        held_out_seen=seen,
    )
    judged = {} if "status" in fields else {"status": "finished", "verdict": verdict}
    plan = {
        "index": 0,
        "task": task,
        "method": method,
        "suite": "own",
        "kind": "grid",
        "held_out_total": total,
    }
    return JobState(**plan | judged | fields)


def small_grid_task(name, tests=1, answers=True):
    grids = [[[n + 1, 0]] for n in range(tests)]
    puzzle = Puzzle(kind="grid", examples=[Example(input=[[9]], output=[[9]])], test_inputs=grids)
    return Task(
        id=name,
        suite="own",
        puzzle=puzzle,
        held_out_inputs=grids,
        held_out_outputs=grids if answers else None,
    )


def value_task(name, cases=tuple((n, n) for n in range(13)), signature=None, **puzzle):
    """The first case is the example, and the rest are held out."""
    (given, expected), *tests = cases
    return Task(
        id=name,
        suite="own",
        puzzle=Puzzle(kind="value", examples=[Example(input=given, output=expected)], **puzzle),
        held_out_inputs=[given for given, _ in tests],
        held_out_outputs=[expected for _, expected in tests],
        signature=signature,
    )


def judged(task, wrong=0, program=IDENTITY, **verdict):
    """A verdict with the last `wrong` tests failed."""
    expected = task.held_out_outputs or task.held_out_inputs
    passed = [n < len(expected) - wrong for n in range(len(expected))] if task.held_out_outputs else []
    return JobJudged(
        verdict=Verdict(
            solved=all(passed) if passed else None,
            held_out_passed=sum(passed),
            held_out_total=len(expected),
            **{"fitted": True, "peeked": False} | verdict,
        ),
        passed=passed,
        attempts=[[value if n < len(expected) - wrong else [[8, 8]]] for n, value in enumerate(expected)],
        programs=[program] if program else [],
        candidates=["gen1/slot1"],
    )


def call(cost=0.25):
    usage = {"input_tokens": 1000, "output_tokens": 200, "reasoning_tokens": 50}
    return ModelCalled(path="call1", model="m", prompt="p", reply="r", cost=cost, seconds=1.0, **usage)


CRASH = JobFailed(status="crashed", reason="it broke")
CANCEL = Commanded(action="cancel")


async def store_run(store, name, jobs, status="finished", **settings):
    """`jobs` holds a task, a method and then the events of each job. One with no events stays queued."""
    plans = [
        plan_of([task], methods=["evolve"]).jobs[0][0].model_copy(update={"index": index, "method": method})
        for index, (task, method, *_) in enumerate(jobs)
    ]
    created = RunCreated(
        settings=Settings(name=name, **{"tasks": ["tasks"]} | settings),
        version="1.2.3",
        data_versions={"own": "v1"},
        directory="/home/project",
    )
    entries = [Entry(n, [JobStarted(baseline=0), *job[2:]]) for n, job in enumerate(jobs) if job[2:]]
    async with store.transaction() as transaction:
        run = await transaction.create_run(name, [(plan, job[0]) for plan, job in zip(plans, jobs)])
        await transaction.append(
            run, [Entry(None, [created]), *entries, Entry(None, [RunStopped(status=status)])]
        )
    return await store.run(run)
