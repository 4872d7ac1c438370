"""Chooses inputs to put to the oracle."""

from random import Random

from engine import domain
from engine.proposers.requests import Effort, InputRequest
from engine.values import Json, canonical


def choose_inputs(request: InputRequest, effort: Effort) -> list[Json]:
    schema, rng = request.puzzle.domain or {}, Random(request.seed)
    seen = {canonical(value) for value in (*request.used, *(e.input for e in request.puzzle.examples))}
    drawn = [domain.random_input(schema, rng) for _ in range(50 * request.count)]
    return list({canonical(v): v for v in drawn if canonical(v) not in seen}.values())[: request.count]
