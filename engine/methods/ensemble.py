"""The ensemble: programs and direct answers evolve side by side, blind to each other, and then vote."""

from engine.candidates import Candidate, fittest
from engine.errors import JobBudgetSpent
from engine.job import Job, Submission
from engine.journal import together
from engine.methods import evolve, transduce
from engine.methods.lineage import Lineage


async def ensemble(job: Job) -> Submission:
    programs = Lineage(job, evolve.breeding(job.settings), "programs/")
    answers = Lineage(job, transduce.breeding(job.settings), "answers/")
    if winners := await programs.search_first():
        return evolve.submit(job, winners, "search_fitted")
    sides = [programs, answers]
    for generation in programs.generations:
        sides = [side for side in sides if generation in side.generations]
        broods = await together(_breed(side, generation) for side in sides)
        await job.close_generation(f"gen{generation}", generation, [c for b in broods for c in b or ()])
        for side, children in list(zip(sides, broods)):
            winners = await side.exam.winners(children or ())
            if winners and (side is programs or job.peek is not None):
                return evolve.submit(job, winners)
            if winners:
                sides.remove(side)  # the programs go on, since one that fits would outvote these
            side.select(children or ())
        if None in broods:
            raise JobBudgetSpent
    return Submission(fittest(job.candidates), "max_generations")


async def _breed(side: Lineage, generation: int) -> list[Candidate] | None:
    """None once the budget is spent: the other side must still score what it has paid for."""
    try:
        return await side.breed(generation)
    except JobBudgetSpent:
        return None
