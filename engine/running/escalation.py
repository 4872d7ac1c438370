"""--escalate: when a job leaves a rung, and what it takes along. No held-out output is in reach here."""

from collections.abc import Awaitable, Callable, Sequence

from engine.candidates import Candidate, Proposal
from engine.errors import NoCallAfforded
from engine.events.lifecycle import Escalated, JobJudged
from engine.events.progress import OracleQueried
from engine.job import Job, Submission
from engine.scoring import ATTEMPTS
from engine.settings import Settings
from engine.settings.variants import rungs
from engine.state import JobState
from engine.store.reading import Reader
from engine.values import canonical
from engine.voting import vote


class Ladder:
    def __init__(self, above: Sequence[Settings], left: Sequence[Escalated], earlier_paid: bool) -> None:
        self._above = above
        self._left = left
        self._earlier_paid = earlier_paid
        self._carried: dict[str, int] = {}  # the rung of each earlier candidate, by its new id

    async def try_rung(self, job: Job, method: Callable[[], Awaitable[Submission]]) -> Submission:
        """Run the method, with what the oracle has answered on earlier rungs among its examples."""
        if not self._left:
            return await method()
        known = job.knowledge.keys
        new = [each for each in self._left[-1].answers if canonical(each.input) not in known]
        for each in new:
            job.knowledge.add(OracleQueried(input=each.input, output=each.output, source="earlier rung"))
        job.puzzle = job.puzzle.model_copy(update={"examples": (*job.puzzle.examples, *new)})
        try:
            return await method()
        except NoCallAfforded:
            if not self._earlier_paid:
                raise
            return Submission([], "budget_exhausted")  # on an earlier model, whose work is judged

    def climb(self, job: Job, submission: Submission) -> Escalated | None:
        """The step to the next rung, if one is needed and can be paid for."""
        knowledge = job.knowledge
        if not self._above or submission.stop_reason == "budget_exhausted":
            return None
        if _settles(job, submission):
            return None
        return Escalated(
            reason=f"{job.settings.model} found no convincing fit, so {self._above[0].model} is next",
            best=tuple(vote(submission.candidates, 0) or submission.candidates[:1])[:ATTEMPTS],
            answers=tuple(each for each in knowledge.examples if canonical(each.input) in knowledge.asked),
        )

    async def best_of_all(self, job: Job, submission: Submission) -> Submission:
        """Where no rung convinces, the best of the earlier ones competes. A later rung wins a tie."""
        if not self._left or _settles(job, submission):
            return submission
        own = submission.candidates
        generation = 1 + max((each.generation for each in own), default=0)
        earlier = [
            await self._carry(job, candidate, f"rung{rung + 1}/slot{slot}", rung, generation)
            for rung, left in reversed(list(enumerate(self._left)))
            for slot, candidate in enumerate(left.best, 1)
        ]
        if job.puzzle.kind == "grid":
            # A near miss is of no use here, and the last rung keeps at least one of the two attempts.
            fits = [each for each in earlier if each.fits][:1]
            return Submission([*own, *fits] if own else earlier, submission.stop_reason)
        best = max(earlier, key=lambda each: (each.fits, each.fitness), default=None)
        standing = (own[0].fits and submission.fitted is not False, own[0].fitness) if own else (False, -1.0)
        if best is None or (best.fits, best.fitness) <= standing:
            return submission
        return Submission([best], submission.stop_reason)

    def credited(self, judged: JobJudged) -> JobJudged:
        """The verdict, naming the rung whose answer it is if that is not the last."""
        rung = self._carried.get(next(iter(judged.candidates), ""))
        return judged.model_copy(update={"earlier_rung": rung})

    async def _carry(self, job: Job, candidate: Candidate, id: str, rung: int, generation: int) -> Candidate:
        self._carried[id] = rung
        if not job.puzzle.has_oracle:
            return await job.keep(
                candidate.model_copy(update={"id": id, "generation": generation, "parents": ()})
            )
        # The evidence has grown since it was scored.
        proposal = Proposal(**candidate.model_dump(include={"source", "reasoning", "recipe", "explanation"}))
        return await job.score(id, proposal, generation, [*job.knowledge.examples])


async def ladder_of(store: Reader, run: int, settings: Settings, job: JobState) -> Ladder:
    """A job that a person has given a model stays with that one."""
    above = [] if "model" in job.changes else rungs(settings, job.variant)[job.rung + 1 :]
    records = await store.events(run, job=job.index, types=[Escalated]) if job.rung else []
    left = [record.event for record in records if isinstance(record.event, Escalated)]
    return Ladder(above, left, any(spent.model_calls for spent in job.left_rungs))


def _settles(job: Job, submission: Submission) -> bool:
    return submission.fitted is not False and submission.is_convincing(job.knowledge.examples)
