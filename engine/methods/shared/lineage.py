"""One line of descent: how a generation is asked for, and which of it become parents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from engine.candidates import Candidate, Helper, Proposal, fittest
from engine.errors import JobBudgetSpent
from engine.job import Job, within_budget
from engine.journal import together
from engine.methods.shared.linking import link
from engine.methods.shared.marking import Marker, withheld_index, withhold
from engine.methods.shared.partial_rules import partial_rule
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Puzzle
from engine.settings import Settings


@dataclass(frozen=True)
class Breeding:
    """The shape of a lineage."""

    generations: int
    population: int
    parents: int
    want: Literal["program", "answer", "either"] = "program"

    def withheld(self, puzzle: Puzzle, settings: Settings) -> int | None:
        return None if self.want == "program" else withheld_index(puzzle, settings)

    def first_request(self, puzzle: Puzzle, settings: Settings) -> ProposalRequest:
        withheld = self.withheld(puzzle, settings)
        # With nothing to mark direct answers by, they cannot evolve: one round is voted on.
        blind = withheld is None and not settings.peek
        return ProposalRequest(
            puzzle=withhold(puzzle, withheld),
            want="program" if blind and self.want == "either" else self.want,
            count=self.population,
            generations=1 if blind and self.want == "answer" else self.generations,
        )


class Lineage:
    def __init__(self, job: Job, breeding: Breeding, prefix: str = "") -> None:
        self.job = job
        self.marker = Marker(job, breeding.withheld(job.puzzle, job.settings))
        self.parents: list[Candidate] = []
        self.library: tuple[Helper, ...] = ()
        self._most_parents = breeding.parents
        self._first = breeding.first_request(job.puzzle, job.settings)
        self._prefix = prefix
        self._lead: tuple[str, ...] = ()  # what the search found, for a model that has no parent yet
        self._history: list[Candidate] = []
        self._stuck = False

    @property
    def generations(self) -> range:
        return range(1, self._first.generations + 1)

    async def search_first(self) -> list[Candidate]:
        """Under --search-first: the search's convincing fits."""
        if not self.job.searches_first:
            return []
        path = f"{self._prefix}gen0"
        count = max(2, self._most_parents)
        request = self._request(path, generations=1, count=count)
        found = await self._mark(path, 0, await self.job.search.propose(path, request))
        self._lead = partial_rule(map(self.marker.as_parent, found))
        await self.job.close_generation(path, 0, found)
        winners = await self.marker.winners(found)
        tested = self.marker.peeked or self.marker.withheld is not None  # on an output that it never saw
        return [each for each in winners if each.convincing or tested]

    async def breed(self, generation: int) -> list[Candidate]:
        path = f"{self._prefix}gen{generation}"
        broods = await together(
            within_budget(self._propose(path + name, generation, parents, count))
            for name, parents, count in self._broods()
        )
        if all(brood is None for brood in broods):
            raise JobBudgetSpent
        return await self._mark(path, generation, [each for brood in broods for each in brood or ()])

    def select(self, children: Sequence[Candidate]) -> None:
        """A generation with nothing usable in it leaves the parents as they were."""
        ranked = fittest(children)
        if self.job.settings.elitism:
            unique: dict[str, Candidate] = {}
            # On a tie the child goes first, so that a line keeps moving on a plateau.
            for each in sorted([*ranked, *self.parents], key=lambda each: -each.fitness):
                unique.setdefault(each.source or repr(each.answers), each)
            ranked = list(unique.values())
        self.parents = ranked[: self._most_parents] or self.parents
        self._stuck = bool(self._history) and self._best_shown(children) <= self._best_shown(self._history)
        self._history += children
        if self._first.want == "either" and self.marker.withheld is not None:
            self._show_the_withheld_example_if_it_refutes()

    def _best_shown(self, candidates: Sequence[Candidate]) -> float:
        return max((self.marker.as_parent(each).fitness for each in candidates), default=0.0)

    def _show_the_withheld_example_if_it_refutes(self) -> None:
        """Only it can mend a program that passes the others. Once seen, it cannot mark a direct answer."""
        marker = self.marker
        if any(
            each.source is not None and marker.as_parent(each).fits and not each.fits for each in self.parents
        ):
            marker.withheld = None
            self._first = self._first.model_copy(update={"puzzle": self.job.puzzle, "want": "program"})
            self._history = [each for each in self._history if each.source is not None]

    def _broods(self) -> list[tuple[str, Sequence[Candidate], int]]:
        """Each group's path, parents and size. Single-parent revisions go round the parents, best first."""
        size, parents = self._first.count, self.parents
        singles = round(size * self.job.settings.single_parent_share) if len(parents) > 1 else 0
        turns = Counter(turn % len(parents) for turn in range(singles))
        broods = [(f"/parent{rank + 1}", [parents[rank]], count) for rank, count in turns.items()]
        return [("", parents, size - singles), *broods] if singles < size else [*broods]

    async def _propose(
        self, path: str, generation: int, parents: Sequence[Candidate], count: int
    ) -> list[Proposal]:
        tells_of_failures = self._stuck and parents and self.job.proposer.traits.converses
        request = self._request(
            path,
            generation=generation,
            count=count,
            parents=tuple(map(self.marker.as_parent, parents)),
            tried=tuple(map(self.marker.as_parent, self._history)) if tells_of_failures else (),
            advice=self.marker.remarks(parents) if parents else self._lead,
        )
        return await self.job.proposer.propose(path, request)

    def _request(self, path: str, **fields: object) -> ProposalRequest:
        return self._first.model_copy(
            update={"library": self.library, "seed": self.job.seed_for(path), **fields}
        )

    async def _mark(self, path: str, generation: int, proposals: Sequence[Proposal]) -> list[Candidate]:
        return await self.job.score_all(
            path, [*map(self._standalone, proposals)], generation, self.marker.mark
        )

    def _standalone(self, proposal: Proposal) -> Proposal:
        if proposal.source is None or not self.library:
            return proposal
        source = link(proposal.source, self.library, self.job.puzzle.entry)
        return proposal.model_copy(update={"source": source})
