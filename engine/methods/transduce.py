"""Transduction: no programs; reasoning and direct answers evolve, marked on a withheld example."""

from engine.job import Job, Submission
from engine.methods.evolve import evolution
from engine.methods.shared.lineage import Breeding, Lineage
from engine.settings import Settings


def breeding(settings: Settings) -> Breeding:
    return Breeding(settings.generations, settings.population, settings.parents, want="answer")


async def transduce(job: Job) -> Submission:
    return await evolution(Lineage(job, breeding(job.settings)))
