"""The types of columns of values, and which argument slots of the primitives each may fill."""

import re
from collections import Counter
from functools import cache

from engine.search.functions.language.primitives import FAILED
from engine.values import Json, raised_type

NUMBERS = ("int", "float")
_SIMPLE = {int: "int", float: "float", bool: "bool", str: "str", dict: "dict"}
DATE = re.compile(r"\d{4}-\d\d-\d\d")
FAILED_TYPE = type(FAILED)
_ABSENT = {FAILED_TYPE, type(None)}


def kind_of(values: list[Json], *, at_a_glance: bool = False) -> str:
    """`int`, `float`, `bool`, `str`, `dict`, `[kind]` or `mixed`, ignoring failures and nulls.

    At a glance, a list is judged by its first item.
    """
    return kind_among(set(map(type, values)), values, at_a_glance=at_a_glance)


def kind_among(types: set[type], values: list[Json], *, at_a_glance: bool) -> str:
    """The kind of `values`, whose `types` are known already."""
    types = types - _ABSENT
    if types == {list}:
        lists = [value for value in values if value and value is not FAILED]
        items = [value[0] for value in lists] if at_a_glance else [item for value in lists for item in value]
        return f"[{kind_of(items, at_a_glance=at_a_glance)}]"
    if types == {int, float}:
        return "float"
    return _SIMPLE.get(types.pop(), "mixed") if len(types) == 1 else "mixed"


def item_kind(kind: str) -> str:
    return kind[1:-1] if is_list(kind) else kind


def is_list(kind: str) -> bool:
    return kind.startswith("[")


def is_sequence(kind: str) -> bool:
    return kind == "str" or is_list(kind)


def comparable(kind: str) -> str:
    """The slot that holds everything which can be compared with `kind`."""
    return "num" if kind in NUMBERS else "text" if kind == "str" else kind


def usual_rows(values: list[Json]) -> list[int]:
    """The places of the values of the commonest type. Errors and nulls have none."""
    kinds = [None if v is None or raised_type(v) else comparable(kind_of([v]))[0] for v in values]
    usual = Counter(filter(None, kinds)).most_common(1)
    return [n for n, kind in enumerate(kinds) if usual and kind == usual[0][0]]


@cache
def slots_of_kind(kind: str) -> tuple[str, ...]:
    item = item_kind(kind)
    fills = {
        kind: True,
        "any": kind not in ("bool", "dict", "mixed"),
        "num": kind in NUMBERS,
        "scalar": kind in (*NUMBERS, "mixed"),
        "text": kind == "str",
        "letters": kind == "str",
        "list": is_list(kind),
        "seq": is_sequence(kind),
        "sized": is_sequence(kind),
        "flat": is_sequence(kind) and item in (*NUMBERS, "str"),
        "ordered": is_sequence(kind) and item not in ("dict", "mixed", "bool"),
        "nums": is_list(kind) and item in NUMBERS,
        "strs": kind == "[str]",
        "bools": kind == "[bool]",
        "rows": is_list(kind) and is_list(item),
        "nested": is_list(kind) and is_sequence(item),
    }
    return tuple(slot for slot, fits in fills.items() if fits)


def narrow_slots(kind: str, values: list[Json], cost: int, is_leaf: bool) -> list[str]:
    """The slots that take only simple arguments, which keeps rarer primitives from swamping the search."""
    known = [value for value in values if value is not FAILED and value is not None]
    slots = ["optional"] if is_leaf and None in values else []
    if kind in NUMBERS and is_leaf and cost == 1:
        slots.append("real")
    if kind == "int":
        largest = max(map(abs, known))
        slots += ["plain"] + ["count"] * (largest <= 64) + ["wide"] * (largest >= 10)
        slots += ["variable"] * (is_leaf and cost == 1)
    elif kind == "str" and all(len(value) == 1 for value in known):
        slots.append("char")
    elif kind == "str" and is_leaf and all(map(DATE.fullmatch, known)):
        slots.append("date")
    elif kind in ("[int]", "[float]") and is_leaf and cost == 1:
        slots += ["vector"] + ["point"] * all(len(value) == 2 for value in known)
    elif kind == "dict" and len(set(map(frozenset, known))) > 1:
        slots += ["table", "sized"]
    return slots
