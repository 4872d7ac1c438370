"""Hidden functions that need no checkout. Their cases are the same in every run."""

from random import Random

from engine.domain import Schema
from engine.oracles import hidden_functions
from engine.oracles.built_in import BuiltInBox
from engine.puzzle import Example, Puzzle
from engine.tasks.held_out import draw_inputs, lopsided_tests, pick_visible
from engine.tasks.suites.schemas import integers, lists, strings
from engine.tasks.suites.suite import Suite, TaskEntry
from engine.tasks.task import Task
from engine.values import Json, canonical, digest, raises

TESTS = 60
_POINT = lists(integers(-15, 15), 2, 2)
_GROUPS: dict[str, dict[str, Schema]] = {
    "numbers": {
        "digit_sum": integers(0, 999_999),
        "leap_year": integers(1600, 2400),
        "parking_fee": integers(0, 720),
        "collatz_steps": integers(1, 500),
        "least_common_multiple": lists(integers(1, 60), 2, 2),
        "fahrenheit": {"type": "number", "minimum": -90, "maximum": 60},
    },
    "lists": {
        "spread": lists(integers(-50, 50), 1, 9),
        "even_squares": lists(integers(-12, 12), 0, 9),
        "first_occurrences": lists(integers(0, 7), 0, 10),
        "runner_up": lists(integers(0, 30), 1, 8),
        "clamped_balance": lists(integers(-9, 9), 1, 10),
        "count_peaks": lists(integers(0, 20), 1, 12),
        "longest_rise": lists(integers(0, 20), 0, 10),
    },
    "strings": {
        "initials": strings("a-z ", 0, 24),
        "drop_vowels": strings("a-z", 0, 14),
        "shift_letters": strings("a-z", 0, 10),
        "run_lengths": strings("a-c", 0, 12),
        "luhn_valid": strings("0-9", 2, 8),
    },
    "points": {
        "box_perimeter": lists(_POINT, 1, 6),
        "nearest_to_origin": lists(_POINT, 1, 6),
        "doubled_area": lists(_POINT, 3, 6),
    },
}


def _entries() -> list[TaskEntry]:
    return [TaskEntry(name, group) for group, names in _GROUPS.items() for name in names]


def _answer(name: str, value: Json) -> Json:
    try:
        return getattr(hidden_functions, name)(value)
    except Exception as error:
        return raises(type(error).__name__)


def _task(name: str) -> Task:
    group = next(group for group, names in _GROUPS.items() if name in names)
    schema = _GROUPS[group][name]
    inputs, spare = draw_inputs(schema, TESTS, Random(name))
    outputs = tuple(_answer(name, value) for value in inputs)
    examples = pick_visible([Example(input=value, output=_answer(name, value)) for value in spare])
    return Task(
        id=name,
        suite="functions",
        group=group,
        data_version=digest(canonical([inputs, outputs, spare]))[:7],
        puzzle=Puzzle(kind="value", examples=examples, domain=schema),
        held_out_inputs=tuple(inputs),
        held_out_outputs=outputs,
        oracle=BuiltInBox(function=name),
        warnings=lopsided_tests(outputs),
    )


SUITE = Suite(
    "functions",
    "built-in hidden functions over numbers, lists, strings and points",
    _entries,
    lambda names: [_task(name) for name in names],
)
