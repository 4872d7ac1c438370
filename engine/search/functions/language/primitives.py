"""The operations of the language.

A primitive is one Python expression. The search runs that same text and the renderer prints it, so the
two cannot drift apart. To add an operation, add a line to one of the tables.
"""

import math
import statistics
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate, combinations, groupby, pairwise, takewhile
from typing import Any, Literal

from engine.values import Json

FAILED: Any = ...  # stands for an error in a column of values; unlike object(), marshal can write it
ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, StopIteration)

# What a template may use besides the builtins, by the module that it comes from.
IMPORTS: dict[str, dict[str, object]] = {
    "": {"math": math, "statistics": statistics},
    "collections": {"Counter": Counter},
    "datetime": {"date": date},
    "itertools": {
        function.__name__: function for function in (accumulate, combinations, groupby, pairwise, takewhile)
    },
}
TEMPLATE_VARIABLES = ("v", "w", "k", "run")  # bound inside templates, so no other variable may be so named


def compile_lambda(parameters: str, body: str) -> Callable[..., Any]:
    """A function from template text. No text from a task ever gets here."""
    names = {name: value for module in IMPORTS.values() for name, value in module.items()}
    function: Callable[..., Any] = eval(f"lambda {parameters}: {body}", names)
    return function


@dataclass(frozen=True)
class Primitive:
    name: str
    template: str  # {0}, {1} and {2} are the arguments
    slots: str = ""  # what the enumerator may pass (see kinds.py); empty if only tactics use it
    cost: int = 1
    when: str = "True"  # outside this the operation counts as failed, which also bounds its work
    symmetric: bool = False
    needs: Literal["", "float", "str"] = ""  # unlikely to matter unless the examples hold this type
    noun: str = "value"  # what to call a variable that holds the result

    @property
    def arity(self) -> int:
        return sum(f"{{{position}}}" in self.template for position in range(3))

    @cached_property
    def apply(self) -> Callable[..., Json]:
        """The result for one set of arguments, or FAILED where `when` does not hold."""
        return compile_lambda(", ".join("abc"[: self.arity]), self._guarded)

    @cached_property
    def _guarded(self) -> str:
        return f"({self.template}) if {self.when} else ...".format(*"abc")

    @cached_property
    def _apply_to_columns(self) -> Callable[..., list[Json]]:
        # The template is inlined in a comprehension: a call for each row is much slower.
        names = "abc"[: self.arity]
        failed = " or ".join(f"{name} is ..." for name in names)
        columns = ", ".join(names.upper())
        rows = f"zip({columns})" if self.arity > 1 else columns
        return compile_lambda(
            columns, f"[... if {failed} else {self._guarded} for {', '.join(names)} in {rows}]"
        )

    def over(self, *columns: list[Json]) -> list[Json]:
        """The result for each row, with FAILED for the rows that raise."""
        try:
            return self._apply_to_columns(*columns)
        except ERRORS:
            return [self.apply_safely(row) for row in zip(*columns)]

    def apply_safely(self, row: tuple[Json, ...]) -> Json:
        try:
            return FAILED if FAILED in row else self.apply(*row)
        except ERRORS:
            return FAILED


P = Primitive

