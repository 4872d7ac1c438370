"""Strategies put together: in a frame, after a chain, on a parent's result, or with a library's steps."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.proposers.requests import Effort
from engine.search.grids.declarations import Kind
from engine.search.grids.frames import Frame, colour_frames
from engine.search.grids.patterns import odd_example
from engine.search.grids.problem import Guess, Problem, Strategy
from engine.search.grids.rules.enumeration import Map, Reach
from engine.search.grids.rules.learner import Style
from engine.search.grids.rules.pool import CANVAS_COST
from engine.search.grids.strategies.canvases import canvas_rules, varied
from engine.search.grids.strategies.cells import FEATURES, CellRules, features_of
from engine.search.grids.strategies.chains import SHALLOW, Chains, Depth, guesses_from
from engine.search.grids.strategies.mosaics import mosaics
from engine.search.grids.strategies.shuffles import shuffles
from engine.search.grids.terms import GRID, Routine, Term
from engine.search.grids.vocabulary import painting

START = Guess(GRID, 0, "Return the input.")
PLAIN = Style()
MOST_LIBRARY_STEPS = 40
TRIED_LIBRARY_STEPS = 3
LARGEST_GROWTH = 10  # a step from another task may blow these grids up, and nothing can be afforded on those
MENDING_COST = 0.5
SECOND_SOURCE_COST = 0.2
REPETITION_COST = 1.0
REPEATED_MISSES = 4
NEAR_COST = 9


@dataclass(frozen=True)
class Round:
    """One round of work on a problem. Each goes on from where the one before stopped."""

    reach: Reach
    styles: tuple[Style, ...] = (PLAIN,)
    leads: int = 0
    depth: Depth = SHALLOW
    canvases: int = 1  # the chains that rules are learned on, where the size changes


GLANCE = Round(Reach(3.1, 1_150_000), (Style(budget=14),))
GLIMPSE = Round(Reach(2.8, 300_000), (Style(budget=9),))
ON_CANVAS = Reach(2.8, 250_000)  # the rules that follow a chain are nearly always simple


class Solver:
    """Cell rules on the input or, if the size changes, chains and then cell rules on the best of them."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._chains: dict[Depth, Chains] = {}
        self._rules: dict[Term, CellRules] = {}

    def run(self, work: Round) -> Iterator[Guess]:
        problem = self._problem
        if problem.keeps_size:
            if GRID not in self._rules:
                self._rules[GRID] = CellRules(problem, START)
            yield from self._rules[GRID].widen(work.reach, work.leads).guesses(*work.styles)
            return
        if work.depth not in self._chains:
            self._chains[work.depth] = Chains(problem, work.depth)
            yield from guesses_from(self._chains[work.depth])
        found = self._chains[work.depth]
        for canvas in varied(found, work.canvases):
            if canvas not in self._rules:
                self._rules[canvas] = canvas_rules(found, canvas)
                yield from self._rules[canvas].widen(ON_CANVAS).guesses(work.styles[0])
            elif work.depth.further and canvas is next(iter(self._rules)):
                yield from self._rules[canvas].widen(work.reach, work.leads).guesses(work.styles[0])


@dataclass
class Context:
    problem: Problem
    library: list[Term]
    leads: list[Guess] = field(default_factory=list)  # the near misses so far, best first
    refined: set[tuple[Term, Round]] = field(default_factory=set)

    def is_near(self, share: float) -> bool:
        """Whether a short program mends this share of the cells. Further work then pays far more often."""
        wrong = (sum(self.problem.wrong_cells(lead.term)) for lead in self.leads if lead.cost <= NEAR_COST)
        return any(count <= (1 - share) * sum(self.problem.wrong_cells(GRID)) for count in wrong)

    @cached_property
    def frames(self) -> list[Frame]:
        return colour_frames(self.problem)

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.frames[0].problem)


Run = Callable[[Context], Iterable[Guess]]


@dataclass(frozen=True)
class Pass:
    strategy: str
    start: float  # how far through the generations it runs, from 0 to below 1
    efforts: tuple[Effort, ...]
    run: Run


def within(frames: Iterable[Frame], strategy: Strategy, cost: float = 0) -> Iterator[Guess]:
    for frame in frames:
        for guess in strategy(frame.problem):
            yield replace(guess, term=frame.leave(guess.term), cost=guess.cost + cost)


