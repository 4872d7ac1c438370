import ast
import json
import math
import os
import subprocess
import sys
from collections import Counter
from datetime import date, timedelta
from itertools import accumulate

import pytest

from engine.candidates import Candidate
from engine.proposers.requests import AbstractionRequest
from engine.puzzle import Puzzle
from engine.search.functions import abstract, proposals
from tests.support.function_search import (
    candidates,
    draw,
    integers,
    limit_quick_search,
    lists,
    load,
    outcome,
    puzzle_of,
    records,
    texts,
)

NUMBERS = lists(integers(-20, 20))
WORDS = texts("[a-z]{1,5}( [a-z]{1,5}){0,3}")
ORDERS = lists(
    records(
        code=texts("[a-z]{3}"),
        kind={"enum": ["book", "disc", "toy"]},
        count=integers(1, 9),
        price=integers(1, 500),
        paid={"type": "boolean"},
    ),
    0,
    5,
)
COUNTS = {
    "type": "object",
    "propertyNames": {"enum": list("pqrst")},
    "additionalProperties": integers(1, 50),
    "maxProperties": 4,
}


def checked_double(n):
    if n < 0:
        raise KeyError(n)
    return 2 * n + 7


def doubling_recurrence(n):
    before, current = 2, 1
    for _ in range(n):
        before, current = current, current + 2 * before
    return current


