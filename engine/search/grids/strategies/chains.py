"""Enumeration of short chains of steps, with equal results merged."""

from collections.abc import Iterator
from itertools import chain

from engine.search.grids.groupings import choices, colours_of, groupings
from engine.search.grids.problem import Guess, Problem, Values
from engine.search.grids.strategies.sizes import Length, output_sizes
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import (
    basics,
    features,
    measures,
    motion,
    objects,
    panels,
    resizing,
    symmetry,
)

SIMPLE_STEPS = (
    *basics.TURNS[1:],
    *(basics.crop, resizing.trim, resizing.merge_repeats, resizing.drop_empty_lines, resizing.unit_tile),
    *(basics.invert, basics.swap_main_colours, resizing.drop_plain_lines, resizing.distinct_lines),
    *(resizing.merge_rows, resizing.merge_columns, resizing.downscale),
    *(resizing.colour_column, resizing.colour_order, resizing.histogram),
)
RESIZERS = (
    *(resizing.scale_to, resizing.tile_to, resizing.mirror_to, resizing.continue_to, resizing.bounce_to),
    *(resizing.shrink_to, resizing.vote_to, resizing.fold_to, resizing.stretch_edges_to, resizing.pour_to),
)


def simple_steps(problem: Problem, source: Term) -> Iterator[Term]:
    yield from (Term(step, source) for step in SIMPLE_STEPS)
    yield from (Term(resizing.half, source, side) for side in basics.AROUND)
    for colour in colours_of(problem, source):
        yield Term(basics.only_colour, source, colour)
        yield Term(basics.without_colour, source, colour)


def extractions(problem: Problem, source: Term, wide: bool) -> Iterator[Term]:
    """Parts and digests of the source."""
    groups = groupings(problem, source, wide)
    for colour in colours_of(problem, source):
        part = Term(basics.only_colour, source, colour)
        yield Term(basics.crop, part)
        yield Term(basics.crop, Term(basics.without_colour, source, colour))
        yield from (Term(objects.cut_out, source, Term(objects.whole, part), margin) for margin in (0, -1, 1))
    for choice in choices(problem, groups, wide):
        if all(len(set(map(objects.picture, items))) == 1 for items in problem[choice]):
            yield Term(objects.cut_out, source, choice)
            yield Term(objects.lift_out, choice)
            yield Term(objects.cut_out, source, choice, -1)
            yield Term(objects.cut_out, source, choice, 1)
    for group in groups:
        if len(counts := set(map(len, problem[group]))) == 1 and max(counts) <= 6:
            yield from (Term(panels.nth, group, index) for index in range(max(counts)))
        if max(map(len, problem[group])) <= 50:
            yield from _digests(group, wide)


def _digests(group: Term, wide: bool) -> Iterator[Term]:
    yield from (
        Term(step, group) for step in (panels.stack, panels.stack_centred, panels.pack, panels.consensus)
    )
    for measure in (measures.main_colour, panels.ground_colour, measures.minor_colour):
        yield Term(panels.summary, group, measure)
    for order in (measures.left_edge, measures.top_edge, measures.ink) if wide else ():
        yield Term(panels.list_colours, group, order)
        yield from (Term(panels.line_up, group, order, across) for across in (0, 1))


def resizings(source: Term, sizes: list[tuple[Length, Length]]) -> Iterator[Term]:
    for size in sizes:
        yield from (Term(resize, source, *size) for resize in RESIZERS)
        yield from (Term(resizing.frame_to, source, *size, side) for side in (*basics.DIAGONAL, (0, 0)))


def finishings(problem: Problem, source: Term) -> Iterator[Term]:
    """Steps that keep the size, for a grid that already has the right one."""
    yield from (Term(step, source) for step in (*basics.TURNS[1:], basics.invert, basics.swap_main_colours))
    yield from (Term(motion.fall, source, way) for way in basics.STRAIGHT)
    yield from (Term(basics.roll, source, way) for way in basics.AROUND)
    yield from (Term(motion.sort_lines, source, way) for way in basics.STRAIGHT)
    yield from (Term(step, source) for step in (features.majority, symmetry.smooth_repeats))
    for colour in [*colours_of(problem, GRID), Term(basics.ranked_colour, source, 0)]:
        if isinstance(colour, Term):
            yield Term(basics.tint, source, colour)
            yield Term(features.everywhere, source, colour)


