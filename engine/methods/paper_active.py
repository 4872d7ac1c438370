"""The IO2Code paper's protocol: a program that passes every known example earns a larger batch of them."""

import sys

from engine.candidates import Candidate
from engine.errors import JobBudgetSpent
from engine.events.progress import Decided
from engine.job import Job, Submission
from engine.methods.shared.batches import ATTEMPTS, STEP, Batches
from engine.methods.shared.disciplines import Gates, InputRules, Ruling
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.stage_score import stage_score
from engine.methods.shared.writer import Writer
from engine.proposers.briefing import Opening
from engine.proposers.requests import InputRequest, ProposalRequest
from engine.puzzle import Puzzle
from engine.settings import Settings

ITERATIONS = 50
EARLY_STOP = 5  # promotions in a row


def most_calls(settings: Settings) -> int:
    return (settings.iterations or ITERATIONS) * (settings.max_steps + ATTEMPTS)


def opening(puzzle: Puzzle, settings: Settings) -> Opening:
    rules, blank = InputRules(puzzle, settings), puzzle.model_copy(update={"examples": ()})
    size = min(STEP, settings.max_queries or STEP)
    if not (count := size - rules.random_part(size)):
        return Opening(ProposalRequest(puzzle=blank), with_tools=True, grows=True)
    request = InputRequest(
        puzzle=blank, count=count, reveal_range=rules.reveals_range, wanted=rules.missing(())
    )
    return Opening(request, grows=True)


async def paper_active(job: Job) -> Submission:
    evidence = Evidence(job, max_queries=job.settings.max_queries or sys.maxsize)
    archive: list[Candidate] = []
    try:
        reason = await _iterate(evidence, archive)
    except JobBudgetSpent:
        reason = "budget_exhausted"
        archive += job.candidates[-1:]  # what the broken-off conversation checked last
    rescored = await evidence.recheck_all({each.id: each for each in archive if each.source}.values())
    rescored.sort(key=lambda each: stage_score(each, evidence.examples))  # the later wins a tie
    return evidence.commit(rescored[::-1], reason)


async def _iterate(evidence: Evidence, archive: list[Candidate]) -> str:
    job, rules = evidence.job, InputRules(evidence.job.puzzle, evidence.job.settings)
    writer = Writer(evidence, ends_at_a_pass=not job.settings.rewrite_fits)
    batches, gates = Batches(evidence, rules), Gates(evidence, rules)
    program: Candidate | None = None
    ruling, streak = Ruling(), 0
    for iteration in range(1, (job.settings.iterations or ITERATIONS) + 1):
        path = f"iteration{iteration}"
        saves_calls = not (job.settings.rewrite_fits or writer.lead.traits.free)
        to_come = EARLY_STOP - streak - 1  # batches after this one, if nothing goes wrong
        ahead = to_come if saves_calls and streak else 0
        if ruling.grants_batch and (trouble := await batches.grant(writer.lead, program, ahead)):
            return trouble
        program = await evidence.recheck(program) if program else None
        if not (saves_calls and program and program.fits) or ruling.advice:
            batches.drop_plan()
            program = await writer.converse(path, iteration, program, ruling.advice, provisional=to_come > 0)
        archive += [program] if program else []
        await job.close_generation(path, iteration, [program] if program else [])
        passes = program is not None and program.fits
        ruling = await gates.rule(path, program) if program and passes else _failed(program)
        streak = 0 if ruling.objection else 1 if ruling.restarts_streak else streak + 1
        if ruling.objection:
            batches.drop_plan()
        await job.decide(path, _promotion(program, ruling, streak))
        if streak == EARLY_STOP:
            return "early_stop"
        if job.proposer.traits.repeats_itself and not passes:
            return "no_fit"  # the same evidence would only give the same program
    return "max_iterations"


def _failed(program: Candidate | None) -> Ruling:
    if program is None:
        return Ruling("no program was written", grants_batch=False)
    wrong = sum(not trial.passed for trial in program.trials)
    return Ruling(f"it fails {wrong} of {len(program.trials)} known examples", grants_batch=False)


def _promotion(program: Candidate | None, ruling: Ruling, streak: int) -> Decided:
    return Decided(
        subject="promotion",
        accepted=not ruling.objection,
        reason=ruling.objection or "it passes every known example",
        candidate=program.id if program else None,
        streak=streak,
    )
