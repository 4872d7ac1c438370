"""A sign, a word and a tone for each state, so that none is told by colour alone."""

from collections.abc import Iterable

from app.view.drawing.lines import Line, join, width_of
from engine.events.lifecycle import Verdict
from engine.reports import wording as words
from engine.state import LIVE, JobState, RunState

_LOOKS = {
    "queued": ("·", "muted"),
    "running": ("●", "primary"),
    "retrying": ("↻", "warn"),
    "pausing": ("◐", "warn"),
    "paused": ("‖", "warn"),
    "interrupted": ("!", "bad"),
    "finished": ("■", "muted"),
    "cancelling": ("⊘", "warn"),
    "cancelled": ("⊘", "muted"),
    "crashed": ("!", "bad"),
    "skipped": ("!", "bad"),
    "infra error": ("!", "bad"),
    "solved": ("✓", "good"),
    "overfitted": ("▲", "warn"),
    "unsolved": ("✗", "bad"),
    "inconclusive": ("≈", "warn"),
    "unscored": ("?", "muted"),
}
_ORDER = (
    *("solved", "overfitted", "inconclusive", "unsolved", "unscored"),
    *("crashed", "infrastructure error", "skipped", "running", "paused", "queued", "cancelled"),
)
PEEKED: Line = [(" peeked ", "alarm")]
ASSISTED: Line = [("✎", "keyword")]


def badge(state: str, text: str = "") -> Line:
    glyph, tone = _LOOKS[state]
    return [(f"{glyph} {text or state}", tone)]


def sign(state: str) -> Line:
    return [_LOOKS[state]]


def run_state(run: RunState) -> str:
    return "cancelling" if run.order == "cancel" and run.status in LIVE else run.status


def job_state(job: JobState, run: RunState, doing: str = "") -> str:
    if job.status == "running":
        if job.held or run.status == "pausing":
            return "pausing"
        return "retrying" if "retry" in doing or "rate limit" in doing else "running"
    if job.status == "paused" and not job.held:  # it only waits for its run
        return {"interrupted": "interrupted", "running": "queued"}.get(run.status, "paused")
    return "infra error" if job.status == "infrastructure_error" else job.status


def would_pause(run: RunState, open_jobs: Iterable[JobState]) -> bool:
    """Whether `p` on the task of these jobs pauses it, rather than resumes it."""
    return run.status == "running" and not any(job.held for job in open_jobs)


def outcome_rank(job: JobState) -> int:
    """Verdicts from best to worst, then jobs without one."""
    return _ORDER.index(words.outcome(job))


def verdict_badge(job: JobState, with_score: bool = True, width: int | None = None) -> Line:
    """The mark of help comes before the word, and stands for "(assisted)" where that would be cut."""
    outcome = words.outcome(job)
    text = words.verdict(job) if with_score else outcome
    if width is not None and width_of(verdict_sign(job)) + 1 + len(text) > width:
        text = text.removesuffix(" (assisted)")
    return join([verdict_sign(job), [(text, _LOOKS[outcome][1])]], " ")


def past_verdict(job: JobState, verdict: Verdict) -> str:
    """That of an earlier attempt, in words."""
    return words.verdict(job.model_copy(update={"verdict": verdict, "assisted": False}))


def verdict_sign(job: JobState) -> Line:
    return [*sign(words.outcome(job)), *(ASSISTED if job.assisted else [])]
