"""The lines above and below a run: how far it is, what it has spent, and what needs attention."""

from app.view.drawing.charts import meter
from app.view.drawing.lines import Line, first_that_fits, join, one_line, spread, width_of, wrap
from app.view.names import breadcrumbs, proposer_name
from app.view.run.feed import RunFeed
from app.view.run.state import RunView
from app.view.run.summary import closing, purpose, worth_opening
from app.view.states import ASSISTED, PEEKED, badge, run_state
from engine.reports import wording as words
from engine.state import FAILED


def run_header(view: RunView, width: int, replaying: bool = False) -> list[Line]:
    run = view.run
    peeked = PEEKED if run.settings.peek else []
    status = badge(run_state(run), f"replay: {run_state(run)}" if replaying else "")
    model = proposer_name(run, view.jobs)
    proposer: Line = [("model " * run.settings.uses_model, "muted"), (model, "")]
    sandbox: Line = [("sandbox ", "muted"), (run.sandbox.kind, "")] if run.sandbox else []
    setup = [join([proposer, sandbox]), proposer, [(one_line(model, 18), "")], []]
    crumbs = breadcrumbs(run.name)
    choices = [join([each, peeked, status]) for each in setup]
    title = spread(crumbs, first_that_fits(choices, width - min(width_of(crumbs), 30) - 2), width)
    return [title, _progress(view, width)]


def _progress(view: RunView, width: int) -> Line:
    """Short of room it gives up the bar, then words, and never the count of failures."""
    total, left = view.total, view.seconds_left()
    ended, helped = total.jobs - total.open, total.assisted
    assisted = (
        f" {total.assisted_solved:,} solved with help" if total.assisted_solved else f" {helped:,} assisted"
    )
    for roomy in (True, False):
        counts = join(
            [
                [(f"{ended:,}/{total.jobs:,}", "title"), (" jobs" * roomy, "muted")],
                badge("crashed", f"{total.failed:,} failed") if total.failed else [],
                badge("solved", f"{total.solved:,} solved") if total.scored else badge("unscored"),
                badge("overfitted", f"{total.overfitted:,}{' overfitted' * roomy}")
                if total.overfitted
                else [],
                [*ASSISTED, (assisted if roomy else f" {helped:,}", "keyword")] if helped else [],
                [] if left is None else [(f"~{words.duration(max(left, 10))} left", "muted")],
            ]
        )
        spend = _spend(view, roomy)
        if (room := width - width_of(counts) - width_of(spend) - 3) >= -1:
            break
    bar = meter(ended, total.jobs, min(room, 40), "primary") if room >= 5 else []
    return spread(join([bar, counts], " "), spend, width)


def _spend(view: RunView, roomy: bool) -> Line:
    if not view.uses_model and not any(job.model_calls for job in view.jobs):
        return [("free", "muted")]
    settings, used = view.run.settings, sum(job.tokens for job in view.jobs)
    paid = None if any(job.unpriced_calls for job in view.jobs) else sum(job.priced_cost for job in view.jobs)

    def against(spent: float | None, budget: float | None, text: str, limit: str) -> Line:
        near = budget is not None and spent is not None and spent >= 0.9 * budget
        return [
            (text, "warn" if near else ""),
            (f"{' of ' if roomy else '/'}{limit}" if budget else "", "muted"),
        ]

    tokens = against(
        used, settings.budget_tokens, words.tokens(used), words.tokens(settings.budget_tokens or 0)
    )
    cost = "cost unknown" if paid is None else words.cost(paid)
    dollars = against(paid, settings.budget_cost, cost, words.cost(settings.budget_cost))
    reused = sum(job.reused.calls for job in view.jobs)
    saved: Line = [(f"{words.count(reused, 'call') if roomy else reused} reused", "accent")] if reused else []
    return join([saved, [*tokens, (" tokens" if roomy else " tok", "muted")], dollars])


