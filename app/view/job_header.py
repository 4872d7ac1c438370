"""The lines above a job, and the labels of its page."""

from collections.abc import Sequence

from app.view.charts import fitness
from app.view.header import breadcrumbs
from app.view.job import JobView
from app.view.job_table import activity, state_of
from app.view.lineage import standing
from app.view.lines import Line, join, spread, width_of
from app.view.run import RunView
from app.view.states import PEEKED, badge, verdict_badge
from engine.candidates import Candidate
from engine.reports import wording as words
from engine.state import OPEN, JobState


def job_header(view: RunView, job: JobState, width: int) -> list[Line]:
    peeked = PEEKED if view.run.settings.peek and not job.verdict else []
    state = verdict_badge(job) if job.verdict else badge(state_of(view, job))
    cost = "cost unknown" if job.cost is None else words.cost(job.cost)
    spend = [
        f"attempt {job.attempt}" * (job.attempt > 1),
        f"streak {job.streak}" * (job.streak is not None),
        words.count(job.queries, "query", "queries") * bool(job.queries),
        f"{words.tokens(job.tokens)} tokens  {cost}" * bool(job.model_calls),
        words.duration(job.seconds),
    ]
    return [
        spread(breadcrumbs(view.run.name, f"{job.task} · {job.method}"), join([peeked, state]), width),
        spread(_story(view, job), [("  ".join(filter(None, spend)), "muted")], width),
    ]


def _story(view: RunView, job: JobState) -> Line:
    if (verdict := job.verdict) is None:
        waiting = activity(view, job)
        return [("waiting for ", "muted"), *waiting] if waiting and job.status in OPEN else waiting
    warned: Line = [(f"! {words.count(len(verdict.warnings), 'warning')} in the log", "warn")]
    fitted: Line = [
        ("✓ fitted the examples", "good") if verdict.fitted else ("✗ did not fit the examples", "muted")
    ]
    evidence = f"predicted {words.count(verdict.evidence, 'fresh input')}" if verdict.evidence else ""
    return join([warned if verdict.warnings else [], fitted, [(evidence, "muted")] if evidence else []])


def tab_line(names: Sequence[str], chosen: str, width: int) -> tuple[Line, list[range]]:
    """The tabs, and the cells that each takes."""
    line: Line = []
    places = []
    for number, name in enumerate(names, 1):
        start = width_of(line)
        line += (
            [(f" {number} {name} ", "chosen")]
            if name == chosen
            else [(f" {number}", "key"), (f" {name} ", "muted")]
        )
        places.append(range(start, width_of(line)))
    return line, places


def page_labels(tab: str, view: JobView, candidate: Candidate | None) -> tuple[str, str]:
    if candidate is None or tab in ("Queries", "Library", "Log", "Live"):
        return tab, ""
    notes = [f"fitness {fitness(candidate.fitness)}", standing(view, candidate)[1]]
    notes.append("submitted" * (candidate.id in view.submitted))
    return f"{tab} · {candidate.id}", ", ".join(filter(None, notes))
