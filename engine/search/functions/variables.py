"""Takes an input apart into the variables that a search starts from."""

from collections.abc import Iterator
from itertools import product

from engine.puzzle import Puzzle
from engine.search.functions.bank import Entry
from engine.search.functions.kinds import NUMBERS, is_list
from engine.search.functions.language.evaluate import outputs
from engine.search.functions.language.expressions import INPUT, VARIABLES, Expr, call, const, walk
from engine.search.functions.language.primitives import FAILED, PRIMITIVES
from engine.search.functions.relevance import by_relevance
from engine.search.functions.space import column
from engine.search.functions.text.readings import readings
from engine.values import Json

MAX_TUPLE, LEAST_LIST = 6, 4
LEAST_LENGTHS = 5  # examples, from the first on, in which a number is the length of a list
UNRANKED_FIELDS = 4  # so few are all tried with each other, whatever their order
MAX_FIELDS = 24  # of a wider table, only the likeliest are variables
LIKELY_FIELDS, MOST_FIELDS = 10, 64


def input_variables(puzzle: Puzzle, inputs: list[Json]) -> list[Entry]:
    """A column for each variable of `inputs`, which may be only a sample of the puzzle's."""
    leaves = list(unpack(INPUT, inputs, is_tuple=_is_tuple(puzzle), keys=_ranked_fields(puzzle)))
    leaves += [field for leaf in leaves for field in text_fields(leaf)]
    return [*_prefixes(puzzle, leaves), *leaves, *readings(leaves)]


def _prefixes(puzzle: Puzzle, leaves: list[Entry]) -> Iterator[Entry]:
    """A function that is told the length of its list, as in C, works on that many items whatever it gets."""
    first = [example.input for example in puzzle.examples[:LEAST_LENGTHS]]
    fields = [leaf for leaf in leaves if leaf.expr.op == "field"][:UNRANKED_FIELDS]
    for items, size in product(fields, repeat=2) if len(first) == LEAST_LENGTHS else ():
        if is_list(items.kind) and size.kind == "int":
            is_told = outputs(call("length", items.expr), first) == outputs(size.expr, first)
            if is_told and (values := PRIMITIVES["take"].over(items.values, size.values)) != items.values:
                yield column(call("take", items.expr, size.expr), values)


def as_lists(leaves: list[Entry]) -> list[Entry]:
    """Without the members of a long tuple of one type, which may be a list that kept its length."""
    parts = [leaf.expr for leaf in leaves if leaf.expr.op == "part"]
    long = {part.args[0] for part in parts if int(part.text.partition("/")[2]) >= LEAST_LIST}
    lists = {leaf.expr for leaf in leaves if leaf.expr in long and leaf.kind in ("[int]", "[float]", "[str]")}
    others = (leaf for leaf in leaves if leaf.expr in lists or lists.isdisjoint(walk(leaf.expr)))
    return [leaf._replace(cost=1) if leaf.expr in lists else leaf for leaf in others]


def arguments_of(puzzle: Puzzle) -> list[Entry]:
    """A column for the input, and for each field or member that every example has."""
    leaves = unpack(INPUT, [example.input for example in puzzle.examples], is_tuple=_is_tuple(puzzle))
    return [leaf for leaf in leaves if all(node.op in VARIABLES for node in walk(leaf.expr))]


def _ranked_fields(puzzle: Puzzle) -> list[str]:
    """Tactics combine only the first few variables, so the fields that matter go first."""
    records = [example.input for example in puzzle.examples]
    if (
        not all(isinstance(record, dict) for record in records)
        or len(_shared_keys(records)) <= UNRANKED_FIELDS
    ):
        return []
    names, evident = by_relevance(puzzle.examples)
    return names if len(names) <= MAX_FIELDS else names[: min(MOST_FIELDS, max(LIKELY_FIELDS, evident + 2))]


def unpack(
    expr: Expr,
    values: list[Json],
    cost: int = 1,
    *,
    is_tuple: bool | None = None,
    keys: list[str] | None = None,
) -> Iterator[Entry]:
    """`expr`, and the fields or tuple members inside it, which cost no more than it does."""
    whole = column(expr, _without_nans(values), cost)
    known = [value for value in values if value is not FAILED and value is not None]
    if whole.kind == "dict" and (keys := keys or _record_keys(known)):
        yield whole
        for key in keys:
            inner = [value.get(key) if isinstance(value, dict) else FAILED for value in values]
            always = all(key in value for value in known)
            field = Expr("field", (expr,), key) if always else call("get", expr, const(key))
            yield from unpack(field, inner, cost)
    elif is_list(whole.kind) and is_tuple is not False and (width := _tuple_width(known, is_tuple)):
        is_point = width <= 3 and whole.kind[1:-1] in NUMBERS and is_tuple is None
        is_long = width >= LEAST_LIST and whole.kind[1:-1] in NUMBERS
        yield whole._replace(cost=cost if is_point or is_long else cost + 1)
        for position in range(width):
            inner = [value[position] if isinstance(value, list) else FAILED for value in values]
            yield from unpack(Expr("part", (expr,), f"{position}/{width}"), inner, cost)
    else:
        yield whole


def text_fields(leaf: Entry) -> Iterator[Entry]:
    """The fields of a text that always has the same separators, as in "12:30", with numbers parsed."""
    if leaf.kind != "str" or len(set(leaf.values)) < 4 or not all(isinstance(t, str) for t in leaf.values):
        return
    for mark in dict.fromkeys(char for char in leaf.values[0] if not char.isalnum()):
        rows = [text.split(mark) for text in leaf.values]
        if len(set(map(len, rows))) == 1 and len(rows[0]) <= MAX_TUPLE:
            parts = (
                call("words", leaf.expr)
                if mark == " " and all(map(all, rows))
                else call("split", leaf.expr, const(mark))
            )
            for position, texts in enumerate(zip(*rows)):
                part = Expr("part", (parts,), f"{position}/{len(rows[0])}")
                yield column(part, list(texts), 2)
                if all(text.isdecimal() and len(text) < 16 for text in texts):
                    yield column(call("parse", part), list(map(int, texts)))


def _without_nans(values: list[Json]) -> list[Json]:
    """NaN and the infinities travel as objects. Among numbers, each spoils only its own row."""
    if not any(type(value) in (int, float) for value in values):
        return values
    return [FAILED if isinstance(value, dict) and "$float" in value else value for value in values]


def _shared_keys(values: list[Json]) -> set[str]:
    return set(values[0]).intersection(*values)


def _record_keys(values: list[Json]) -> list[str]:
    """The fields, if these are records and not mappings whose keys are data."""
    shared = _shared_keys(values)
    optional = sorted({key for value in values for key in value} - shared)
    return sorted([*shared, *optional[:MAX_FIELDS]]) if shared else []


def _tuple_width(values: list[Json], is_tuple: bool | None) -> int:
    widths = set(map(len, values))
    if len(widths) != 1 or (len(values) < 4 and not is_tuple):
        return 0
    width = widths.pop()
    return width if width <= MAX_TUPLE else 0


def _is_tuple(puzzle: Puzzle) -> bool:
    """Whether the input is a fixed number of arguments, and not a list that happened to keep its length."""
    if domain := puzzle.domain:
        return "prefixItems" in domain or (
            "maxItems" in domain and domain.get("minItems") == domain["maxItems"]
        )
    first = puzzle.examples[0].input
    return len(puzzle.examples) >= 4 or (isinstance(first, list) and len(set(map(type, first))) > 1)
