"""What the report shows of one task."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from engine.events.lifecycle import JobJudged
from engine.events.progress import CandidateScored
from engine.reports.exports.html.pictures import Picture, picture
from engine.reports.exports.source import Source
from engine.reports.wording import one_line
from engine.state import JobState
from engine.tasks.task import Task
from engine.values import Json, is_grid, raised_type

MOST_ROWS = 10


@dataclass(frozen=True)
class JobView:
    job: JobState
    programs: Sequence[str]
    pictures: list[list[Picture]]  # for each test input
    rows: list[tuple[str, str, str, bool | None]]  # input, expected, answer, passed; failures first
    steps: Sequence[tuple[str, Picture]] = ()  # of the first program, on the first test input


@dataclass(frozen=True)
class TaskView:
    name: str
    pictures: list[list[Picture]]  # for each example
    rows: list[tuple[str, str]]
    examples: int
    jobs: list[JobView]


async def task_view(source: Source, jobs: Sequence[JobState]) -> TaskView:
    task = await source.task(jobs[0])
    examples = task.puzzle.examples
    views = [await _job_view(source, task, job) for job in jobs]
    if task.puzzle.kind == "grid":
        pairs = [[picture("input", each.input), picture("output", each.output)] for each in examples]
        return TaskView(task.id, pairs, [], len(examples), views)
    rows = [(_text(each.input), _text(each.output)) for each in examples[:MOST_ROWS]]
    return TaskView(task.id, [], rows, len(examples), views)


async def _job_view(source: Source, task: Task, job: JobState) -> JobView:
    judged = await source.judgement(job)
    if judged is None:
        return JobView(job, (), [], [])
    unknown = [None] * len(task.held_out_inputs)
    tests = zip(
        task.held_out_inputs, task.held_out_outputs or unknown, judged.attempts, judged.passed or unknown
    )
    if job.kind == "grid":
        pictures = [_test_pictures(*test[:3]) for test in tests]
        return JobView(job, judged.programs, pictures, [], await _steps(source, task, job, judged))
    rows = [
        (
            _text(given),
            "unknown" if passed is None else _text(expected),
            _text(tries[0]) if tries else "no answer",
            passed,
        )
        for given, expected, tries, passed in sorted(tests, key=lambda test: bool(test[3]))[:MOST_ROWS]
    ]
    return JobView(job, judged.programs, [], rows)


async def _steps(source: Source, task: Task, job: JobState, judged: JobJudged) -> list[tuple[str, Picture]]:
    """Nothing for a program of one step, whose picture is the attempt."""
    from engine.search.grids import step_pictures  # it loads numpy, which other reports do not need

    scored = await source.events(job, CandidateScored) if judged.candidates and task.held_out_inputs else []
    recipes = [each.candidate.recipe for each in scored if each.candidate.id == judged.candidates[0]]
    steps = step_pictures(recipes[-1], task.held_out_inputs[0]) if recipes else []
    pictures = [(words, picture(f"step {n}", grid)) for n, (words, grid) in enumerate(steps, 1)]
    return pictures if len(pictures) > 1 else []


def _test_pictures(given: Json, expected: Json, attempts: Sequence[Json]) -> list[Picture]:
    return [
        picture("test input", given),
        *([picture("expected", expected)] if expected else []),
        *(picture(f"attempt {n}", grid, expected) for n, grid in enumerate(attempts, 1) if is_grid(grid)),
    ]


def _text(value: Json) -> str:
    if error := raised_type(value):
        return one_line(f"raises {error}")
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 200 else text[:199] + "…"