ARITHMETIC = (
    P("add", "{0} + {1}", "num num", symmetric=True, noun="total"),
    P("subtract", "{0} - {1}", "num num", noun="difference"),
    P("multiply", "{0} * {1}", "num num", symmetric=True, noun="product"),
    P("modulo", "{0} % {1}", "int int", when="{1}", noun="remainder"),
    P("floor_divide", "{0} // {1}", "num int", when="{1}", noun="quotient"),
    P("divide", "{0} / {1}", "num num", when="{1}", needs="float", noun="ratio"),
    P("larger", "max({0}, {1})", "num num", symmetric=True, noun="larger"),
    P("smaller", "min({0}, {1})", "num num", symmetric=True, noun="smaller"),
    P("abs", "abs({0})", "num", noun="size"),
    P("negate", "-{0}", "num", 2),
    P("square", "{0} ** 2", "num", noun="square"),
    P("sign", "({0} > 0) - ({0} < 0)", "num", 2, noun="sign"),
    P("round", "round({0})", "float", noun="rounded"),
    P("floor", "math.floor({0})", "float", noun="whole"),
    P("ceil", "math.ceil({0})", "float", noun="whole"),
    P("ceil_divide", "math.ceil({0} / {1})", "num plain", 2, when="{1}", noun="blocks"),
    P("round_divide", "round({0} / {1})", "num plain", 2, when="{1}", noun="blocks"),
    P("power", "{0} ** {1}", "num count", 2, when="0 <= {1} <= 64 and abs({0}) < 1e9", noun="power"),
    P("root", "{0} ** (1 / {1})", "plain plain", 2, when="{0} >= 0 and {1} > 0", noun="root"),
    P("sqrt", "math.sqrt({0})", "num", 2, when="{0} >= 0", needs="float", noun="root"),
    P("hypot", "math.hypot({0}, {1})", "real real", 2, symmetric=True, noun="distance"),
    P("times_pi", "math.pi * {0}", "num", 2, needs="float"),
    P("log", "math.log({0})", "real", 3, when="{0} > 0", needs="float", noun="logarithm"),
    P("exp", "math.exp({0})", "real", 3, when="{0} < 200", needs="float"),
    P("isqrt", "math.isqrt({0})", "int", 3, when="{0} >= 0", noun="root"),
    P("gcd", "math.gcd({0}, {1})", "plain plain", 2, symmetric=True, noun="divisor"),
    P("lcm", "math.lcm({0}, {1})", "plain plain", 3, symmetric=True, noun="multiple"),
    P("factorial", "math.factorial({0})", "count", 3, when="0 <= {0} <= 64"),
    P("choose", "math.comb({0}, {1})", "count count", 3, when="0 <= {0} <= 200 and {1} >= 0"),
    P("xor", "{0} ^ {1}", "plain plain", 2, symmetric=True),
    P("bit_and", "{0} & {1}", "plain plain", 2, symmetric=True),
    P("bit_or", "{0} | {1}", "plain plain", 2, symmetric=True),
    P("bit_count", "{0}.bit_count()", "plain", 3, noun="ones"),
    P("bit_length", "{0}.bit_length()", "plain", 3, noun="bits"),
    P("digits", "[int(v) for v in str(abs({0}))]", "wide", 2, noun="digits"),
    P("reverse_digits", "int(str(abs({0}))[::-1])", "wide", 3, noun="mirrored"),
    P(
        "divisors",
        "[k for k in range(1, {0} + 1) if {0} % k == 0]",
        "variable",
        3,
        "{0} <= 2000",
        noun="divisors",
    ),
    P("count_up", "list(range(1, {0} + 1))", "variable", 3, when="{0} <= 200", noun="numbers"),
    P("grow", "{0} ** {1}", when="0 < {0} < 1000 and abs({1}) <= 1000", noun="growth"),
    P("round_to", "round({0}, {1})", noun="rounded"),
    P("int", "int({0})", noun="number"),
)

TESTS = (
    P("equal", "{0} == {1}", "any same", symmetric=True),
    P("same_label", "{0} == {1}", "label label", symmetric=True),
    P("less", "{0} < {1}", "num num"),
    P("multiple", "{0} % {1} == 0", "int int", when="{1}"),
    P("contains", "{1} in {0}", "seq item"),
    P("empty", "not {0}", "seq"),
    P("palindrome", "{0} == {0}[::-1]", "seq", 2),
    P("ascending", "{0} == sorted({0})", "list", 2),
    P("distinct", "len(set({0})) == len({0})", "flat", 2),
    P("is_square", "math.isqrt({0}) ** 2 == {0}", "plain", 3, when="{0} >= 0"),
    P("prime", "{0} > 1 and all({0} % k for k in range(2, math.isqrt({0}) + 1))", "variable", 3, "{0} < 1e7"),
    P("missing", "{0} is None", "optional"),
    P("present", "{0} is not None"),
    P("unequal", "{0} != {1}"),
    P("at_most", "{0} <= {1}"),
    P("greater", "{0} > {1}"),
    P("at_least", "{0} >= {1}"),
    P("not_multiple", "{0} % {1} != 0", when="{1}"),
    P("lacks", "{1} not in {0}"),
    P("not", "not {0}"),
)

