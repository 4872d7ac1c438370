"""The hybrid: at each turn the proposer sees its last try, and chooses between a program and a grid.

A program gets its results on the examples that are shown, and a grid only right or wrong. Neither fits
unless it gets the withheld example right.
"""

from dataclasses import replace

from engine.job import Job, Submission
from engine.methods import refine
from engine.methods.evolve import evolution
from engine.methods.shared.lineage import Breeding, Lineage
from engine.settings import Settings


def breeding(settings: Settings) -> Breeding:
    return replace(refine.breeding(settings), want="either")


async def hybrid(job: Job) -> Submission:
    return await evolution(Lineage(job, breeding(job.settings)))