class Chains:
    """The distinct grids that chains of steps reach, shortest chain first."""

    def __init__(self, problem: Problem, work: int) -> None:
        """`work` limits the number of cells that are read to go beyond the first step."""
        self.problem = problem
        self.work = work
        self.parts: list[Term] = []  # what one step cuts out of the input
        self.found: dict[Values, Term] = {problem.inputs: GRID}
        views = [GRID, Term(basics.crop, GRID)]
        self.sizes = (
            [] if problem.keeps_size else output_sizes(problem, views[: 1 + bool(problem.run(views[1]))])
        )

    def add(self, terms: Iterator[Term]) -> list[Term]:
        new = []
        for term in terms:
            grids = self.problem.grids(term)
            if grids is not None and self.found.setdefault(grids, term) is term:
                new.append(term)
        return new

    def grow(self, wide: bool) -> None:
        problem = self.problem
        steps = self.add(simple_steps(problem, GRID))
        if not problem.keeps_size:
            parts = self.parts = self.add(extractions(problem, GRID, wide))
            self.add(resizings(GRID, self.sizes))
            sources = self._affordable(sorted(steps + parts, key=self._promise), 60)
            seconds = [term for source in sources for term in self.add(self._onward(source))]
            if wide:
                for source in self._affordable(list(filter(self._is_view, steps + parts)), 300):
                    self.add(extractions(problem, source, False))
                for source in self._affordable(sorted(seconds, key=self._promise), 60):
                    self.add(self._onward(source))
        for source in self.canvases()[: 20 if wide else 5]:
            self.add(finishings(problem, source))

    def _onward(self, source: Term) -> Iterator[Term]:
        yield from simple_steps(self.problem, source)
        if not self.problem.has_output_size(source):
            yield from resizings(source, self.sizes)
            for factor in (2, 3):
                if all(len(a) * factor == len(b) for a, b in zip(self.problem[source], self.problem.outputs)):
                    yield Term(resizing.upscale, source, factor)

    def _is_view(self, term: Term) -> bool:
        grids = zip(self.problem[term], self.problem.sizes)
        large = all(len(grid) >= rows and len(grid[0]) >= columns for grid, (rows, columns) in grids)
        return large and term.function in (basics.only_colour, basics.without_colour, objects.cut_out)

    def _promise(self, term: Term) -> float:
        """Small, simple results that have the outputs' colours are worth extending first."""
        grids = self.problem[term]
        strays = sum(len(set(chain(*a)) ^ set(chain(*b))) for a, b in zip(grids, self.problem.outputs))
        return 3 * strays / len(self.problem.outputs) + term.size + 3 * self._area(term) / self.problem.area

    def _area(self, term: Term) -> int:
        return sum(len(grid) * len(grid[0]) + 40 for grid in self.problem[term])

    def _affordable(self, sources: list[Term], steps_each: int) -> list[Term]:
        spent, kept = 0, []
        for source in sources:
            spent += steps_each * self._area(source)
            if spent <= self.work:
                kept.append(source)
        return kept

    def canvases(self) -> list[Term]:
        """The results that have the output's size, the most promising first."""
        sized = filter(self.problem.has_output_size, self.found.values())
        return sorted(sized, key=lambda term: 0.02 * term.size - self.problem.fitness(term))


def recoloured(problem: Problem, term: Term) -> Guess | None:
    """The term followed by one fixed change of colours, if that makes it fit."""
    table: dict[int, int] = {}
    for grid, output in zip(problem[term], problem.outputs):
        for old, new in sorted(set(zip(chain(*grid), chain(*output)))):
            if table.setdefault(old, new) != new:
                return None
    changes = tuple((old, new) for old, new in sorted(table.items()) if old != new)
    support = sum(len(set(chain(*grid))) for grid in problem[term][: len(problem.outputs)]) / len(table)
    doubt = term.size + 1 + len(changes) * (0.3 if support >= 2 else 0.8 if support >= 1.5 else 2.5)
    return Guess(Term(basics.recolour, term, changes), doubt, "A chain of steps, then a change of colours.")


def guesses_from(chains: Chains) -> Iterator[Guess]:
    problem = chains.problem
    for place, term in enumerate(chains.canvases()):
        if problem.fits(term) or place < 3:
            yield Guess(term, term.size, "A chain of steps.")
        if not problem.fits(term) and (guess := recoloured(problem, term)):
            yield guess
