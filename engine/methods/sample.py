"""The baseline: independent programs, as many as `evolve` may write."""

from engine.job import Job, Submission
from engine.methods.evolve import evolution
from engine.methods.shared.lineage import Breeding, Lineage
from engine.settings import Settings


def breeding(settings: Settings) -> Breeding:
    return Breeding(settings.generations, settings.population, parents=0)


async def sample(job: Job) -> Submission:
    return await evolution(Lineage(job, breeding(job.settings)))
