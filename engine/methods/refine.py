"""Refinement: one program, revised again and again in the light of its mistakes."""

from engine.job import Job, Submission
from engine.methods.evolve import evolution
from engine.methods.shared.lineage import Breeding, Lineage
from engine.settings import Settings

TURNS = 25


def breeding(settings: Settings) -> Breeding:
    return Breeding(settings.iterations or TURNS, population=1, parents=1)


async def refine(job: Job) -> Submission:
    return await evolution(Lineage(job, breeding(job.settings)))
