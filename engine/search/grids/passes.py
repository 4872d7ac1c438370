"""The order in which strategies run, cheap and sure ones first, and how far each goes at each effort."""

import math
from functools import partial
from typing import get_args

from engine.proposers.requests import Effort
from engine.search.grids.compose import (
    GLANCE,
    GLIMPSE,
    Pass,
    Round,
    Run,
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
from engine.search.grids.problem import Strategy
from engine.search.grids.rules.enumeration import Reach
from engine.search.grids.rules.learner import Style
from engine.search.grids.search import search
from engine.search.grids.strategies.chains import Depth
from engine.search.grids.strategies.in_place import in_a_box, singled_out
from engine.search.grids.strategies.mosaics import mosaics
from engine.search.grids.strategies.omissions import before_flooding, without_bystanders
from engine.search.grids.strategies.parts import in_parts
from engine.search.grids.strategies.repairs import repairs
from engine.search.grids.strategies.shuffles import shuffles
from engine.search.grids.strategies.verdicts import verdicts
from engine.search.grids.strategies.windows import windows

EFFORTS = get_args(Effort)
QUICK, NORMAL, DEEP = ((effort,) for effort in EFFORTS)
FRAME_COST = 1.5  # of turning or squeezing the task
BACKGROUND_COST = 0.5  # of taking a less likely one
NEAR, VERY_NEAR = 0.6, 0.85  # shares of the cells that change

HASTY = Style(seeks_exceptions=True, budget=11)
RASH = Style(cost_weight=0.1, starts=12, branches=(4, 2), budget=11)
WARY = Style(seeks_exceptions=True)
BOLD = Style(cost_weight=0.1, starts=12, branches=(4, 2))
FRUGAL = Style(cost_weight=0.45, budget=18)
PATIENT = Style(starts=24, branches=(6, 3, 1))

SHORT = Depth(400_000, 8)
LONG = Depth(2_500_000, 20, further=1)
LONGEST = Depth(8_000_000, 60, further=2)

# Several small rounds solve more than one large one, since each follows the leads of the one before.
ROUNDS = (
    Round(Reach(3.5, 500_000), (HASTY,), depth=SHORT),
    Round(Reach(3.5, 350_000), (RASH,), leads=3, depth=SHORT),
    Round(Reach(3.5, 400_000), (Style(budget=11),), leads=3, depth=SHORT),
    Round(Reach(3.7, 2_200_000), (WARY, FRUGAL), leads=5, depth=LONG, canvases=3),
    Round(Reach(3.9, 3_000_000), (BOLD, FRUGAL), leads=8, depth=LONG, canvases=4),
    Round(Reach(4.2, 6_000_000, actions=2), (PATIENT, FRUGAL), leads=12, depth=LONGEST, canvases=8),
    Round(Reach(4.6, 12_000_000, actions=2), (BOLD, FRUGAL), leads=16, depth=LONGEST, canvases=12),
)
MENDING = Round(Reach(3.5, 2_000_000), (Style(budget=12), Style(0.45, budget=10)))


def nested(*runs: Run) -> Strategy:
    """A whole search of its own, for another view of the task."""
    passes = [Pass("", 1, EFFORTS, run) for run in runs]
    return lambda problem: [finding.guess for finding in search(problem, passes)]


def if_near(run: Run, share: float = NEAR) -> Run:
    return lambda context: run(context) if context.is_near(share) else ()


def if_same_size(run: Run) -> Run:
    return lambda context: run(context) if context.problem.keeps_size else ()


def if_resized(run: Run) -> Run:
    return lambda context: () if context.problem.keeps_size else run(context)


def refinement(count: int, work: Round = GLANCE) -> Run:
    """A small one, which does not pay where the size changes."""
    return if_same_size(partial(refine, count=count, work=work))


def blocks(strategy: Strategy) -> Run:
    return lambda context: within(squeezed_frames(context.frames[0]), strategy, FRAME_COST)


def parts(strategy: Strategy, first: int, last: int) -> Run:
    return plainly(partial(in_parts, solve=strategy, first=first, last=last))


def backgrounds(strategy: Strategy) -> Run:
    return lambda context: within(context.frames[1:], strategy, BACKGROUND_COST)


def turns(strategy: Strategy, first: int, last: int) -> Run:
    return lambda context: within(turned_frames(context.frames[0])[first:last], strategy, FRAME_COST)


DEEP_REFINEMENT = partial(refine, count=3, work=MENDING)
OPENING = plainly(mosaics), plainly(chains), plainly(shuffles), *map(rounds, ROUNDS[:3])
THOROUGH = nested(*OPENING, rounds(ROUNDS[3]), refinement(1))
BRIEF = nested(*OPENING)
ANY_GROUND = nested(plainly(glimpse), backgrounds(glimpse))
ANY_VIEW = nested(*OPENING, refinement(1), backgrounds(solve), turns(solve, 0, 2))

# Passes with one start run in one call, and so share the maps that they compute.
PASSES = (
    Pass("mosaics", 0.0, EFFORTS, plainly(mosaics)),
    Pass("repairs", 0.0, EFFORTS, lambda context: repairs(context.problem)),
    Pass("chains", 0.0, EFFORTS, plainly(chains)),
    Pass("verdicts", 0.0, EFFORTS, lambda context: within(context.frames, verdicts)),
    Pass("windows", 0.2, EFFORTS, plainly(windows)),
    Pass("shuffles", 0.2, EFFORTS, lambda context: shuffles(context.problem)),
    *(Pass("rules", 0.2, EFFORTS, rounds(work)) for work in ROUNDS[:3]),
    Pass("verdicts", 0.2, NORMAL + DEEP, plainly(partial(verdicts, wide=True))),
    Pass("repetition", 0.2, EFFORTS, repeat),
    Pass("second effects", 0.2, NORMAL + DEEP, rounds(ROUNDS[3])),
    Pass("second effects", 0.2, NORMAL, if_near(if_same_size(rounds(ROUNDS[4])))),
    *(Pass("second effects", 0.2, DEEP, rounds(work)) for work in ROUNDS[4:]),
    Pass("in place", 0.2, NORMAL + DEEP, if_resized(plainly(partial(singled_out, solve=THOROUGH)))),
    Pass("in place", 0.2, NORMAL, if_resized(plainly(partial(in_a_box, solve=BRIEF, count=1)))),
    Pass("in place", 0.2, DEEP, if_resized(plainly(partial(in_a_box, solve=THOROUGH, count=3)))),
    Pass("library", 0.35, EFFORTS, reuse),
    Pass("blocks", 0.4, EFFORTS, blocks(ANY_GROUND)),
    Pass("blocks", 0.4, DEEP, blocks(THOROUGH)),
    Pass("omissions", 0.4, NORMAL + DEEP, plainly(partial(before_flooding, solve=THOROUGH))),
    Pass("omissions", 0.4, DEEP, plainly(partial(without_bystanders, solve=BRIEF))),
    Pass("parts", 0.5, NORMAL + DEEP, parts(ANY_GROUND, 0, 2)),
    Pass("parts", 0.5, NORMAL + DEEP, parts(chains, 2, 4)),
    Pass("parts", 0.5, DEEP, parts(ANY_VIEW, 0, 4)),
    Pass("refinement", 0.6, QUICK, if_near(refinement(1, GLIMPSE), VERY_NEAR)),
    Pass("refinement", 0.6, NORMAL + DEEP, refinement(1)),
    Pass("refinement", 0.6, DEEP, DEEP_REFINEMENT),
    Pass("odd example", 0.7, EFFORTS, without_odd_example),
    Pass("backgrounds", 0.8, QUICK, if_near(backgrounds(glimpse), VERY_NEAR)),
    Pass("backgrounds", 0.8, NORMAL, backgrounds(solve)),
    Pass("backgrounds", 0.8, DEEP, backgrounds(THOROUGH)),
    Pass("turns", 0.9, QUICK, if_resized(turns(chains, 0, 2))),
    Pass("turns", 0.9, NORMAL + DEEP, turns(chains, 1, 5)),
    Pass("turns", 0.9, NORMAL, turns(solve, 0, 1)),
    Pass("turns", 0.9, DEEP, turns(THOROUGH, 0, 4)),
    Pass("refinement", 0.95, NORMAL, if_near(refinement(2), VERY_NEAR)),
    Pass("refinement", 0.95, DEEP, if_near(refinement(2))),
    *[Pass("refinement", 0.95, DEEP, DEEP_REFINEMENT)] * 2,
)


def passes_for(generation: int, generations: int, effort: Effort) -> list[Pass]:
    """Each pass runs in exactly one generation, so the total effort does not depend on their number."""
    due = [entry for entry in PASSES if effort in entry.efforts]
    return [entry for entry in due if 1 + math.floor(entry.start * generations) == generation]
