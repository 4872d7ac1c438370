"""What a loop can run over, and what it can see around its position {1} in the sequence {0}."""

from itertools import combinations, groupby, pairwise, takewhile

from engine.search.functions.language.primitive import Primitive as P

PRIMITIVES = (
    P("range", "range({0})", "the numbers from 0 below {0}", when="{0} <= 2000"),
    P("range_from_one", "range(1, {0} + 1)", "the numbers from 1 to {0}", when="{0} <= 2000"),
    P("zip", "zip({0}, {1})", "{0} and {1} side by side", cost=0),
    P("neighbours", "pairwise({0})", "the neighbouring pairs of {0}"),
    P("pairs", "combinations({0}, 2)", "the pairs of {0}", cost=2, when="len({0}) <= 40"),
    P("triples", "combinations({0}, 3)", "the triples of {0}", cost=2, when="len({0}) <= 16"),
    P("runs", "[(v, len(list(run))) for v, run in groupby({0})]", "the runs of {0}", cost=2, noun="runs"),
    P(
        "streaks",
        "[len(list(run)) for v, run in groupby({0}) if v]",
        "the lengths of the streaks of true in {0}",
        cost=2,
        noun="streaks",
    ),
    P("entries", "{0}.items()", "the entries of {0}", cost=0),
    P(
        "windows",
        "[{0}[k:k + {1}] for k in range(len({0}) - {1} + 1)]",
        "the windows of {1} in {0}",
        cost=2,
        when="{1} > 0",
        noun="windows",
    ),
    P("range_between", "range({0}, {1} + 1)", "the numbers from {0} to {1}", when="{1} - {0} <= 2000"),
    P(
        "stretches",
        "[{0}[v:w] for v, w in combinations(range(len({0}) + 1), 2)]",
        "the stretches of {0}",
        cost=3,
        when="len({0}) <= 80",
        noun="stretches",
    ),
    P(
        "subsets",
        "[v for k in range(len({0}) + 1) for v in combinations({0}, k)]",
        "the subsets of {0}",
        cost=4,
        when="len({0}) <= 12",
        noun="subsets",
    ),
    P("after", "{0}[{1} + 1:]", "{0} after index {1}", noun="later"),
    P("listed", "list({0})", "{0}", cost=0, noun="items"),
    P("push", "{0} + [{1}]", "{0} with {1} added", noun="stack"),
    P("pop", "{0}[:-1]", "{0} without its top", when="{0}", noun="stack"),
    P("so_far", "{0}[:{1} + 1]", "{0} up to and including index {1}", cost=0, noun="seen"),
    P("before", "{0}[:{1}]", "{0} before index {1}", cost=1, noun="earlier"),
    P("recent", "{0}[:{1} + 1][-{2}:]", "the last {2} of {0} up to index {1}", cost=0, noun="window"),
    P(
        "previous",
        "{0}[{1} - 1] if {1} > 0 else {2}",
        "the item of {0} before index {1}, or {2} at the start",
        cost=0,
        noun="previous",
    ),
    P(
        "following",
        "{0}[{1} + 1] if {1} + 1 < len({0}) else {2}",
        "the item of {0} after index {1}, or {2} at the end",
        cost=0,
        noun="following",
    ),
    P(
        "lagged",
        "{0}[{1} - {2}] if {1} >= {2} else 0",
        "the item of {0} that is {2} before index {1}, or 0",
        cost=0,
        noun="earlier",
    ),
)
