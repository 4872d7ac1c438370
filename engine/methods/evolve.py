"""Evolution: each generation of programs is written from the best of the one before."""

from collections.abc import Awaitable, Callable, Sequence

from engine.candidates import Candidate, fittest
from engine.job import Job, Submission
from engine.methods.shared.lineage import Breeding, Lineage
from engine.methods.shared.marking import Marker
from engine.methods.shared.stage_score import stage_score
from engine.settings import Settings

Interlude = Callable[[Lineage, int, list[Candidate]], Awaitable[list[Candidate]]]


def breeding(settings: Settings) -> Breeding:
    return Breeding(settings.generations, settings.population, settings.parents)


async def evolve(job: Job) -> Submission:
    return await evolution(Lineage(job, breeding(job.settings)))


async def evolution(lineage: Lineage, interlude: Interlude | None = None) -> Submission:
    """The loop that every evolving method shares. `interlude` may rewrite a generation before selection."""
    job = lineage.job
    if winners := await lineage.search_first():
        return submit(lineage.marker, winners, "search_fitted")
    for generation in lineage.generations:
        children = await lineage.breed(generation)
        await job.close_generation(f"gen{generation}", generation, children)
        winners = await lineage.marker.winners(children)
        if interlude:
            children = await interlude(lineage, generation, children)
        if winners:
            return submit(lineage.marker, winners)
        lineage.select(children)
    return Submission(fittest(job.candidates), "max_generations")


def submit(marker: Marker, winners: Sequence[Candidate], reason: str = "fitted") -> Submission:
    """The winners, and the rest for a second attempt. Under --peek the first winner is known to be right."""
    if marker.peeked:
        return Submission(winners[:1], "peeked")
    puzzle = marker.job.puzzle
    if puzzle.kind == "value" and winners[0].recipe is None:  # the search ranks its own fits
        winners = sorted(winners, key=lambda each: -stage_score(each, puzzle.examples))
    chosen = {each.id for each in winners}
    return Submission(
        [*winners, *(each for each in fittest(marker.job.candidates) if each.id not in chosen)], reason
    )