FUNCTIONS = {
    "linear": (integers(-99, 99), lambda n: 17 * n - 230),
    "polynomial": (integers(-30, 30), lambda n: 2 * n**3 - n + 11),
    "modular": (integers(0, 500), lambda n: (5 * n + 3) % 13),
    "rounded": (integers(1, 900), lambda n: round(n * 0.4536, 1)),
    "tiers": (integers(0, 99), lambda n: 4 if n < 20 else 3 * n if n < 60 else n + 200),
    "guard": (integers(-50, 50), checked_double),
    "recurrence": (integers(0, 25), doubling_recurrence),
    "rates": (
        records(size=integers(1, 90), kind={"enum": ["s", "mid", "large"]}),
        lambda x: x["size"] * {"s": 3, "mid": 7, "large": 12}[x["kind"]] + 5,
    ),
    "blocks": (integers(1, 999), lambda n: 3 * math.ceil(n / 25)),
    "filter and map": (NUMBERS, lambda xs: [x + 4 for x in xs if x % 2]),
    "filtered sum": (NUMBERS, lambda xs: sum(x for x in xs if x > 0)),
    "scan": (NUMBERS, lambda xs: list(accumulate(xs, lambda total, x: 2 * total + x, initial=0))[1:]),
    "sort by key": (NUMBERS, lambda xs: sorted(xs, key=abs)),
    "empty case": (NUMBERS, lambda xs: min(xs) if xs else None),
    "record": (lists(integers(0, 50), 1), lambda xs: {"sum": sum(xs), "last": xs[-1]}),
    "words": (WORDS, lambda text: "/".join(word[0] for word in text.split())),
    "sorted field": (ORDERS, lambda rows: sorted(r["code"] for r in rows if r["paid"])),
    "two tests": (ORDERS, lambda rows: sum(r["price"] for r in rows if r["paid"] and r["kind"] == "book")),
    "signed sum": (ORDERS, lambda rows: sum(r["price"] if r["paid"] else -r["price"] for r in rows)),
    "filtered products": (ORDERS, lambda rows: sum(r["price"] * r["count"] for r in rows if r["paid"])),
    "rate for each item": (
        ORDERS,
        lambda rows: sum(r["count"] * {"book": 3, "disc": 7, "toy": 20}[r["kind"]] for r in rows),
    ),
    "first match": (ORDERS, lambda rows: next((r["code"] for r in rows if r["kind"] == "toy"), None)),
    "no match": (ORDERS, lambda rows: next(r["code"] for r in rows if r["kind"] == "toy")),
    "top two": (ORDERS, lambda rows: [r["code"] for r in sorted(rows, key=lambda r: r["price"])[:2]]),
    "filtered mapping": (COUNTS, lambda counts: {key: n for key, n in counts.items() if n % 2}),
    "shares": (COUNTS, lambda counts: {key: n / sum(counts.values()) for key, n in counts.items()}),
    "merged": (records(a=COUNTS, b=COUNTS), lambda x: dict(Counter(x["a"]) + Counter(x["b"]))),
    "parsed pairs": (
        texts("[a-z]{3}=[a-z]{2}(;[a-z]{3}=[a-z]{2}){0,3}"),
        lambda text: dict(part.split("=") for part in text.split(";")),
    ),
    "window": (
        records(items=lists(integers(0, 999), 6, 9), start=integers(0, 4), size=integers(1, 4)),
        lambda x: x["items"][2 * x["start"] :][: x["size"]],
    ),
    "padding": (
        records(items=lists(integers(1, 99), 0, 3), n=integers(3, 8)),
        lambda x: [0] * (x["n"] - len(x["items"])) + x["items"],
    ),
    "power of ten": (integers(0, 10**6), lambda n: 10 ** sum(map(int, str(n)))),
    "date": ({"type": "string", "format": "date"}, lambda day: str(date.fromisoformat(day) + timedelta(30))),
    "wording": (records(a=integers(0, 99), b=integers(0, 99)), lambda x: f"{x['a'] + x['b']:03d} in all"),
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_finds_a_program_that_holds_on_new_inputs(name):
    schema, function = FUNCTIONS[name]
    inputs = [*range(0, 100, 2), 19, 59] if name == "tiers" else draw(schema, 24)
    inputs += {"guard": [-1, 0], "empty case": [[]]}.get(name, [])
    puzzle = puzzle_of(function, inputs, schema)
    (best,) = candidates(puzzle, "quick" if name == "padding" else "normal")
    assert best.convincing
    for value in draw(schema, 40, seed=1):
        assert puzzle.comparison.matches(outcome(function, value), outcome(load(best.source), value)), (
            best.source
        )


def test_writes_what_a_person_would():
    schema = records(kilos=integers(1, 30), zone={"enum": ["home", "abroad"]})
    puzzle = puzzle_of(
        lambda x: 12 + 3 * x["kilos"] if x["zone"] == "abroad" else 5, draw(schema, 20), schema
    )
    source = candidates(puzzle)[0].source
    assert 'kilos = x["kilos"]' in source
    assert "if zone == " in source
    assert "return kilos * 3 + 12" in source


def test_a_capped_staircase_gets_a_formula_and_not_a_branch_for_each_step():
    puzzle = puzzle_of(lambda n: 0 if n < 20 else min(7 * math.ceil(n / 60), 56), range(0, 700, 7))
    (best,) = candidates(puzzle, "normal")
    assert best.convincing
    assert best.source.count("if ") <= 2


def test_a_shortened_text_is_one_case_and_an_unchanged_one_the_other():
    schema = records(text=texts("[a-z]{0,16}"), width=integers(4, 12))
    puzzle = puzzle_of(
        lambda x: x["text"][: x["width"] - 2] + ".." if len(x["text"]) > x["width"] else x["text"],
        draw(schema, 30),
    )
    source = candidates(puzzle, "normal")[0].source
    assert source.count("if ") == 1
    assert load(source)({"text": "abcdefgh", "width": 7}) == "abcde.."
    assert "return text\n" in source


def test_noise_gets_a_near_miss_and_no_table():
    noise = dict(zip(range(1, 31), draw(integers(1000, 9999), 30)))
    (best,) = candidates(puzzle_of(noise.get, list(noise)))
    constants = {node.value for node in ast.walk(ast.parse(best.source)) if isinstance(node, ast.Constant)}
    assert best.reasoning.startswith("No program found fits")
    assert not best.convincing
    assert len(constants & set(noise.values())) <= 2


def test_two_examples_do_not_convince():
    (best,) = candidates(puzzle_of(lambda n: n > 3, [1, 7]))
    assert not best.convincing
    assert "coincidence" in best.reasoning


def test_rivals_fit_and_differ():
    puzzle = puzzle_of(
        lambda n: "low" if n < 47 else "high", [3, 10, 25, 31, 68, 72, 90, 99], integers(0, 99)
    )
    rivals = [load(each.source) for each in candidates(puzzle, count=4, rivals=True)]
    assert len(rivals) > 1
    assert all(solve(e.input) == e.output for solve in rivals for e in puzzle.examples)
    assert len({repr([outcome(solve, n) for n in range(100)]) for solve in rivals}) == len(rivals)


def test_a_convincing_parent_that_still_fits_needs_no_search(monkeypatch):
    parents = candidates(puzzle_of(sum, draw(NUMBERS, 10)))
    monkeypatch.setattr(proposals, "search", None)
    (child,) = candidates(puzzle_of(sum, draw(NUMBERS, 20)), parents=parents)
    assert (child.source, child.parents) == (parents[0].source, (parents[0].id,))


@pytest.mark.parametrize("recipe", [None, "grid", {"program": ["no such op", ""]}, {"program": 3}])
def test_parents_from_elsewhere_are_ignored(recipe):
    parent = Candidate(id="a", source="def solve(x): return 0", recipe=recipe)
    assert "sum(x)" in candidates(puzzle_of(sum, draw(NUMBERS, 10)), parents=(parent,))[0].source


@pytest.mark.parametrize(
    ("outputs", "expected"),
    [((1000, 9999), [200_000, 33_333, 33_333, 200_000]), ((1, 3), [200_000, 100_000, 200_000, 200_000])],
    ids=["nothing is explained", "each example says little"],
)
def test_a_search_that_came_to_nothing_is_not_repeated_in_full(monkeypatch, outputs, expected):
    allowances, search = [], proposals.search
    limit_quick_search(monkeypatch, 200_000)
    monkeypatch.setattr(proposals, "search", lambda *args: allowances.append(args[1].steps) or search(*args))
    noise, parents = dict(enumerate(draw(integers(*outputs), 120))), ()
    for known in (30, 30, 40, 60, 120):
        parents = candidates(puzzle_of(noise.get, range(known)), parents=parents)
    assert allowances == expected


def test_finds_a_rare_case_among_more_examples_than_it_samples():
    inputs = list(range(1, 1000))
    (best,) = candidates(puzzle_of(lambda n: 0 if n == 500 else 3 * n, inputs, integers(1, 999)))
    assert [load(best.source)(n) for n in (499, 500, 501)] == [1497, 0, 1503]


AWKWARD = [
    [],
    [(None, None)],
    [({}, []), ({}, [])],
    [(10**400, 10**401), (2, 20), (3, 30)],
    [(1e308, -1e308), (1e-308, 0.0), (2.5, 1e300)],
    [(1, "a"), ("b", [2]), ([3], {"c": None}), (True, 0.5)],
    [(list(range(5000)), 1), ([1], 2), ([2, 3], 7)],
    [("é\ud800" * 3000, "ß"), ("İ", "x")],
    [([[], [1, "a"]], [[1]]), ([[[2]]], [])],
    [(1, {"$raises": "not a name"}), (2, {"$raises": "Custom"}), (3, {"$float": "nan"})],
    [(1, 2), (1, 3)],
]


@pytest.mark.parametrize("pairs", AWKWARD, ids=range(len(AWKWARD)))
def test_awkward_examples_still_get_a_program(pairs, monkeypatch):
    limit_quick_search(monkeypatch, 1_500_000)
    puzzle = Puzzle(kind="value", examples=[{"input": given, "output": wanted} for given, wanted in pairs])
    found = candidates(puzzle, count=3, rivals=True)
    assert found
    assert all(callable(load(each.source)) and json.dumps(each.recipe) for each in found)


def test_the_result_does_not_depend_on_the_hash_seed():
    script = (
        "from tests.support.function_search import *\n"
        "schema = records(word=texts('[a-c]{1,4}'), tag={'enum': ['on', 'off', 'idle']})\n"
        "puzzle = puzzle_of(lambda x: len(x['word']) > 2 and x['tag'] != 'off', draw(schema, 12), schema)\n"
        "print([each.source for each in candidates(puzzle, count=5, rivals=True)])"
    )
    results = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(results) == 1


def test_shared_parts_become_helpers_that_later_searches_use():
    def core(xs):
        return sum(x * x for x in xs if x > 0)

    inputs = draw(NUMBERS, 16)
    puzzles = [puzzle_of(lambda xs, n=n: n * core(xs) + 1, inputs) for n in (3, 7)]
    programs = tuple(
        candidates(puzzle)[0].model_copy(update={"id": str(n)}) for n, puzzle in enumerate(puzzles)
    )
    found = abstract(AbstractionRequest(puzzle=puzzles[0], programs=programs))
    library = "\n".join(helper.source for helper in found.helpers)
    for program, puzzle in zip(programs, puzzles):
        rewritten = found.rewritten[program.id]
        assert found.helpers[0].name in rewritten
        assert all(load(f"{library}\n{rewritten}")(e.input) == e.output for e in puzzle.examples)

    harder = puzzle_of(lambda xs: [core(xs) - len(xs), core(xs) // 2], inputs)
    (best,) = candidates(harder, library=found.helpers)
    assert best.convincing
    assert load(best.source)([5, -1, 2]) == [26, 14]
