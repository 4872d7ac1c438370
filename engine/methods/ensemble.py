"""The ensemble: programs and direct answers evolve side by side, blind to each other, and then vote."""

from engine.candidates import fittest
from engine.job import Job, Submission, within_budget
from engine.journal import together
from engine.methods import evolve, transduce
from engine.methods.shared.lineage import Lineage


async def ensemble(job: Job) -> Submission:
    programs = Lineage(job, evolve.breeding(job.settings), "programs/")
    answers = Lineage(job, transduce.breeding(job.settings), "answers/")
    if winners := await programs.search_first():
        return evolve.submit(programs.marker, winners, "search_fitted")
    sides = [programs, answers]
    for generation in programs.generations:
        sides = [side for side in sides if generation in side.generations]
        broods = await together(within_budget(side.breed(generation)) for side in sides)
        await job.close_generation(f"gen{generation}", generation, [c for b in broods for c in b or ()])
        for side, children in list(zip(sides, broods)):
            winners = await side.marker.winners(children or ())
            if winners and (side is programs or side.marker.peeked):
                return evolve.submit(side.marker, winners)
            if winners:
                sides.remove(side)  # the programs go on, since one that fits would outvote these
            side.select(children or ())
        if None in broods:
            return Submission(fittest(job.candidates), "budget_exhausted")
    return Submission(fittest(job.candidates), "max_generations")
