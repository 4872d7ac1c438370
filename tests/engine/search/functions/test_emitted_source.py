"""Emitted source computes what the search believed it would."""

import math
import re
import weakref
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.search.functions.aggregates import conditions, numbers
from engine.search.functions.constants import Literals
from engine.search.functions.features import Features, merge
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import (
    INPUT,
    TRUE,
    Binder,
    Expr,
    call,
    const,
    from_json,
    to_json,
    var,
)
from engine.search.functions.language.names import fresh_name
from engine.search.functions.language.primitives import FAILED, PRIMITIVES
from engine.search.functions.language.render import render
from engine.search.functions.lifting import lift_comprehensions
from engine.search.functions.meter import Meter
from engine.search.functions.space import Space
from engine.search.functions.variables import unpack
from tests.support.function_search import draw, integers, lists, load, outcome, records, texts

SCHEMAS = [
    integers(-300, 300),
    lists(integers(-9, 9)),
    lists(lists(integers(-9, 9), 2, 2), 1, 4),
    lists(texts("[a-c]{0,3}"), 0, 4),
    texts(r"""[aE1 ,'"{\\]{0,8}"""),
    records(text=texts("[ab ]{0,6}"), n=integers(0, 4)),
    records(
        **{
            "sum": {"type": "number", "minimum": -9, "maximum": 9},
            "a b": integers(1, 9),
            "if": {"type": "boolean"},
        }
    ),
    lists(records(name=texts("[a-z]{1,3}"), size=integers(0, 9)), 0, 4),
]


def space_for(schema, seed):
    inputs = draw(schema, 6, seed)
    space = Space(
        [{"x": x} for x in inputs], list(unpack(INPUT, inputs)), Literals.of(inputs, ["a, 1.5"]), Meter(10**9)
    )
    lift_comprehensions(space)
    return inputs, space


def assert_computes(expr, inputs, believed):
    source = render(expr)
    solve = load(source)
    for value, expected in zip(inputs, believed):
        if expected is not FAILED:
            assert repr(outcome(solve, value)) == repr(expected), source


@settings(max_examples=16, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SCHEMAS), st.integers(0, 10**6))
def test_enumerated_expressions(schema, seed):
    inputs, space = space_for(schema, seed)
    entries = [entry for slot in ("any", "bool", "text", "dict") for entry in space.entries(slot, 1)]
    by_op = {entry.expr.op: entry for entry in Random(seed).sample(entries, len(entries))}
    assert len(by_op) > 10
    for entry in by_op.values():
        assert_computes(entry.expr, inputs, entry.values)


@settings(max_examples=8, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(SCHEMAS[1:]), st.integers(0, 10**6))
def test_numbers_and_tests_that_were_computed_as_matrices(schema, seed):
    with np.errstate(all="ignore"):
        inputs, space = space_for(schema, seed)
        found = (numbers(space, 1), conditions(space, 1))
    for features in found:
        for line in Random(seed).sample(range(len(features)), min(25, len(features))):
            source = render(features.expr(line))
            for value, believed in zip(inputs, features.matrix[line]):
                if math.isfinite(believed):
                    assert math.isclose(load(source)(value), believed, abs_tol=1e-9), source


def test_a_selection_does_not_keep_the_whole_matrix():
    whole = Features(np.eye(3), np.arange(3), const)
    matrix, kept = weakref.ref(whole.matrix), merge([whole]).select(np.array([2]))
    del whole
    assert (matrix(), kept.expr(0)) == (None, const(2))


def programs(variables, depth, with_loops=True):
    """Integer expressions of every form, nested in the ways that need statements and named steps."""
    leaves = st.sampled_from([*variables, call("length", INPUT), call("max", INPUT), const(2), const(-3)])
    if depth == 0:
        return leaves
    inner = programs(variables, depth - 1, with_loops)
    plain = programs(variables, depth - 1, False)
    item, state = f"n{depth}", f"total{depth}"
    body = programs([*variables, var(item)], depth - 1, with_loops)
    update = programs([*variables, var(item), var(state)], depth - 1, False)
    tests = st.builds(call, st.sampled_from(["less", "equal", "at_least"]), plain, plain)
    tests |= st.builds(call, st.sampled_from(["and", "or"]), tests, tests)
    forms = [
        st.builds(
            call, st.sampled_from(["add", "subtract", "multiply", "floor_divide", "larger"]), inner, inner
        ),
        st.builds(call, st.sampled_from(["negate", "square", "sign"]), inner),
        st.builds(call, st.just("if"), tests, inner, inner),
        inner.map(lambda part: call("subtract", call("square", part), part)),
        body.map(lambda b: call("sum", Expr("each", (INPUT, b, TRUE), Binder((item,), "i").text))),
    ]
    if with_loops:
        binder = Binder((item,), "i", (state,)).text
        forms += [
            update.map(lambda u: Expr("fold", (INPUT, var(state), const(0), u), binder)),
            update.map(lambda u: call("sum", Expr("scan", (INPUT, var(state), const(1), u), binder))),
        ]
    return st.one_of(forms)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(programs([], 3))
def test_branches_loops_and_shared_parts(expr):
    inputs = [[], [3], [1, -2, 2], [0, 5, 5]]
    assert_computes(expr, inputs, outputs(expr, inputs))
    assert from_json(to_json(expr)) == expr


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.text(max_size=6), st.text("{}'\"\\\n#a", max_size=4))
def test_any_text_stays_text(key, wording):
    field = Expr("field", (INPUT,), key)
    expr = call("text", const(wording), call("str", field), call("format", field, const("03d")))
    assert load(render(expr))({key: 7}) == f"{wording}7007"


def test_no_field_hides_a_function_that_a_program_calls():
    called = {name for p in PRIMITIVES.values() for name in re.findall(r"(?<![.\w])(\w+)\(", p.template)}
    assert [name for name in sorted(called) if fresh_name(name, ()) == name] == []


def test_a_mapping_written_as_a_loop_keeps_its_filter():
    key, n = var("key"), var("n")
    size = call("if", call("less", n, const(5)), const(1), call("if", call("less", n, const(9)), n, const(0)))
    parts = (call("entries", INPUT), call("list", key, size), call("greater", n, const(0)))
    expr = call("dict", Expr("each", parts, Binder(("key", "n")).text))
    assert_computes(expr, [{"a": 0, "b": 7}], [{"b": 7}])


@pytest.mark.parametrize(
    "source", [call("neighbours", INPUT), call("pairs", INPUT), call("zip", INPUT, INPUT)]
)
def test_two_loops_over_one_iterator(source):
    firsts, seconds = (Expr("each", (source, var(name), TRUE), Binder(("p", "q")).text) for name in "pq")
    expr = call("multiply", call("sum", firsts), call("sum", seconds))
    assert_computes(expr, [[1, 2, 4]], outputs(expr, [[1, 2, 4]]))


@pytest.mark.parametrize("parameter", ["", "x", "point", "inputs"])
@pytest.mark.parametrize("other", ["y", "inputs", "point"])
def test_a_field_may_have_the_name_of_the_parameter(parameter, other):
    first, second = (Expr("field", (INPUT,), name) for name in ("x", other))
    source = render(call("subtract", first, second), parameter=parameter)
    assert load(source)({"x": 7, other: 2}) == 5, source
