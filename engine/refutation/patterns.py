"""What a program's misses have in common, in a sentence."""

import math
from collections.abc import Callable, Iterator, Sequence

from engine.domain.shape import listed
from engine.quoting import brief
from engine.refutation.cases import Case
from engine.refutation.places import is_number, parts
from engine.values import Json, canonical, raised_type

LEAST_MISSES = 2
LEAST_FOR_INPUTS = 3  # fewer inputs have something in common by chance
STRAY_PASSES = 0.05  # the share of the passes that may have the same trait
MOST_TRAITS = 2
MOST_COMPARED = 500
MOST_LINES_NAMED = 20
FEW_ROWS = 0.15  # of a table; up to here, the rows may be what is wrong

Trait = tuple[str, Callable[[Json], bool]]


def pattern(cases: Sequence[Case]) -> str:
    misses = [case for case in cases if not case.passed]
    if len(misses) < LEAST_MISSES:
        return ""
    passes = [case.input for case in cases if case.passed]
    inputs = [case.input for case in misses][:MOST_COMPARED]
    found = [_of_outputs(misses), _of_inputs(inputs, passes[:: len(passes) // MOST_COMPARED + 1])]
    return f"Every miss {' and '.join(filter(None, found))}." if any(found) else ""


def odd_lines(cases: Sequence[Case]) -> str:
    """For a table whose rule fails a few rows."""
    lines = sorted(case.line for case in cases if not case.passed and case.line is not None)
    if not lines or len(lines) > max(1, FEW_ROWS * len(cases)):
        return ""
    named, others = [str(line) for line in lines[:MOST_LINES_NAMED]], len(lines) - MOST_LINES_NAMED
    which = listed(named + [f"{others:,} more"] * (others > 0), "and")
    return f"The rule holds except on {'line' if len(lines) == 1 else 'lines'} {which}."


def _of_outputs(misses: Sequence[Case]) -> str:
    pairs = [(case.expected, case.miss.got) for case in misses]
    if all(case.outcome.status == "timeout" for case in misses):
        return "runs out of time"
    for side, verb in ((1, "raises"), (0, "should raise")):
        if len(errors := {raised_type(pair[side]) for pair in pairs}) == 1 and None not in errors:
            return f"{verb} {errors.pop()}"
    if all(is_number(value) and abs(value) < 1e300 for pair in pairs for value in pair):
        return _of_numbers(pairs)
    if all(isinstance(value, str) for pair in pairs for value in pair):
        if all(expected.casefold() == got.casefold() for expected, got in pairs):
            return "differs only in letter case"
        if all("".join(expected.split()) == "".join(got.split()) for expected, got in pairs):
            return "differs only in white space"
    in_lists = all(isinstance(value, list) for pair in pairs for value in pair)
    if in_lists and all(sorted(map(canonical, a)) == sorted(map(canonical, b)) for a, b in pairs):
        return "has the right items in another order"
    return ""


def _of_numbers(pairs: Sequence[tuple[Json, Json]]) -> str:
    errors = [got - expected for expected, got in pairs]
    size = abs(errors[0])
    if all(math.isclose(abs(error), size, rel_tol=1e-4) for error in errors):
        in_cents = math.isclose(size, 0.01, rel_tol=1e-4) and all(round(e, 2) == e for e, _ in pairs)
        way = "too high" if min(errors) > 0 else "too low" if max(errors) < 0 else "off"
        return f"is {'one cent' if in_cents else f'{size:.6g}'} {way}"
    if not all(expected for expected, _ in pairs):
        return ""
    ratios = [got / expected for expected, got in pairs]
    if ratios[0] and all(math.isclose(ratio, ratios[0], rel_tol=1e-6) for ratio in ratios):
        return "has the wrong sign" if ratios[0] == -1 else f"is {ratios[0]:.6g} times the right answer"
    worst = max(abs(ratio - 1) for ratio in ratios)
    return f"is within {100 * worst:.2g}% (at most {max(map(abs, errors)):.3g} off)" if worst < 0.05 else ""


def _of_inputs(misses: Sequence[Json], passes: Sequence[Json]) -> str:
    if len(misses) < LEAST_FOR_INPUTS or len(passes) < len(misses):
        return ""
    shared = {name: holds for name, holds in _traits(misses) if all(map(holds, misses))}
    chosen: list[str] = []
    strays = list(passes)
    while shared and strays and len(chosen) < MOST_TRAITS:
        left = {name: [*filter(holds, strays)] for name, holds in shared.items()}
        best = min(left, key=lambda name: len(left[name]))
        if len(left[best]) > len(strays) / 2:
            break
        chosen, strays = [*chosen, best], left[best]
    return " and ".join(chosen) if len(strays) <= STRAY_PASSES * len(passes) else ""


def _traits(misses: Sequence[Json]) -> Iterator[Trait]:
    """What might be true of them all, the most telling first."""
    for name in misses[0] if isinstance(misses[0], dict) else [None]:
        values = [_field(value, name) for value in misses]
        subject = "an input" if name is None else name
        if len(set(map(canonical, values))) == 1:
            yield f"has {subject} = {brief(values[0])}", _among(name, values[0], values[0])
        elif all(map(is_number, values)):
            yield f"has {subject} from {min(values)} to {max(values)}", _among(name, min(values), max(values))
    for character in dict.fromkeys(_text(min(misses, key=lambda value: len(_text(value))))):
        if not (isinstance(misses[0], dict) and character.isalnum()):  # any few rows share some letter
            yield f"has {brief(character)} in its input", _containing(character)
    yield (
        "has a character outside printable ASCII",
        lambda v: not (_text(v).isascii() and _text(v).isprintable()),
    )


def _containing(character: str) -> Callable[[Json], bool]:
    return lambda value: character in _text(value)


def _among(name: str | None, low: Json, high: Json) -> Callable[[Json], bool]:
    def holds(value: Json) -> bool:
        item = _field(value, name)
        return bool(item == low or (is_number(item) and is_number(low) and low <= item <= high))

    return holds


def _field(value: Json, name: str | None) -> Json:
    return value.get(name) if name is not None and isinstance(value, dict) else value


def _text(value: Json) -> str:
    return "".join(part for _, part in parts(value) if isinstance(part, str))
