"""A comparison as tables of text, for whatever lays them out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.reports import findings, wording
from engine.reports.comparison import Arm, Comparison, Measure
from engine.reports.figures import TOKEN_KINDS, WELL_TESTED, Figures, by_group
from engine.reports.rungs import by_rung
from engine.reports.significance import Rate

MEASURES: dict[Measure, tuple[str, Callable[[float], str]]] = {
    "cost": ("cost", wording.cost),
    "tokens": ("tokens", wording.tokens),
    "cpu_seconds": ("CPU time", wording.duration),
}
_RATE_COLUMNS = ("solved", "95% interval", f"on ≥{WELL_TESTED} unseen")
_FIT_COLUMNS = ("fitted", "convincing", "no score")
_USUAL_TRIES = (1, 2, 5, 10, 100)  # the k of pass@k, beside the number of repeats


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""


def tables(comparison: Comparison) -> list[Table]:
    """Those that have something to say."""
    builders = (solve_rates, over_repeats, rungs, groups, arc_scores, spending)
    return [each for build in builders if (each := build(comparison)).rows]


def table(title: str, columns: Sequence[str], rows: Sequence[Sequence[str]], note: str = "") -> Table:
    """Columns that are empty in every row are left out."""
    kept = [index for index in range(len(columns)) if any(row[index] for row in rows)]
    cells = tuple(tuple(row[index] for index in kept) for row in rows)
    return Table(title, tuple(columns[index] for index in kept), cells, note)


def solve_rates(comparison: Comparison) -> Table:
    rows = [(arm.label, *_results(arm.figures)) for arm in comparison.arms]
    for union in comparison.unions:
        label = "union (peeked)" if union.peeked else "union"
        rows.append((label, *_rate_cells(union.solved, union.well_tested), "", "", ""))
    note = "The union is what any method solved: a ceiling that no one method scores."
    columns = ("method", *_RATE_COLUMNS, *_FIT_COLUMNS)
    return table("Solve rates", columns, rows, note if comparison.unions else "")


def over_repeats(comparison: Comparison) -> Table:
    most = max((run.settings.repeats for run in comparison.runs), default=1)
    tries = [*(k for k in _USUAL_TRIES if k < most), most]
    rows = [_repeat_cells(arm, tries) for arm in comparison.arms] if most > 1 else []
    columns = ("method", "repeats ended", "mean ± s.d.", "range", *(f"pass@{k}" for k in tries))
    note = "pass@k is the chance that one of k tries solves a task. Jobs without a verdict are left out."
    return table("Over repeats", columns, [row for row in rows if any(row[2:])], note)


def rungs(comparison: Comparison) -> Table:
    rows = [
        (
            arm.label,
            rung.model,
            *(f"{number:,}" for number in (rung.tried, rung.answered, rung.solved, rung.model_calls)),
            wording.cost(rung.cost),
            wording.cost(rung.cost / rung.solved) if rung.cost and rung.solved else "",
        )
        for arm in comparison.arms
        for rung in by_rung(arm.run.settings, list(arm.jobs.values()))
    ]
    columns = ("method", "rung", "tried", "answered", "solved", "calls", "cost", "per solve")
    return table("By rung", columns, rows, "A task is answered by the rung whose program was judged.")


def groups(comparison: Comparison) -> Table:
    rows = [
        (group, arm.label, *_results(part))
        for arm in comparison.arms
        for group, part in by_group(arm.jobs.values()).items()
    ]
    rows = sorted(rows, key=lambda row: row[0]) if len({row[0] for row in rows}) > 1 else []
    return table("By group", ("group", "method", *_RATE_COLUMNS, *_FIT_COLUMNS), rows)


def arc_scores(comparison: Comparison) -> Table:
    rows = [
        (
            arm.label,
            wording.rate(arc.whole_tasks),
            wording.percent(arc.partial_credit),
            wording.rate(arc.test_outputs),
        )
        for arm in comparison.arms
        if (arc := arm.figures.arc)
    ]
    return table("ARC scores", ("method", "whole tasks", "official (partial credit)", "test outputs"), rows)


def spending(comparison: Comparison) -> Table:
    paid = any(arm.figures.model_calls or arm.figures.reused.calls for arm in comparison.arms)
    rows = [(arm.label, *_spend_cells(arm.figures, paid)) for arm in comparison.arms]
    columns = (
        "method",
        "queries",
        "test queries",
        "tokens",
        "per solve",
        "cost",
        "per solve",
        "job time",
        "per solve",
        "CPU",
    )
    several = sum(arm.figures.jobs for arm in comparison.arms) > 1
    notes = [_token_kinds(comparison)] * paid + ["Job time adds up jobs that ran at once."] * several
    return table("Spend", columns, rows, " ".join(notes))


def _token_kinds(comparison: Comparison) -> str:
    read, cached, written, thought = (
        wording.tokens(sum(arm.figures.token_kinds[kind] for arm in comparison.arms)) for kind in TOKEN_KINDS
    )
    return f"Tokens: {read} input ({cached} cached), {written} output ({thought} reasoning)."


def solved_against_spend(comparison: Comparison) -> Table:
    """The curves of `Arm.solved_against`, read off at the quartiles of what a solve took."""
    name, words = MEASURES[comparison.measure]
    curves = [arm.solved_against(comparison.measure) for arm in comparison.arms]
    spends = sorted(spend for curve in curves for spend, _ in curve)
    quartiles = [spends[(len(spends) * part - 1) // 4] for part in (1, 2, 3, 4)] if spends else []
    caps = {f"≤{words(cap)}": cap for cap in quartiles}
    rows = [
        (
            arm.label,
            *(
                wording.mean(max((n for spend, n in curve if spend <= cap), default=0))
                for cap in caps.values()
            ),
        )
        for arm, curve in zip(comparison.arms, curves)
    ]
    return table(f"Tasks solved, by the {name} spent on each", ("method", *caps), rows if caps else [])


def paired_tests(comparison: Comparison) -> Table:
    rows = [
        (
            pair.first.label,
            pair.second.label,
            str(pair.shared),
            f"{len(pair.only_first)}:{len(pair.only_second)}",
            wording.p_value(pair.adjusted_p_value),
            f"{pair.winner.label} solves more" if pair.winner else "proves nothing",
            f"{pair.more_tasks:,}" if pair.more_tasks else "",
        )
        for pair in comparison.pairs
    ]
    repeated = any(pair.repeated for pair in comparison.pairs)
    test, lead = ("sign-flip", "more often") if repeated else ("McNemar", "solved alone")
    note = f"Exact {test} tests on the tasks where both have a verdict, allowing for the number of pairs."
    columns = ("first", "second", "tasks", lead, "test", "result", "more tasks to tell")
    return table("Paired tests", columns, rows, f"{note} {findings.overall(comparison)}".strip())


def exceptions(figures: Figures) -> str:
    """The jobs that have no score, such as "2 open, 1 crashed"."""
    counts = {"open": figures.open, **figures.unjudged, "unscored": figures.unscored}
    counts["inconclusive"] = figures.inconclusive
    counts[f"assisted ({figures.assisted_solved} solved)"] = figures.assisted
    return ", ".join(f"{number} {wording.status(name)}" for name, number in counts.items() if number)


def _repeat_cells(arm: Arm, tries: Sequence[int]) -> tuple[str, ...]:
    repeats, percent = arm.repeats, wording.percent
    spread = "" if repeats.deviation is None else f" ± {100 * repeats.deviation:.1f}"
    return (
        arm.label,
        f"{len(repeats.rates)} of {arm.run.settings.repeats}",
        "" if repeats.mean is None else percent(repeats.mean) + spread,
        f"{percent(min(repeats.rates))[:-1]}–{percent(max(repeats.rates))}" if spread else "",
        *("" if chance is None else percent(chance) for chance in map(repeats.pass_at, tries)),
    )


def _results(figures: Figures) -> tuple[str, ...]:
    fits = str(figures.fitted), "" if figures.convincing is None else str(figures.convincing)
    return (*_rate_cells(figures.solved, figures.well_tested), *fits, exceptions(figures))


def _rate_cells(solved: Rate, well_tested: int | None) -> tuple[str, str, str]:
    return wording.rate(solved), wording.interval(solved), "" if well_tested is None else str(well_tested)


def _spend_cells(figures: Figures, paid: bool) -> tuple[str, ...]:
    spend, each = figures.spend, figures.per_solve
    return (
        f"{figures.queries:,}" if figures.queries else "",
        f"{figures.test_queries:,}" if figures.test_queries else "",
        wording.tokens(spend.tokens) if paid else "",
        wording.tokens(each.tokens) if paid and each else "",
        wording.cost(spend.cost),
        wording.cost(each.cost) if paid and each else "",
        wording.duration(spend.seconds),
        wording.duration(each.seconds) if each else "",
        wording.duration(spend.cpu_seconds),
    )
