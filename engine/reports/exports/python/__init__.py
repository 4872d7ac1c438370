"""Each program as a module that stands in for the original function, with its evidence as tests."""

import ast
import textwrap

from engine.errors import UserError
from engine.events.progress import OracleQueried
from engine.reports import wording
from engine.reports.exports.names import distinct, module_name
from engine.reports.exports.python.calling import calling
from engine.reports.exports.python.columns import table_calling
from engine.reports.exports.python.literals import literal
from engine.reports.exports.python.module import global_names, module_text, parsed
from engine.reports.exports.source import AddFile, Source
from engine.reports.exports.templating import template
from engine.state import JobState, job_settings
from engine.tasks.task import Task
from engine.values import Json, canonical, raised_type

Cases = list[tuple[Json, Json]]


async def write_python(source: Source, add: AddFile) -> None:
    labels = {
        job.index: job.task if source.one_job_per_task else f"{job.task}/{job.label}" for job in source.jobs
    }
    modules = distinct(labels.values(), module_name)
    written = []
    for job in source.jobs:
        judged = await source.judgement(job)
        if judged and judged.programs and (tree := parsed(judged.programs[0])):
            files = await _files(source, job, modules[labels[job.index]], judged.programs[0], tree)
            for name, text in files.items():
                add(name, text)
            written.append(job)
    if not written:
        raise UserError("no job has submitted a program, so there is nothing to export as Python")
    if without := len(source.jobs) - len(written):
        source.notes.append(f"Left out: {wording.count(without, 'job')} with no program.")
    if wrong := sum(job.solved is False for job in written):
        source.notes.append(f"{wrong} of {wording.count(len(written), 'program')} failed held-out tests.")
    source.notes.append("The tests run the programs outside any sandbox: read them first.")


async def _files(
    source: Source, job: JobState, module: str, program: str, tree: ast.Module
) -> dict[str, str]:
    task = await source.task(job)
    entry = task.puzzle.entry
    call = calling(task) or table_calling(task, module, global_names(program))
    heading = _heading(source, job)
    files = {f"{module}.py": module_text(program, tree, entry, call)}
    files[f"test_{module}.py"] = template("test_program.py.jinja").render(
        module=module,
        function=call.name if call else entry,
        arguments=call.unpacked("given") if call else "given",
        evidence={
            name: list(map(_case, cases)) for name, cases in (await _evidence(source, job, task)).items()
        },
        rule="grid" if job.kind == "grid" else task.puzzle.comparison.rule,
        tolerance=task.puzzle.comparison.tolerance,
    )
    return {name: f"{heading}\n{text.strip()}\n" for name, text in files.items()}


def _heading(source: Source, job: JobState) -> str:
    """Comments, and the first two lines our own, since Python looks there for an encoding."""
    model = job_settings(source.run.settings, job).model
    origin = f"Task {job.task}, method {job.label}, model {model}, run {source.run.name}."
    sentences = [origin, *wording.grounds(job)]
    if job.kind == "grid":
        sentences.append("Of the programs behind those attempts, it passed most; alone, it may pass fewer.")
    lines = [line for sentence in sentences for line in textwrap.wrap(wording.one_line(sentence, 600), 98)]
    return f"# Found by rulehunt: {wording.verdict(job)}.\n#\n" + "".join(f"# {line}\n" for line in lines)


async def _evidence(source: Source, job: JobState, task: Task) -> dict[str, Cases]:
    queries, judged = await source.events(job, OracleQueried), await source.judgement(job)
    excused = judged.failures if judged and judged.verdict.convincing and not task.oracle else ()
    wrong = {canonical([miss.input, miss.expected]) for miss in excused}
    examples = [(example.input, example.output) for example in task.puzzle.examples]
    evidence = {
        "EXAMPLES": [case for case in examples if canonical(list(case)) not in wrong],
        "EXCEPTIONS": [case for case in examples if canonical(list(case)) in wrong],
        "QUERIES": list({canonical(q.input): (q.input, q.output) for q in queries if not q.failure}.values()),
        "HELD_OUT": list(zip(task.held_out_inputs, task.held_out_outputs or ())),
    }
    return {name: cases for name, cases in evidence.items() if cases}


def _case(case: tuple[Json, Json]) -> str:
    given, expected = case
    error = raised_type(expected)
    return f"({literal(given)}, {f'Raises({literal(error)})' if error else literal(expected)})"
