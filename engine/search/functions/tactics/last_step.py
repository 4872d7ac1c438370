"""One operation beyond the enumeration, tried on one row at a time.

The bank computes and keeps a whole column for each candidate. Here nearly every candidate is ruled out by its
first row, which costs a fortieth as much, so the search reaches one or two units of cost further.
"""

from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.constants import scalars
from engine.search.functions.goal import Goal, matches
from engine.search.functions.language.expressions import Expr, call, negation
from engine.search.functions.language.primitives import FAILED, Primitive
from engine.values import Json

CHOICES = (150, 1200, 5000, 15_000, 60_000)  # of arguments for each primitive, by level
PROBES = 40  # choices that show whether a primitive gives the right type at all
TRIAL_ROWS = 40
KEPT = 2
DEAR_LEVEL = 2
MAX_DEPTH = 1
DEFAULTS: tuple[Json, ...] = (0, -1, "", [])  # a step may fail where these are wanted: a guard is found later
STEPS_PER_TRIAL = 9
MET_IN_THE_MIDDLE = ("add", "subtract", "multiply", "larger", "smaller", "equal")  # by `lookup`

Trial = tuple[int, Json]  # a place in the bank's own columns, and the value that is wanted there
Choice = tuple[Entry, ...]


def before_comprehensions(attempt: Attempt) -> Iterable[Expr]:
    """At the higher levels, sums and counts over comprehensions may take all the steps that are left."""
    return _last_step(attempt, attempt.level) if attempt.level >= DEAR_LEVEL else ()


def after_comprehensions(attempt: Attempt) -> Iterable[Expr]:
    return _last_step(attempt, attempt.level) if attempt.level < DEAR_LEVEL else ()


def _last_step(attempt: Attempt, level: int) -> list[Expr]:
    goal, space = attempt.goal, attempt.space
    if attempt.depth > MAX_DEPTH + space.nesting or len(set(map(repr, goal.values))) < 2:
        return []
    return space.once(("last step", goal.key, level), lambda: list(_extensions(attempt, level)))


def _extensions(attempt: Attempt, level: int) -> Iterator[Expr]:
    goal, space = attempt.goal, attempt.space
    space.entries("any", level)
    trials = [(space.bank.place_of(goal.rows[n]), goal.values[n]) for n in _telling_rows(goal)]
    opposites = [(place, not wanted) for place, wanted in trials]
    types = (int, float) if goal.kind == "float" else (type(goal.values[0]),)
    for primitive, choices in space.bank.untried(attempt.cost_to_beat):
        if primitive.name in MET_IN_THE_MIDDLE:
            continue
        chosen = list(islice(choices, PROBES))
        if chosen and any(
            type(result) in types for result in _results(attempt, primitive, chosen, trials[0])
        ):
            chosen += islice(choices, CHOICES[level] // (1 + space.nesting))
            yield from _fitting(attempt, primitive, chosen, trials)
            if goal.kind == "bool":
                yield from map(negation, _fitting(attempt, primitive, chosen, opposites))


def _telling_rows(goal: Goal) -> list[int]:
    """Each output by turns, the rare and the long ones first, since few candidates give those by chance."""
    groups: dict[str, list[int]] = {}
    for position, value in enumerate(goal.values):
        groups.setdefault(repr(value), []).append(position)
    ordered = [groups[text] for text in sorted(groups, key=lambda text: (len(groups[text]), -len(text)))]
    return [n for turn in zip_longest(*ordered) for n in turn if n is not None][:TRIAL_ROWS]


def _results(attempt: Attempt, primitive: Primitive, choices: list[Choice], trial: Trial) -> list[Json]:
    attempt.space.meter.spend(STEPS_PER_TRIAL * len(choices))
    place = trial[0]
    return primitive.over(*([entry.values[place] for entry in entries] for entries in zip(*choices)))


def _fitting(attempt: Attempt, primitive: Primitive, left: list[Choice], trials: list[Trial]) -> list[Expr]:
    for trial in trials:
        results, wanted = _results(attempt, primitive, left, trial), trial[1]
        if float in map(type, scalars(wanted)):
            results = [wanted if matches(wanted, result) else result for result in results]
        allowed = (wanted, FAILED) if wanted in DEFAULTS and type(wanted) is not bool else (wanted,)
        if not (left := [args for args, result in zip(left, results) if result in allowed]):
            return []
    # As with `abs` of what is never negative, the step may change nothing.
    idle = [a.expr for args in left[:1] for a in args if all(a.values[n] == wanted for n, wanted in trials)]
    return idle + [call(primitive.name, *(arg.expr for arg in args)) for args in left[:KEPT]]
