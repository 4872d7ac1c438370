"""Strategies put together: in a frame, after a chain, on a parent's result, or with a library's steps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from engine.search.grids.frames import Frame, colour_frames
from engine.search.grids.problem import Guess, Problem
from engine.search.grids.rules.catalogue import Kind, Map
from engine.search.grids.rules.learner import Style
from engine.search.grids.strategies.canvases import on_canvas, varied
from engine.search.grids.strategies.cells import cell_rules, maps_of
from engine.search.grids.strategies.chains import Chains, guesses_from
from engine.search.grids.strategies.mosaics import mosaics
from engine.search.grids.terms import GRID, Term

Strategy = Callable[[Problem], Iterable[Guess]]
START = Guess(GRID, 0, "Return the input.")
PLAIN = Style()
MOST_LIBRARY_STEPS = 40


@dataclass
class Context:
    problem: Problem
    library: list[Term]
    misses: list[Guess] = field(default_factory=list)  # the nearest so far, best first

    @cached_property
    def frames(self) -> list[Frame]:
        return colour_frames(self.problem)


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
    styles: tuple[Style, ...] = (PLAIN,),
    parts: int = 12,
    leads: int = 0,
    work: int = 300_000,
    canvases: int = 1,
) -> Iterator[Guess]:
    """Cell rules on the input or, if the size changes, chains and then cell rules on the best of them."""
    if problem.keeps_size:
        yield from cell_rules(problem, START, maps_of(problem, GRID, True, parts), styles, leads)
        return
    found = grown(problem, work)
    yield from guesses_from(found)
    sized = found.canvases()
    for canvas in varied(problem, sized[:150], canvases):
        yield from on_canvas(found, canvas, sized, parts // 2)


def quick_solver(problem: Problem) -> Iterator[Guess]:
    """A little of every strategy, for a problem that is one of several tried."""
    yield from mosaics(problem)
    if problem.keeps_size:
        yield from chains(problem)
    yield from rules(problem, parts=6)


def any_background(problem: Problem) -> Iterator[Guess]:
    return within(colour_frames(problem), quick_solver)


def refine(context: Context, count: int, leads: int = 0) -> Iterator[Guess]:
    """Work on what the nearest misses leave wrong."""
    problem = context.problem
    bar = problem.fitness(GRID) * 0.85 + 0.15 if problem.keeps_size else 0.55
    # A miss that is hardly better than the input is no better a start than the input was.
    misses = [miss for miss in context.misses if problem.has_output_size(miss.term) and miss.term != GRID]
    for miss in [miss for miss in misses if problem.fitness(miss.term) >= bar][:count]:
        for guess in _mended(context, miss, leads):
            yield replace(guess, reasoning=f"Mend an earlier program. {guess.reasoning}")


def _mended(context: Context, miss: Guess, leads: int) -> Iterator[Guess]:
    frame, doubt = context.frames[0], miss.doubt + 0.5
    inner = frame.enter(miss.term)
    if inner and frame.problem.keeps_size:
        # Rules may consult the input as well as the miss's result.
        maps = [entry._replace(cost=entry.cost + 0.2) for entry in maps_of(frame.problem, GRID, True, 0)]
        maps += maps_of(frame.problem, inner, True, 8)
        mend = partial(cell_rules, start=Guess(inner, doubt, ""), maps=maps, styles=[PLAIN], leads=leads)
        return within([frame], mend)
    return after(context.problem, miss.term, quick_solver, doubt)


def after(problem: Problem, step: Term, strategy: Strategy, doubt: float) -> Iterator[Guess]:
    """Run a strategy on a step's results, as if they were the inputs."""
    for guess in within(colour_frames(problem.after(step))[:1], strategy, doubt):
        yield replace(guess, term=guess.term.on(step))


def reuse(context: Context) -> Iterator[Guess]:
    """The library's steps: alone, before a chain, and as layers for cell rules."""
    problem = context.problem
    working = filter(problem.grids, problem.distinct(context.library[-MOST_LIBRARY_STEPS:]))
    # A step from another task may blow these grids up, and nothing can be afforded on those.
    steps = [step for step in working if problem.after(step).area <= 10 * problem.area]
    for step in sorted(steps, key=problem.fitness, reverse=True)[:3]:
        for guess in after(problem, step, chains, 1 + step.size / 2):
            yield replace(guess, reasoning=f"Start from a library step. {guess.reasoning}")
    if steps and problem.keeps_size:
        maps = [
            *(Map(step, 1 + step.size / 2, Kind.LAYER) for step in steps),
            *maps_of(problem, GRID, True, 0),
        ]
        yield from cell_rules(problem, START, maps, [PLAIN])
