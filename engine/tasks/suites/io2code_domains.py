"""What IO2Code's generator draws for each of its input types, said without the types' telling names."""

from engine.domain import Schema
from engine.tasks.suites.schemas import integers, lists, strings
from engine.values import Json


def input_domain(kind: str, bounds: Json, inputs: list[Json]) -> Schema:
    low, high = bounds or (0, 0)
    bit, number = integers(0, 1), integers(low, high)
    point = lists(number, 2, 2)
    if kind == "single_int":
        return integers(min(low, *inputs), max(high, *inputs))  # one task's cases exceed its stated range
    return {
        "int": lists(number, 3, 10),
        "bit": lists(bit, 3, 10),
        "float": lists({**number, "type": "number"}, 3, 10),
        "2d_int": {**lists(lists(integers(low, high - 1), 3, 10), 2, 2), "equalLengths": True},
        "2d_bit": {**lists(lists(bit, 3, 10), 2, 2), "equalLengths": True},
        "pair": point,
        "string": strings("a-z", 0, 10),
        "int_list": lists(number, 0, 8),
        "bit_seq": lists(bit, 1, 10),
        "bit_list": lists(bit, 1, 12),
        "bit_pairs": lists(lists(bit, 2, 2), 1, 8),
        "rpn_seq": lists(integers(0, 10), 3, 19),
        "rpn_seq2": lists(integers(0, 11), 3, 19),
        "rpn_seq3": lists(integers(0, 12), 3, 19),
        "point_pair": lists(point, 2, 2),
        "points_triplet": lists(point, 3, 3),
        "points_list": lists(point, 2, 7),
        "points_path": lists(point, 1, 7),
    }[kind]
