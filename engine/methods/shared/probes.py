"""Inputs on which rival programs might part ways, and what each rival makes of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import domain, scoring
from engine.candidates import Candidate
from engine.journal import together
from engine.methods.shared.evidence import Evidence
from engine.values import Json, canonical

PROBES_OF_A_KIND = 60


@dataclass(frozen=True)
class Probe:
    input: Json
    kind: str  # random, boundary, structured or mutation
    predictions: dict[str, tuple[Json, ...]]  # by rival; empty where it gave no answer in time


async def make_probes(evidence: Evidence, path: str, rivals: Sequence[Candidate]) -> list[Probe]:
    """Fresh inputs of every kind, with the rivals run on all of them. No query is spent."""
    kinds = await _inputs(evidence, path)
    inputs = [value for value, _ in kinds]
    runs = await together(
        evidence.job.execute(f"{path}/probe/{rival.id}", rival.source or "", inputs) for rival in rivals
    )
    return [
        Probe(value, kind, {r.id: scoring.behaviour(run.outcomes[at]) for r, run in zip(rivals, runs)})
        for at, (value, kind) in enumerate(kinds)
    ]


def most_disputed(evidence: Evidence, probes: Sequence[Probe], rivals: Sequence[Candidate]) -> Probe | None:
    """The fresh probe that refutes most rivals whatever the answer is; None if they agree everywhere."""
    matches = evidence.job.puzzle.comparison.matches

    def sure_to_fall(probe: Probe) -> int:
        answers = [answer for rival in rivals for answer in probe.predictions[rival.id]]
        camps = [sum(a == b or matches(a, b) for b in answers) for a in answers]
        return len(answers) - max(camps, default=0)

    disputed = [probe for probe in probes if sure_to_fall(probe) and evidence.is_fresh(probe.input)]
    return max(disputed, key=sure_to_fall, default=None)


def searching_tests(
    evidence: Evidence, probes: Sequence[Probe], survivor: Candidate, count: int
) -> list[Probe]:
    """Fresh probes spread over the kinds and over the survivor's answers, so that rare ones get tested.

    Where a refuted rival disagrees is a kind of its own: it was wrong somewhere, but may be right there.
    """
    seen: Counter[str] = Counter()
    turns = []
    for probe in probes:
        if evidence.is_fresh(probe.input):
            answer = canonical(probe.predictions[survivor.id])
            if any(canonical(other) != answer for other in probe.predictions.values()):
                probe = replace(probe, kind="disagreement")
            seen[probe.kind + answer] += 1
            turns.append((seen[probe.kind + answer], probe))
    by_kind: Counter[str] = Counter()
    places = []
    for _, probe in sorted(turns, key=lambda turn: turn[0]):
        by_kind[probe.kind] += 1
        places.append((by_kind[probe.kind], probe))
    return [probe for _, probe in sorted(places, key=lambda place: place[0])[:count]]


async def _inputs(evidence: Evidence, path: str) -> list[tuple[Json, str]]:
    job = evidence.job
    schema, rng = job.puzzle.domain or {}, job.random(f"{path}/probes")
    known = [example.input for example in evidence.examples if domain.contains(schema, example.input)]
    by_kind = {
        "random": await job.draw(f"{path}/probes", PROBES_OF_A_KIND, evidence.used),
        # Not sealed: a program that never met the empty list would be of little use to anyone.
        "boundary": domain.boundary_inputs(schema),
        "structured": job.unsealed(domain.structured_inputs(schema, rng, PROBES_OF_A_KIND)),
        "mutation": job.unsealed(
            domain.mutate(rng.choice(known), schema, rng) for _ in range(PROBES_OF_A_KIND) if known
        ),
    }
    fresh: dict[str, tuple[Json, str]] = {}
    for kind, values in by_kind.items():
        for value in filter(evidence.is_fresh, values):
            fresh.setdefault(canonical(value), (value, kind))
    return list(fresh.values())
