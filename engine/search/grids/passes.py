"""The order in which strategies run: cheap and sure ones first."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from engine.proposers.requests import Effort
from engine.search.grids.compose import (
    Context,
    any_background,
    chains,
    plainly,
    quick_solver,
    refine,
    reuse,
    rules,
    within,
)
from engine.search.grids.frames import squeezed_frames, turned_frames
from engine.search.grids.problem import Guess
from engine.search.grids.rules.learner import Style
from engine.search.grids.strategies.mosaics import mosaics
from engine.search.grids.strategies.parts import in_parts
from engine.search.grids.strategies.repairs import repairs
from engine.search.grids.strategies.verdicts import verdicts
from engine.search.grids.strategies.windows import windows


@dataclass(frozen=True)
class Pass:
    strategy: str
    start: float  # how far through the generations it runs, from 0 to below 1
    effort: Effort  # the least at which it runs
    run: Callable[[Context], Iterable[Guess]]


BOLD = Style(cost_weight=0.1, starts=12, branches=(4, 2))
FRUGAL = Style(cost_weight=0.45, budget=18)
PATIENT = Style(starts=24, branches=(6, 3, 1), budget=32)

first_rules = partial(rules, work=3_000_000)
second_rules = partial(rules, styles=(BOLD, FRUGAL), leads=8, canvases=3)
deep_rules = partial(rules, styles=(PATIENT, FRUGAL), parts=24, leads=24, work=12_000_000, canvases=6)

# Passes with one start run in one call, and so share the maps that they compute.
PASSES = (
    Pass("mosaics", 0.0, "quick", plainly(mosaics)),
    Pass("repairs", 0.0, "quick", lambda c: repairs(c.problem)),
    Pass("chains", 0.0, "quick", plainly(chains)),
    Pass("verdicts", 0.0, "quick", plainly(verdicts)),
    Pass("windows", 0.2, "quick", plainly(windows)),
    Pass("rules", 0.2, "quick", plainly(first_rules)),
    Pass("second effects", 0.2, "normal", plainly(second_rules)),
    Pass("library", 0.35, "quick", reuse),
    Pass("blocks", 0.4, "quick", lambda c: within(squeezed_frames(c.frames[0]), any_background, 1.5)),
    Pass("parts", 0.5, "normal", plainly(partial(in_parts, solve=any_background, first=0, last=1))),
    Pass("parts", 0.5, "deep", plainly(partial(in_parts, solve=any_background, first=1, last=3))),
    Pass("second effects", 0.55, "deep", plainly(deep_rules)),
    Pass("refinement", 0.6, "normal", partial(refine, count=1)),
    Pass("backgrounds", 0.8, "normal", lambda c: within(c.frames[1:], quick_solver, 0.5)),
    Pass("backgrounds", 0.8, "deep", lambda c: within(c.frames[1:], second_rules, 0.5)),
    Pass("turns", 0.9, "normal", lambda c: within(turned_frames(c.frames[0])[:1], quick_solver, 1.5)),
    Pass("turns", 0.9, "deep", lambda c: within(turned_frames(c.frames[0])[1:3], rules, 1.5)),
    Pass("refinement", 0.95, "deep", partial(refine, count=3, leads=6)),
)