SEQUENCES = (
    P("length", "len({0})", "sized", noun="length"),
    P("sum", "sum({0})", "nums", noun="total"),
    P("max", "max({0})", "nums", when="{0}", noun="largest"),
    P("min", "min({0})", "nums", when="{0}", noun="smallest"),
    P("first", "{0}[0]", "seq", when="{0}", noun="first"),
    P("last", "{0}[-1]", "seq", when="{0}", noun="last"),
    P("reverse", "{0}[::-1]", "seq", noun="backwards"),
    P("sorted", "sorted({0})", "ordered", noun="ordered"),
    P("descending", "sorted({0}, reverse=True)", "ordered", 2, noun="ordered"),
    P("at", "{0}[{1}]", "seq count", when="-len({0}) <= {1} < len({0})", noun="chosen"),
    P("take", "{0}[:{1}]", "seq count", noun="head"),
    P("drop", "{0}[{1}:]", "seq count", noun="tail"),
    P("take_last", "{0}[-{1}:]", "seq count", 2, noun="tail"),
    P("count", "{0}.count({1})", "seq item", noun="count"),
    P("unique", "list(dict.fromkeys({0}))", "flat", 2, noun="unique"),
    P("sorted_set", "sorted(set({0}))", "flat", 2, noun="unique"),
    P("variety", "len(set({0}))", "flat", 2, noun="variety"),
    P("product", "math.prod({0})", "nums", 2, when="len({0}) <= 200", noun="product"),
    P("spread", "max({0}) - min({0})", "nums", 2, when="{0}", noun="spread"),
    P("mean", "sum({0}) / len({0})", "nums", 2, when="{0}", noun="mean"),
    P("median", "statistics.median({0})", "nums", 3, when="{0}", noun="median"),
    P("mode", "statistics.mode({0})", "flat", 3, when="{0}", noun="commonest"),
    P("index", "{0}.index({1})", "list item", 2, when="{1} in {0}", noun="position"),
    P("argmax", "{0}.index(max({0}))", "nums", 2, when="{0}", noun="position"),
    P("argmin", "{0}.index(min({0}))", "nums", 2, when="{0}", noun="position"),
    P("every_other", "{0}[::2]", "seq", 2, noun="alternate"),
    P("chain", "{0} + {1}", "list same", 2, noun="joined"),
    P("rotate", "{0}[{1}:] + {0}[:{1}]", "seq count", 2, noun="rotated"),
    P("rotate_left", "{0}[{1} % len({0}):] + {0}[:{1} % len({0})]", "seq variable", 3, "{0}", noun="rotated"),
    P(
        "rotate_right",
        "{0}[-{1} % len({0}):] + {0}[:-{1} % len({0})]",
        "seq variable",
        3,
        "{0}",
        noun="rotated",
    ),
    P("repeat", "{0} * {1}", "seq count", 3, when="len({0}) * {1} <= 200", noun="repeated"),
    P("without", "[v for v in {0} if v != {1}]", "list item", 2, noun="others"),
    P("common", "[v for v in {0} if v in {1}]", "list same", 2, when="len({1}) <= 200", noun="common"),
    P("except", "[v for v in {0} if v not in {1}]", "list same", 2, when="len({1}) <= 200", noun="rest"),
    P("running_sum", "list(accumulate({0}))", "nums", 2, noun="totals"),
    P("running_max", "list(accumulate({0}, max))", "nums", 3, noun="peaks"),
    P("running_min", "list(accumulate({0}, min))", "nums", 3, noun="troughs"),
    P("balance", "list(accumulate(1 if v == {1} else -1 for v in {0}))", "flat symbol", 2, noun="balance"),
    P("steps", "[w - v for v, w in pairwise({0})]", "nums", 2, noun="steps"),
    P("squeeze", "[v for v, _ in groupby({0})]", "flat", 2, noun="squeezed"),
    P("run_lengths", "[len(list(run)) for _, run in groupby({0})]", "flat", 3, noun="lengths"),
    P(
        "chunks",
        "[{0}[k:k + {1}] for k in range(0, len({0}), {1})]",
        "flat count",
        3,
        "{1} > 0",
        noun="chunks",
    ),
    P(
        "tally",
        "dict(Counter({0}))",
        "flat",
        2,
        when="type({0}) is str or all(type(v) is str for v in {0})",
        noun="counts",
    ),
    P("tally_numbers", "dict(Counter(map(str, {0})))", "nums", 3, noun="counts"),
    P("flatten", "[w for v in {0} for w in v]", "rows", 2, noun="flat"),
    P("transpose", "[list(v) for v in zip(*{0})]", "rows", 2, noun="columns"),
    P("keys", "list({0})", "table", noun="keys"),
    P("values", "list({0}.values())", "table", noun="values"),
    P("lookup", "{0}[{1}]", "table text", when="{1} in {0}"),
    P("top_key", "max({0}, key={0}.get)", "table", 2, when="{0}", noun="best"),
    P("bottom_key", "min({0}, key={0}.get)", "table", 2, when="{0}", noun="least"),
    P("ranked_keys", "sorted({0}, key={0}.get, reverse=True)", "table", 3, noun="ranked"),
    P("lookup_or_zero", "{0}.get({1}, 0)", "table text", 2),
    P("merged", "{0} | {1}", "table table", noun="merged"),
    P("any", "any({0})", "bools"),
    P("all", "all({0})", "bools"),
    P("dict", "dict({0})", noun="table"),
    P("slice", "{0}[{1}:{2}]", noun="part"),
    P("get_or", "{0}.get({1}, {2})"),
    P("max_or", "max({0}, default={1})", noun="largest"),
    P("min_or", "min({0}, default={1})", noun="smallest"),
    P("first_or", "next(iter({0}), {1})", noun="first"),
    P("tuple", "({0}, {1})"),
    P("get", "{0}.get({1})", cost=0),
    P("look_up", "{0}[{1}]", noun="rate"),
)

