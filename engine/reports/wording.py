"""Figures and verdicts in plain words, the same in the terminal and in an exported file."""

import re
import time

from engine.events.lifecycle import Miss, Verdict
from engine.quoting import brief, differing_places
from engine.quoting import count as count
from engine.reports.significance import Rate
from engine.state import FAILED, JobState
from engine.values import Json, is_grid

WIDEST_INPUT = 70
WIDEST_OUTPUT = 36

# Control characters but for tab and newline, lone surrogates, and marks that reorder or break a line.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` without anything that a terminal would obey. Newlines and tabs stay."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str, most: int = 200) -> str:
    """Printable text on one line of at most `most` characters."""
    line = " ".join(printable(text[: 20 * most]).split())
    return line if len(line) <= most else line[: most - 1] + "…"


def mean(number: float) -> str:
    """A count that may be a mean over repeats: 12, 12.5."""
    return f"{number:.1f}".removesuffix(".0")


def tokens(number: float) -> str:
    """950, 12.3k, 123k, 1.2M."""
    if number < 999.5:
        return f"{number:.0f}"
    size, unit = (1e3, "k") if number < 999_500 else (1e6, "M") if number < 999_500_000 else (1e9, "B")
    return f"{number / size:.{1 if number / size < 99.95 else 0}f}{unit}"


def cost(dollars: float | None) -> str:
    """Only what is free reads as $0."""
    if dollars is None:
        return "unknown"
    if dollars == 0:
        return "$0"
    if dollars < 0.0001:
        return "<$0.0001"
    return f"${dollars:.4f}" if dollars < 0.1 else f"${dollars:,.2f}"


def duration(seconds: float) -> str:
    """0.4s, 12s, 3m 05s, 2h 03m."""
    if seconds < 9.95:
        return f"{seconds:.1f}s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    return f"{minutes}m {rest:02}s" if minutes else f"{rest}s"


def moment(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    return f"{min(max(share, 0.001), 0.999):.1%}" if 0 < share < 1 else f"{share:.0%}"


def rate(solved: Rate) -> str:
    """3/10 (30.0%)."""
    return "unscored" if solved.share is None else f"{solved.hits}/{solved.total} ({percent(solved.share)})"


def interval(solved: Rate) -> str:
    """The ends of the 95% interval, as percentages."""
    ends = solved.interval
    return "" if ends is None else f"{percent(ends[0])[:-1]}–{percent(ends[1])}"


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"


def status(name: str) -> str:
    return name.replace("_", " ")


def outcome(job: JobState) -> str:
    """One of solved, overfitted, unsolved, inconclusive and unscored, or else the job's status."""
    return status(job.status) if job.verdict is None else job.verdict.outcome


def verdict(job: JobState) -> str:
    """The outcome with its score: "solved 15/15", "overfitted 9/15 (peeked)", "crashed"."""
    judged = job.verdict
    marks = " (peeked)" * bool(judged and judged.peeked) + " (assisted)" * job.assisted
    if judged is None or judged.solved is None:
        return outcome(job) + marks
    passed, total = judged.tests or (judged.held_out_passed, judged.held_out_total)
    if judged.tests and passed == total and not (judged.solved or judged.inconclusive):
        return outcome(job) + marks  # it is wrong on the evidence, so a full score would mislead
    return f"{outcome(job)} {passed}/{total}{marks}"


def fit(job: JobState) -> str:
    """How it stands against the examples that it knew: convincing, doubtful, fitted or none."""
    judged = job.verdict
    if judged is None:
        return ""
    if judged.convincing or not judged.fitted:
        return "convincing" if judged.convincing else "none"
    return "fitted" if judged.convincing is None else "doubtful"


def grounds(job: JobState) -> list[str]:
    """What the verdict rests on, or why there is none, in sentences."""
    judged = job.verdict
    if judged is None:
        return [f"Not judged: {job.reason if job.status in FAILED and job.reason else status(job.status)}"]
    lines = [judged.rests_on] if judged.rests_on else _held_out_grounds(job, judged)
    lines += doubts(judged.inconclusive, judged.largest_error)
    if judged.peeked:
        lines.append("Peeked: the method could consult held-out data, so this is no test on unseen data.")
    if job.assisted:
        seen = "" if judged.tests else ", who may have seen the held-out tests"
        lines.append(f"Assisted by a person{seen}; it is in no unassisted figure.")
    lines.append(_fit_grounds(job, judged))
    if judged.evidence is not None and not judged.tests:
        lines.append(f"Predicted {count(judged.evidence, 'fresh input')} before it was submitted.")
    if judged.stop_reason:
        lines.append(f"Stopped: {status(judged.stop_reason)}.")
    return lines + [f"Warning: {warning}." for warning in judged.warnings]


def doubts(inconclusive: str, largest_error: float) -> list[str]:
    lines = [f"The tests cannot tell: {inconclusive}."] if inconclusive else []
    inexact = (
        f"Not exact: an answer that passed was off by {largest_error:.3g}. "
        "If that matters, give a smaller --abs-tolerance."
    )
    return lines + [inexact] * bool(largest_error)


def miss_cells(miss: Miss) -> tuple[str, str, str, str]:
    """Its line, input, expected output, and what the program gave."""
    got = miss.error.rpartition("\n")[2] if miss.error and miss.got is None else _got(miss)
    return str(miss.line or ""), _value(miss.input, WIDEST_INPUT), _value(miss.expected), got


def _got(miss: Miss) -> str:
    """Of grids that are too large to show, and of one size, it says where they differ."""
    got, wanted = miss.got, miss.expected
    if not (is_grid(got) and is_grid(wanted)) or got == wanted or _value(got) != _value(wanted):
        return _value(got)
    cells = differing_places(got, wanted)
    return f"wrong at {cells[0]}" + f" and {len(cells) - 1} more" * (len(cells) > 1)


def _value(value: Json, most: int = WIDEST_OUTPUT) -> str:
    """Runs of spaces are written out, since tables fold them."""
    if is_grid(value) and len(brief(value, most + 1)) > most:
        return f"a grid of {len(value)} by {len(value[0])}"
    return brief(value, most).replace("  ", " \\u0020")


def _held_out_grounds(job: JobState, judged: Verdict) -> list[str]:
    tests = count(judged.held_out_total, "held-out test")
    if judged.solved is None:
        return [f"Not scored: no answer is known for its {tests}."]
    attempts = ", with up to two attempts at each" if job.kind == "grid" else ""
    lines = [f"Passed {judged.held_out_passed} of {tests}{attempts}."]
    if judged.held_out_seen:
        others = judged.held_out_total - judged.held_out_seen
        rest = "" if judged.peeked else f", which leaves {others} unseen"
        lines.append(f"It had asked the oracle about {judged.held_out_seen} of them{rest}.")
    return lines


def _fit_grounds(job: JobState, judged: Verdict) -> str:
    queries = f", after {count(job.queries, 'oracle query', 'oracle queries')}" if job.queries else ""
    known = f"the examples that it knew{queries}"
    if judged.fitted:
        in_doubt = judged.convincing is False and not (judged.solved and judged.tests)
        doubt = ", but perhaps by accident or by rote" if in_doubt else ""
        return f"Fitted {known}{doubt}."
    if judged.convincing:
        return f"Fitted {known}, but for a few that it takes to be wrong."
    if judged.stop_reason == "answered" and job.kind == "grid" and job.model_calls:
        return "It was asked for the answer alone, so nothing was tried on the examples."
    return f"Did not fit {known}" + (
        "; the verdict goes by the held-out tests alone." if judged.solved else "."
    )
