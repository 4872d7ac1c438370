"""Enumeration of short chains of steps, with equal results merged."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from engine.search.grids import sorts
from engine.search.grids.declarations import DECLARED, Sort
from engine.search.grids.grammar import calls, making
from engine.search.grids.groupings import choices, colours_of, groupings
from engine.search.grids.measure import FEWEST_WITNESSES
from engine.search.grids.problem import Guess, Problem, Values, size_of
from engine.search.grids.strategies.sizes import counts_in, multiples, output_sizes
from engine.search.grids.terms import GRID, SIZE_FORMULAS, Term
from engine.search.grids.vocabulary import basics, objects, objects_chosen, panels, resizing

STEPS_EACH, CUTS_EACH = 60, 300  # about how many results one source has
GRID_STEPS = 40
MOST_COUNTED, MOST_LISTED, MOST_DIGESTED = 6, 20, 50  # objects
MOST_ERASED = 8  # choices
MOST_WHOLES = 5
ENLARGERS = resizing.scale_to, resizing.tile_to, resizing.mirror_to
SHOWN_MISSES = 3
CALL_COST = 0.85
CONSTANT_COST = 0.15
OFFSET_COST = 0.5  # a number that is added to a height or width
FIXED_SIDE_COST = 0.45  # a height or width that is copied from the outputs
# The cost of each change of colour, by how many examples show an average colour.
CHANGE_COSTS = ((2, 0.3), (1.5, 0.8), (0, 2.5))
LONELY_CHANGE_COST = 0.7  # more, for one that only one example shows


@dataclass(frozen=True)
class Depth:
    """How far chains are followed."""

    steps: int  # for each round beyond the first step
    finished: int  # the results of the right size that get one more step
    wide: bool = True  # whether to try every way to cut out objects, or only the commonest
    further: int = 0  # rounds beyond the second step


SHALLOW = Depth(200_000, 4, wide=False)


def extractions(problem: Problem, source: Term, wide: bool) -> Iterator[Term]:
    """Parts and digests of the source."""
    groups = groupings(problem, source, wide)
    for colour in colours_of(problem, source):
        part = Term(basics.only_colour, source, colour)
        yield Term(basics.crop, part)
        yield Term(basics.crop, Term(basics.without_colour, source, colour))
        yield from (
            Term(objects_chosen.cut_out, source, Term(objects.whole, part), margin) for margin in (0, -1, 1)
        )
    for place, choice in enumerate(choices(problem, groups, wide)):
        if all(len(set(map(objects.picture, items))) == 1 for items in problem[choice]):
            yield from calls(sorts.CUT, {sorts.PICTURE: [source], sorts.CHOSEN: [choice]})
        elif place < MOST_ERASED:
            yield Term(basics.crop, Term(objects_chosen.erase, source, choice))
    for group in groups:
        if len(counts := set(map(len, problem[group]))) == 1 and max(counts) <= MOST_COUNTED:
            yield from (Term(panels.nth, group, index) for index in range(max(counts)))
        if max(counts) <= MOST_DIGESTED:
            for sort in (sorts.DIGEST, sorts.LISTING)[: 1 + (wide and max(counts) <= MOST_LISTED)]:
                yield from calls(sort, {sorts.OBJECTS: [group], sorts.COLOUR: problem.shared_colours})


class Chains:
    """The distinct grids that chains of steps reach. Each round extends the most promising of the last."""

    def __init__(self, problem: Problem, depth: Depth) -> None:
        self.problem = problem
        self.parts: list[Term] = []  # what one step cuts out of the input
        self.found: dict[Values, Term] = {problem.inputs: GRID}
        self._allowance = depth.steps
        views = list(filter(problem.run, [GRID, Term(basics.crop, GRID)]))
        self._counts = [] if problem.keeps_size else counts_in(problem)
        self._sizes = [] if problem.keeps_size else output_sizes(problem, views, self._counts)
        self._grow(depth)

    def add(self, terms: Iterator[Term]) -> list[Term]:
        new = []
        for term in terms:
            grids = self.problem.grids(term)
            if grids is not None and self.found.setdefault(grids, term) is term:
                new.append(term)
        return new

    def _grow(self, depth: Depth) -> None:
        problem = self.problem
        newest = self.add(
            filter(self._may_end, self._steps(GRID)) if problem.keeps_size else self._steps(GRID)
        )
        if not problem.keeps_size:
            self.parts = self.add(extractions(problem, GRID, depth.wide))
            self.add(self._resizings(GRID))
            newest += self.parts
            for source in self._affordable(self._wholes(), STEPS_EACH) if depth.wide else ():
                steps = self._steps(source, sorts.RARE_STEP)
                newest += self.add(steps if depth.further else filter(self._may_end, steps))
            views = self._affordable(list(filter(self._is_view, newest)), CUTS_EACH) if depth.wide else []
            for left in range(depth.further, -1, -1):
                newest = self._extend(newest, is_last=not left)
                while views:
                    cuts = self.add(extractions(problem, views.pop(0), left > 1))
                    newest += cuts if left > 1 else []
            self.add(self._enlargements())
        shades = [Term(basics.ranked_colour, GRID, rank) for rank in (0, -1, 1)] + [
            Term(panels.line_colour, GRID)
        ]
        best = self.canvases()[: depth.finished]
        for source in dict.fromkeys([GRID, *best[:2]] if problem.keeps_size else best):
            own = Term(basics.ranked_colour, source, 0)
            self.add(calls(sorts.FINISH, {sorts.PICTURE: [source], sorts.SHADE: [*shades, own]}))

    def _extend(self, sources: list[Term], is_last: bool) -> list[Term]:
        new = []
        for source in self._affordable(sorted(sources, key=self._promise), STEPS_EACH):
            steps = filter(self._may_end, self._steps(source)) if is_last else self._steps(source)
            new += self.add(chain(steps, self._resizings(source)))
        return new

    def _may_end(self, term: Term) -> bool:
        """Whether it gives the first output's size. Most do not, and need not be run on the other inputs."""
        if (grid := self.problem.run_on(term, 0)) and size_of(grid) == self.problem.sizes[0]:
            return True
        self.problem.forget(term)
        return False

    def _wholes(self) -> list[Term]:
        """The input, and the most promising of the parts that are cut out of it."""
        cuts = [part for part in self.parts if part.function in (basics.crop, objects_chosen.cut_out)]
        return [GRID, *sorted(cuts, key=self._promise)[:MOST_WHOLES]]

    def _enlargements(self) -> Iterator[Term]:
        """Every result that has the first output's colours, scaled or repeated to the output's size."""
        problem, colours = self.problem, set(chain(*self.problem.outputs[0]))
        rows, columns = problem.sizes[0]
        for (first, *_), source in list(self.found.items()):
            if rows % len(first) == columns % len(first[0]) == 0 and set(chain(*first)) == colours:
                for size in (
                    () if problem.has_output_size(source) else multiples(problem, source, self._counts)
                ):
                    yield from (Term(resize, source, *size) for resize in ENLARGERS)

    def _steps(self, source: Term, sort: Sort = sorts.STEP) -> Iterator[Term]:
        return calls(sort, {sorts.PICTURE: [source], sorts.COLOUR: colours_of(self.problem, source)})

    def _resizings(self, source: Term) -> Iterator[Term]:
        problem = self.problem
        if not problem.has_output_size(source):
            for rows, columns in self._sizes:
                yield from calls(
                    sorts.RESIZED, {sorts.PICTURE: [source], sorts.ROWS: [rows], sorts.COLUMNS: [columns]}
                )
            for size in multiples(problem, source, self._counts):
                yield from (Term(resize, source, *size) for resize in ENLARGERS[:2])

    def _is_view(self, term: Term) -> bool:
        grids = zip(self.problem[term], self.problem.sizes)
        large = all(len(grid) >= rows and len(grid[0]) >= columns for grid, (rows, columns) in grids)
        return large and term.function in (basics.only_colour, basics.without_colour, objects_chosen.cut_out)

    def _promise(self, term: Term) -> float:
        """Small, simple results that have the outputs' colours are worth extending first."""
        grids = self.problem[term]
        strays = sum(len(set(chain(*a)) ^ set(chain(*b))) for a, b in zip(grids, self.problem.outputs))
        return 3 * strays / len(self.problem.outputs) + term.size + 3 * self._area(term) / self.problem.area

    def _area(self, term: Term) -> int:
        return sum(len(grid) * len(grid[0]) + GRID_STEPS for grid in self.problem[term])

    def _affordable(self, sources: list[Term], steps_each: int) -> list[Term]:
        spent, kept = 0, []
        for source in sources:
            spent += steps_each * self._area(source)
            if spent <= self._allowance:
                kept.append(source)
        return kept

    def canvases(self) -> list[Term]:
        """The results that have the output's size, the most promising first."""
        sized = filter(self.problem.has_output_size, self.found.values())
        return sorted(sized, key=lambda term: 0.02 * term.size - self.problem.fitness(term))


