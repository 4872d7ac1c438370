"""Tries detours, likeliest first. Each is a puzzle of its own, with prepared inputs and undone outputs.

`max(int(text) for text in omissions(str(n)))` is far beyond the enumerator. But the output is always among
those numbers, which makes them the likeliest preparation, and what is left to find is `max`.
"""

import gc
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from engine.puzzle import Example, Puzzle
from engine.search.functions.bank import Entry
from engine.search.functions.climbing import attempts
from engine.search.functions.detours.clues import likeness
from engine.search.functions.detours.endings import NO_ENDING, Ending, endings
from engine.search.functions.detours.preparations import preparations
from engine.search.functions.kinds import usual_rows
from engine.search.functions.language.evaluate import evaluate
from engine.search.functions.language.expressions import INPUT, Expr, substitute, walk
from engine.search.functions.language.primitives import ERRORS, FAILED
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.plans import Hints, Plan, by_induction
from engine.search.functions.pruning import has_cases
from engine.search.functions.ranking import Ranking, goal_for, space_for
from engine.search.functions.sampling import first_sample
from engine.search.functions.space import Space, column
from engine.search.functions.variables import arguments_of
from engine.search.strands import Strand
from engine.values import Json

MAX_ROWS = 200
AMPLE_EXAMPLES = 50  # with fewer, many detours would fit by accident, and an oracle is about to give more
CLUE_ROWS = 24
PREPARATIONS = 1500
PAIRED = 60  # the preparations that are tried with every ending
RANKING_STEPS = 8_000_000
CLUE = 5  # what a detour's cost falls by, times what it gains in likeness to the outputs
SPENT = 0.5  # for keeping a variable that the ending may have accounted for
SAMPLE = 0.4
# The first so many detours are searched to this level, for this many steps each.
EFFORTS = ((6, 2, 5_000_000), (40, 1, 1_200_000), (PREPARATIONS, 0, 400_000))
LEAST_SHARE = 0.3  # of the examples with a usual output, which a rule must get right to be worth mending
KEPT = 3


class Detour(NamedTuple):
    cost: float
    variables: tuple[Expr, ...]
    ending: Ending

    def whole(self, program: Expr) -> Expr | None:
        """A program of the detour's puzzle, as one of the real one."""
        if len(self.variables) == 1:
            return self.ending.after(substitute(program, INPUT, self.variables[0]))
        fields = {Expr("field", (INPUT,), _name(n)): each for n, each in enumerate(self.variables)}
        uses = [node for node in walk(program) if node in fields or node == INPUT]
        if 2 * uses.count(INPUT) > len(uses):
            return None  # it uses the record as a whole
        return self.ending.after(_with_fields(program, fields))


def _name(place: int) -> str:
    return f"v{place:03}"


def _with_fields(expr: Expr, fields: dict[Expr, Expr]) -> Expr:
    return fields.get(expr) or expr._replace(args=tuple(_with_fields(arg, fields) for arg in expr.args))


