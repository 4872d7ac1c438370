"""Free exploration: the proposer starts with no examples, and queries the oracle as it sees fit."""

from engine.candidates import Candidate
from engine.errors import JobBudgetSpent
from engine.job import Job, Submission
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.tools import INPUTS_PER_QUERY, is_plain
from engine.methods.shared.writer import Writer
from engine.proposers.briefing import Opening, hides_range
from engine.proposers.requests import ProposalRequest, Proposer
from engine.puzzle import Puzzle
from engine.settings import Settings

CONVERSATIONS = 2
MAX_QUERIES = 60


def opening(puzzle: Puzzle, settings: Settings) -> Opening:
    blank, advice = puzzle.model_copy(update={"examples": ()}), _advice(settings.max_queries or MAX_QUERIES)
    return Opening(ProposalRequest(puzzle=blank, advice=advice), with_tools=True, grows=True)


async def active(job: Job) -> Submission:
    evidence = Evidence(job, max_queries=job.settings.max_queries or MAX_QUERIES)
    try:
        return await (_in_conversation if job.proposer.traits.converses else _in_rounds)(evidence)
    except JobBudgetSpent:
        return await evidence.submit("budget_exhausted")


async def _in_conversation(evidence: Evidence) -> Submission:
    job, writer = evidence.job, Writer(evidence)
    program: Candidate | None = None
    if job.searches_first:  # it leaves half of the queries to the model
        await _explore(evidence, job.search, "first", evidence.queries_left // 2, None)
    for turn in range(1, (job.settings.iterations or CONVERSATIONS) + 1):
        path = f"turn{turn}"
        if turn > 1 and not evidence.examples:  # a model that cannot call tools is asked for its inputs
            await _explore(evidence, job.proposer, path, evidence.queries_left, program)
        program = await writer.converse(path, turn, program, _advice(evidence.queries_left), oracle=True)
        await job.close_generation(path, turn, [program] if program else [])
        if program and program.fits:
            return await evidence.submit("fitted", program)
    return await evidence.submit("max_iterations")


def _advice(queries_left: int) -> tuple[str, ...]:
    if not queries_left:
        return ("No queries are left.",)
    return (
        f"Call query_oracle to learn the function's outputs, for up to {queries_left} more inputs.",
        "Vary sizes and magnitudes, try the edges, and keep some queries for proving your guess wrong.",
    )


async def _in_rounds(evidence: Evidence) -> Submission:
    """A proposer that calls no tools takes turns at choosing inputs and at writing."""
    job, writer = evidence.job, Writer(evidence)
    program: Candidate | None = None
    turn = 1
    while await _explore(evidence, job.proposer, path := f"turn{turn}", INPUTS_PER_QUERY, program):
        program = await evidence.recheck(program) if program else None
        if evidence.examples and not (program and program.fits):
            program = await writer.converse(path, turn, program)
        await job.close_generation(path, turn, [program] if program else [])
        turn += 1
    return await evidence.submit("domain_exhausted" if evidence.queries_left else "max_queries", program)


async def _explore(
    evidence: Evidence, proposer: Proposer, path: str, count: int, guess: Candidate | None
) -> bool:
    """Ask about inputs of the proposer's choice. False if there were none to ask about."""
    left = evidence.queries_left
    if count := evidence.available(min(count, left)):
        path = f"{path}/inputs"
        request = evidence.input_request(path, count, guess)
        if proposer.traits.converses and hides_range(request.puzzle):
            request = request.model_copy(update={"reveal_range": False})
        inputs = await proposer.choose_inputs(path, request)
        await evidence.learn(filter(is_plain, inputs[:count]), "agent")
    return evidence.queries_left < left
