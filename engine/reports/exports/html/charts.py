"""Curves as coordinates for SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from engine.reports.comparison import Arm, Comparison
from engine.reports.tables import MEASURES
from engine.state import JobState

WIDTH, HEIGHT = 440, 180  # of the plotting area
TOP_FITNESS = 2.0

Point = tuple[float, float]


@dataclass(frozen=True)
class Line:
    label: str
    series: int  # picks the colour and the dashes
    points: str
    faint: bool = False


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    lines: list[Line]


def charts(comparison: Comparison) -> list[Chart]:
    return [chart for chart in (_fitness_chart(comparison.arms), _spend_chart(comparison)) if chart]


def sparkline(job: JobState, width: int = 60, height: int = 16) -> str:
    """The best fitness of each generation, on a fixed scale."""
    best = [point[0] for point in job.curve]
    best = best * 2 if len(best) == 1 else best
    return _points(
        [(n / (len(best) - 1) * width, (1 - y / TOP_FITNESS) * height) for n, y in enumerate(best)]
    )


def _fitness_chart(arms: Sequence[Arm]) -> Chart | None:
    curves = [[job.curve for job in arm.jobs.values() if job.curve] for arm in arms]
    longest = max((len(curve) for of_arm in curves for curve in of_arm), default=0)
    if longest < 2:
        return None
    lines = []
    for series, (arm, of_arm) in enumerate(zip(arms, curves)):
        for which in (0, 1) if of_arm else ():
            # A job that has stopped keeps its last score, or early solves would drag the curve down.
            means = [fmean(curve[min(n, len(curve) - 1)][which] for curve in of_arm) for n in range(longest)]
            points = _scaled(list(enumerate(means)), longest - 1, TOP_FITNESS)
            lines.append(Line(arm.label, series, points, faint=which == 1))
    step = math.ceil(longest / 8)
    return Chart(
        "Fitness by generation",
        "The best candidate (bold) and the mean (faint), averaged over tasks. 2 fits every example.",
        [(n / (longest - 1) * WIDTH, str(n + 1)) for n in range(0, longest, step)],
        _y_ticks([0, 0.5, 1, 1.5, 2]),
        lines,
    )


def _spend_chart(comparison: Comparison) -> Chart | None:
    name, words = MEASURES[comparison.measure]
    curves = [arm.solved_against(comparison.measure) for arm in comparison.arms]
    steps = [step for curve in curves for step in curve]
    if not any(spend for spend, _ in steps):
        return None
    across = _round_ticks(
        max(spend for spend, _ in steps), 0.1 if comparison.measure == "cpu_seconds" else 1e-4
    )
    up = _round_ticks(max(solved for _, solved in steps), 1)
    lines = [
        Line(arm.label, series, _scaled(_staircase(curve, across[-1]), across[-1], up[-1]))
        for series, (arm, curve) in enumerate(zip(comparison.arms, curves))
    ]
    return Chart(
        "Solved against spend",
        f"Tasks that were solved within this spend each, in {name}.",
        [(tick / across[-1] * WIDTH, words(tick)) for tick in across],
        _y_ticks(up),
        lines,
    )


def _staircase(steps: Sequence[Point], end: float) -> list[Point]:
    points: list[Point] = [(0, 0)]
    for spend, solved in steps:
        points += [(spend, points[-1][1]), (spend, solved)]
    return [*points, (end, points[-1][1])]


def _round_ticks(top: float, finest: float) -> list[float]:
    """At most five round steps from 0 to at least `top`."""
    rough = max(top / 5, finest)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [step * n for n in range(math.ceil(top / step) + 1)]


def _y_ticks(ticks: Sequence[float]) -> list[tuple[float, str]]:
    return [((1 - tick / ticks[-1]) * HEIGHT, f"{tick:g}") for tick in ticks]


def _scaled(points: Sequence[Point], right: float, top: float) -> str:
    return _points([(x / right * WIDTH, (1 - y / top) * HEIGHT) for x, y in points])


def _points(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
