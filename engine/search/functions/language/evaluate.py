"""Runs an expression, within the limits that its primitives set."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile

from engine.search.functions.language.expressions import KEYED, LOOPS, Binder, Expr
from engine.search.functions.language.primitives import ERRORS, FAILED, PRIMITIVES, Primitive
from engine.values import Json, raises

Variables = dict[str, Json]
Runner = Callable[[Variables], Json]

LARGEST_STATE = 10**400  # a loop that squares its state would otherwise fill the memory
LONGEST_STATE = 20_000  # as would one that doubles a text or a list
FUEL = 1000  # a `while` loop that needs more rounds counts as failed


class _Raised(Exception):
    """The program raised an error on purpose."""


class _Refused(ValueError):
    """A primitive's `when` did not hold. The text is its `error`."""


def evaluate(expr: Expr, rows: list[Variables]) -> list[Json]:
    """The value of `expr` for each set of variables, or FAILED."""
    run = runner(expr)
    results = []
    for variables in rows:
        try:
            results.append(run(variables))
        except _Raised as error:
            results.append(raises(str(error)))
        except ERRORS:
            results.append(FAILED)
    return results


def with_errors(expr: Expr, results: list[Json], rows: Mapping[int, Variables]) -> list[Json]:
    """`results`, in which a failure on one of `rows` becomes the error that Python would raise there.

    So `x[0]` needs no guard to match a function that raises IndexError on an empty list.
    """
    if not (failed := [place for place in rows if results[place] is FAILED]):
        return results
    run, results = runner(expr), list(results)
    for place in failed:
        try:
            run(rows[place])
        except (_Raised, *ERRORS) as error:
            name = str(error) if isinstance(error, _Raised | _Refused) else type(error).__name__
            results[place] = raises(name) if name else FAILED
    return results


def outputs(expr: Expr, inputs: list[Json]) -> list[Json]:
    """What the whole program `expr` gives for each input."""
    return evaluate(expr, [{"x": value} for value in inputs])


def bind(binder: Binder, items: Json, variables: Variables) -> Iterator[Variables]:
    """The variables inside a comprehension, for each item in turn."""
    for index, item in enumerate(items):
        inner = {**variables, binder.counter: index}
        if len(binder.items) == 1:
            inner[binder.items[0]] = item
        else:
            inner.update(zip(binder.items, item, strict=True))
        yield inner


def runner(expr: Expr) -> Runner:
    args = [runner(arg) for arg in expr.args]
    if expr.op in PRIMITIVES:
        return _primitive(PRIMITIVES[expr.op], args)
    if expr.op == "each":
        binder, (source, body, test) = Binder.of(expr), args
        return lambda env: [body(inner) for inner in bind(binder, source(env), env) if test(inner)]
    if expr.op in KEYED:
        return _keyed(expr.op, Binder.of(expr).items[0], *args)
    if expr.op == "while":
        return _while(Binder.of(expr).state, args)
    if expr.op in LOOPS:
        return _loop(expr, args)
    return _plain_form(expr, args)


def _primitive(primitive: Primitive, args: list[Runner]) -> Runner:
    apply = primitive.apply

    def run(env: Variables) -> Json:
        result = apply(*[arg(env) for arg in args])
        if result is FAILED:
            raise _Refused(primitive.error)
        return result

    return run


def _plain_form(expr: Expr, args: list[Runner]) -> Runner:
    text = expr.text
    match expr.op:
        case "const":
            value = expr.value
            return lambda env: value
        case "pattern":
            return lambda env: text
        case "var":
            return lambda env: env[text]
        case "field":
            return lambda env: args[0](env)[text]
        case "part":
            position, width = map(int, text.split("/"))
            return lambda env: _member(args[0](env), position, width)
        case "if":
            return lambda env: args[1](env) if args[0](env) else args[2](env)
        case "and":
            return lambda env: args[0](env) and args[1](env)
        case "or":
            return lambda env: args[0](env) or args[1](env)
        case "list":
            return lambda env: [arg(env) for arg in args]
        case "record":
            keys = json.loads(text)
            return lambda env: {key: arg(env) for key, arg in zip(keys, args)}
        case "text":
            return lambda env: "".join([arg(env) for arg in args])

    def fail(env: Variables) -> Json:
        raise _Raised(text)

    return fail


def _member(value: Json, position: int, width: int) -> Json:
    if len(value) != width:
        raise ValueError("a tuple of another width")
    return value[position]


def _keyed(op: str, name: str, source: Runner, body: Runner) -> Runner:
    def run(env: Variables) -> Json:
        def key(item: Json) -> Json:
            return body({**env, name: item})

        items = source(env)
        if op == "take_while":
            return list(takewhile(key, items))
        if op in ("max_by", "min_by"):
            return (max if op == "max_by" else min)(items, key=key)
        return sorted(items, key=key, reverse=op == "sort_down_by")

    return run


def _loop(expr: Expr, args: list[Runner]) -> Runner:
    binder = Binder.of(expr)
    source, result, *rest = args
    starts, updates = rest[: len(binder.state)], rest[len(binder.state) :]

    def run(env: Variables) -> Json:
        state = {name: start(env) for name, start in zip(binder.state, starts)}
        collected = []
        for inner in bind(binder, source(env), env):
            inner.update(state)
            state = {name: update(inner) for name, update in zip(binder.state, updates)}
            _check_size(state)
            if expr.op == "scan":
                collected.append(result(inner | state))
        return collected if expr.op == "scan" else result(env | state)

    return run


def _while(names: tuple[str, ...], args: list[Runner]) -> Runner:
    test, result, *rest = args
    starts, updates = rest[: len(names)], rest[len(names) :]

    def run(env: Variables) -> Json:
        state = {name: start(env) for name, start in zip(names, starts)}
        for _ in range(FUEL):
            inner = env | state
            if not test(inner):
                return result(inner)
            state = {name: update(inner) for name, update in zip(names, updates)}
            _check_size(state)
        raise OverflowError("out of fuel")

    return run


def _check_size(state: Variables) -> None:
    for value in state.values():
        if isinstance(value, int) and abs(value) > LARGEST_STATE:
            raise OverflowError
        if isinstance(value, str | list) and len(value) > LONGEST_STATE:
            raise OverflowError
