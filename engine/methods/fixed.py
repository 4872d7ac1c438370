"""The benchmark's protocol: one conversation over the given examples, and another if one still fails."""

from engine.candidates import Candidate
from engine.job import Job, Submission
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.writer import Writer

CONVERSATIONS = 2


async def fixed(job: Job) -> Submission:
    evidence = Evidence(job, job.puzzle.examples)
    writer = Writer(evidence)
    program: Candidate | None = None
    for turn in range(1, (job.settings.iterations or CONVERSATIONS) + 1):
        path = f"turn{turn}"
        program = await writer.converse(path, turn, program, program.test_advice if program else ())
        await job.close_generation(path, turn, [program] if program else [])
        if program and program.holds and not program.test_error:
            return await evidence.submit("fitted", program)
        if job.proposer.traits.repeats_itself:
            return await evidence.submit("no_fit")
    return await evidence.submit("max_iterations")
