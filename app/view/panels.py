"""The live panels of a run: generation scores, held-out results, oracle queries and problems."""

import heapq
import time
from collections.abc import Mapping

from app.view.charts import fitness, generation_chart, meter, sparkline
from app.view.columns import Column, aligned, titles
from app.view.curves import MethodCurve
from app.view.lines import Line, clip, fit, join, one_line, side_by_side, spread, width_of
from app.view.run import Problem, Query, RunView
from app.view.states import PEEKED, badge, verdict_badge
from engine.reports.figures import WELL_TESTED, Figures

CHART_WIDTH, CHART_HEIGHT = 18, 6  # the least that reads well, with its title and axis
TALLEST = 26
LATEST_VERDICTS = 30


def scores(view: RunView, width: int, height: int) -> list[Line]:
    """A chart for each method where they all fit, and otherwise a row."""
    across = max(1, min(len(view.curves), (width + 2) // (CHART_WIDTH + 2)))
    down = max(1, -(-len(view.curves) // across))
    across = max(1, -(-len(view.curves) // down))
    size = min(80, (width + 2) // across - 2)
    slots = view.run.settings.generations
    if len(view.curves) == 1 and height >= CHART_HEIGHT:  # its title has room to be the legend
        [(method, curve)] = view.curves.items()
        if width_of(title := join([[(method, "title")], _named_figures(curve)])) <= width:
            return [
                title,
                *generation_chart(curve.points, curve.baseline, slots, size, min(height, TALLEST) - 1),
            ]
    each = min(TALLEST, height // down - 1)
    if width < CHART_WIDTH or each < CHART_HEIGHT:
        return _score_rows(view, width)
    charts = [_chart(method, curve, slots, size, each) for method, curve in view.curves.items()]
    legend: Line = [
        ("██", "primary"),
        (" best  ", "muted"),
        ("█", "dim"),
        (" mean  ╌ echo: returning the input", "muted"),
    ]
    return [*side_by_side(charts, width), legend]


def _named_figures(curve: MethodCurve) -> Line:
    best, mean = curve.points[-1] if curve.jobs else (None, None)
    return [(f"best {fitness(best)}", "primary"), (f" mean {fitness(mean)} ╌ echo", "muted")]


def _chart(method: str, curve: MethodCurve, slots: int, width: int, height: int) -> list[Line]:
    points = curve.points
    latest: Line = [(fitness(points[-1][0]), "primary")] if points else []
    if points and width >= len(method) + 11:
        latest.append((f" {fitness(points[-1][1])}", "muted"))
    return [
        spread([(method, "title")], latest, width),
        *generation_chart(points, curve.baseline, slots, width, height - 1),
    ]


def _score_rows(view: RunView, width: int) -> list[Line]:
    name = max(6, min(max(map(len, ["", *view.curves])), width - 20))
    generations = max([view.run.settings.generations, *(len(curve.points) for curve in view.curves.values())])
    spark = max(0, min(width - name - 16, generations))

    def row(method: Line, trend: Line, *figures: Line) -> Line:
        return join([fit(method, name), fit(trend, spark), *(fit(each, 4, "right") for each in figures)], " ")

    lines = [row(*titles("method", "", "best", "mean", "echo"))]
    for method, curve in view.curves.items():
        points = curve.points
        best, mean = points[-1] if points else (None, None)
        lines.append(
            row(
                [(method, "")],
                [(sparkline([best for best, _ in points], spark), "primary")],
                [(fitness(best), "")],
                [(fitness(mean), "muted")],
                [(fitness(curve.baseline if points else None), "muted")],
            )
        )
    return lines


def held_out(view: RunView, width: int) -> list[Line]:
    """Of the jobs that were judged, how many fitted their examples and how many passed held-out tests."""
    methods = view.outcomes
    lines = _held_out_table(methods, width) if width >= 50 else _held_out_rows(methods, width)
    if view.run.settings.peek and width >= 50:
        lines.insert(0, join([PEEKED, [("not on unseen tests", "warn")]], " "))
    judged = heapq.nlargest(LATEST_VERDICTS, (j for j in view.jobs if j.verdict), lambda j: j.last_event_at)
    if width >= 50 and judged:
        rows = [[[(one_line(job.task), "")], [(job.method, "muted")], verdict_badge(job)] for job in judged]
        lines += [[], *aligned([titles("latest", "", ""), *rows], width)]
    return lines


def _judged(figures: Figures) -> int:
    return figures.jobs - figures.open - sum(figures.unjudged.values())


def _held_out_rows(methods: Mapping[str, Figures], width: int) -> list[Line]:
    rows = [titles("method", "fitted", "passed")]
    for method, figures in methods.items():
        passed: Line = [(f"{figures.solved.hits}/{_judged(figures)}", "good" if figures.solved.hits else "")]
        passed.append(("▲" if figures.overfitted else " ", "warn"))
        fitted: Line = [(f"{figures.fitted}/{_judged(figures)}", "")]
        rows.append([[(method, "")], fitted, passed if figures.solved.total else [("unscored", "muted")]])
    sizes = [max(width_of(row[column]) for row in rows) for column in (1, 2)]
    gap = 3 if width >= 34 else 1
    name = min(width - sum(sizes) - 2 * gap, 14)  # names give way before figures do
    return [
        join(
            [fit(row[0], name), *(fit(cell, size, "right") for cell, size in zip(row[1:], sizes))], " " * gap
        )
        for row in rows
    ]


def _held_out_table(methods: Mapping[str, Figures], width: int) -> list[Line]:
    digits = len(str(max((figures.jobs for figures in methods.values()), default=0)))
    tested = width >= 70 and any(figures.well_tested is not None for figures in methods.values())
    size = max(3, min(20, (width - 42 - 4 * digits - 12 * tested) // 2))

    def share(part: int, figures: Figures, tone: str) -> Line:
        whole = _judged(figures)
        return [*meter(part, whole, size, tone), (f" {part:>{digits}}", ""), (f"/{whole}", "muted")]

    rows = [
        titles("method", "fitted examples", "passed held-out", "overfit", f"≥{WELL_TESTED} unseen" * tested)
    ]
    for method, figures in methods.items():
        rows.append(
            [
                [(method, "")],
                share(figures.fitted, figures, "primary"),
                share(figures.solved.hits, figures, "good") if figures.solved.total else badge("unscored"),
                badge("overfitted", str(figures.overfitted)) if figures.overfitted else [],
                [(str(figures.well_tested), "")] if tested and figures.well_tested is not None else [],
            ]
        )
    return aligned([row[: 4 + tested] for row in rows], width, right=(3, 4))


def query_columns(view: RunView) -> list[Column[Query]]:
    def exchange(query: Query, width: int) -> Line:
        output = clip(
            [(query.output, "bad" if query.failed else "accent")],
            max(width // 2 - 2, width - 3 - len(query.input)),
        )
        arrow = (" ✗ ", "bad") if query.failed else (" → ", "muted")
        return [*clip([(query.input, "")], width - 3 - width_of(output)), arrow, *output]

    return [
        Column("task", 12, lambda query, _: [(one_line(view.jobs[query.job].task), "")], 5, spare=1),
        Column("source", 12, lambda query, _: [(query.source, "muted")], spare=2),
        Column("input → output", 20, exchange, grow=400),
    ]


def problem_columns(view: RunView) -> list[Column[Problem]]:
    def job(problem: Problem, _: int) -> Line:
        state = view.jobs[problem.job]
        return [(one_line(state.task), ""), (f" {state.method}", "muted")]

    troubled = (view.jobs[problem.job] for problem in view.problems)
    longest = max((len(each.task) + 1 + len(each.method) for each in troubled), default=3)
    return [
        Column(
            "at", 5, lambda each, _: [(time.strftime("%H:%M", time.localtime(each.at)), "muted")], spare=1
        ),
        Column("job", min(longest, 18), job, grow=max(0, min(longest, 24) - 18)),
        Column("what", 15, lambda each, _: badge("crashed" if each.final else "retrying", each.what)),
        Column("why", 12, lambda each, _: [(each.reason, "")], grow=500),
    ]
