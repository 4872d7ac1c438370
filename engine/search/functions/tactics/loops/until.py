"""Loops that change a number until a condition holds: the usual steps and tests are tried in turn."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.goal import matches
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.evaluate import Runner, Variables, runner
from engine.search.functions.language.expressions import (
    Expr,
    call,
    const,
    free_variables,
    negation,
    var,
)
from engine.search.functions.language.primitives import ERRORS
from engine.search.functions.tactics.loops.shapes import ONE, ZERO, arguments, each, is_due, loop_while
from engine.values import Json

VALUE, STEPS = var("value"), var("steps")
MAX_ARGUMENTS = 3
TRIAL_ROWS = 5
TRIAL_FUEL = 150
LARGEST = 1e30


class Stop(NamedTuple):
    """When a loop goes on, and what it gives in the end."""

    test: Expr
    holds: Runner
    result: Expr
    first_count: int


def repeated_step(attempt: Attempt) -> Iterator[Expr]:
    """A number is changed in the same way again and again: what it comes to, or how many steps that takes."""
    given = arguments(attempt, *NUMBERS) if is_due(attempt) else []
    goal = attempt.goal
    if not 0 < len(given) <= MAX_ARGUMENTS or len(set(goal.values)) < 3:
        return
    # Small counts are quick to try, but 0 and 1 come about in too many ways.
    by_output = {value: row for row, value in zip(goal.rows, goal.values)}
    trial = sorted(by_output.items(), key=lambda pair: (abs(pair[0]) < 2, abs(pair[0])))[:TRIAL_ROWS]
    for start in (*(leaf.expr for leaf in given), ZERO, ONE):
        others = [leaf for leaf in given if leaf.expr != start]
        stops = list(_stops(start, [leaf.expr for leaf in others]))
        for step in _steps(start, others):
            left, first, advance = stops, runner(start), runner(step)
            for wanted, row in trial:
                states = _trajectory(first, advance, attempt.space.rows[row])
                attempt.space.meter.spend(8 * len(states) + 10 * len(left))
                if not (left := _stopping_right(left, states, wanted)):
                    break
            yield from (_program(start, step, stop) for stop in left)


def _steps(start: Expr, others: list[Entry]) -> Iterator[Expr]:
    amounts = [leaf.expr for leaf in others]
    count = call("add", STEPS, ONE)
    for op in ("add", "subtract", "multiply", "floor_divide"):
        constants = [const(n) for n in ((1,) if op in ("add", "subtract") else (2, 3, 5, 10))]
        yield from (call(op, VALUE, amount) for amount in (*amounts, *constants, count))
    yield from (call("multiply", VALUE, const(rate)) for rate in (0.5, 0.9, 1.05, 1.1, 1.5))
    for rate in amounts:
        growths = (call("add", ONE, call("divide", rate, const(100))), call("add", ONE, rate))
        yield from (call("multiply", VALUE, growth) for growth in growths)
    if start.op != "const":
        digits, digit = call("digits", VALUE), var("digit")
        squares = each(digits, (digit,), call("square", digit))
        for summary in (call("sum", digits), call("product", digits), call("sum", squares)):
            yield from (summary, call("add", VALUE, summary), call("subtract", VALUE, summary))
        yield from (call("isqrt", VALUE), call("add", VALUE, call("reverse_digits", VALUE)))
        odd = (
            call("add", call("multiply", VALUE, const(3)), ONE),
            call("subtract", VALUE, ONE),
            call("add", VALUE, ONE),
        )
        half = call("floor_divide", VALUE, const(2))
        yield from (call("if", call("multiple", VALUE, const(2)), half, otherwise) for otherwise in odd)


def _stops(start: Expr, others: list[Expr]) -> Iterator[Stop]:
    tests = [call("greater", VALUE, const(n)) for n in (0, 1, 9)]
    tests += [call(op, VALUE, other) for op in ("less", "at_most", "greater", "at_least") for other in others]
    tests += [call("multiple", VALUE, divisor) for divisor in (const(2), const(10), *others)]
    tests += [call("less", STEPS, other) for other in others]
    if start.op != "const":
        tests += [call("less", VALUE, call("multiply", start, const(2)))]
        kinds = (call("prime", VALUE), call("is_square", VALUE), call("palindrome", call("str", VALUE)))
        tests += map(negation, kinds)
        tests += [call("or", call("equal", VALUE, start), negation(kind)) for kind in kinds]
    for test, (result, first) in product(tests, ((VALUE, 0), (STEPS, 0), (STEPS, 1), (STEPS, -1))):
        yield Stop(test, runner(test), result, first)


def _trajectory(first: Runner, advance: Runner, variables: Variables) -> list[Variables]:
    states: list[Variables] = []
    try:
        value = first(variables)
        while len(states) < TRIAL_FUEL and abs(value) < LARGEST:
            states.append(variables | {VALUE.text: value, STEPS.text: len(states)})
            if len(states) > 2 and value == states[-3][VALUE.text]:
                break  # it is going round in circles
            value = advance(states[-1])
    except ERRORS:
        pass
    return states


def _stopping_right(stops: list[Stop], states: list[Variables], wanted: Json) -> list[Stop]:
    """The output says after how many steps the loop must have ended."""
    reached = next((n for n, state in enumerate(states) if matches(wanted, state[VALUE.text])), -1)
    right = []
    for stop in stops:
        end = reached if stop.result == VALUE else wanted - stop.first_count
        try:
            if isinstance(end, int) and 0 <= end < len(states) and not stop.holds(states[end]):
                right += [stop] * all(map(stop.holds, reversed(states[:end])))
        except ERRORS:
            continue
    return right


def _program(start: Expr, step: Expr, stop: Stop) -> Expr:
    state = {VALUE: (start, step)}
    result = call("add", STEPS, const(stop.first_count)) if stop.first_count > 0 else stop.result
    result = call("subtract", STEPS, ONE) if stop.first_count < 0 else result
    if any(STEPS.text in free_variables(part) for part in (step, stop.test, result)):
        state[STEPS] = (ZERO, call("add", STEPS, ONE))
    return loop_while(stop.test, result, state)
