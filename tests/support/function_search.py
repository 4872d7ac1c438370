"""Puzzles made from Python functions, and a way to run what the function search writes."""

import copy
from random import Random

from engine import domain
from engine.candidates import Candidate
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.search.functions import propose
from engine.search.strands import STRANDS, Strand
from engine.values import raises


def integers(low, high):
    return {"type": "integer", "minimum": low, "maximum": high}


def lists(items, shortest=0, longest=7):
    return {"type": "array", "items": items, "minItems": shortest, "maxItems": longest}


def texts(pattern):
    return {"type": "string", "pattern": f"^{pattern}$"}


def records(**fields):
    return {"type": "object", "properties": fields, "required": list(fields)}


def draw(schema, count, seed=0):
    rng = Random(seed)
    return [domain.random_input(schema, rng) for _ in range(count)]


def outcome(function, value):
    try:
        return function(copy.deepcopy(value))
    except Exception as error:
        return raises(type(error).__name__)


def puzzle_of(function, inputs, schema=None):
    examples = tuple(Example(input=value, output=outcome(function, value)) for value in inputs)
    return Puzzle(kind="value", examples=examples, domain=schema)


def load(source, name="solve"):
    namespace = {}
    exec(source, namespace)
    return namespace[name]


def limit_quick_search(monkeypatch, steps):
    monkeypatch.setitem(STRANDS, "quick", (Strand(range(2), steps),))


def candidates(puzzle, effort="quick", **fields):
    proposals = propose(ProposalRequest(puzzle=puzzle, **fields), effort)
    return tuple(Candidate(id=f"slot{n}", **dict(each)) for n, each in enumerate(proposals, 1))
