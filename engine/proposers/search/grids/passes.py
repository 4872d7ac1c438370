"""The order in which strategies run: cheap and sure ones first."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from engine.proposers.requests import Effort
from engine.proposers.search.grids.frames import Frame, colour_frames
from engine.proposers.search.grids.problem import Guess, Problem
from engine.proposers.search.grids.rules.catalogue import Kind, Map
from engine.proposers.search.grids.rules.learner import Style
from engine.proposers.search.grids.strategies.cells import cell_rules, maps_of
from engine.proposers.search.grids.strategies.chains import Chains, guesses_from
from engine.proposers.search.grids.strategies.mosaics import mosaics
from engine.proposers.search.grids.strategies.repairs import repairs
from engine.proposers.search.grids.terms import GRID, Term


@dataclass
class Context:
    problem: Problem
    effort: Effort
    library: list[Term]
    misses: list[Guess] = field(default_factory=list)  # the nearest so far, best first

    @cached_property
    def frames(self) -> list[Frame]:
        return colour_frames(self.problem)


@dataclass(frozen=True)
class Pass:
    strategy: str
    start: float  # how far through the generations it runs, from 0 to below 1
    run: Callable[[Context], Iterable[Guess]]
    efforts: tuple[Effort, ...] = ("quick", "normal", "deep")


def within(frame: Frame, guesses: Iterable[Guess]) -> Iterator[Guess]:
    return (replace(guess, term=frame.leave(guess.term)) for guess in guesses)


def chains(context: Context, wide: bool) -> Iterator[Guess]:
    frame = context.frames[0]
    found = Chains(frame.problem, 3_000_000 if wide else 300_000)
    found.grow(wide)
    return within(frame, guesses_from(found))


STYLE = Style()


def rules(frame: Frame, parts: int) -> Iterator[Guess]:
    problem = frame.problem
    if problem.keeps_size:
        yield from within(
            frame, cell_rules(problem, Guess(GRID, 0, ""), maps_of(problem, GRID, True, parts), [STYLE])
        )
        return
    found = Chains(problem, 300_000)
    found.grow(False)
    canvases = found.canvases()
    extras = [
        Map(term, 0.8 * term.size, Kind.COLOUR if term.size < 3 else Kind.LAYER) for term in canvases[:200]
    ]
    for canvas in canvases[:1]:
        yield from within(
            frame,
            cell_rules(
                problem,
                Guess(canvas, canvas.size, ""),
                [*extras, *maps_of(problem, canvas, True, parts)],
                [STYLE],
            ),
        )


PASSES = (
    Pass("mosaics", 0.0, lambda c: within(c.frames[0], mosaics(c.frames[0].problem))),
    Pass("chains", 0.0, lambda c: chains(c, False)),
    Pass("repairs", 0.0, lambda c: repairs(c.problem)),
    Pass("chains", 0.2, lambda c: chains(c, True)),
    Pass("rules", 0.4, lambda c: rules(c.frames[0], 12)),
)