VECTORS = (
    P("gaps", "[abs(v - w) for v, w in zip({0}, {1})]", "vector vector", symmetric=True, noun="gaps"),
    P("sums", "[v + w for v, w in zip({0}, {1})]", "vector vector", 2, symmetric=True, noun="sums"),
    P("dot", "sum(v * w for v, w in zip({0}, {1}))", "vector vector", 2, symmetric=True, noun="dot"),
    P("squared_distance", "sum((v - w) ** 2 for v, w in zip({0}, {1}))", "vector vector", 2, symmetric=True),
    P(
        "cross",
        "({1}[0] - {0}[0]) * ({2}[1] - {0}[1]) - ({1}[1] - {0}[1]) * ({2}[0] - {0}[0])",
        "point point point",
        noun="cross",
    ),
)

TEXT = (
    P("lower", "{0}.lower()", "letters", noun="lowered"),
    P("upper", "{0}.upper()", "letters", noun="raised"),
    P("words", "{0}.split()", "str", noun="words"),
    P("split", "{0}.split({1})", "str mark", when="{1}", noun="parts"),
    P("join", "{1}.join({0})", "strs glue", noun="text"),
    P("strip", "{0}.strip()", "str", noun="stripped"),
    P("capitalize", "{0}.capitalize()", "str", noun="text"),
    P("title", "{0}.title()", "str", 2, noun="text"),
    P("swapcase", "{0}.swapcase()", "letters", 2, noun="text"),
    P("replace", "{0}.replace({1}, {2})", "str mark glue", when="{1}", noun="text"),
    P("lstrip", "{0}.lstrip({1})", "str mark", 2, noun="stripped"),
    P("rstrip", "{0}.rstrip({1})", "str mark", 2, noun="stripped"),
    P("before_last", "{0}.rsplit({1}, 1)[0]", "str mark", 3, when="{1}", noun="head"),
    P("after_first", "{0}.partition({1})[2]", "str mark", 3, when="{1}", noun="tail"),
    P("find", "{0}.find({1})", "str item", 2, noun="position"),
    P("longest", "max({0}, key=len)", "nested", 2, when="{0}", noun="longest"),
    P("shortest", "min({0}, key=len)", "nested", 2, when="{0}", noun="shortest"),
    P("starts_with", "{0}.startswith({1})", "str item", 2),
    P("ends_with", "{0}.endswith({1})", "str item", 2),
    P("is_digit", "{0}.isdigit()", "letters"),
    P("is_alpha", "{0}.isalpha()", "letters"),
    P("is_alnum", "{0}.isalnum()", "letters"),
    P("is_upper", "{0}.isupper()", "letters"),
    P("is_lower", "{0}.islower()", "letters"),
    P("is_space", "{0}.isspace()", "char", 2),
    P("is_vowel", '{0} in "aeiou"', "char"),
    P("is_any_vowel", '{0}.lower() in "aeiou"', "char"),
    P("parse", "int({0})", "letters", 2, when="{0}[-1:].isdigit() and len({0}) < 40", noun="number"),
    P("parse_float", "float({0})", "str", 2, when="{0}[-1:].isdigit()", needs="float", noun="number"),
    P("ord", "ord({0})", "char", 2, noun="code"),
    P("day_number", "date.fromisoformat({0}).toordinal()", "date", noun="day"),
    P("date", "date.fromordinal({0}).isoformat()", noun="day"),
    P("weekday", "date.fromisoformat({0}).weekday()", "date", noun="weekday"),
    P("str", "str({0})", "num", needs="str", noun="text"),
    P("format", "format({0}, {1})", "num spec", needs="str", noun="text"),
    P("zfill", "{0}.zfill({1})", "str count", 3, when="{1} <= 200", noun="padded"),
    P("pad_left", "{0}.rjust({1}, {2})", when="{1} <= 200", noun="padded"),
    P("pad_right", "{0}.ljust({1}, {2})", when="{1} <= 200", noun="padded"),
    P("chr", "chr({0})", noun="char"),
)

