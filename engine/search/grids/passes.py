"""The order in which strategies run, cheap and sure ones first, and how far each goes at each effort."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import get_args

from engine.proposers.requests import Effort
from engine.search.grids.compose import (
    FRAME_COST,
    Context,
    Round,
    any_position,
    chains,
    glimpse,
    plainly,
    refine,
    repeat,
    reuse,
    rounds,
    solve,
    within,
    without_odd_example,
)
from engine.search.grids.frames import squeezed_frames, turned_frames
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.rules.enumeration import Reach
from engine.search.grids.rules.learner import Style
from engine.search.grids.strategies.chains import Depth
from engine.search.grids.strategies.mosaics import mosaics
from engine.search.grids.strategies.parts import in_parts
from engine.search.grids.strategies.repairs import repairs
from engine.search.grids.strategies.shuffles import shuffles
from engine.search.grids.strategies.verdicts import verdicts
from engine.search.grids.strategies.windows import windows

EFFORTS = get_args(Effort)
BACKGROUND_COST = 0.5  # of taking the second likeliest


@dataclass(frozen=True)
class Pass:
    strategy: str
    start: float  # how far through the generations it runs, from 0 to below 1
    effort: Effort  # the least at which it runs
    run: Callable[[Context], Iterable[Guess]]


WARY = Style(seeks_exceptions=True)
HASTY = Style(seeks_exceptions=True, budget=12)
RASH = Style(cost_weight=0.1, starts=12, branches=(4, 2), budget=12)
BOLD = Style(cost_weight=0.1, starts=12, branches=(4, 2))
FRUGAL = Style(cost_weight=0.45, budget=18)
PATIENT = Style(starts=24, branches=(6, 3, 1))

SHORT = Depth(400_000, 8)
LONG = Depth(2_500_000, 20, further=1)
LONGEST = Depth(8_000_000, 60, further=2)

# Several small rounds solve more than one large one, since each follows the leads of the one before.
QUICK = (
    Round(Reach(3.5, 950_000), (HASTY,), depth=SHORT),
    Round(Reach(3.5, 450_000), (RASH,), leads=3, depth=SHORT, canvases=2),
)
NORMAL = (
    Round(Reach(3.7, 2_500_000), (WARY, FRUGAL), leads=5, depth=LONG, canvases=3),
    Round(Reach(3.9, 3_500_000), (BOLD, FRUGAL), leads=8, depth=LONG, canvases=4),
)
DEEP = (
    Round(Reach(4.2, 6_000_000), (PATIENT, FRUGAL), leads=12, depth=LONGEST, canvases=6),
    Round(Reach(4.5, 10_000_000), (BOLD, FRUGAL), leads=16, depth=LONGEST, canvases=9),
    Round(Reach(4.8, 16_000_000), (PATIENT, BOLD), leads=16, depth=LONGEST, canvases=12),
)


def thorough(problem: Problem) -> Iterable[Guess]:
    return solve(problem, *QUICK, NORMAL[0])


# Passes with one start run in one call, and so share the maps that they compute.
PASSES = (
    Pass("mosaics", 0.0, "quick", plainly(mosaics)),
    Pass("repairs", 0.0, "quick", lambda c: repairs(c.problem)),
    Pass("chains", 0.0, "quick", plainly(chains)),
    Pass("verdicts", 0.0, "quick", plainly(verdicts)),
    Pass("windows", 0.2, "quick", plainly(windows)),
    Pass("shuffles", 0.2, "quick", lambda c: shuffles(c.problem)),
    *(Pass("rules", 0.2, "quick", rounds(work)) for work in QUICK),
    Pass("verdicts", 0.2, "normal", plainly(partial(verdicts, wide=True))),
    Pass("repetition", 0.2, "quick", repeat),
    *(Pass("second effects", 0.2, "normal", rounds(work)) for work in NORMAL),
    *(Pass("second effects", 0.2, "deep", rounds(work)) for work in DEEP),
    Pass("library", 0.35, "quick", reuse),
    Pass("blocks", 0.4, "quick", lambda c: within(squeezed_frames(c.frames[0]), glimpse, FRAME_COST)),
    Pass("blocks", 0.4, "deep", lambda c: within(squeezed_frames(c.frames[0]), thorough, FRAME_COST)),
    Pass("parts", 0.5, "normal", plainly(partial(in_parts, solve=glimpse, first=0, last=1))),
    Pass("parts", 0.5, "normal", plainly(partial(in_parts, solve=chains, first=1, last=3))),
    Pass("parts", 0.5, "deep", plainly(partial(in_parts, solve=any_position, first=0, last=4))),
    Pass("refinement", 0.6, "normal", partial(refine, count=1)),
    Pass("odd example", 0.7, "quick", without_odd_example),
    Pass("backgrounds", 0.8, "normal", lambda c: within(c.frames[1:], solve, BACKGROUND_COST)),
    Pass("backgrounds", 0.8, "deep", lambda c: within(c.frames[1:], thorough, BACKGROUND_COST)),
    Pass("turns", 0.9, "normal", lambda c: within(turned_frames(c.frames[0])[1:], chains, FRAME_COST)),
    Pass("turns", 0.9, "normal", lambda c: within(turned_frames(c.frames[0])[:1], solve, FRAME_COST)),
    Pass("turns", 0.9, "deep", lambda c: within(turned_frames(c.frames[0])[:3], thorough, FRAME_COST)),
    Pass("refinement", 0.95, "deep", partial(refine, count=3, work=NORMAL[0])),
)


def passes_for(generation: int, generations: int, effort: Effort) -> list[Pass]:
    """Each pass runs in exactly one generation, so the total effort does not depend on their number."""
    due = [entry for entry in PASSES if EFFORTS.index(entry.effort) <= EFFORTS.index(effort)]
    return [entry for entry in due if 1 + math.floor(entry.start * generations) == generation]