def by_detours(ranking: Ranking, strand: Strand, hints: Hints) -> Plan:
    """The best that the detours give may still lack a guard or a case, which the ordinary search adds."""
    examples, found = ranking.puzzle.examples, list[Expr]()
    share = min(1, len(examples) / AMPLE_EXAMPLES) ** 2 if ranking.puzzle.has_oracle else 1
    meter = Meter(int(share * strand.steps))
    rows = usual_rows([example.output for example in examples])
    puzzle = ranking.puzzle.model_copy(
        update={"examples": tuple(examples[row] for row in rows[:: 1 + len(rows) // MAX_ROWS])}
    )
    given, turn = set(_arguments(puzzle)) if rows else set(), strand.detours or slice(0)
    with suppress(OutOfSteps):
        for place, (detour, inner) in islice(enumerate(_puzzles(puzzle, meter)), turn.start, None, turn.step):
            _, level, steps = next(effort for effort in EFFORTS if place < effort[0] or not effort[1])
            # Examples that are one turn of a loop apart stay so while only their outputs change.
            work = Strand(range(level + 1), steps, induction=int(set(detour.variables) == given))
            with suppress(*ERRORS):
                programs = list(_follow(detour, inner, work, meter))
                found += [each for each in programs if _is_promising(ranking, each, len(rows))]
                if any(_is_enough(ranking, each) for each in programs):
                    break
            gc.collect(0)  # the search has turned the collector off, and a detour's tables are of no more use
    best = [each.expr for each in ranking.ranked(found)[:KEPT]]
    surprises = ranking.finding(best[0]).wrong if best else ()
    return Plan(
        Hints((*best, *hints.programs), (*hints.helpers, *best)),
        first_sample(examples, surprises),
        strand.levels if best else range(1),
        EFFORTS[0][2],
    )


def _is_promising(ranking: Ranking, program: Expr, usual: int) -> bool:
    right = len(ranking.rows) - len(ranking.finding(program).wrong)
    return right >= LEAST_SHARE * usual and ranking.says_something(program)


def _is_enough(ranking: Ranking, program: Expr) -> bool:
    found = ranking.finding(program)
    return found.convincing and not has_cases(program)


def _ranked_detours(puzzle: Puzzle, meter: Meter) -> list[Detour]:
    examples = puzzle.examples[:: 1 + len(puzzle.examples) // (2 * CLUE_ROWS)][:CLUE_ROWS]
    found: list[Detour] = []
    if examples:
        goal = goal_for(examples, puzzle)
        space = space_for(puzzle, [{"x": example.input} for example in examples], goal, meter)
        given = tuple(column(expr, space.evaluate(expr)) for expr in _arguments(puzzle))
        with meter.limited_to(RANKING_STEPS), suppress(*ERRORS):
            found.extend(_detours(space, given, goal.values))
    return sorted(found, key=lambda detour: round(detour.cost, 3))


def _arguments(puzzle: Puzzle) -> list[Expr]:
    """A record's fields, or the members of a tuple that is not all of one type; or else the input."""
    whole, *inside = arguments_of(puzzle)
    members = [leaf.expr for leaf in inside if leaf.expr.args == (INPUT,)]
    return members if members and whole.kind in ("dict", "[mixed]") else [INPUT]


def _detours(space: Space, given: tuple[Entry, ...], outputs: list[object]) -> Iterator[Detour]:
    goals = [
        (ending, column(INPUT, ending.before(space.rows, outputs)))
        for ending in endings(space, given, outputs)
    ]
    likeliest = goals[:1] + sorted((each for each in goals if each[0].cost < 0), key=lambda g: g[0].cost)[:1]
    usual = max(likeness(each, goals[0][1]) for each in given)
    for place, prepared in enumerate(islice(preparations(space, given), PREPARATIONS)):
        variables = tuple(each.expr for each in prepared.variables)
        for ending, wanted in goals if place < PAIRED else likeliest:
            space.meter.spend(100 * len(outputs))
            gain = max(likeness(each, wanted) for each in prepared.newest or given) - usual
            price = prepared.cost + ending.cost - CLUE * max(gain, gain / 4)
            rest = tuple(each for each in variables if each not in ending.uses)
            if place or ending != NO_ENDING:
                yield Detour(price + SPENT * (rest != variables), variables, ending)
            if rest and rest != variables:
                yield Detour(price + SPENT * (ending.cost > 1), rest, ending)


def _puzzles(puzzle: Puzzle, meter: Meter) -> Iterator[tuple[Detour, Ranking]]:
    """The detours' own puzzles, but for those whose preparation loses what the outputs depend on."""
    rows = [{"x": example.input} for example in puzzle.examples]
    for detour in _ranked_detours(puzzle, meter):
        meter.spend(300 * len(rows))
        columns = [evaluate(expr, rows) for expr in detour.variables]
        outputs = detour.ending.before(rows, [example.output for example in puzzle.examples])
        with suppress(*ERRORS):
            examples = tuple(
                Example(
                    input=dict(zip(map(_name, range(len(values))), values)) if values[1:] else values[0],
                    output=output,
                )
                for *values, output in zip(*columns, outputs)
                if FAILED not in (*values, output)
            )
            domain: Json = {} if puzzle.has_oracle else None
            inner = Puzzle(kind="value", examples=examples, comparison=puzzle.comparison, domain=domain)
            inputs = column(INPUT, [example.input for example in examples])
            ranking = Ranking(inner, [{"x": value} for value in inputs.values])
            if examples and (not puzzle.has_oracle or ranking.goal.is_determined_by([inputs])):
                yield detour, ranking


def _follow(detour: Detour, ranking: Ranking, strand: Strand, meter: Meter) -> Iterator[Expr]:
    """The detour's best fits, or its nearest miss, as programs of the real puzzle."""
    loops: list[Expr] = []
    if strand.induction:
        with meter.limited_to(strand.steps):
            loops = by_induction(ranking, meter, strand.induction)
    sample = first_sample(ranking.puzzle.examples, (), SAMPLE)
    plan = Plan(Hints(tuple(loops)), sample, strand.levels, min(strand.steps, meter.left))
    *_, (attempt, left) = attempts(ranking, plan)
    yield from filter(None, map(detour.whole, attempt.fits[:2] or attempt.near_misses[:1]))
    meter.spend(plan.steps - left + 1)
