"""Takes an input apart into the variables that a search starts from."""

from collections.abc import Iterator

from engine.puzzle import Puzzle
from engine.search.functions.bank import Entry
from engine.search.functions.kinds import NUMBERS, is_list
from engine.search.functions.language.expressions import INPUT, Expr, call, const
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.relevance import by_relevance
from engine.search.functions.space import column
from engine.search.functions.text.readings import readings
from engine.values import Json

MAX_TUPLE = 6
UNRANKED_FIELDS = 4  # so few are all tried with each other, whatever their order
MAX_FIELDS = 24  # of a wider table, only the likeliest are variables
LIKELY_FIELDS, MOST_FIELDS = 10, 64


def input_variables(puzzle: Puzzle, inputs: list[Json]) -> list[Entry]:
    """A column for each variable of `inputs`, which may be only a sample of the puzzle's."""
    leaves = list(unpack(INPUT, inputs, is_tuple=_is_tuple(puzzle), keys=_ranked_fields(puzzle)))
    leaves += [field for leaf in leaves for field in text_fields(leaf)]
    return [*leaves, *readings(leaves)]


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
        yield whole._replace(cost=cost if is_point else cost + 1)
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
