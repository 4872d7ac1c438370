"""The parts that `show`, `compare` and a run's closing summary are made of. Each is a list of lines."""

import textwrap
from collections.abc import Sequence
from itertools import takewhile

from app.cli.layout import INDENT, aligned, table_lines, wrapped
from engine.events.lifecycle import JobJudged, Miss
from engine.reports import findings, tables
from engine.reports import wording as words
from engine.reports.comparison import Comparison
from engine.reports.figures import split
from engine.reports.record import RunRecord
from engine.settings import WITHOUT_FLAGS
from engine.state import FAILED, JobState, RunState

MOST_NAMED = 12  # tasks in one sentence
MOST_REASONS = 5
MISSES_SHOWN = 10  # in a summary
WIDEST_SETTING = 36


def heading(run: RunState, jobs: Sequence[JobState]) -> list[str]:
    tasks = words.count(len({job.task for job in jobs}), "task")
    reason = f" ({run.reason})" if run.reason else ""
    return wrapped(f"{run.name}: {run.status}{reason}, {words.count(len(jobs), 'job')} on {tasks}", "")


def caveats(comparison: Comparison) -> list[str]:
    return [line for caveat in findings.caveats(comparison) for line in wrapped(f"! {caveat}", "")]


def paired_tests(comparison: Comparison, most_in_full: int) -> list[list[str]]:
    if len(comparison.pairs) > most_in_full:
        return [table_lines(tables.paired_tests(comparison))]
    sections = []
    for pair in comparison.pairs:
        lines = wrapped(f"{pair.first.label} against {pair.second.label}", "")
        lines += wrapped(findings.tally(pair)) + wrapped(findings.conclusion(pair))
        for arm, tasks in ((pair.first, pair.only_first), (pair.second, pair.only_second)):
            lines += wrapped(f"{findings.lead_title(pair, arm)}: {_some(tasks)}") if tasks else []
        sections.append(lines)
    return sections


def job_table(jobs: Sequence[JobState]) -> list[str]:
    rows = [
        (
            job.task,
            job.label,
            words.verdict(job),
            words.fit(job),
            str(job.verdict.held_out_seen or "") if job.verdict and not job.verdict.tests else "",
            str(job.queries or ""),
            words.tokens(job.tokens) if job.model_calls else "",
            words.cost(job.cost) if job.model_calls else "",
            words.duration(job.seconds),
            "yes" if job.verdict and job.verdict.warnings else "",
        )
        for job in jobs
    ]
    columns = ("task", "method", "verdict", "fit", "seen", "queries", "tokens", "cost", "time", "warning")
    return table_lines(tables.table("Jobs", columns, rows))


def failures(jobs: Sequence[JobState], resume: str) -> list[str]:
    """Grouped by reason, since one outage fails many jobs."""
    by_reason = split((job for job in jobs if job.status in FAILED), lambda job: (job.status, job.reason))
    if not by_reason:
        return []
    lines = [f"Failures (to retry them: {resume})"]
    for (status, reason), failed in sorted(by_reason.items(), key=lambda item: -len(item[1]))[:MOST_REASONS]:
        tasks = _some(list(dict.fromkeys(job.task for job in failed)))
        lines += wrapped(f"{len(failed)} {words.status(status)}: {reason} ({tasks})")
    others = len(by_reason) - MOST_REASONS
    return lines + (wrapped(f"and {words.count(others, 'other reason')}") if others > 0 else [])


def job_details(job: JobState, judged: JobJudged | None, most_programs: int | None = None) -> list[str]:
    lines = [words.one_line(f"{job.task}, {job.label}: {words.verdict(job)}", 400)]
    lines += [line for sentence in words.grounds(job) for line in wrapped(sentence)]
    if judged is None:
        return lines
    lines += wrapped(judged.verdict.explanation) + wrapped(judged.verdict.pattern)
    lines += failure_lines(judged.failures, MISSES_SHOWN if most_programs else len(judged.failures))
    if not judged.programs:
        answered = any(judged.attempts)
        return lines + wrapped(
            "It answered directly, with no program." if answered else "It found no program."
        )
    for rank, program in enumerate(judged.programs[:most_programs]):
        title = wrapped("The program behind another attempt:") if rank else []
        lines += ["", *title, textwrap.indent(words.printable(program).strip("\n"), 2 * INDENT)]
    return lines


def failure_lines(misses: Sequence[Miss], most: int) -> list[str]:
    rows = [words.miss_cells(miss) for miss in misses[:most]]
    listed = tables.table("", ("line", "input", "expected", "got"), rows)
    if not rows:
        return []
    more = wrapped(f"and {len(misses) - most} more", 2 * INDENT) if len(misses) > most else []
    return ["", *wrapped("What it gets wrong:"), *aligned([listed.columns, *listed.rows], 2 * INDENT), *more]


def record(made: RunRecord) -> list[str]:
    """A command is never cut or wrapped, so that it can be pasted."""
    names, texts = zip(*made.lines())
    width = max(map(len, names))
    return ["Record", *(f"{INDENT}{name:{width}}  {text}" for name, text in zip(names, texts))]


def runs_table(comparison: Comparison) -> list[str]:
    """The runs, with the settings in which they differ."""
    settings = [
        run.settings.model_dump(exclude={"name", "methods", *WITHOUT_FLAGS}) for run in comparison.runs
    ]
    differing = [key for key in settings[0] if any(each[key] != settings[0][key] for each in settings)]
    rows = [
        ["run", *(run.name for run in comparison.runs)],
        ["status", *(run.status for run in comparison.runs)],
        *([key.replace("_", "-"), *_told_apart([each[key] for each in settings])] for key in differing),
    ]
    if len({run.version for run in comparison.runs}) > 1:
        rows.append(["version", *(run.version for run in comparison.runs)])
    return ["Runs, and the settings that differ", *aligned(rows)]


def _told_apart(values: Sequence[object]) -> list[str]:
    """Values that would read the same once cut short lose their common opening instead."""
    texts = [_setting(value) for value in values]
    short = {text: words.one_line(text, WIDEST_SETTING) for text in texts}
    for cut in set(short.values()):
        if len(alike := [text for text in short if short[text] == cut]) > 1:
            shared = sum(1 for _ in takewhile(lambda letters: len(set(letters)) == 1, zip(*alike)))
            start = max(0, shared - WIDEST_SETTING // 3)
            short |= {text: words.one_line("…" + text[start:], WIDEST_SETTING) for text in alike}
    return [short[text] for text in texts]


def _setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return " ".join(value) if isinstance(value, tuple) else "none" if value is None else str(value)


def _some(tasks: Sequence[str]) -> str:
    others = len(tasks) - MOST_NAMED
    return ", ".join(tasks[:MOST_NAMED]) + (f" and {others} more" if others > 0 else "")
