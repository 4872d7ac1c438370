"""A job's verdict, or how far it has come, in one sentence."""

from app.view.drawing.lines import Line, one_line
from app.view.job.state import JobView
from app.view.states import PEEKED, badge, job_state, verdict_sign
from engine.events.lifecycle import Verdict
from engine.reports import wording as words
from engine.state import FAILED, JobState, RunState

LONGEST_SENTENCE = 2000


def headline(run: RunState, job: JobState, view: JobView) -> Line:
    if (verdict := job.verdict) is not None:
        outcome = words.outcome(job)
        tone = badge(outcome)[0][1]
        word = outcome.capitalize() + (" with help" if job.assisted else "")
        peeked = [(" ", ""), *PEEKED] if verdict.peeked else []
        return [
            *verdict_sign(job),
            (f" {word}", tone),
            *peeked,
            (f": {_because(verdict, outcome, view)}", ""),
        ]
    state = job_state(job, run)
    if job.status in FAILED:
        return [*badge(state, "Not judged"), (f": {one_line(job.reason, LONGEST_SENTENCE)}", "")]
    if job.help_waits:
        return [
            *badge(state, state.capitalize()),
            (": your help is stored, and the next attempt starts from it.", ""),
        ]
    tally = _tally(view)
    so_far = f"{tally} right so far." if tally else "no program yet for these examples."
    return [*badge(state, state.capitalize()), (f": {so_far}", "")]


def _because(verdict: Verdict, outcome: str, view: JobView) -> str:
    right, total = verdict.tests or (verdict.held_out_passed, verdict.held_out_total)
    tests = "tests on the oracle" if verdict.tests else "held-out tests"
    if outcome == "inconclusive":
        return one_line(verdict.inconclusive, LONGEST_SENTENCE) + "."
    if outcome == "unscored":
        return f"its tests have no known answers. It {'fits' if verdict.fitted else 'misses'} the examples."
    if outcome == "solved":
        passed = f"it passed all {total:,} {tests}" if total > 1 else "it passed the held-out test"
        # A verdict goes by the held-out tests alone, which a near miss or a direct answer can pass.
        return f"{passed}." if verdict.fitted else f"{passed}, though {_shortfall(verdict, view)}."
    failed = f"{total - right:,} of {total:,} {tests}" if total > 1 else "the held-out test"
    if view.best is None:
        return "no program was found."
    if right == total:  # a test that the method was shown no longer counts, yet it still refutes
        return "it gets a known case wrong."
    if outcome == "overfitted":
        return f"it fits the examples, but fails {failed}."
    return f"{_shortfall(verdict, view)}, and it fails {failed}."


def _shortfall(verdict: Verdict, view: JobView) -> str:
    tally = _tally(view)
    if view.best and view.best.source is None:
        return "its direct answer missed the example that was withheld to check it"
    if verdict.convincing:
        return "it takes a few examples to be wrong"
    if not tally or (view.best and view.best.fits):
        return "it does not fit all that the job knew"
    return f"it gets {tally} right"


def _tally(view: JobView) -> str:
    trials = view.best.trials if view.best else ()
    return f"{sum(t.passed for t in trials):,} of {words.count(len(trials), 'example')}" if trials else ""
