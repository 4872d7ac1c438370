"""Gets programs written for the evidence so far, by the search or in a model's conversation."""

from collections.abc import Sequence

from engine.candidates import Candidate, Proposal, fittest
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.partial_rules import partial_rule
from engine.methods.shared.tools import Workbench
from engine.proposers.requests import ProposalRequest, Proposer
from engine.syntax import parse


class Writer:
    def __init__(self, evidence: Evidence, *, ends_at_a_pass: bool = False) -> None:
        self._job = evidence.job
        self._evidence = evidence
        self._ends_at_a_pass = ends_at_a_pass
        self._needed_model = False
        self._searched = 0  # how many examples the search last had
        self._doubtful: list[Candidate] = []  # what it found then
        self._latest: list[Candidate] = []  # a recipe says how far the search got, whatever its fitness
        self._found: set[str] = set()  # the ids of all that it found

    @property
    def lead(self) -> Proposer:
        """Under --search-first the search, until the model has been needed."""
        return self._job.search if self._job.searches_first and not self._needed_model else self._job.proposer

    async def converse(
        self,
        path: str,
        turn: int,
        parent: Candidate | None,
        advice: Sequence[str] = (),
        *,
        oracle: bool = False,
        provisional: bool = False,
    ) -> Candidate | None:
        """One program, written with tools at hand: the final one, else the last checked, else the parent.

        If it is `provisional`, more evidence will follow, so even a doubtful fit of the search will do.
        """
        if found := await self._search_first(path, turn, provisional and not self._needed_model, count=1):
            return found[0]
        self._needed_model = True
        request = await self._request(path, [parent] if parent else [], advice)
        bench = Workbench(
            self._evidence, turn, [each.id for each in request.parents], ends_at_a_pass=self._ends_at_a_pass
        )
        proposals = await self._job.proposer.propose(path, request, bench.tools(oracle=oracle))
        final = proposals[0] if proposals else Proposal(problem="nothing was proposed")
        is_whole = final.source and parse(final.source)  # there may be none, or one cut off halfway
        if bench.is_done() or (bench.checked and not is_whole):
            return await self._evidence.recheck(self._evidence.explained(bench.checked[-1], final))
        program = await self._evidence.score(f"{path}/program", final, turn)
        if program.source is not None:
            return program
        return await self._evidence.recheck(parent) if parent else None

    async def rivals(self, path: str, turn: int, parents: Sequence[Candidate], count: int) -> list[Candidate]:
        """Up to `count` different programs, best first."""
        if found := await self._search_first(path, turn, False, count=count, rivals=True):
            return found
        request = await self._request(path, [*self._latest, *parents], count=count, rivals=True)
        found = await self._score(path, turn, await self._job.proposer.propose(path, request))
        self._latest = [each for each in found[:1] if each.recipe]
        return found

    async def _search_first(self, path: str, turn: int, any_fit: bool, **fields: object) -> list[Candidate]:
        """Under --search-first, the search has a go whenever the evidence has grown."""
        known = len(self._evidence.examples)
        if not self._job.searches_first or known == self._searched:
            return []
        path = f"{path}/first"
        request = await self._bare_request(path, self._doubtful[:1], **fields)
        found = await self._score(path, turn, await self._job.search.propose(path, request))
        self._searched, self._doubtful = known, found
        self._found |= {each.id for each in found}
        return found if any(each.holds and (any_fit or each.convincing) for each in found) else []

    async def _request(
        self, path: str, parents: Sequence[Candidate], advice: Sequence[str] = (), **fields: object
    ) -> ProposalRequest:
        """A model does not build on the programs of a search that went first."""
        own = [each for each in parents if each.id not in self._found]
        lead = () if own else partial_rule(await self._evidence.recheck_all([*self._doubtful, *parents]))
        return await self._bare_request(path, own, advice=(*advice, *lead), **fields)

    async def _bare_request(
        self, path: str, parents: Sequence[Candidate], **fields: object
    ) -> ProposalRequest:
        checked = await self._evidence.recheck_all(_distinct(parents))
        request = ProposalRequest(
            puzzle=self._evidence.puzzle, parents=tuple(checked), seed=self._job.seed_for(path)
        )
        return request.model_copy(update=fields)

    async def _score(self, path: str, turn: int, proposals: Sequence[Proposal]) -> list[Candidate]:
        return _distinct(fittest(await self._job.score_all(path, proposals, turn, self._evidence.score)))


def _distinct(programs: Sequence[Candidate]) -> list[Candidate]:
    first: dict[str | None, Candidate] = {}
    for program in programs:
        first.setdefault(program.source, program)
    return list(first.values())
