"""The duel: rival programs that all fit the evidence, and queries spent where they disagree.

It ends when a survivor has predicted enough inputs that were asked only after it was written, and, on a
user's own box, has withstood the judge's tests too. New programs are asked for only when none survives, so
that a model is paid as seldom as possible.
"""

from engine.candidates import Candidate
from engine.errors import JobBudgetSpent
from engine.events.progress import Decided
from engine.job import Job, Submission
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.probes import make_probes, most_disputed, searching_tests
from engine.methods.shared.writer import Writer
from engine.settings import Settings
from engine.values import Json

ROUNDS = 10
MAX_QUERIES = 200
OPENING_EXAMPLES = 8
TESTS_AT_ONCE = 10  # so that one revision can answer several counterexamples
FREE_ROUNDS = 20  # closing in on a threshold takes several
PATIENCE = 4  # rounds in a row without a fit
FOLLOW_UP = 4  # queries around a counterexample; doubled for each round without a fit


def rival_count(settings: Settings) -> int:
    return settings.rivals or (3 if settings.uses_model else 8)


async def duel(job: Job) -> Submission:
    evidence = Evidence(job, job.puzzle.examples, job.settings.max_queries or MAX_QUERIES)
    try:
        reason, survivor = await _rounds(evidence)
    except JobBudgetSpent:
        reason, survivor = "budget_exhausted", None
    if reason == "no_fit" and survivor:  # the search's last word, and not a refuted patch that scores higher
        others = [each for each in await evidence.ranking() if each.id != survivor.id]
        return evidence.commit([survivor, *others], reason)
    return await evidence.submit(reason, survivor)


async def _rounds(evidence: Evidence) -> tuple[str, Candidate | None]:
    job, writer = evidence.job, Writer(evidence)
    await evidence.learn_at_random("opening", OPENING_EXAMPLES - len(evidence.examples))
    traits, misses = job.proposer.traits, 0
    for number in range(1, (job.settings.iterations or (FREE_ROUNDS if traits.free else ROUNDS)) + 1):
        path = f"round{number}"
        parents = (await evidence.ranking())[: job.settings.parents]
        if traits.aims_queries and parents:
            await evidence.learn(await _chosen(evidence, path, parents, FOLLOW_UP << misses), "agent")
        elif misses:
            await evidence.learn_at_random(path, OPENING_EXAMPLES)
        if not evidence.examples:
            return "no_evidence", None
        parents = (await evidence.ranking())[: job.settings.parents]
        programs = await writer.rivals(path, number, parents, rival_count(job.settings))
        await job.close_generation(path, number, programs)
        rivals = [program for program in programs if program.fits]
        misses = 0 if rivals else misses + 1
        if traits.repeats_itself and misses and (misses == PATIENCE or not evidence.queries_left):
            return "no_fit", next(iter(programs), None)
        ending = await _fight(evidence, path, rivals, [p for p in parents if not p.fits]) if rivals else None
        if ending and await evidence.withstands(path, ending[1]):
            return ending
    return "max_iterations", None


async def _fight(
    evidence: Evidence, path: str, rivals: list[Candidate], fallen: list[Candidate]
) -> tuple[str, Candidate] | None:
    """Query until there is a reason to stop, and a survivor; None if every rival is refuted."""
    job, step = evidence.job, 0
    entrants = [*rivals, *fallen]
    probes = await make_probes(evidence, path, entrants)
    while rivals:
        survivor, step = rivals[0], step + 1
        owed = job.settings.predictions - evidence.predicted(survivor)
        if disputed := most_disputed(evidence, probes, rivals):
            tests = [(disputed.input, "disagreement")]
        elif owed <= 0:
            return await _crown(evidence, path, survivor, "confirmed")
        else:
            if not searching_tests(evidence, probes, survivor, 1):
                probes = await make_probes(evidence, f"{path}/step{step}", entrants)
            count = min(owed, TESTS_AT_ONCE)
            # Only the search's own programs can be taken apart to find their thresholds.
            share = count // 2 if survivor.recipe else 0
            aimed = await _chosen(evidence, f"{path}/step{step}", rivals, share)
            spread = searching_tests(evidence, probes, survivor, count - len(aimed))
            tests = [(value, "agent") for value in aimed] + [(probe.input, probe.kind) for probe in spread]
        if not tests or not evidence.queries_left:
            return await _crown(evidence, path, survivor, "max_queries" if tests else "domain_exhausted")
        for value, source in tests:
            await evidence.learn([value], source)
        rivals = [rival for rival in await evidence.recheck_all(rivals) if rival.fits]
    await job.decide(path, Decided(subject="duel", accepted=False, reason="every rival was refuted"))
    return None


async def _chosen(evidence: Evidence, path: str, programs: list[Candidate], count: int) -> list[Json]:
    """The inputs that would settle most about these programs."""
    if not (count := evidence.available(min(count, evidence.queries_left))):
        return []
    request = evidence.input_request(path, count, None).model_copy(update={"programs": tuple(programs)})
    job = evidence.job
    chooser = job.proposer if job.proposer.traits.aims_queries else job.search
    return await chooser.choose_inputs(f"{path}/inputs", request)


async def _crown(evidence: Evidence, path: str, survivor: Candidate, reason: str) -> tuple[str, Candidate]:
    job, predicted = evidence.job, evidence.predicted(survivor)
    words = f"the survivor predicted {predicted} fresh inputs, of the {job.settings.predictions} wanted"
    await job.decide(
        path, Decided(subject="duel", accepted=reason == "confirmed", reason=words, candidate=survivor.id)
    )
    return reason, survivor
