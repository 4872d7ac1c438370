"""Normalisation: strategies see every task with background 0, and if asked in a standard position."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

from engine.search.grids.problem import Problem
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import basics, frames, panels

INVERSES: dict[object, Callable[..., basics.Grid]] = {
    basics.swap_colours: basics.swap_colours,
    frames.turned: frames.turned_back,
    frames.squeezed: frames.unsqueezed,
}


@dataclass(frozen=True)
class Frame:
    """A problem seen through `view`, a chain of steps that can be undone."""

    problem: Problem
    view: Term = GRID

    def then(self, step: Term) -> "Frame":
        """This frame after one more step, whose settings are read from each input."""
        settings = map(self.problem.values_of, step.args[1:])
        outputs = [step.function(*args) for args in zip(self.problem.outputs, *settings)]
        return Frame(Problem(self.problem[step], outputs), step.on(self.view))

    def leave(self, term: Term) -> Term:
        """A program found in this frame, as a program for the task itself."""
        term, step = term.on(self.view), self.view
        while step != GRID:
            term, step = Term(INVERSES[step.function], term, *step.args[1:]), step.args[0]
        return term

    def enter(self, term: Term) -> Term | None:
        """The reverse of `leave`, or None for a program from another frame."""
        step = self.view
        while step != GRID:
            if term.function is not INVERSES[step.function] or term.args[1:] != step.args[1:]:
                return None
            term, step = term.args[0], step.args[0]
        inner = term.replace({self.view: GRID})
        return inner if inner.on(self.view) == term else None


def colour_frames(problem: Problem) -> list[Frame]:
    """The task under each plausible choice of background, the likeliest first."""
    plain = Frame(problem)
    return [plain.then(Term(basics.swap_colours, GRID, v, 0)) if v else plain for v in backgrounds(problem)]


def backgrounds(problem: Problem) -> list[int | Term]:
    """The one or two likeliest backgrounds, and black."""
    counts = [Counter(chain(*grid)) for grid in problem.inputs]
    tops = problem[Term(basics.commonest_colour, GRID)]

    def share(colours: tuple[int, ...]) -> float:
        shares = [count[colour] / count.total() for count, colour in zip(counts, colours)]
        return sum(shares) / len(shares) if all(shares) else sum(shares) / len(shares) / 2

    # Black is the usual background, and one colour throughout is likelier than one for each grid.
    scores: dict[int | Term, float] = {v: share((v,) * len(counts)) for v in dict.fromkeys(tops)}
    scores[0] = max(0.3, 2 * share((0,) * len(counts)))
    if len(set(tops)) > 1:
        scores[Term(basics.commonest_colour, GRID)] = 0.8 * share(tops)
    likely = sorted((colour for colour in scores if scores[colour] >= 0.3), key=lambda v: -scores[v])
    return list(dict.fromkeys([*likely[:2], 0]))


def squeezed_frames(frame: Frame) -> list[Frame]:
    """The frame in which each block of cells is one cell, if the outputs are made of the same blocks."""
    problem = frame.problem
    for lines in (Term(panels.line_colour, GRID), -1) if problem.keeps_size else ():
        step = Term(frames.squeezed, GRID, GRID, lines)
        if problem.grids(step):
            small = frame.then(step)
            back = map(frames.unsqueezed, small.problem.outputs, problem.inputs, problem.values_of(lines))
            if 2 * small.problem.area <= problem.area and tuple(back) == problem.outputs:
                return [small]
    return []


def turned_frames(frame: Frame) -> list[Frame]:
    """The frames that turn the inputs alike, best first, if their changes then agree no less."""
    problem = frame.problem
    turns = [Term(frames.best_turn, GRID, score) for score in (frames.grain, frames.breadth)]
    turns += [Term(frames.best_turn, GRID, frames.weight, v) for v in (*problem.shared_colours[:4], 0)]
    useful = [turn for turn in problem.distinct(turns) if len(set(problem[turn])) > 1]
    found = [frame.then(Term(frames.turned, GRID, turn)) for turn in useful]
    agreements = {other: _agreement(other.problem) for other in found}
    plain = _agreement(problem)
    return sorted((each for each in found if agreements[each] >= plain), key=lambda each: -agreements[each])


def _agreement(problem: Problem) -> float:
    """How alike the examples' changes lie: in their grain, and in where they are relative to the input."""
    down = across = grain = 0.0
    for before, after in zip(problem.inputs, problem.outputs):
        old = basics.cells_of(before)
        new = sorted(set(basics.cells_of(after)).difference(old))
        if old and new:
            dr, dc = (sum(x[k] for x in new) / len(new) - sum(x[k] for x in old) / len(old) for k in (0, 1))
            down, across = down + dr / (abs(dr) + abs(dc) + 1), across + dc / (abs(dr) + abs(dc) + 1)
            added = basics.draw_alone(after, new)
            grain += (frames.grain(added) - frames.grain(basics.transpose(added))) / len(new)
    return abs(down) + abs(across) + abs(grain)
