"""The figures of one run or several, as `show` and `compare` give them."""

from collections.abc import Sequence

from app.view.drawing.charts import meter, sparkline
from app.view.drawing.columns import aligned, titles
from app.view.drawing.lines import Line, heading, one_line, side_by_side, width_of, wrap, wrap_all
from engine.reports import findings, tables
from engine.reports import wording as words
from engine.reports.comparison import Comparison, Pair
from engine.reports.record import RunRecord

MOST_TASKS_NAMED = 200
ROOM_FOR_TWO_COLUMNS = 170


def report(comparison: Comparison, records: Sequence[tuple[str, RunRecord]], width: int) -> list[Line]:
    caveats = wrap_all(([(f"! {one_line(text)}", "warn")] for text in findings.caveats(comparison)), width, 2)
    lines: list[Line] = [*caveats, []] if caveats else []
    size = (width - 4) // 2 if width >= ROOM_FOR_TWO_COLUMNS else width
    figures = _rates(comparison, size)
    for table in sorted(tables.tables(comparison), key=lambda table: table.columns[0] == "group"):
        figures += _table(table, size)
    rest = _curves(comparison, size) + _table(tables.solved_against_spend(comparison), size)
    rest += _pairs(comparison, size)
    for name, record in records:
        facts = ([(f"{key:<10}", "muted"), (one_line(text, 4000), "")] for key, text in record.lines())
        rest += [heading(f"Record of {one_line(name)}", size), *wrap_all(facts, size, 10), []]
    return lines + (figures + rest if size == width else side_by_side([figures, rest], width, gap=4))


def _rates(comparison: Comparison, width: int) -> list[Line]:
    rows = []
    for arm in comparison.arms:
        if (solved := arm.figures.solved).total:
            bar = meter(solved.hits, solved.total, max(5, min(50, width // 3)), "good")
            rows.append([[(one_line(arm.label), "")], bar, [(f"{solved.hits}/{solved.total} solved", "")]])
    return [*aligned(rows, width), []] if rows else []


def _table(table: tables.Table, width: int) -> list[Line]:
    """One that is too wide goes on underneath, so that no figure is cut."""
    if not table.rows:
        return []
    rows = [titles(*table.columns), *([[(one_line(cell), "")] for cell in row] for row in table.rows)]
    sizes = [max(map(width_of, cells)) + 2 for cells in zip(*rows)]
    names = 2 if table.columns[0] in ("group", "first") else 1
    parts: list[list[int]] = [[]]
    for column in range(names, len(sizes)):
        if parts[-1] and sum(sizes[each] for each in (*range(names), *parts[-1], column)) - 2 > width:
            parts.append([])
        parts[-1].append(column)
    lines = [heading(table.title, width)]
    for part in parts:
        lines += [*aligned([[*row[:names], *(row[each] for each in part)] for row in rows], width), []]
    return [*lines[:-1], *(wrap([(table.note, "muted")], width) if table.note else []), []]


def _curves(comparison: Comparison, width: int) -> list[Line]:
    """For each arm, the tasks solved as the spend allowed on one task grows, all on one scale."""
    curves = [(arm.label, arm.solved_against(comparison.measure)) for arm in comparison.arms]
    top_spend = max((curve[-1][0] for _, curve in curves if curve), default=0.0)
    top = max((curve[-1][1] for _, curve in curves if curve), default=0)
    if not top_spend:
        return []
    name, say = tables.MEASURES[comparison.measure]
    size = max(10, min(80, width - max(len(label) for label, _ in curves) - 10))
    rows = []
    for label, curve in curves:
        caps = [top_spend * (step + 1) / size for step in range(size - 1)] + [top_spend]
        counts = [max((count for spend, count in curve if spend <= cap), default=0) for cap in caps]
        bars = sparkline([count or None for count in counts], size, top)
        rows.append([[(one_line(label), "")], [(bars, "good")], [(words.mean(counts[-1]), "")]])
    axis: Line = [("0".ljust(size - len(say(top_spend))) + say(top_spend), "muted")]
    return [
        heading(f"Solved against {name} for each task", width),
        *aligned([*rows, [[], axis, []]], width),
        [],
    ]


def _pairs(comparison: Comparison, width: int) -> list[Line]:
    """Those that prove something, in full. The others share one line."""
    lines = [line for pair in comparison.pairs if pair.winner for line in _pair(pair, width)]
    if idle := [pair for pair in comparison.pairs if pair.shared and not pair.winner]:
        most = max(len(pair.only_first) + len(pair.only_second) for pair in idle)
        pairs = words.count(len(idle), "other pair" if lines else "pair")
        differ = f"{'they differ' if len(idle) == 1 else 'none differs'} on {'more than ' * (len(idle) > 1)}"
        text = (
            f"{pairs} {'proves' if len(idle) == 1 else 'prove'} nothing: {differ}{words.count(most, 'task')}."
        )
        lines += [heading("Paired tests", width), *wrap([(text, "muted")], width), []]
    return lines


def _named(tasks: Sequence[str]) -> str:
    more = f" and {len(tasks) - MOST_TASKS_NAMED} more" * (len(tasks) > MOST_TASKS_NAMED)
    return ", ".join(map(one_line, tasks[:MOST_TASKS_NAMED])) + more


def _pair(pair: Pair, width: int) -> list[Line]:
    lines: list[Line] = [
        [(findings.tally(pair), "")],
        [(one_line(findings.conclusion(pair)), "good")],
    ]
    for arm, tasks in ((pair.first, pair.only_first), (pair.second, pair.only_second)):
        if tasks:
            lines.append([(one_line(findings.lead_title(pair, arm)) + ": ", "accent"), (_named(tasks), "")])
    title = one_line(f"{pair.first.label} against {pair.second.label}")
    return [heading(title, width), *wrap_all(lines, width, 2), []]
