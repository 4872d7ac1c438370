"""A sign, a word and a tone for each state, so that none is told by colour alone."""

from app.view.lines import Line
from engine.reports import wording as words
from engine.state import FAILED, LIVE, JobState, RunState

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
PEEKED: Line = [(" peeked ", "alarm")]


def badge(state: str, text: str = "") -> Line:
    sign, tone = _LOOKS[state]
    return [(f"{sign} {text or state}", tone)]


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


def verdict_badge(job: JobState) -> Line:
    if job.verdict is None:
        return [("not judged", "muted")] if job.status in FAILED else []
    return badge(words.outcome(job), words.verdict(job))


def fitted_badge(job: JobState) -> Line:
    if job.fitted:
        return [("✓ yes", "good")]
    return [("✗ no", "muted")] if job.verdict else []