def chain_cost(term: Term) -> float:
    """Each distinct call, with the numbers and the criteria that it names."""
    cost, criteria = 0.0, {function: use.cost for function, use in making(sorts.CRITERION)}
    for part in term.parts():
        if part.function is resizing.linear:
            cost += OFFSET_COST * bool(part.args[2])
        elif part.function not in (*SIZE_FORMULAS, resizing.product):
            cost += CALL_COST + sum(
                criteria.get(arg, CONSTANT_COST) for arg in part.args if arg and type(arg) is not Term
            )
        if "rows" in DECLARED[part.function].parameters[1:]:
            cost += FIXED_SIDE_COST * sum(isinstance(arg, int) for arg in part.args)
    return cost


def recoloured(problem: Problem, term: Term) -> Guess | None:
    """The term followed by one fixed change of colours, if that fits every example, or all but one."""
    tables: list[set[tuple[int, int]]] = []
    spare = int(len(problem.outputs) > FEWEST_WITNESSES)
    for grid, output in zip(problem[term], problem.outputs):
        pairs = set(zip(chain(*grid), chain(*output)))
        if len(dict(pairs)) == len(pairs):
            tables.append(pairs)
        elif (spare := spare - 1) < 0:
            return None
    fewer = [tables[:place] + tables[place + 1 :] for place in range(len(tables) * spare)]
    for kept in (tables, *fewer):
        pairs = set().union(*kept)
        changes = tuple((old, new) for old, new in sorted(pairs) if old != new)
        if changes and len(dict(pairs)) == len(pairs):
            support = sum(map(len, kept)) / len(pairs)
            each = next(cost for least, cost in CHANGE_COSTS if support >= least)
            cost = chain_cost(term) + 1 + len(changes) * each
            cost += LONELY_CHANGE_COST * sum(
                sum(change in table for table in kept) == 1 for change in changes
            )
            return Guess(
                Term(basics.recolour, term, changes), cost, "A chain of steps, then a change of colours."
            )
    return None


def guesses_from(chains: Chains) -> Iterator[Guess]:
    problem = chains.problem
    for place, term in enumerate(chains.canvases()):
        if problem.fits(term) or place < SHOWN_MISSES:
            yield Guess(term, chain_cost(term), "A chain of steps.")
        if not problem.fits(term) and (guess := recoloured(problem, term)):
            yield guess
