"""What a job found: the verdict, what it rests on, the rule, and the misses."""

from app.view.drawing import code
from app.view.drawing.lines import Line, heading, one_line, side_by_side, wrap, wrap_all
from app.view.job import cases
from app.view.job.headline import LONGEST_SENTENCE, headline
from app.view.job.state import JobView
from app.view.job.trials import grid_blocks, width_wanted
from app.view.states import past_verdict
from engine.events.lifecycle import Verdict
from engine.reports import wording as words
from engine.state import JobState, RunState

FEWEST_MISSES = 3  # shown before the program, where it cannot stand beside them
TABLE_FRAME = 3  # rows: a heading, the titles and a gap
EXAMPLES_SHOWN = 30  # the Examples tab has them all
ROWS_OF_MISSES = 4  # that a long program must leave in the task's pane
ROOM_FOR_CODE = 50  # columns
_LABEL = 10  # cells
_NEAR_MISS = "Best try"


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
        most = max(FEWEST_MISSES, height - len(top) - len(program) - TABLE_FRAME)
        first, rest = _value_evidence(view, size, None if beside else most)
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
    said = wrap(headline(run, job, view), width, 2)
    if rule := one_line(_rule(job, view), LONGEST_SENTENCE):
        said += wrap([(f"{_NEAR_MISS}: " * _is_near_miss(job, view), "muted"), (rule, "accent")], width)
    top = _at_most(said, max(3, height // 3))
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
    lines = top + program + misses
    return lines + examples if height - len(lines) >= TABLE_FRAME else lines


def _at_most(lines: list[Line], count: int) -> list[Line]:
    return lines if len(lines) <= count else [*lines[: count - 1], [*lines[count - 1], (" …", "muted")]]


def _rule(job: JobState, view: JobView) -> str:
    if (best := view.best) is None:
        return ""
    if view.only_returns_input(best):
        return "It only returns its input" + ("." if best.fits or not job.verdict else ": no rule was found.")
    return job.verdict.explanation if job.verdict and job.verdict.explanation else best.explanation


def _is_near_miss(job: JobState, view: JobView) -> bool:
    """Its sentence must not be taken for the rule."""
    best, trusted = view.best, job.solved or (job.verdict and job.verdict.convincing)
    return best is not None and not (trusted or best.fits or best.convincing or view.only_returns_input(best))


def _facts(job: JobState, view: JobView) -> list[Line]:
    verdict = job.verdict
    facts = [
        ("Rests on", _rests_on(job, verdict) if verdict else "", ""),
        (_NEAR_MISS if _is_near_miss(job, view) else "Rule", _rule(job, view), "accent"),
        ("Your edit", _fate_of_edit(view) if verdict else "", "warn"),
        ("Misses", verdict.pattern if verdict else "", ""),
        ("Before", ", then ".join(past_verdict(job, each) for each in view.earlier), "muted"),
        *(("Warning", warning, "warn") for warning in (verdict.warnings if verdict else view.task.warnings)),
    ]
    return [
        [(label.ljust(_LABEL), "muted"), (one_line(text, LONGEST_SENTENCE), tone)]
        for label, text, tone in facts
        if text
    ]


def _fate_of_edit(view: JobView) -> str:
    """The program that is shown must not be taken for the person's, if it is not."""
    yours = [each for name, each in view.candidates.items() if name.startswith("start/yours")]
    if not yours or view.best is None or view.best.source == yours[-1].source:
        return ""
    wrong = sum(not trial.passed for trial in yours[-1].trials)
    fate = f"It missed {words.count(wrong, 'case')}, so the" if wrong else "The"
    return f"{fate} hunt went on, and this program is another. Yours is on the Code tab."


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
