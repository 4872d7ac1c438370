"""The order in which strategies run, and how they are composed: cheap and sure ones first."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from engine.proposers.requests import Effort
from engine.proposers.search.grids.frames import Frame, colour_frames, squeezed_frames, turned_frames
from engine.proposers.search.grids.problem import Guess, Problem
from engine.proposers.search.grids.rules.catalogue import Kind, Map
from engine.proposers.search.grids.rules.learner import Style
from engine.proposers.search.grids.strategies.canvases import on_canvas, stacked_panels, varied
from engine.proposers.search.grids.strategies.cells import cell_rules, maps_of
from engine.proposers.search.grids.strategies.chains import Chains, guesses_from
from engine.proposers.search.grids.strategies.mosaics import mosaics
from engine.proposers.search.grids.strategies.parts import in_parts
from engine.proposers.search.grids.strategies.repairs import repairs
from engine.proposers.search.grids.strategies.verdicts import verdicts
from engine.proposers.search.grids.strategies.windows import windows
from engine.proposers.search.grids.terms import GRID, Term

Strategy = Callable[[Problem], Iterable[Guess]]
START = Guess(GRID, 0, "Return the input.")
PLAIN = Style()
BOLD = Style(thrift=0.1, starts=12, branches=(4, 2))


@dataclass
class Context:
    problem: Problem
    library: list[Term]
    misses: list[Guess] = field(default_factory=list)  # the nearest so far, best first

    @cached_property
    def frames(self) -> list[Frame]:
        return colour_frames(self.problem)


@dataclass(frozen=True)
class Pass:
    strategy: str
    start: float  # how far through the generations it runs, from 0 to below 1
    effort: Effort  # the least at which it runs
    run: Callable[[Context], Iterable[Guess]]


def within(frames: Iterable[Frame], strategy: Strategy, doubt: float = 0) -> Iterator[Guess]:
    for frame in frames:
        for guess in strategy(frame.problem):
            yield replace(guess, term=frame.leave(guess.term), doubt=guess.doubt + doubt)


def plainly(strategy: Strategy) -> Callable[[Context], Iterable[Guess]]:
    """Run a strategy under the likeliest background."""
    return lambda context: within(context.frames[:1], strategy)


def grown(problem: Problem, work: int) -> Chains:
    found = Chains(problem, work)
    found.grow(work > 1_000_000)
    return found


def chains(problem: Problem, work: int = 300_000) -> Iterator[Guess]:
    return guesses_from(grown(problem, work))


def rules(
    problem: Problem,
    style: Style = PLAIN,
    parts: int = 12,
    leads: int = 0,
    work: int = 300_000,
    canvases: int = 1,
) -> Iterator[Guess]:
    """Cell rules on the input or, if the size changes, chains and then cell rules on the best of them."""
    if problem.keeps_size:
        yield from cell_rules(problem, START, maps_of(problem, GRID, True, parts), [style], leads)
        return
    found = grown(problem, work)
    yield from guesses_from(found)
    sized = found.canvases()
    for canvas in varied(problem, sized[:150], canvases):
        yield from on_canvas(problem, canvas, sized, parts // 2)


def quick_solver(problem: Problem) -> Iterator[Guess]:
    """A little of every strategy, for a problem that is one of several tried."""
    yield from mosaics(problem)
    if problem.keeps_size:
        yield from chains(problem)
    yield from rules(problem, parts=6)


def any_background(problem: Problem) -> Iterator[Guess]:
    return within(colour_frames(problem), quick_solver)


def refine(context: Context, count: int) -> Iterator[Guess]:
    """Cell rules on what the nearest misses leave wrong."""
    frame = context.frames[0]
    misses = [
        miss for miss in context.misses if miss.term != GRID and context.problem.has_output_size(miss.term)
    ]
    for miss in misses[:count]:
        inner = frame.enter(miss.term)
        if inner and frame.problem.keeps_size:
            maps = [
                *maps_of(frame.problem, inner, True, 8),
                *(m._replace(cost=m.cost + 0.2) for m in maps_of(frame.problem, GRID, True, 0)),
            ]
            start = Guess(inner, miss.doubt + 0.5, "")
            guesses = within([frame], partial(cell_rules, start=start, maps=maps, styles=[PLAIN]))
        else:
            after = context.problem.after(miss.term)
            found = within(colour_frames(after)[:1], quick_solver, miss.doubt + 0.5)
            guesses = (replace(guess, term=guess.term.on(miss.term)) for guess in found)
        for guess in guesses:
            yield replace(guess, reasoning=f"Mend an earlier program. {guess.reasoning}")


def reuse(context: Context) -> Iterator[Guess]:
    """The library's steps: alone, before a chain, and as layers for cell rules."""
    problem = context.problem
    steps = [term for term in problem.distinct(context.library[-40:]) if problem.grids(term)]
    for step in sorted(steps, key=problem.fitness, reverse=True)[:3]:
        for guess in within(colour_frames(problem.after(step))[:1], chains, 1 + step.size / 2):
            yield Guess(guess.term.on(step), guess.doubt, f"Start from a library step. {guess.reasoning}")
    if steps and problem.keeps_size:
        maps = [
            *(Map(step, 1 + step.size / 2, Kind.LAYER) for step in steps),
            *maps_of(problem, GRID, True, 0),
        ]
        yield from cell_rules(problem, START, maps, [PLAIN])


# Passes that share a start share their maps, since they run in one call.
PASSES = (
    Pass("mosaics", 0.0, "quick", plainly(mosaics)),
    Pass("repairs", 0.0, "quick", lambda c: repairs(c.problem)),
    Pass("chains", 0.0, "quick", plainly(chains)),
    Pass("panels", 0.1, "quick", plainly(stacked_panels)),
    Pass("verdicts", 0.1, "quick", plainly(verdicts)),
    Pass("windows", 0.2, "quick", plainly(windows)),
    Pass("rules", 0.2, "quick", plainly(partial(rules, work=3_000_000))),
    Pass("second effects", 0.2, "normal", plainly(partial(rules, style=BOLD, leads=8, canvases=3))),
    Pass("library", 0.35, "quick", reuse),
    Pass("blocks", 0.4, "quick", lambda c: within(squeezed_frames(c.frames[0]), any_background, 1)),
    Pass("parts", 0.5, "normal", plainly(partial(in_parts, solve=any_background, tries=1))),
    Pass("refinement", 0.6, "normal", partial(refine, count=1)),
    Pass("backgrounds", 0.8, "normal", lambda c: within(c.frames[1:], quick_solver, 0.5)),
    Pass("turns", 0.9, "normal", lambda c: within(turned_frames(c.frames[0])[:1], quick_solver, 1.5)),
)
