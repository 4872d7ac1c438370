"""Operations on points and other short lists of numbers."""

from engine.search.functions.language.primitive import Primitive as P

PRIMITIVES = (
    P(
        "gaps",
        "[abs(v - w) for v, w in zip({0}, {1})]",
        "the gaps between the coordinates of {0} and {1}",
        "vector vector",
        symmetric=True,
        noun="gaps",
    ),
    P(
        "sums",
        "[v + w for v, w in zip({0}, {1})]",
        "the vector sum of {0} and {1}",
        "vector vector",
        2,
        symmetric=True,
        noun="sums",
    ),
    P(
        "dot",
        "sum(v * w for v, w in zip({0}, {1}))",
        "the dot product of {0} and {1}",
        "vector vector",
        2,
        symmetric=True,
        when="not any(isinstance(v, str | list) for v in (*{0}, *{1}))",  # those would be repeated
        noun="dot",
    ),
    P(
        "squared_distance",
        "sum((v - w) ** 2 for v, w in zip({0}, {1}))",
        "the squared distance from {0} to {1}",
        "vector vector",
        2,
        symmetric=True,
    ),
    P(
        "cross",
        "({1}[0] - {0}[0]) * ({2}[1] - {0}[1]) - ({1}[1] - {0}[1]) * ({2}[0] - {0}[0])",
        "the cross product of the sides from {0} to {1} and to {2}",
        "point point point",
        noun="cross",
    ),
)
