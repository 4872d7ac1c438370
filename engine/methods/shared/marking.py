"""What a proposer is shown of a puzzle, and how its programs and direct answers are marked.

A direct answer cannot be run on the examples. So one example is withheld: its input goes last among the
test inputs, and its output is seen only here. Under --peek the held-out tests mark the answers instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from engine import scoring
from engine.candidates import Candidate, Proposal, Trial
from engine.job import Job
from engine.journal import together
from engine.puzzle import Puzzle
from engine.settings import Settings
from engine.values import Json, canonical
from sandbox.results import Outcome


def withheld_index(puzzle: Puzzle, settings: Settings) -> int | None:
    """The same for every method of a run. A puzzle's only example is too much to withhold."""
    if settings.peek or len(puzzle.examples) < 2:
        return None
    inputs = [example.input for example in puzzle.examples]
    unique = [index for index, value in enumerate(inputs) if inputs.count(value) == 1]  # a twin would show it
    return Random(f"{settings.seed}/{canonical(inputs)}").choice(unique) if unique else None


def withhold(puzzle: Puzzle, index: int | None) -> Puzzle:
    if index is None:
        return puzzle
    shown = (*puzzle.examples[:index], *puzzle.examples[index + 1 :])
    asked = (*puzzle.test_inputs, puzzle.examples[index].input)
    return puzzle.model_copy(update={"examples": shown, "test_inputs": asked})


@dataclass
class Marker:
    job: Job
    withheld: int | None
    peeked: bool = False  # the held-out tests have had a say

    async def mark(self, path: str, proposal: Proposal, generation: int) -> Candidate:
        if proposal.source is not None or proposal.answers is None:
            return await self.job.score(path, proposal, generation)
        tests = self.job.puzzle.test_inputs
        grids = [scoring.as_grid(answer) for answer in proposal.answers] + [None] * (len(tests) + 1)
        answer = Candidate(
            **dict(proposal), id=path, generation=generation, predictions=tuple(grids[: len(tests)])
        )
        if self.withheld is None:
            trials = await self.job.held_out_trials(f"{path}/peek", answer)
            fitness, tried_on = scoring.fitness(trials), tests[: len(trials)]
        else:
            example = self.job.puzzle.examples[self.withheld]
            trials = [scoring.trial(self.job.puzzle, example.output, _outcome(grids[len(tests)]))]
            fitness, tried_on = self.job.fitness(trials, [example]), (example.input,)
        marked = answer.model_copy(update={"trials": tuple(trials), "fitness": fitness})
        return await self.job.keep(marked, tried_on)

    async def winners(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Those that hold; under --peek, those that get the held-out tests right."""
        peeked = await together(self.job.held_out_trials(f"{each.id}/peek", each) for each in candidates)
        self.peeked = self.peeked or any(peeked)
        return [
            each
            for each, trials in zip(candidates, peeked)
            if (all(trial.passed for trial in trials) if trials else each.holds and not each.test_error)
        ]

    def as_parent(self, candidate: Candidate) -> Candidate:
        """What a proposer may learn of a candidate: of an output that it cannot see, only right or wrong."""
        if candidate.source is None:
            verdicts = [Trial(passed=each.passed, closeness=float(each.passed)) for each in candidate.trials]
        elif self.withheld is not None:
            verdicts = [each for index, each in enumerate(candidate.trials) if index != self.withheld]
        else:
            return candidate
        return candidate.model_copy(update={"trials": tuple(verdicts), "fitness": scoring.fitness(verdicts)})

    def remarks(self, parents: Sequence[Candidate]) -> tuple[str, ...]:
        """Why a program that passes every example on show did not end the search."""
        if failing := [each for each in parents if each.fits and each.test_error]:
            return failing[0].test_advice
        if not any(each.source is not None and self.as_parent(each).fits for each in parents):
            return ()
        if self.withheld is not None:
            return ("A program above passes the examples, yet is wrong on the last test input.",)
        if self.peeked:
            return ("A program above passes the examples, yet is wrong on the test.",)
        return ("A program above passes the examples, but perhaps by accident. Look for the real rule.",)


def _outcome(grid: Json) -> Outcome:
    return Outcome("crash", message="no grid for this input") if grid is None else Outcome("value", grid)
