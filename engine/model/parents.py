"""Earlier attempts as a prompt shows them: each thing once, and only as much as a model may know."""

import io
import tokenize
from collections.abc import Iterable, Sequence

from engine.candidates import Candidate, Helper
from engine.proposers import feedback, showing
from engine.puzzle import Puzzle
from engine.syntax import parse, spans
from engine.values import Frozen, Json, canonical

FAILURES_SHOWN = 10
TRIED_SHOWN = 3  # beside the parents
LONGEST_IDEA, LONGEST_TRIED, LONGEST_PROGRAM = 300, 150, 20_000  # characters
# Characters, nearest miss first. A near miss takes few, and the places of a wild one teach little.
ROOM_FOR_PLACES = 200


class Failure(Frozen):
    text: str
    marked: str = ""  # a grid's wrong cells, as returned>expected


class Answer(Frozen):
    grid: Json  # None if there was none, or if it was right, and so is the hidden output itself
    right: bool | None


class Report(Frozen):
    idea: str
    source: str | None = None
    tried: int = 0  # examples
    passed: int = 0
    failures: tuple[Failure, ...] = ()
    like: int | None = None  # the number of an earlier report with the same results
    answers: tuple[Answer, ...] = ()  # for each test input

    @property
    def passes(self) -> bool:
        return 0 < self.tried == self.passed


class Tried(Frozen):
    """Attempts that came to the same thing."""

    idea: str
    times: int
    passed: int  # examples


def reports(
    parents: Sequence[Candidate], puzzle: Puzzle, library: Sequence[Helper], *, peek: bool
) -> list[Report]:
    distinct: dict[str, Candidate] = {}
    for parent in parents:
        distinct.setdefault(parent.source or canonical(parent.answers), parent)
    found: list[Report] = []
    for parent in distinct.values():
        idea = _idea(parent, LONGEST_IDEA)
        if parent.source is None:
            found.append(Report(idea=idea, answers=_answers(parent, puzzle, peek)))
            continue
        trials, failures = parent.trials[: len(puzzle.examples)], _failures(parent, puzzle)
        alike = (n for n, each in enumerate(found, 1) if failures and each.failures == failures)
        # A model's comments retell its idea. A person's may say more, and an error counts their lines.
        keeps_comments = parent.call is None or any(trial.error for trial in trials)
        source = own_code(parent.source, library)
        found.append(
            Report(
                idea=idea,
                source=source if keeps_comments else _uncommented(source),
                tried=len(trials),
                passed=sum(trial.passed for trial in trials),
                failures=failures,
                like=next(alike, None),
            )
        )
    return found


def tried(candidates: Sequence[Candidate], parents: Sequence[Candidate]) -> list[Tried]:
    """The latest of the different things that were tried, oldest first, and how often the parents were."""
    usable = [each for each in candidates if each.source is not None or each.answers is not None]
    results, shown = [*map(_results, usable)], [*map(_results, parents)]
    repeats = sum(each in shown for each in results)
    found: list[Tried] = []
    for candidate, result in zip(usable[::-1], results[::-1]):
        if result not in shown and len(found) < TRIED_SHOWN:
            shown.append(result)
            idea, passed = _idea(candidate, LONGEST_TRIED), sum(trial.passed for trial in candidate.trials)
            found.insert(0, Tried(idea=idea, times=results.count(result), passed=passed))
    if repeats > len(parents):
        found.append(Tried(idea="the very results that are shown above", times=repeats, passed=0))
    return found


def library_code(library: Sequence[Helper]) -> str:
    """A helper carries those that it calls, so the same definition may stand in several."""
    return "\n\n".join(dict.fromkeys(_statements(helper.source for helper in library)))


def own_code(source: str, library: Sequence[Helper]) -> str:
    """Without the library's definitions, which were copied into it, and which the prompt shows anyway."""
    listed = {text for text in _statements(helper.source for helper in library) if text.startswith("def ")}
    parts = _statements([source]) if listed else []
    if listed.intersection(parts):
        source = "\n\n".join(part for part in parts if part not in listed)
    return showing.shortened(source.strip(), LONGEST_PROGRAM)


def _results(candidate: Candidate) -> object:
    return candidate.answers or [(trial.passed, trial.output) for trial in candidate.trials]


def _uncommented(source: str) -> str:
    """Without the lines that are blank or only a comment. Those inside a string stay."""
    lines = io.StringIO(source).readlines()
    for token in tokenize.generate_tokens(io.StringIO(source).readline) if parse(source) else ():
        if token.type in (tokenize.COMMENT, tokenize.NL) and not token.line[: token.start[1]].strip():
            lines[token.start[0] - 1] = ""
    return "".join(lines).rstrip()


def _statements(sources: Iterable[str]) -> list[str]:
    return [text.strip() for source in sources for _, text in spans(source)]


def _idea(candidate: Candidate, most: int) -> str:
    """Its rule, or else the end of its reasoning, where the conclusion stands."""
    if candidate.explanation:
        return showing.shortened(candidate.explanation, most)
    reasoning = " ".join(candidate.reasoning.split())
    return reasoning if len(reasoning) <= most else "... " + reasoning[-most:].partition(" ")[2]


def _failures(program: Candidate, puzzle: Puzzle) -> tuple[Failure, ...]:
    failed = [
        (n, *pair) for n, pair in enumerate(zip(puzzle.examples, program.trials), 1) if not pair[1].passed
    ]
    if puzzle.kind == "value":
        return tuple(Failure(text=feedback.value_failure(e, t)) for _, e, t in failed[:FAILURES_SHOWN])
    found, room = {}, ROOM_FOR_PLACES
    for number, example, trial in sorted(failed[:FAILURES_SHOWN], key=lambda each: -each[2].closeness):
        text, grid = (
            feedback.grid_failure(number, example, trial, places=room > 0),
            showing.small_grid(trial.output),
        )
        found[number] = Failure(text=text, marked=showing.marked(grid, example.output) if grid else "")
        room -= len(text)
    return tuple(found[number] for number in sorted(found))


def _answers(parent: Candidate, puzzle: Puzzle, peek: bool) -> tuple[Answer, ...]:
    verdicts: list[bool | None] = [trial.passed for trial in parent.trials]
    unmarked: list[bool | None] = [None] * (len(puzzle.test_inputs) - len(verdicts))
    verdicts = verdicts + unmarked if peek else unmarked + verdicts  # a withheld example is last
    return tuple(
        Answer(grid=None if right else showing.small_grid(grid), right=right)
        for grid, right in zip(parent.answers or (), verdicts)
    )
