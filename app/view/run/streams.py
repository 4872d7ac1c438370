"""What a run is doing just now: its latest oracle queries, its problems, and replies being written."""

import re
import time

from app.view.drawing.columns import Column
from app.view.drawing.lines import Line, clip, heading, one_line, paragraph, width_of, wrap_all
from app.view.drawing.values import input_text, value_text
from app.view.names import candidate_name, query_source
from app.view.run.state import Problem, Query, RunView
from app.view.states import badge

ROOM_FOR_REFUTED = 60  # columns; below it, a sign does for the column
FEWEST_ROWS = 3  # of one call's text, with its heading


def query_columns(view: RunView, width: int) -> list[Column[Query]]:
    def task(query: Query, _: int) -> Line:
        return [(one_line(view.jobs[query.job].task), "")]

    def source(query: Query, _: int) -> Line:
        return [(query_source(query.asked.source, view.jobs[query.job]), "muted")]

    def marked(query: Query, width: int) -> Line:
        return [("✗ ", "bad"), *_exchange(query, width - 2)] if query.refuted else _exchange(query, width)

    longest = min(24, max((len(view.jobs[query.job].task) for query in view.queries), default=0))
    name = max(4, min(longest, width // 3))
    if width < ROOM_FOR_REFUTED:
        return [Column("task", name, task), Column("input → output", 8, marked, grow=400)]
    return [
        Column("task", name, task),
        Column("chosen by", 12, source, spare=1),
        Column("input → output", 24, _exchange, grow=400),
        Column("refuted", 7, lambda query, _: [(f"✗ {query.refuted}", "bad")] if query.refuted else []),
    ]


def _exchange(query: Query, width: int) -> Line:
    given, failure = input_text(query.asked.input), one_line(query.asked.failure)
    answer = (failure, "bad") if failure else (value_text(query.asked.output), "accent")
    output = clip([answer], max(width // 2 - 2, width - 3 - len(given)))
    arrow = (" ! ", "bad") if failure else (" → ", "muted")
    return [*clip([(given, "")], width - 3 - width_of(output)), arrow, *output]


def problem_columns(view: RunView) -> list[Column[Problem]]:
    def job(problem: Problem, _: int) -> Line:
        state = view.jobs[problem.job]
        return [(one_line(state.task), ""), (f" {one_line(state.label)}", "muted")]

    troubled = (view.jobs[problem.job] for problem in view.problems)
    longest = max((len(each.task) + 1 + len(each.label) for each in troubled), default=3)
    return [
        Column(
            "at", 5, lambda each, _: [(time.strftime("%H:%M", time.localtime(each.at)), "muted")], spare=1
        ),
        Column("job", min(longest, 18), job, grow=max(0, min(longest, 24) - 18)),
        Column("what", 15, lambda each, _: badge("crashed" if each.final else "retrying", each.what)),
        Column("why", 12, lambda each, _: [(each.reason, "")], grow=500),
    ]


def text_in_flight(text: str, width: int, height: int) -> list[Line]:
    """The latest words of the calls in flight. They share the height, so nothing needs scrolling."""
    if not text:
        return [[("No reply is being written just now.", "muted")]]
    calls = re.split(r"\n\n(?=\S+/call\d+\n)", text)[: max(1, height // FEWEST_ROWS)]
    headed = height > FEWEST_ROWS
    rows = max(1, height // len(calls) - headed)
    lines: list[Line] = []
    for path, _, reply in (call.partition("\n") for call in calls):
        latest = wrap_all(paragraph(reply)[-rows:], width)[-rows:]
        lines += [heading(candidate_name(path), width)] if headed else []
        lines += [*latest, *[[]] * (rows - len(latest))]
    return lines
