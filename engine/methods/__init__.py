"""The search strategies. To add one, write an async function in a file and list it in METHODS."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import rulehunt
from engine.candidates import fittest
from engine.errors import JobBudgetSpent
from engine.job import Job, Submission
from engine.methods import (
    active,
    agent,
    curriculum,
    direct,
    duel,
    ensemble,
    evolve,
    fixed,
    hybrid,
    library,
    paper_active,
    refine,
    sample,
    transduce,
)
from engine.methods.shared import hunting
from engine.methods.shared.lineage import Breeding
from engine.methods.shared.method_files import names_a_file, run_from_file
from engine.proposers.briefing import Opening
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.scoring import ATTEMPTS
from engine.settings import Settings

Run = Callable[[Job], Awaitable[Submission]]


@dataclass(frozen=True)
class Method:
    run: Run
    summary: str
    options: tuple[str, ...]  # the settings that steer it
    most_calls: Callable[[Settings], int]  # an upper bound on one job's model calls
    first_request: Callable[[Puzzle, Settings], Opening]  # for a dry run, which asks the oracle nothing
    grids_only: bool = False
    needs_oracle: bool = False
    wave_size: Callable[[Settings], int] | None = None  # if later tasks learn from earlier ones

    def suits(self, puzzle: Puzzle) -> bool:
        return (puzzle.kind == "grid" or not self.grids_only) and (puzzle.has_oracle or not self.needs_oracle)


def _evolving(
    run: Run, breeding: Callable[[Settings], Breeding], summary: str, options: tuple[str, ...]
) -> Method:
    return Method(
        run,
        summary,
        (*options, "gain_fitness", "search_first", "peek"),
        lambda settings: breeding(settings).generations * breeding(settings).population,
        lambda puzzle, settings: Opening(
            breeding(settings).first_request(puzzle, settings), parents=breeding(settings).parents
        ),
        grids_only=breeding(Settings()).want != "program",
    )


def _first_stage(puzzle: Puzzle, settings: Settings) -> Opening:
    examples = [rulehunt.Example(each.input, each.output) for each in puzzle.examples]
    proposals = settings.iterations or curriculum.PROPOSALS
    for stage in curriculum.stages(examples, proposals):
        if stage.reserve < proposals:
            shown = tuple(Example(input=each.input, output=each.output) for each in stage.examples)
            puzzle = puzzle.model_copy(update={"examples": shown})
            return Opening(ProposalRequest(puzzle=puzzle, advice=(stage.guidance,)), grows=True)
    return Opening(ProposalRequest(puzzle=puzzle), grows=True)


_BREEDING = ("generations", "population", "parents", "single_parent_share", "elitism")
_DISCIPLINES = (
    "random_share",
    "domain_check",
    "memorisation_gate",
    "complexity_gate",
    "coverage_gate",
    "rea",
)
_EVOLVE = _evolving(
    evolve.evolve,
    evolve.breeding,
    "Generations of programs, each written from the best of the last",
    _BREEDING,
)

METHODS: dict[str, Method] = {
    "evolve": _EVOLVE,
    "sample": _evolving(
        sample.sample,
        sample.breeding,
        "Independent programs at the same budget: the baseline",
        ("generations", "population"),
    ),
    "refine": _evolving(
        refine.refine, refine.breeding, "One program, revised up to 25 times", ("iterations", "elitism")
    ),
    "transduce": _evolving(
        transduce.transduce,
        transduce.breeding,
        "Generations of direct answers, marked on a withheld example",
        _BREEDING,
    ),
    "hybrid": _evolving(
        hybrid.hybrid,
        hybrid.breeding,
        "Up to 25 turns, each a program or a direct answer",
        ("iterations", "elitism"),
    ),
    "ensemble": replace(
        _EVOLVE,
        run=ensemble.ensemble,
        summary="evolve and transduce side by side, then a vote",
        most_calls=lambda settings: 2 * _EVOLVE.most_calls(settings),
        grids_only=True,
    ),
    "library": replace(
        _EVOLVE,
        run=library.library,
        summary="evolve, with shared helpers passed on to later generations and tasks",
        options=(*_EVOLVE.options, "wave_size", "library_size"),
        most_calls=lambda settings: _EVOLVE.most_calls(settings) + settings.generations,
        first_request=lambda *job: replace(_EVOLVE.first_request(*job), grows=True),
        wave_size=lambda settings: settings.wave_size,
    ),
    "curriculum": Method(
        partial(hunting.run_public, curriculum.curriculum, curriculum.PROPOSALS),
        "The paper's evolutionary agent: islands, on a growing share of the examples",
        ("iterations",),
        lambda settings: settings.iterations or curriculum.PROPOSALS,
        _first_stage,
    ),
    "direct": Method(
        direct.direct,
        "The bare model, asked for the answer: the baseline for any model",
        (),
        lambda _: ATTEMPTS,
        lambda puzzle, _: Opening(direct.request_for(puzzle)),
    ),
    "agent": Method(
        agent.agent,
        "A conversation with a Python session, the search and any oracle",
        ("iterations", "max_queries", "max_steps", "search_first"),
        lambda settings: (settings.iterations or agent.CONVERSATIONS) * settings.max_steps,
        agent.opening,
    ),
    "fixed": Method(
        fixed.fixed,
        "A conversation with tools over the given examples",
        ("iterations", "max_steps", "search_first"),
        lambda settings: (settings.iterations or fixed.CONVERSATIONS) * settings.max_steps,
        lambda puzzle, _: Opening(ProposalRequest(puzzle=puzzle), with_tools=True, grows=True),
    ),
    "active": Method(
        active.active,
        "No examples: the proposer queries the oracle as it likes",
        ("iterations", "max_queries", "max_steps", "search_first"),
        lambda settings: (settings.iterations or active.CONVERSATIONS) * (settings.max_steps + 1),
        active.opening,
        needs_oracle=True,
    ),
    "paper-active": Method(
        paper_active.paper_active,
        "The paper's protocol: a larger batch of examples after each promotion",
        ("iterations", "max_queries", "max_steps", "rewrite_fits", *_DISCIPLINES, "search_first", "peek"),
        paper_active.most_calls,
        paper_active.opening,
        needs_oracle=True,
    ),
    "duel": Method(
        duel.duel,
        "Rival programs, with queries spent where they disagree",
        ("rivals", "predictions", "iterations", "max_queries", "parents", "search_first", "peek"),
        lambda settings: (settings.iterations or duel.ROUNDS) * duel.rival_count(settings),
        lambda puzzle, settings: Opening(
            ProposalRequest(puzzle=puzzle, count=duel.rival_count(settings), rivals=True), grows=True
        ),
        needs_oracle=True,
    ),
}


def method_named(name: str, folder: Path = Path()) -> Method:
    """A built-in method, or FILE.py:FUNCTION in `folder`, which is read only when it runs."""
    if not names_a_file(name):
        return METHODS[name]
    return Method(
        partial(run_from_file, name, folder),
        "A method of your own",
        ("iterations", "max_queries"),
        lambda settings: settings.iterations or hunting.PROPOSALS,
        lambda puzzle, _: Opening(ProposalRequest(puzzle=puzzle), grows=True),
    )


def idle_options(settings: Settings, methods: Iterable[str]) -> list[str]:
    """The settings that were changed from their defaults, yet steer none of these methods."""
    heeded = {option for name in methods for option in method_named(name).options}
    steering = {option for method in METHODS.values() for option in method.options}
    return [name for name in settings.model_dump(exclude_defaults=True) if name in steering - heeded]


async def run_method(name: str, job: Job, folder: Path = Path()) -> Submission:
    try:
        return await method_named(name, folder).run(job)
    except JobBudgetSpent:
        return Submission(fittest(job.candidates), "budget_exhausted")