def plainly(strategy: Strategy) -> Run:
    """Run a strategy under the likeliest background."""
    return lambda context: within(context.frames[:1], strategy)


def rounds(work: Round) -> Run:
    """Go on with the work under the likeliest background."""
    return lambda context: within(context.frames[:1], lambda _: context.solver.run(work))


def chains(problem: Problem) -> Iterator[Guess]:
    return guesses_from(Chains(problem, SHALLOW))


def solve(problem: Problem, *work: Round) -> Iterator[Guess]:
    """A little of every strategy, for a problem that is one of several tried."""
    yield from mosaics(problem)
    yield from shuffles(problem)
    if problem.keeps_size:
        yield from chains(problem)
    solver = Solver(problem)
    for each in work or (GLANCE,):
        yield from solver.run(each)


def glimpse(problem: Problem) -> Iterator[Guess]:
    return solve(problem, GLIMPSE)


def without_odd_example(context: Context) -> Iterator[Guess]:
    """The task again, without an example that would mislead every strategy."""
    problem, odd = context.problem, odd_example(context.frames[0].problem)
    if odd is not None:
        rest = problem.only([number for number in range(len(problem.inputs)) if number != odd])
        guesses = within(colour_frames(rest)[:1], glimpse)
        yield from filter(lambda guess: rest.fits(guess.term), guesses)


def repeat(context: Context) -> Iterator[Guess]:
    """The nearest misses that come nearer when applied twice, applied until nothing changes."""
    problem = context.problem
    for miss in context.leads[:REPEATED_MISSES] if problem.keeps_size else ():
        if problem.fitness(miss.term.on(miss.term)) > problem.fitness(miss.term):
            term = Term(painting.until_stable, GRID, Routine(miss.term))
            yield Guess(term, miss.cost + REPETITION_COST, f"Repeat an earlier program. {miss.reasoning}")


def refine(context: Context, count: int, work: Round) -> Iterator[Guess]:
    """Work on what the best near misses leave wrong, if that has not been done."""
    fresh = [miss for miss in context.leads if (miss.term, work) not in context.refined]
    for miss in fresh[:count]:
        context.refined.add((miss.term, work))
        for guess in _mended(context, miss, work):
            yield replace(guess, reasoning=f"Mend an earlier program. {guess.reasoning}")


def _mended(context: Context, miss: Guess, work: Round) -> Iterator[Guess]:
    frame, cost = context.frames[0], miss.cost + MENDING_COST
    inner = frame.enter(miss.term)
    if not (inner and frame.problem.keeps_size):
        return _after(context.problem, miss.term, lambda problem: solve(problem, work), cost)
    # Rules may consult the input as well as the miss's result.
    maps = [
        Map(GRID, CANVAS_COST, Kind.COLOUR),
        *features_of(frame.problem, GRID, Reach(FEATURES.cost, work.reach.steps * 2 // 3)),
    ]
    maps = [entry._replace(cost=entry.cost + SECOND_SOURCE_COST) for entry in maps]
    rules = CellRules(frame.problem, Guess(inner, cost, ""), maps).widen(work.reach)
    if work.leads:
        rules.widen(work.reach, work.leads)
    return within([frame], lambda _: rules.guesses(*work.styles))


def _after(problem: Problem, step: Term, strategy: Strategy, cost: float) -> Iterator[Guess]:
    """Run a strategy on a step's results, as if they were the inputs."""
    for guess in within(colour_frames(problem.after(step))[:1], strategy, cost):
        yield replace(guess, term=guess.term.on(step))


def reuse(context: Context) -> Iterator[Guess]:
    """The library's steps: alone, before a chain, and as layers for cell rules."""
    problem = context.problem
    working = filter(problem.grids, problem.distinct(context.library[-MOST_LIBRARY_STEPS:]))
    costs = {
        step: 1 + step.size / 2
        for step in working
        if problem.after(step).area <= LARGEST_GROWTH * problem.area
    }
    for step in sorted(costs, key=problem.fitness, reverse=True)[:TRIED_LIBRARY_STEPS]:
        for guess in _after(problem, step, chains, costs[step]):
            yield replace(guess, reasoning=f"Start from a library step. {guess.reasoning}")
    if costs and problem.keeps_size:
        layers = [Map(step, cost, Kind.LAYER) for step, cost in costs.items()]
        yield from CellRules(problem, START, layers).widen(FEATURES).guesses(PLAIN)
