"""How paper-active gets a batch of new examples: a random share first, then the proposer's inputs.

A model can be asked for the inputs of later batches too. They stay good while its program predicts every
answer, since it has then learnt nothing that would change its choice.
"""

from collections.abc import Sequence

from engine.candidates import Candidate
from engine.events.progress import Decided
from engine.methods.shared.disciplines import InputRules
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.tools import failure_kind, is_plain, shown
from engine.proposers.requests import Proposer
from engine.values import Json, canonical

ATTEMPTS = 3
STEP = 2  # the first batch, and how much larger each is than the last
DRAWN_FOR_COVERAGE = 30


class Batches:
    def __init__(self, evidence: Evidence, rules: InputRules) -> None:
        self._job = evidence.job
        self._evidence = evidence
        self._rules = rules
        self._granted = 0
        self._planned: list[Json] = []  # inputs that were chosen ahead of their batch

    def drop_plan(self) -> None:
        self._planned = []

    async def grant(self, proposer: Proposer, guess: Candidate | None, ahead: int = 0) -> str | None:
        """Add the next batch to the evidence: 2 examples, then 4, 6 and so on. Else, the reason to stop.

        If the proposer has to be asked, it chooses for `ahead` further batches as well.
        """
        evidence = self._evidence
        self._granted += 1
        path, before = f"batch{self._granted}", len(evidence.examples)
        size = self._room(STEP * self._granted)
        await evidence.learn_at_random(path, self._rules.random_part(size))
        if not proposer.traits.converses:  # it cannot read a description of what is missing
            await self._supply_missing_kinds(path, before + size - len(evidence.examples))
        else:
            guess = None  # in the protocol, a model chooses its inputs without seeing the program
        while self._planned and len(evidence.examples) < before + size:
            await evidence.learn([self._planned.pop(0)], "agent")
        later = [STEP * (self._granted + n) for n in range(1, ahead + 1)]
        spare = sum(each - self._rules.random_part(each) for each in later)
        rejections: tuple[str, ...] = ()
        for attempt in range(1, ATTEMPTS + 1):
            count = self._room(before + size - len(evidence.examples))
            if not count:
                break
            fault = await self._attempt(proposer, f"{path}/try{attempt}", count, spare, guess, rejections)
            if not fault:
                return None
            rejections += (f"Your last list was rejected: {fault}.",)
        else:
            return "proposer_failed"
        if len(evidence.examples) > before:
            return None
        return "domain_exhausted" if evidence.queries_left else "max_queries"

    async def _supply_missing_kinds(self, path: str, count: int) -> None:
        """From a random draw, which is sealed; only a kind that it lacks is taken from the stock."""
        evidence = self._evidence
        if missing := self._rules.missing(evidence.examples)[:count]:
            drawn = await self._job.draw(f"{path}/coverage", DRAWN_FOR_COVERAGE, evidence.used)
            await evidence.learn((self._rules.coverage.witness(kind, drawn) for kind in missing), "coverage")

    def _room(self, count: int) -> int:
        return self._evidence.available(min(count, self._evidence.queries_left))

    async def _attempt(
        self,
        proposer: Proposer,
        path: str,
        count: int,
        spare: int,
        guess: Candidate | None,
        rejections: tuple[str, ...],
    ) -> str | None:
        """Only the first `count` inputs can get a list rejected. A slip among the `spare` costs no call."""
        request = self._evidence.input_request(path, self._room(count + spare), guess).model_copy(
            update={
                "reveal_range": self._rules.reveals_range,
                "wanted": self._rules.missing(self._evidence.examples),
                "advice": rejections[-1:],
            }
        )
        inputs = await proposer.choose_inputs(path, request)
        batch, rest = inputs[:count], inputs[count:]
        if len(batch) < count or (rest and not spare):
            fault: str | None = f"it had {len(inputs)} inputs, not {request.count}"
        else:
            fault = self._fault(batch) or await self._ask(batch, is_last=len(rejections) == ATTEMPTS - 1)
        if not fault:
            self._planned = [value for value in rest if is_plain(value) and self._rules.allows(value)]
        await self._job.decide(
            path, Decided(subject="proposal", accepted=not fault, reason=fault or f"{count} new inputs")
        )
        return fault

    def _fault(self, inputs: Sequence[Json]) -> str | None:
        if not all(map(is_plain, inputs)):
            return "an input is not plain JSON"
        keys = [canonical(value) for value in inputs]
        for at, value in enumerate(inputs):
            if self._evidence.knows(value) or keys[at] in keys[:at]:
                return f"{shown(value)} is a repeat"
        for value in inputs:
            if not self._rules.allows(value):
                return f"{shown(value)} is outside the range"
        return None

    async def _ask(self, inputs: Sequence[Json], *, is_last: bool) -> str | None:
        """One failed query rejects the whole list, except the last list: its other answers stand."""
        queries, fault = [], None
        for value in inputs:
            queries.append(query := await self._evidence.ask(value, "agent"))
            if query.failure:
                fault = f"the function gave no answer for {shown(value)} ({failure_kind(query.failure)})"
                if not is_last:
                    return fault
        self._evidence.admit(queries)
        return fault if all(query.failure for query in queries) else None