# What a loop can run over, and what it can see around its position {1} in the sequence {0}.
ITERATION = (
    P("range", "range({0})", when="{0} <= 2000"),
    P("range_from_one", "range(1, {0} + 1)", when="{0} <= 2000"),
    P("zip", "zip({0}, {1})", cost=0),
    P("neighbours", "pairwise({0})"),
    P("pairs", "combinations({0}, 2)", cost=2, when="len({0}) <= 40"),
    P("triples", "combinations({0}, 3)", cost=2, when="len({0}) <= 16"),
    P("runs", "[(v, len(list(run))) for v, run in groupby({0})]", cost=2, noun="runs"),
    P("entries", "{0}.items()", cost=0),
    P(
        "windows",
        "[{0}[k:k + {1}] for k in range(len({0}) - {1} + 1)]",
        cost=2,
        when="{1} > 0",
        noun="windows",
    ),
    P("so_far", "{0}[:{1} + 1]", cost=0, noun="seen"),
    P("before", "{0}[:{1}]", cost=1, noun="earlier"),
    P("recent", "{0}[:{1} + 1][-{2}:]", cost=0, noun="window"),
    P("previous", "{0}[{1} - 1] if {1} > 0 else {2}", cost=0, noun="previous"),
    P("lagged", "{0}[{1} - {2}] if {1} >= {2} else 0", cost=0, noun="earlier"),
)

PRIMITIVES = {p.name: p for p in (*ARITHMETIC, *TESTS, *SEQUENCES, *VECTORS, *TEXT, *ITERATION)}
