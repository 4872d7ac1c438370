"""Where programs that fit a table equally well part ways. There is no box to ask, so the user is told."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from engine.puzzle import Puzzle
from engine.quoting import brief
from engine.refutation import clues, texts
from engine.refutation.cases import Case, Execute, Runner
from engine.refutation.places import Place, is_number, parts, replaced
from engine.syntax import parse
from engine.values import Json, canonical

PLAUSIBLE_INPUTS = 600
MOST_ROWS = 2000  # on which a rival must do as well


async def ambiguity(
    puzzle: Puzzle, sources: Sequence[str], rows: Sequence[Case], unscored: Sequence[Json], execute: Execute
) -> str:
    """The first of `sources` gave `rows`, and the others are its rivals."""
    right = [(case.input, case.expected) for case in rows if case.passed][:MOST_ROWS]
    ours, *rivals = (Runner(source, puzzle, execute) for source in sources)
    for rival in rivals if right else ():
        if not all(case.passed for case in await rival.cases(right, until_stuck=True)):
            continue
        named = clues.gather(clue for each in (ours, rival) for clue in clues.of_program(parse(each.source)))
        inputs = [*unscored[:MOST_ROWS], *_plausible([case.input for case in rows], named, Random(0))]
        answers = [await each.outcomes(inputs, until_stuck=True) for each in (ours, rival)]
        for value, one, other in zip(inputs, *answers):
            if one.status == other.status == "value" and not puzzle.comparison.matches(
                one.value, other.value
            ):
                return (
                    f"the examples do not settle the rule: for {brief(value, 200)} this program gives "
                    f"{brief(one.value)}, and another that fits as well gives {brief(other.value)}; "
                    "add an example like that"
                )
    return ""


def _plausible(inputs: Sequence[Json], named: clues.Clues, rng: Random) -> list[Json]:
    """Rows with one cell changed for another like those of its column."""
    columns: dict[Place, list[Json]] = {}
    for value in inputs[:MOST_ROWS]:
        for place, part in parts(value):
            columns.setdefault(place, []).append(part)
    changed = []
    for _ in range(PLAUSIBLE_INPUTS):
        value = rng.choice(inputs[:MOST_ROWS])
        cells = [(place, part) for place, part in parts(value) if not isinstance(part, dict)]
        for place, cell in rng.sample(cells, min(1, len(cells))):
            changed.append(replaced(value, place, rng.choice([*_like(cell, columns[place], named, rng)])))
    known = set(map(canonical, inputs))
    return [value for value in changed if canonical(value) not in known]


def _like(cell: Json, column: Sequence[Json], named: clues.Clues, rng: Random) -> Iterator[Json]:
    yield (other := rng.choice(column))
    if is_number(cell) and is_number(other):
        numbers = list(filter(is_number, column))
        low, high = min(numbers), max(numbers)
        yield (cell + other) // 2 if type(cell + other) is int else round((cell + other) / 2, 2)
        yield from (type(cell)(number) for number in named.numbers if low <= number <= high)
    elif isinstance(cell, str) and isinstance(other, str) and len(set(map(str, column))) > len(column) / 2:
        yield texts.in_same_format(cell, clues.Clues(), rng) if not re.search("[0-9]", cell) else cell
        # The opening of one cell and the rest of another, cut between words, so a part is added or left out.
        starts = [
            [m.start() for m in re.finditer(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+", text)] for text in (cell, other)
        ]
        if all(starts):
            at = rng.randrange(len(starts[0]))
            theirs = starts[1][max(0, min(at + rng.choice((-1, 0, 1)), len(starts[1]) - 1))]
            yield cell[: starts[0][at]] + other[theirs:]
