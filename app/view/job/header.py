"""The lines above a job, and the labels of its page."""

from collections.abc import Sequence

from app.view.drawing.charts import score
from app.view.drawing.lines import Line, first_that_fits, join, plain, spread, width_of
from app.view.job.lineage import standing
from app.view.job.state import JobView
from app.view.job.tabs import OF_A_CANDIDATE
from app.view.names import breadcrumbs, candidate_name, job_name
from app.view.run.job_table import activity, state_of
from app.view.run.state import RunView
from app.view.states import ASSISTED, PEEKED, badge, verdict_badge
from engine.candidates import Candidate
from engine.methods import METHODS
from engine.reports import wording as words
from engine.state import OPEN, JobState


def job_header(view: RunView, job: JobState, width: int) -> list[Line]:
    peeked = PEEKED if view.run.settings.peek and not job.verdict else []
    state = verdict_badge(job) if job.verdict else badge(state_of(view, job))
    helped = [*ASSISTED, (" assisted", "keyword")] if job.assisted and not job.verdict else []
    cost = "cost unknown" if job.cost is None else words.cost(job.cost)
    spend = [
        f"attempt {job.attempt}" * (job.attempt > 1),
        words.count(job.queries, "query", "queries") * bool(job.queries),
        f"{words.count(job.reused.calls, 'call')} reused" * bool(job.reused.calls),
        f"{words.tokens(job.tokens)} tokens  {cost}" * bool(job.model_calls),
        words.duration(_seconds(view, job)),
    ]
    figures: Line = [("  ".join(filter(None, spend)), "muted")]
    return [
        spread(breadcrumbs(view.run.name, job_name(job)), join([peeked, helped, state]), width),
        spread(_story(view, job, width - width_of(figures) - 2), figures, width),
    ]


def _seconds(view: RunView, job: JobState) -> float:
    """A job's own count stops at its latest event, and a long call makes none."""
    waited = view.now - job.last_event_at if job.status == "running" and view.live else 0.0
    return job.seconds + max(0.0, waited)


def _story(view: RunView, job: JobState, width: int) -> Line:
    if waiting := activity(view, job):
        return [("waiting for ", "muted"), *waiting] if job.status in OPEN else waiting
    method = METHODS.get(job.method)
    return first_that_fits([[(f"{job.method}: {method.summary}", "muted")], []], width) if method else []


def tab_line(names: Sequence[str], chosen: str, width: int) -> tuple[Line, list[range]]:
    """The tabs, and the cells that each takes."""
    line: Line = []
    places = []
    end = " " if sum(len(name) + 4 for name in names) <= width else ""
    for number, name in enumerate(names, 1):
        start = width_of(line)
        tab: Line = [(f" {number}", "key"), (f" {name}{end}", "muted")]
        line += [(plain(tab), "chosen")] if name == chosen else tab
        places.append(range(start, width_of(line)))
    return line, places


def page_labels(tab: str, view: JobView, candidate: Candidate | None) -> tuple[str, str]:
    if candidate is None or tab not in OF_A_CANDIDATE:
        return tab, ""
    title = f"{tab} · {candidate_name(candidate.id)}"
    if view.only_returns_input(candidate):
        return title, "only returns its input"
    notes = [f"score {score(candidate.fitness)}", standing(view, candidate)[1]]
    return title, ", ".join(filter(None, [*notes, "submitted" * (candidate.id in view.submitted)]))
