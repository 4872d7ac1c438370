"""Other programs that fit a job's examples as well as the one that it submitted."""

from engine.candidates import Candidate
from engine.job import Job, Submission
from engine.proposers.requests import ProposalRequest

MOST_RIVALS = 6


async def rival_fits(job: Job, submission: Submission, best: Candidate) -> list[str]:
    """The search names the close rivals of its own programs. A model's are the other fits that it wrote."""
    if best.recipe is None:
        sources = [each.source for each in submission.candidates if each.fits and each.recipe is None]
    else:
        request = ProposalRequest(
            puzzle=job.puzzle, count=MOST_RIVALS, parents=(best,), rivals=True, seed=job.seed_for("rivals")
        )
        sources = [each.source for each in await job.search.propose("rivals", request)]
    return [source for source in dict.fromkeys(sources) if source and source != best.source][:MOST_RIVALS]
