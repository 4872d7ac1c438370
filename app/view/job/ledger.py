"""How a function was reconstructed: each query, the programs that it refuted, and each ruling."""

from collections import Counter

from app.view.drawing.columns import aligned, titles
from app.view.drawing.lines import Line, heading, join, one_line, wrap, wrap_all
from app.view.drawing.values import input_text, value_text
from app.view.job.state import JobView
from app.view.names import candidate_name, query_source
from engine import domain
from engine.events.progress import Decided, OracleQueried, ProgramRefuted
from engine.reports import wording as words
from engine.state import JobState
from engine.values import canonical

_NO_QUERY: Line = [
    ("The method has asked the oracle nothing. ", "muted"),
    ("T", "key"),
    (" tries an input of yours.", "muted"),
]


def ledger(job: JobState, view: JobView, limit: int | None, width: int) -> list[Line]:
    """In the order in which it happened, so that a ruling follows the queries that led to it."""
    queries = view.of_kind(OracleQueried)
    refuted: dict[str, list[ProgramRefuted]] = {}
    for refutation in view.refutations.values():
        refuted.setdefault(canonical(refutation.input), []).append(refutation)
    head, *rows = aligned(
        [titles("#", "chosen by", "input", "output"), *(_row(*each, job) for each in enumerate(queries, 1))],
        width,
        (0,),
    )
    lines = [*wrap_all(_summary(job, view, queries, limit), width, 10), []]
    lines += [heading("Ledger", width), head] if queries else wrap(_NO_QUERY, width)
    remaining, indent = iter(rows), " " * (len(str(len(queries))) + 2)
    for event in view.events:
        if isinstance(event, OracleQueried):
            lines.append(next(remaining))
            for each in refuted.pop(canonical(event.input), []):
                said = value_text(each.predicted, 80)
                text = f"{indent}↳ refuted {candidate_name(each.candidate)}, which said {said}"
                lines += wrap([(text, "bad")], width, len(indent) + 2)
        elif isinstance(event, Decided):
            lines += wrap(ruling(event), width, 2)
    return lines


def ruling(decision: Decided) -> Line:
    sign, tone = ("✓", "good") if decision.accepted else ("✗", "warn")
    details = [
        candidate_name(decision.candidate or ""),
        "" if decision.streak is None else f"streak {decision.streak}",
        f"missing: {', '.join(decision.missing)}" if decision.missing else "",
    ]
    more = one_line("; ".join(filter(None, details)))
    said = [(f"{sign} {one_line(decision.subject)}: ", tone), (one_line(decision.reason), "")]
    return [*said, (f" ({more})", "muted")] if more else said


def _row(number: int, query: OracleQueried, job: JobState) -> list[Line]:
    output = (
        (f"✗ {one_line(query.failure)}", "bad") if query.failure else (value_text(query.output), "accent")
    )
    return [
        [(str(number), "muted")],
        [(query_source(query.source, job), "muted")],
        [(input_text(query.input), "")],
        [output],
    ]


def _summary(job: JobState, view: JobView, queries: list[OracleQueried], limit: int | None) -> list[Line]:
    decisions = view.of_kind(Decided)
    sources = ", ".join(
        f"{count} {source}"
        for source, count in Counter(query_source(q.source, job) for q in queries).most_common()
    )
    streak = next((each.streak for each in reversed(decisions) if each.streak is not None), None)
    coverage = next(
        (each for each in reversed(decisions) if each.subject == "coverage" or each.missing), None
    )
    schema = view.task.puzzle.domain
    facts = {
        "input": "" if schema is None else domain.describe(schema),
        "queries": f"{len(queries)}{f' of {limit}' if limit else ''}{f': {sources}' if sources else ''}",
        "tests": f"{job.test_queries:,} more, put to it by the judge" if job.test_queries else "",
        "refuted": words.count(len(view.refutations), "program") if view.refutations else "",
        "streak": ""
        if streak is None
        else f"{'●' * min(streak, 20)} {words.count(streak, 'promotion')} in a row",
        "coverage": "" if coverage is None else _coverage(coverage),
    }
    return [join([[(f"{name:<8}", "muted")], [(one_line(text), "")]]) for name, text in facts.items() if text]


def _coverage(decision: Decided) -> str:
    return f"missing {', '.join(decision.missing)}" if decision.missing else decision.reason
