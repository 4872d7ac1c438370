"""What a job found: the verdict, what it rests on, the rule, the misses, and what to do next."""

from app.view import cases, code
from app.view.job import JobView
from app.view.lines import Line, heading, one_line, side_by_side, wrap, wrap_all
from app.view.states import PEEKED, badge, job_state, past_verdict, verdict_sign
from app.view.trials import grid_blocks, width_wanted
from engine.events.lifecycle import Verdict
from engine.reports import wording as words
from engine.state import FAILED, JobState, RunState, job_settings

MISSES_FIRST = 6  # shown before the program, where it cannot stand beside them
EXAMPLES_SHOWN = 30  # the Examples tab has them all
ROWS_OF_MISSES = 4  # that a long program must leave in the task's pane
ROOM_FOR_CODE = 50  # columns
LONGEST_SENTENCE = 2000
_LABEL = 10  # cells


def answer(run: RunState, job: JobState, view: JobView, width: int, height: int, digits: bool) -> list[Line]:
    top = [*wrap(headline(run, job, view), width, 2), *wrap_all(_facts(job, view), width, _LABEL), []]
    source = view.best.source if view.best else None
    size = max(width_wanted(view), width // 2)
    beside = source is not None and width - size - 3 >= ROOM_FOR_CODE
    size, spare = (size, width - size - 3) if beside else (width, width)
    program = [heading("Program", spare), *code.listing(source, spare), []] if source else []
    if job.kind == "grid":
        blocks = grid_blocks(view, size, max(height - len(top), height // 2), digits)
        first, rest = blocks[0] + [[]], [line for block in blocks[1:] for line in (*block, [])]
    else:
        first, rest = _value_evidence(view, size, None if beside else MISSES_FIRST)
    body = side_by_side([first + rest, program], width, gap=3) if beside else first + program + rest
    return top + body + _further_grounds(job, width)


def _further_grounds(job: JobState, width: int) -> list[Line]:
    if (verdict := job.verdict) is None:
        return []
    said = [*filter(None, (verdict.rests_on, verdict.inconclusive, *verdict.warnings))]
    rest = (sentence for sentence in words.grounds(job) if not any(text in sentence for text in said))
    lines = ([(one_line(sentence, LONGEST_SENTENCE), "muted")] for sentence in rest)
    return [heading("Grounds", width), *wrap_all(lines, width)]


def glimpse(run: RunState, job: JobState, view: JobView, width: int, height: int, digits: bool) -> list[Line]:
    """The answer in a few rows. The puzzle or the program is always among them."""
    rule = [(one_line(_rule(job, view), LONGEST_SENTENCE), "accent")]
    said = [*wrap(headline(run, job, view), width, 2), *(wrap(rule, width) if rule[0][0] else [])]
    top = _at_most(said, max(2, height // 3))
    if job.kind == "grid":
        blocks = grid_blocks(view, width, height - len(top), digits)
        return top + side_by_side(blocks[:6], width, gap=5)
    source = view.best.source if view.best else None
    program = code.listing(source, width, dense=True) if source else []
    misses, examples = _value_evidence(view, width, None)
    room = max(3, height - len(top) - ROWS_OF_MISSES * bool(misses))
    if source and len(program) > room:  # helpers give way before the function that calls them
        program = _at_most(
            code.listing(code.definition(source, view.task.puzzle.entry), width, dense=True), room
        )
    return top + program + misses + examples


def _at_most(lines: list[Line], count: int) -> list[Line]:
    return lines if len(lines) <= count else [*lines[: count - 1], [*lines[count - 1], (" …", "muted")]]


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


def _rule(job: JobState, view: JobView) -> str:
    if (best := view.best) is None:
        return ""
    if view.only_returns_input(best):
        return "It only returns its input" + ("." if best.fits else ": no rule was found.")
    return job.verdict.explanation if job.verdict and job.verdict.explanation else best.explanation


def _facts(job: JobState, view: JobView) -> list[Line]:
    verdict = job.verdict
    facts = [
        ("Rests on", _rests_on(job, verdict) if verdict else "", ""),
        ("Rule", _rule(job, view), "accent"),
        ("Misses", verdict.pattern if verdict else "", ""),
        ("Before", ", then ".join(past_verdict(job, each) for each in view.earlier), "muted"),
        *(("Warning", warning, "warn") for warning in (verdict.warnings if verdict else view.task.warnings)),
    ]
    return [
        [(label.ljust(_LABEL), "muted"), (one_line(text, LONGEST_SENTENCE), tone)]
        for label, text, tone in facts
        if text
    ]


def _rests_on(job: JobState, verdict: Verdict) -> str:
    """Runs of the first release have no such line of their own."""
    if verdict.rests_on or verdict.solved is None:
        return verdict.rests_on
    tests = words.count(verdict.held_out_total, "held-out test")
    if verdict.peeked:
        return f"{tests}, which the method could consult."
    seen = f"{verdict.held_out_seen:,} of which it had asked the oracle about"
    attempts = ", with two attempts at each" if job.kind == "grid" else ""
    return f"{tests}, {seen if verdict.held_out_seen else 'unseen by the method'}{attempts}."


def _value_evidence(view: JobView, width: int, most: int | None) -> tuple[list[Line], list[Line]]:
    """What comes before the program, which is the first few misses, and what comes after it."""
    misses = cases.misses(view)
    first, later = misses[:most], misses[most:] if most else []
    others = [case for case in cases.on_examples(view, view.best) if case.passed is not False]

    def table(title: str, rows: list[cases.Case], note: str = "") -> list[Line]:
        head = heading(title, width, [(note, "muted")] if note else [])
        return [head, *cases.table(rows, view.task.puzzle, width), []] if rows else []

    return (
        table("Misses", first, f"{len(first)} of {len(misses):,}; the rest are below" * bool(later)),
        table("More misses", later)
        + table("Other examples" if misses else "Examples", others[:EXAMPLES_SHOWN]),
    )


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
