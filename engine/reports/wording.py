"""Figures and verdicts in plain words, the same in the terminal and in an exported file."""

import re
import time

from engine.quoting import count as count
from engine.reports.significance import Rate
from engine.state import JobState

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
    """One of solved, overfitted, unsolved and unscored, or else the job's status."""
    if job.verdict is None:
        return status(job.status)
    if job.solved is None:
        return "unscored"
    return "solved" if job.solved else "overfitted" if job.verdict.fitted else "unsolved"


def verdict(job: JobState) -> str:
    """The outcome with its score: "solved 15/15", "overfitted 9/15 (peeked)", "crashed"."""
    judged = job.verdict
    if judged is None:
        return outcome(job)
    score = "" if judged.solved is None else f" {judged.held_out_passed}/{judged.held_out_total}"
    return outcome(job) + score + (" (peeked)" if judged.peeked else "")


def grounds(job: JobState) -> list[str]:
    """What the verdict rests on, or why there is none, in sentences."""
    judged = job.verdict
    if judged is None:
        return [f"Not judged: {job.reason or status(job.status)}"]
    tests = count(judged.held_out_total, "held-out test")
    if judged.solved is None:
        lines = [f"Not scored: no answer is known for its {tests}."]
    else:
        attempts = ", with up to two attempts at each" if job.kind == "grid" else ""
        lines = [f"Passed {judged.held_out_passed} of {tests}{attempts}."]
    if judged.peeked:
        lines.append("Peeked: the method could consult held-out data, so this is no test on unseen data.")
    if judged.held_out_seen:
        others = judged.held_out_total - judged.held_out_seen
        rest = "" if judged.peeked else f", which leaves {others} unseen"
        lines.append(f"It had asked the oracle about {judged.held_out_seen} of them{rest}.")
    queries = f", after {count(job.queries, 'oracle query', 'oracle queries')}" if job.queries else ""
    lines.append(f"{'Fitted' if judged.fitted else 'Did not fit'} the examples that it knew{queries}.")
    if judged.evidence is not None:
        lines.append(f"Predicted {count(judged.evidence, 'fresh input')} before it was submitted.")
    if judged.stop_reason:
        lines.append(f"Stopped: {status(judged.stop_reason)}.")
    return lines + [f"Warning: {warning}." for warning in judged.warnings]
