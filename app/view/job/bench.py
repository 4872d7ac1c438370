"""What a person's own program or input comes to, before it is handed to the job."""

import ast
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from app.view.drawing import code
from app.view.drawing.columns import aligned
from app.view.drawing.grids import Picture, picture_row
from app.view.drawing.lines import Line, heading, one_line, paragraph, wrap, wrap_all
from app.view.drawing.values import input_text, value_text
from app.view.job import cases
from app.view.job.state import JobView
from app.view.names import candidate_name
from engine import domain, scoring
from engine.candidates import Candidate
from engine.oracles.oracle import OracleReply
from engine.puzzle import Puzzle
from engine.refutation.cases import Case
from engine.reports import wording as words
from engine.tasks.task import Task
from engine.values import Json
from sandbox.results import Outcome

MOST_GRIDS = 6
LONGEST_INPUT = 5000  # characters that a field starts with
WHOLE = ""  # the name of the one field, where the input has no named parts


def scored(results: Sequence[Case], puzzle: Puzzle, width: int, height: int, digits: bool) -> list[Line]:
    wrong = [case for case in results if not case.passed]
    known = words.count(len(results), "known case")
    tally: Line = [(f"✗ Wrong on {len(wrong):,} of {known}.", "bad")]
    if not wrong:
        tally = [(f"✓ Right on all {known}. ", "good"), ("ctrl+s", "key"), (" hands it in to be judged.", "")]
    if results and results[-1].outcome.status == "timeout":
        tally.append((" It ran out of time, so later cases were not tried.", "bad"))
    lines = wrap(tally, width, 2)
    if error := next((case.miss.error for case in wrong if "\n" in case.miss.error.strip()), ""):
        lines += wrap_all(paragraph(error, "bad"), width)
    if puzzle.kind == "value":
        return lines + cases.table([_row(case) for case in results], puzzle, width)
    for case in [*wrong, *(case for case in results if case.passed)][:MOST_GRIDS]:
        pictures = [Picture("input", case.input), Picture("expected", case.expected)]
        pictures.append(Picture("got", case.outcome.value, case.expected))
        lines += [*picture_row(pictures, width, height - 1, digits), []]
    return lines


def _row(case: Case) -> cases.Case:
    return cases.Case(case.passed, case.input, value_text(case.expected), _said(case.outcome))


def _said(outcome: Outcome) -> str:
    answers = scoring.behaviour(outcome)
    return value_text(answers[0]) if answers else cases.last_line(outcome.message or outcome.status)


@dataclass(frozen=True)
class Try:
    input: Json
    reply: OracleReply | None  # None where there is no oracle
    answers: Sequence[tuple[Candidate, Outcome]]


def invitation(task: Task, programs: int) -> str:
    asked = words.count(programs, "program")
    if (schema := task.puzzle.domain) is None:
        return f"Enter runs {asked} on this input. A table has no oracle to say which is right."
    return f"Enter asks the oracle and {asked} about this input, which is {domain.describe(schema)}."


def tried(tries: Sequence[Try], puzzle: Puzzle, width: int) -> list[Line]:
    lines: list[Line] = []
    for each in tries:
        rows = [_oracle_row(each.reply)] if each.reply else []
        rows += [_rival_row(candidate, outcome, each.reply, puzzle) for candidate, outcome in each.answers]
        # The rule gives way, so that no answer is cut for it.
        table = aligned([row[:3] for row in rows], width)
        lines += [heading(input_text(each.input), width)]
        lines += [*([*start, ("  ", ""), *row[3]] for start, row in zip(table, rows)), []]
    return lines


def _oracle_row(reply: OracleReply) -> list[Line]:
    answer = (
        (f"! {one_line(reply.failure)}", "bad") if reply.failure else (value_text(reply.output), "accent")
    )
    return [[], [("the oracle", "title")], [answer], []]


def _rival_row(
    candidate: Candidate, outcome: Outcome, reply: OracleReply | None, puzzle: Puzzle
) -> list[Line]:
    sign = (" ", "")
    if reply and not reply.failure:
        sign = ("✓", "good") if scoring.passes(puzzle, reply.output, outcome) else ("✗", "bad")
    body = code.definition(candidate.source or "", puzzle.entry).partition("\n")[2]
    rule = one_line(candidate.explanation or body)
    return [[sign], [(candidate_name(candidate.id), "")], [(_said(outcome), sign[1])], [(rule, "muted")]]


def first_input(view: JobView) -> Json:
    """One to start from: a miss, since that is where a person will want to look."""
    known = [*cases.misses(view), *cases.on_examples(view, view.best)]
    if known or view.task.puzzle.domain is None:
        return known[0].input if known else None
    return domain.boundary_inputs(view.task.puzzle.domain)[0]


def input_fields(like: Json, task: Task) -> list[tuple[str, str, str]]:
    """The name, label and first text of each field."""
    if _has_named_parts(like, task):
        return [(name, name, value_text(value, LONGEST_INPUT)) for name, value in like.items()]
    return [(WHOLE, task.puzzle.input_name or "input", value_text(like, LONGEST_INPUT))]


def _has_named_parts(like: Json, task: Task) -> bool:
    schema = task.puzzle.domain
    if not isinstance(like, dict) or not like or WHOLE in like:
        return False
    return schema is None or like.keys() == schema.get("properties", {}).keys()


def read_input(typed: Mapping[str, str], like: Json) -> Json:
    if WHOLE in typed:
        return _read_value(typed[WHOLE], like)
    return {name: _read_value(text, like[name]) for name, text in typed.items()}


def _read_value(text: str, like: Json) -> Json:
    """JSON, or Python as the screens show it. What is neither is text, as is 12 where a text is wanted."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            value = json.loads(json.dumps(parse(text.strip()), allow_nan=False))
            if isinstance(like, float) and type(value) is int:
                return float(value)
            return text if isinstance(like, str) and not isinstance(value, str | None) else value
    return text
