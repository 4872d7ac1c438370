"""The function search is a few strands that share nothing, so that one task can keep several cores busy.

The answer is the best of the strands up to the first that needs no successor. So it is the same whether they
run one after another or side by side.
"""

from collections.abc import Sequence
from typing import NamedTuple

from engine.candidates import Proposal
from engine.proposers.requests import Effort


class Strand(NamedTuple):
    levels: range
    steps: int
    induction: int = 0  # if not 0, it seeks a loop at this level, and then searches a few small examples
    detours: slice | None = None  # it tries these, by their rank, and then mends the best that they give


STRANDS: dict[Effort, tuple[Strand, ...]] = {
    "quick": (Strand(range(2), 4_000_000),),
    "normal": (Strand(range(3), 10_000_000), Strand(range(3), 6_000_000, induction=1)),
    "deep": (
        Strand(range(3), 25_000_000),
        Strand(range(4), 25_000_000, induction=2),
        Strand(range(2), 50_000_000, detours=slice(0, None, 2)),
        Strand(range(2), 50_000_000, detours=slice(1, None, 2)),
    ),
}


class Yield(NamedTuple):
    """What one strand found."""

    proposals: list[Proposal]
    rank: tuple[bool, float]  # of its first proposal: rules come before misses, and then the shorter
    is_final: bool


def best_of(yields: Sequence[Yield]) -> list[Proposal]:
    return min(yields, key=lambda each: each.rank).proposals
