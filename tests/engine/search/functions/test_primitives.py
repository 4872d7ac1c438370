"""One declaration gives a primitive's evaluation, its source and its wording."""

import importlib
import sys
import tracemalloc
from collections import Counter, defaultdict
from itertools import product

from engine.search.functions.language import definitions
from engine.search.functions.language.definitions import definitions_in, preamble
from engine.search.functions.language.primitives import FAMILIES, PRIMITIVES
from tests.support.function_search import load

FAMILY = '''
import math
import re
from fractions import Fraction

HALF = Fraction(1, 2)
UNUSED = 3


def nudged(number):
    return number + HALF


def half_up(number):
    """Rounds ties upwards."""
    return math.floor(nudged(number))
'''


def test_no_two_primitives_share_a_name():
    names = Counter(each.name for family in FAMILIES for each in family.PRIMITIVES)
    assert [name for name, count in names.items() if count > 1] == []


def test_a_name_means_the_same_in_every_family():
    meanings = defaultdict(set)
    for family in FAMILIES:
        for each in definitions_in(family):
            meanings[each.name].add(each)
    assert [name for name, found in meanings.items() if len(found) > 1] == []


def test_families_need_only_the_standard_library():
    imported = [each for each in definitions.definitions().values() if each.kind in ("module", "member")]
    assert {each.source.partition(".")[0] for each in imported} <= sys.stdlib_module_names


def test_slots_and_phrases_fit_their_templates():
    for each in PRIMITIVES.values():
        assert len(each.slots.split()) in (0, each.arity), each.name
        assert "{" not in each.phrase.format(*"abcdefgh"[: each.arity]), each.name


def test_a_large_count_fills_no_memory():
    for each in PRIMITIVES.values():
        for arguments in product([3_000_000, [2, 1], "ab"], repeat=len(each.slots.split())):
            each.apply_safely((0,) * each.arity)  # compiles it
            tracemalloc.start()
            each.apply_safely(arguments)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert peak < 1_000_000, (each.name, arguments)


def test_a_program_gets_the_definitions_that_it_needs_and_no_others(tmp_path, monkeypatch):
    (tmp_path / "rounding_family.py").write_text(FAMILY)
    monkeypatch.syspath_prepend(tmp_path)
    declared = {each.name: each for each in definitions_in(importlib.import_module("rounding_family"))}
    monkeypatch.setattr(definitions, "definitions", lambda: declared)
    function = "def solve(x):\n    re = x\n    return half_up(re)\n"
    source = "\n\n".join([*preamble(function), function])
    assert load(source)(2.5) == 3
    assert "UNUSED" not in source
    assert "import re" not in source
