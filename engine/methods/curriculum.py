"""The IO2Code paper's evolutionary agent: islands of programs, on a growing share of the examples.

It is written with the public API alone, so a copy of this file runs as `-m FILE.py:curriculum`.
"""

import asyncio
import math
from collections.abc import Sequence
from dataclasses import dataclass

from rulehunt import Example, Hunt, Program

STAGES = ((0.2, 3), (0.4, 3), (0.7, 6), (1.0, 8))  # the share of the examples, and the proposals to spend
PROPOSALS = sum(proposals for _, proposals in STAGES)
ISLANDS = 3
PATIENCE = 5  # children in a row that are no better than the stage's best child
PROGRESS = 0.001  # the least gain in score that counts as better
BY_SCORE = 0.1  # how often a parent is drawn in proportion to its score, and not uniformly
SHOWN_BEST = 2  # of an island, beside the parent
FIRST_QUERIES = 8  # for a task that comes with an oracle and no examples

GUIDANCE = (
    "This is stage {number} of {stages}, and later stages add harder examples. Pass all that are shown, with "
    "the smallest change that does it. Prefer an earlier kind of change to a later one: a constant; "
    "a variable in its place; more statements; a branch; a collection in place of one value; a loop in place "
    "of a branch; a new function. Never test for a whole input, and keep no table of examples."
)


@dataclass(frozen=True)
class Stage:
    examples: Sequence[Example]
    guidance: str
    reserve: int  # proposals to leave for later stages

    def accuracy(self, program: Program) -> float:
        return sum(example not in program.failures for example in self.examples) / len(self.examples)

    def score(self, program: Program) -> float:
        return max(0.0, self.accuracy(program) - program.penalty)

    def ranked(self, programs: Sequence[Program]) -> list[Program]:
        """One that passes everything leads, whatever its penalty."""
        return sorted(programs, key=lambda program: (self.accuracy(program) < 1, -self.score(program)))


async def curriculum(hunt: Hunt) -> list[Program]:
    if not hunt.examples and hunt.has_oracle:
        for value in await hunt.draw(FIRST_QUERIES):
            await hunt.ask(value)
    programs: list[Program] = []
    for stage in stages(hunt.examples, hunt.proposals_left):
        programs = await _evolve(hunt, stage, seeds=programs[:1])
    return programs


async def _evolve(hunt: Hunt, stage: Stage, seeds: list[Program]) -> list[Program]:
    """One stage's programs, best first. Each island starts from the seeds, and has one child in a round."""
    islands = [list(seeds) for _ in range(ISLANDS)]
    programs, best_child, stale = list(seeds), -1.0, 0
    while (left := hunt.proposals_left - stage.reserve) > 0 and stale < PATIENCE:
        if any(stage.accuracy(program) == 1 for program in programs):
            break
        broods = await asyncio.gather(
            *(
                hunt.propose(
                    parents=_context(hunt, stage, island),
                    examples=stage.examples,
                    advice=_advice(stage, island),
                )
                for island in islands[:left]
            )
        )
        for island, brood in zip(islands, broods):
            island += brood
            programs += brood
            for score in map(stage.score, brood):
                best_child, stale = (score, 0) if score >= best_child + PROGRESS else (best_child, stale + 1)
    return stage.ranked(programs)


def _context(hunt: Hunt, stage: Stage, island: Sequence[Program]) -> list[Program]:
    """The parent, then the island's best, then one other for inspiration."""
    if not island:
        return []
    by_score = hunt.random.random() < BY_SCORE
    [parent] = hunt.random.choices(island, [max(PROGRESS, stage.score(p)) if by_score else 1 for p in island])
    others = [program for program in stage.ranked(island) if program is not parent]
    best, rest = others[:SHOWN_BEST], others[SHOWN_BEST:]
    return [parent, *best, *hunt.random.sample(rest, min(1, len(rest)))]


def _advice(stage: Stage, island: Sequence[Program]) -> str:
    return stage.guidance + (" Revise the first attempt; the others are there for ideas." * (len(island) > 1))


def stages(examples: Sequence[Example], proposals: int) -> list[Stage]:
    """The smallest examples come first. With few examples, stages that would be the same are one."""
    ordered = sorted(examples, key=lambda example: _size(example.input) + _size(example.output) / 2)
    reserves: dict[int, int] = {}  # by the number of examples
    count, later = 0, PROPOSALS
    for share, spent in STAGES:
        count = min(len(ordered), max(count + 1, math.ceil(share * len(ordered))))
        later -= spent
        reserves[count] = math.ceil(proposals * later / PROPOSALS)
    return [
        Stage(ordered[:count], GUIDANCE.format(number=number, stages=len(reserves)), reserve)
        for number, (count, reserve) in enumerate(reserves.items(), 1)
        if count
    ]


def _size(value: object) -> int:
    return len(value) if isinstance(value, str | list | dict) else int(value is not None)
