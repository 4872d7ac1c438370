"""Jobs as a grid: a row for each task, and a column for each method or run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from app.view.drawing.charts import score
from app.view.drawing.columns import GAP, Column
from app.view.drawing.lines import Line, fit, join, one_line, plain, width_of
from app.view.names import name_widths, short_names
from app.view.run.scores import best_score
from app.view.states import ASSISTED, badge, outcome_rank, sign, verdict_badge, verdict_sign
from engine.reports import wording as words
from engine.state import JobState

RowKey = tuple[str, str, int]  # suite, task and repeat
SHORT_TITLE, LONGEST_TITLE = 6, 24
SIGN_WIDTH, WORD_WIDTH = 5, 13  # "● 96%", "▲✎ overfitted"
ROOM_FOR_RULE = 24


@dataclass(frozen=True)
class TaskRow:
    key: RowKey
    name: str
    jobs: dict[str, JobState]  # by column


@dataclass(frozen=True)
class Layout:
    columns: list[Column[TaskRow]]
    shown: Sequence[str]  # the methods or runs that there is room for
    signs_only: bool


def row_key(job: JobState) -> RowKey:
    return job.suite, job.task, job.repeat


def task_rows(cells: Iterable[tuple[str, JobState]]) -> list[TaskRow]:
    """From jobs, each with the name of its column."""
    rows: dict[RowKey, TaskRow] = {}
    for column, job in cells:
        if (key := row_key(job)) not in rows:
            rows[key] = TaskRow(key, job.task + (f" #{job.repeat}" if job.repeats > 1 else ""), {})
        rows[key].jobs[column] = job
    return list(rows.values())


def nearest(row: TaskRow, names: Sequence[str], wanted: str) -> str:
    """The row's own column that is closest to the one wanted. Not every method suits every task."""
    place = names.index(wanted) if wanted in names else 0
    return min(row.jobs, key=lambda name: abs(names.index(name) - place))


def lay_out(
    rows: Sequence[TaskRow],
    names: Sequence[str],
    wanted: str,
    width: int,
    state: Callable[[JobState], str],
    is_chosen: Callable[[TaskRow, str], bool],
) -> Layout:
    """Words where all columns have room for them, or else signs; failing that, the columns up to `wanted`."""
    short, more = name_widths((row.name for row in rows), len("task"))
    titles = _titles(names)
    clippable = len({title[: SHORT_TITLE - 1] for title in titles.values()}) == len(titles)
    longer = 2 * any(job.verdict and job.verdict.inconclusive for row in rows for job in row.jobs.values())
    roomy = {name: max(WORD_WIDTH + longer, len(title)) for name, title in titles.items()}
    left_over = width - short - more - sum(size + len(GAP) for size in roomy.values())
    signs_only = left_over < 0
    sizes = roomy
    if signs_only:
        least = SHORT_TITLE if clippable else LONGEST_TITLE
        sizes = {name: max(SIGN_WIDTH, min(len(title), least)) for name, title in titles.items()}
    shown = _window(sizes, wanted, width - short)

    def cell(name: str, row: TaskRow, size: int) -> Line:
        line = _cell(job, state(job), signs_only) if (job := row.jobs.get(name)) else []
        return [(plain(fit(line, size)), "chosen")] if is_chosen(row, name) else line

    columns: list[Column[TaskRow]] = [
        Column("task", short, lambda row, _: [(one_line(row.name), "")], more, order=lambda row: row.name)
    ]
    for name in shown:
        grow = max(0, len(titles[name]) - sizes[name])
        columns.append(
            Column(titles[name], sizes[name], partial(cell, name), grow, order=partial(_rank, name))
        )
    if (room := left_over - len(GAP)) >= ROOM_FOR_RULE:
        columns.append(Column("rule found", room, _rule))
    return Layout(columns, shown, signs_only)


def legend(rows: Iterable[TaskRow], state: Callable[[JobState], str], width: int) -> str:
    """The signs in use, for as long as there is room."""
    jobs = [job for row in rows for job in row.jobs.values()]
    states = {words.outcome(job) if job.verdict else state(job): outcome_rank(job) for job in jobs}
    parts = [badge(name) for name in sorted(states, key=lambda name: states[name])]
    if any(job.assisted for job in jobs):
        parts.insert(1, [*ASSISTED, (" assisted", "")])
    while len(parts) > 1 and width_of(join(parts, " ")) > width:
        parts.pop()
    return plain(join(parts, " "))


def _titles(names: Sequence[str]) -> dict[str, str]:
    """Of a long one the end stays, where names tend to differ."""
    titles = short_names(names)
    short = {
        name: title if len(title) <= LONGEST_TITLE else "…" + title[1 - LONGEST_TITLE :]
        for name, title in titles.items()
    }
    return short if len(set(short.values())) == len(names) else titles


def _window(sizes: Mapping[str, int], wanted: str, width: int) -> list[str]:
    """The page of columns that holds the wanted one."""
    page: list[str] = []
    for name in sizes:
        if page and sum(sizes[each] + len(GAP) for each in (*page, name)) > width:
            if wanted in page or wanted not in sizes:
                break
            page = []
        page.append(name)
    return page


def _cell(job: JobState, state: str, signs_only: bool) -> Line:
    if job.verdict:
        return verdict_sign(job) if signs_only else verdict_badge(job, with_score=False)
    mark = ASSISTED if job.assisted else []
    if state == "running" and job.curve:
        gap = "" if signs_only and job.fitted else " "  # "●100%" is as wide as "● 96%"
        return join([[*sign(state), (gap + score(best_score(job)), "primary")], mark], " ")
    return join([sign(state) if signs_only else badge(state), mark], " ")


def _rank(name: str, row: TaskRow) -> float:
    return outcome_rank(row.jobs[name]) if name in row.jobs else float("inf")


def _rule(row: TaskRow, _: int) -> Line:
    rules = (job.verdict.explanation for job in row.jobs.values() if job.verdict and job.solved)
    return [(one_line(next(filter(None, rules), "")), "muted")]
