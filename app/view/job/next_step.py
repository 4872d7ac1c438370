"""What a person could do about a job."""

from app.view.drawing.lines import Line
from app.view.job.state import JobView
from engine.reports import wording as words
from engine.state import FAILED, JobState, RunState, job_settings


def next_step(run: RunState, job: JobState, view: JobView) -> Line:
    """The one thing that is most likely to help, with its key."""
    key, text = _advice(run, job, view)
    return [("Next: ", "muted"), (key, "key"), (f" {text}", "")] if key else []


def _advice(run: RunState, job: JobState, view: JobView) -> tuple[str, str]:
    settings, outcome = job_settings(run.settings, job), words.outcome(job)
    has_program = bool(view.best and view.best.source)
    if run.order == "cancel" or job.status == "cancelled":
        return ("w", "saves the program.") if has_program else ("", "")
    if job.status in FAILED:
        return "r", "tries it again, and pays for nothing twice."
    if job.verdict is None and (job.held or run.status not in ("running", "pausing")):
        return "p", "resumes the task."
    if outcome in ("solved", "unscored"):
        return "e", "exports the program with its tests." if has_program else "exports the answer."
    if outcome == "inconclusive" and view.task.puzzle.has_oracle:
        return "T", "tries an input of yours, to see what the oracle makes of it."
    if outcome in ("overfitted", "inconclusive") and has_program:
        return "E", "edits the program, and scores your version at once."
    if settings.uses_model:
        return "H", "gives the model a hint in words."
    if job.verdict and settings.effort != "deep":
        return "M", "searches harder, or brings in a model."
    return "E", "edits the program, and scores your version at once."
