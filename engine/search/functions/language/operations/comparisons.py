"""Tests on values of any type. Those with no slots are the opposites and mirror images of the rest."""

import math

from engine.search.functions.language.primitive import Primitive as P

PRIMITIVES = (
    P("equal", "{0} == {1}", "{0} is {1}", "any same", symmetric=True),
    P("same_label", "{0} == {1}", "{0} is {1}", "label label", symmetric=True),
    P("less", "{0} < {1}", "{0} is below {1}", "num num"),
    P(
        "multiple",
        "{0} % {1} == 0",
        "{0} is a multiple of {1}",
        "int int",
        when="{1}",
        error="ZeroDivisionError",
    ),
    P("contains", "{1} in {0}", "{0} contains {1}", "seq item"),
    P("empty", "not {0}", "{0} is empty", "seq"),
    P("palindrome", "{0} == {0}[::-1]", "{0} reads the same backwards", "seq", 2),
    P("ascending", "{0} == sorted({0})", "{0} is in ascending order", "list", 2),
    P("distinct", "len(set({0})) == len({0})", "{0} has no repeats", "flat", 2),
    P(
        "is_square",
        "math.isqrt({0}) ** 2 == {0}",
        "{0} is a square",
        "plain",
        3,
        when="{0} >= 0",
        error="ValueError",
    ),
    P(
        "prime",
        "{0} > 1 and all({0} % k for k in range(2, math.isqrt({0}) + 1))",
        "{0} is prime",
        "variable",
        3,
        "{0} < 1e7",
    ),
    P("missing", "{0} is None", "{0} is missing", "optional"),
    P("present", "{0} is not None", "{0} is given"),
    P("unequal", "{0} != {1}", "{0} is not {1}"),
    P("at_most", "{0} <= {1}", "{0} is at most {1}"),
    P("greater", "{0} > {1}", "{0} is above {1}"),
    P("at_least", "{0} >= {1}", "{0} is at least {1}"),
    P(
        "not_multiple",
        "{0} % {1} != 0",
        "{0} is not a multiple of {1}",
        when="{1}",
        error="ZeroDivisionError",
    ),
    P("lacks", "{1} not in {0}", "{0} does not contain {1}"),
    P("among", "{0} in {1}", "{0} is one of {1}", cost=0),
    P("not_among", "{0} not in {1}", "{0} is none of {1}", cost=0),
    P("not", "not {0}", "it is false that {0}"),
    P("falling", "{0} == sorted({0}, reverse=True)", "{0} is in descending order", "list", 3),
    P("is_periodic", "{0} in ({0} + {0})[1:-1]", "{0} is a shorter text repeated", "str", 4),
    P(
        "is_rotation",
        "len({0}) == len({1}) and {0} in {1} + {1}",
        "{0} is a rotation of {1}",
        "str str",
        4,
        symmetric=True,
    ),
)
