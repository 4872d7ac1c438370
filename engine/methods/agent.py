"""The agent: a conversation with a Python session, and an independent second one if the first is doubtful."""

from engine.candidates import Candidate, fittest
from engine.conviction import is_convincing
from engine.job import Job, Submission, within_budget
from engine.methods.duel import duel
from engine.methods.evolve import evolve
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.marking import Marker
from engine.methods.shared.partial_rules import partial_rule
from engine.methods.shared.session.notebook import Notebook, tried_on_fresh_inputs
from engine.proposers.briefing import Opening
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Puzzle
from engine.settings import Settings

CONVERSATIONS = 2
MAX_QUERIES = 200


def opening(puzzle: Puzzle, settings: Settings) -> Opening:
    return Opening(_request(puzzle, settings.max_queries or MAX_QUERIES), with_tools=True, grows=True)


async def agent(job: Job) -> Submission:
    if not job.proposer.traits.converses:  # the search has no use for a session
        return await (duel if job.puzzle.has_oracle else evolve)(job)
    queries = (job.settings.max_queries or MAX_QUERIES) if job.puzzle.has_oracle else 0
    evidence = Evidence(job, job.puzzle.examples, queries)
    found = await _search_first(evidence) if job.searches_first and evidence.examples else []
    if found and found[0].holds and not found[0].test_error:
        return evidence.commit(found, "search_fitted")
    finals: list[Candidate] = []
    for turn in range(1, (job.settings.iterations or CONVERSATIONS) + 1):
        notebook = Notebook(evidence, turn)
        ended = await within_budget(_converse(evidence, notebook, turn, partial_rule(found)))
        final = (ended[0] if ended else None) or await notebook.best()
        finals += [final] if final else []
        await job.close_generation(f"turn{turn}", turn, [final] if final else [])
        if ended is None:
            return await _submit(evidence, finals, "budget_exhausted")
        if final and _is_trusted(final, evidence):
            return await _submit(evidence, finals, "fitted")
    return await _submit(evidence, finals, "max_iterations")


def _request(puzzle: Puzzle, queries_left: int, lead: tuple[str, ...] = ()) -> ProposalRequest:
    probing = (
        f"Call query_oracle to learn the outputs for up to {queries_left} more inputs. Use it to tell rival "
        "rules apart, to find thresholds, and to try to prove your program wrong."
    )
    return ProposalRequest(
        puzzle=puzzle,
        want="either" if puzzle.kind == "grid" else "program",
        session=True,
        advice=(*lead, probing) if puzzle.has_oracle and queries_left else lead,
    )


async def _search_first(evidence: Evidence) -> list[Candidate]:
    """The search's best rule, if that is convincing."""
    job = evidence.job
    request = ProposalRequest(puzzle=evidence.puzzle, seed=job.seed_for("first"))
    for proposal in await job.search.propose("first", request):
        if proposal.convincing:
            program = await evidence.score("first", proposal, 0)
            return [await tried_on_fresh_inputs(evidence, "first", program)]
    return []


async def _converse(
    evidence: Evidence, notebook: Notebook, turn: int, lead: tuple[str, ...]
) -> list[Candidate]:
    """What the conversation settles on, if anything: its best program, or a grid where none fits."""
    job, path = evidence.job, f"turn{turn}"
    request = _request(evidence.puzzle, evidence.queries_left, lead).model_copy(
        update={"seed": job.seed_for(path)}
    )
    for last in await job.proposer.propose(path, request, notebook.tools(oracle=job.puzzle.has_oracle)):
        if last.source is not None:
            await notebook.take(f"{path}/program", last.source)
        best = await notebook.best()
        if last.answers is not None and not (best and best.fits and not best.test_error):
            return [await Marker(job, None).mark(f"{path}/answer", last, turn)]
        if best:
            return [evidence.explained(best, last)]
    return []


def _is_trusted(program: Candidate, evidence: Evidence) -> bool:
    return not (program.doubt or program.test_error) and is_convincing(program, evidence.examples)


async def _submit(evidence: Evidence, finals: list[Candidate], reason: str) -> Submission:
    """One candidate from each conversation, so that neither's drafts can outvote the other."""
    rechecked = [each if each.source is None else await evidence.recheck(each) for each in finals]
    ranked = sorted(fittest(rechecked), key=lambda each: (-each.fitness, not _is_trusted(each, evidence)))
    return evidence.commit(ranked, reason)