def notice(view: RunView, width: int, replaying: bool = False) -> list[Line]:
    """Why the run stands still, and what has gone wrong, if anything."""
    lines = standstill(view, width, replaying)
    if failed := [job for job in view.jobs if job.status in FAILED]:
        latest = max(failed, key=lambda job: job.last_event_at)
        retry = "" if replaying else " (r to retry)"
        why = f"{latest.task} {latest.label}: {latest.reason}"
        text = f"{words.count(len(failed), 'job')} failed{retry}. {why}"
        lines.append(badge("crashed", one_line(text)))
    retries = {job.index: job.retries for job in view.jobs if job.status == "running" and job.retries}
    if calls := [each for each in view.problems if each.of_a_call and each.job in retries]:
        count = words.count(sum(retries.values()), "call")
        lines.append(badge("retrying", f"{count} had to be tried again: {calls[-1].reason}"))
    if lost := sum(job.failed_tokens for job in view.jobs):
        lines.append([(f"+ {_broken_tries(lost, sum(job.failed_cost for job in view.jobs))}", "muted")])
    return lines


def guidance(view: RunView, width: int) -> list[Line]:
    """What is going on or, at the end, what came of it and where to go from here."""
    if view.run.status == "running" and view.jobs:
        return wrap([(one_line(purpose(view.tasks, list(view.tallies))), "muted")], width)
    if view.run.status != "finished":
        return []
    offers = [("i", "compares methods" if len(view.tallies) > 1 else "gives the figures")]
    offers.append(("n", "starts a new run"))
    if jobs := worth_opening(view.jobs):
        offers.insert(0, ("o", f"opens {one_line(jobs[0].task, 24)}, {words.outcome(jobs[0])}"))
    keys = join(([(key, "key"), (f" {text}", "")] for key, text in offers), "; ")
    return [*wrap([("Finished: ", "title"), (closing(view.jobs), "")], width), *wrap(keys, width)]


def _broken_tries(tokens: int, cost: float) -> str:
    dollars = f" ({words.cost(cost)})" if cost else ""
    return f"about {words.tokens(tokens)} tokens{dollars} in tries that broke off; budgets count them"


def standstill(view: RunView, width: int, replaying: bool) -> list[Line]:
    return wrap(stop, width, 2)[:3] if (stop := _stop(view, replaying)) else []


def _stop(view: RunView, replaying: bool) -> Line:
    run = view.run
    why = f": {one_line(run.reason).rstrip('.')}" if run.reason else ""
    resume = "" if replaying else " P resumes."
    if run.status == "pausing":
        busy = words.count(sum(job.status == "running" for job in view.jobs), "job")
        return badge("pausing", f"Pausing{why}. Nothing new starts; {busy} still finishing work in flight.")
    if run.status == "paused":
        return badge("paused", f"Paused{why}.{resume}")
    if run.status == "interrupted":
        said = f" Its last words: {view.last_words}" if view.last_words else ""
        return badge("interrupted", f"The engine is gone. Finished work is kept.{resume}{said}")
    return []


def timeline(feed: RunFeed, width: int) -> tuple[Line, range]:
    """The replay's line, and the cells that its track takes."""
    state = f"{'▶ playing' if feed.playing else '‖ stopped'} {feed.speed}×"
    elapsed = words.duration(max(0.0, feed.view.now - feed.view.run.created_at))
    last = f"{feed.last_seq:,}"
    left: Line = [(" replay ", "alarm"), (f" {state:<15}", "")]
    right: Line = [(f" {feed.view.seq:>{len(last)},}/{last}", ""), (f" {elapsed:>7}", "muted")]
    start, size = width_of(left), max(1, width - width_of(left) - width_of(right))
    knob = (size - 1) * (feed.position - 1) // max(feed.last_seq - 1, 1)
    track: Line = [("━" * knob, "warn"), ("●", "warn"), ("─" * (size - knob - 1), "faint")]
    return [*left, *track, *right], range(start, start + size)
