"""Evolution with an abstraction phase: what good programs share becomes helpers for later ones."""

from collections.abc import Sequence

from engine import scoring
from engine.candidates import Candidate, Helper, fittest, merged_helpers
from engine.events.progress import Decided, LibraryExtended
from engine.job import Job, Submission, within_budget
from engine.journal import together
from engine.methods.evolve import breeding, evolution
from engine.methods.shared.lineage import Lineage
from engine.methods.shared.linking import defines, helpers_used, link
from engine.proposers.requests import Abstraction, AbstractionRequest
from engine.values import canonical


async def library(job: Job) -> Submission:
    lineage = Lineage(job, breeding(job.settings))
    lineage.library = merged_helpers(await job.inherit_library(), job.settings.library_size)
    return await evolution(lineage, _abstraction_phase)


async def _abstraction_phase(lineage: Lineage, generation: int, children: list[Candidate]) -> list[Candidate]:
    """Extend the lineage's library, and return the generation with its best programs rewritten."""
    job, path = lineage.job, f"gen{generation}/abstraction"
    best = [each for each in fittest(children) if each.fitness > 0][: max(2, job.settings.parents)]
    is_last = generation == lineage.generations[-1] or await lineage.marker.winners(children)
    is_in_vain = is_last and not (job.proposer.traits.free or await job.services.has_later_wave())
    if not best or is_in_vain:
        return children
    request = AbstractionRequest(
        puzzle=job.puzzle, programs=tuple(best), library=lineage.library, seed=job.seed_for(path)
    )
    abstraction = await within_budget(job.proposer.abstract(path, request))
    rewritten = await _adopt(lineage, path, best, abstraction) if abstraction else {}
    return [each.model_copy(update={"source": rewritten.get(each.id, each.source)}) for each in children]


async def _adopt(
    lineage: Lineage, path: str, best: Sequence[Candidate], abstraction: Abstraction
) -> dict[str, str]:
    """Add the helpers that change no behaviour. Returns the faithful rewritings, by candidate."""
    job = lineage.job
    offered = [*lineage.library, *_well_formed(abstraction.helpers, job)]
    on_trial = merged_helpers(offered, len(offered))
    drafts = [(each, abstraction.rewritten[each.id]) for each in best if each.id in abstraction.rewritten]
    linked = {each.id: link(draft, on_trial, job.puzzle.entry) for each, draft in drafts}
    same = await together(_behaves_alike(job, each, linked[each.id]) for each, _ in drafts)
    kept = []
    for helper in on_trial[len(lineage.library) :]:
        tests = [alike for (_, draft), alike in zip(drafts, same) if helper in helpers_used(draft, on_trial)]
        await job.decide(f"{path}/{helper.name}", ruling := _ruling(helper, tests))
        if ruling.accepted:  # it carries what it calls, which a later task's library may lack
            kept.append(helper.model_copy(update={"source": link(helper.source, on_trial)}))
    if kept:
        await job.journal.note(path, LibraryExtended(helpers=tuple(kept)))
        lineage.library = merged_helpers([*lineage.library, *kept], job.settings.library_size)
    return {each.id: linked[each.id] for (each, _), alike in zip(drafts, same) if alike}


def _well_formed(helpers: Sequence[Helper], job: Job) -> list[Helper]:
    return [
        helper
        for helper in helpers
        if defines(helper.source, helper.name) and not defines(helper.source, job.puzzle.entry)
    ]


async def _behaves_alike(job: Job, original: Candidate, rewritten: str) -> bool:
    inputs = [*(example.input for example in job.puzzle.examples), *job.puzzle.test_inputs]
    runs = await together(
        job.execute(f"{original.id}/{step}", source, inputs)
        for step, source in (("run", original.source or ""), ("rewritten", rewritten))
    )  # the original's run is on record, so it costs nothing
    before, after = ([(scoring.behaviour(each), each.had_tuple) for each in run.outcomes] for run in runs)
    return canonical(before) == canonical(after)


def _ruling(helper: Helper, tests: Sequence[bool]) -> Decided:
    if not tests:
        reason = "no rewritten program calls it"
    elif not all(tests):
        reason = "a program that was rewritten to call it behaves differently"
    else:
        reason = "every program that was rewritten to call it behaves as before"
    return Decided(subject="helper", accepted=bool(tests) and all(tests), reason=f"{helper.name}: {reason}")
