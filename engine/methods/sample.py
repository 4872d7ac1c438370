"""The baseline: independent programs, as many as `evolve` may write."""

from engine.candidates import fittest
from engine.job import Job, Submission
from engine.proposers.requests import ProposalRequest


async def sample(job: Job) -> Submission:
    settings = job.settings
    for generation in range(1, settings.generations + 1):
        path = f"gen{generation}"
        request = ProposalRequest(
            puzzle=job.puzzle,
            count=settings.population,
            generation=generation,
            generations=settings.generations,
            seed=job.seed_for(path),
        )
        programs = await job.score_all(path, await job.proposer.propose(path, request), generation)
        await job.close_generation(path, generation, programs)
        if any(program.fits for program in programs):
            return Submission(fittest(job.candidates), "fitted")
    return Submission(fittest(job.candidates), "max_generations")
