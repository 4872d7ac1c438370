"""Operations on mappings."""

from collections import Counter

from engine.search.functions.language.primitive import Primitive as P

PRIMITIVES = (
    P(
        "tally",
        "dict(Counter({0}))",
        "the count of each item of {0}",
        "flat",
        2,
        when="type({0}) is str or all(type(v) is str for v in {0})",
        noun="counts",
    ),
    P(
        "tally_numbers",
        "dict(Counter(map(str, {0})))",
        "the count of each number in {0}",
        "nums",
        3,
        noun="counts",
    ),
    P("keys", "list({0})", "the keys of {0}", "table", noun="keys"),
    P("values", "list({0}.values())", "the values of {0}", "table", noun="values"),
    P("lookup", "{0}[{1}]", "the value of {1} in {0}", "table text", when="{1} in {0}", error="KeyError"),
    P(
        "top_key",
        "max({0}, key={0}.get)",
        "the key with the largest value in {0}",
        "table",
        2,
        when="{0}",
        noun="best",
        error="ValueError",
    ),
    P(
        "bottom_key",
        "min({0}, key={0}.get)",
        "the key with the smallest value in {0}",
        "table",
        2,
        when="{0}",
        noun="least",
        error="ValueError",
    ),
    P(
        "ranked_keys",
        "sorted({0}, key={0}.get, reverse=True)",
        "the keys of {0} from the largest value down",
        "table",
        3,
        noun="ranked",
    ),
    P("lookup_or_zero", "{0}.get({1}, 0)", "the value of {1} in {0}, or 0", "table text", 2),
    P("merged", "{0} | {1}", "{0} merged with {1}", "table table", noun="merged"),
    P("dict", "dict({0})", "a mapping of {0}", noun="table"),
    P("get_or", "{0}.get({1}, {2})", "the value of {1} in {0}, or {2}"),
    P("get", "{0}.get({1})", "the {1} of {0}", cost=0),
    P("flagged", "[v for v, w in zip({0}, {1}) if w]", "those of {0} whose test holds, of {1}", noun="names"),
    P(
        "named_bits",
        "[v for k, v in enumerate({0}) if {1} >> k & 1]",
        "those of {0} whose bit is set in {1}, from the lowest",
        cost=2,
        noun="names",
    ),
    P("look_up", "{0}[{1}]", "the value for {1} in {0}", noun="rate"),
)
