"""The bare model, as the ARC Prize tests it: asked for the answer, twice, with no feedback and no tools.

A function's test inputs are sealed and it has one attempt, so there the answer is one program.
"""

from engine.candidates import fittest
from engine.job import Job, Submission
from engine.methods.shared.marking import Marker
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Puzzle
from engine.scoring import ATTEMPTS


def request_for(puzzle: Puzzle) -> ProposalRequest:
    if puzzle.kind == "grid":
        return ProposalRequest(puzzle=puzzle, want="answer", count=ATTEMPTS)
    return ProposalRequest(puzzle=puzzle)


async def direct(job: Job) -> Submission:
    request = request_for(job.puzzle).model_copy(update={"seed": job.seed_for("attempts")})
    if not job.proposer.traits.converses:  # the search's answers come from programs, which say more
        request = request.model_copy(update={"want": "program"})
    proposals = await job.proposer.propose("attempts", request)
    attempts = await job.score_all("attempts", proposals, 1, Marker(job, None).mark)
    await job.close_generation("attempts", 1, attempts)
    return Submission(fittest(attempts), "answered")
