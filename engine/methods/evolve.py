"""Evolution: each generation of programs is written from the best of the one before."""

from engine.candidates import Candidate, fittest
from engine.job import Job, Submission
from engine.proposers.requests import ProposalRequest


async def evolve(job: Job) -> Submission:
    settings = job.settings
    parents: list[Candidate] = []
    for generation in range(1, settings.generations + 1):
        path = f"gen{generation}"
        request = ProposalRequest(
            puzzle=job.puzzle,
            count=settings.population,
            generation=generation,
            generations=settings.generations,
            parents=tuple(parents),
            seed=job.seed_for(path),
        )
        children = await job.score_all(path, await job.proposer.propose(path, request), generation)
        await job.close_generation(path, generation, children)
        if any(child.fits for child in children):
            return Submission(fittest(job.candidates), "fitted")
        parents = fittest(children)[: settings.parents] or parents
    return Submission(fittest(job.candidates), "max_generations")
