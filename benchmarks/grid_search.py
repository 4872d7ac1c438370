"""Scores the grid search as the product does: the evolve loop, the emitted source, the two-attempt vote.

    python -m benchmarks.grid_search arc1/train [--effort quick] [--sample N] [--disguise] [--ablate]

It prints totals only, so running it on an evaluation set tells nothing about any one task.
"""

import argparse
import os
import random
import resource
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import Any
from unittest.mock import patch

from engine import scoring
from engine.candidates import Candidate, Proposal, fittest
from engine.proposers.requests import Effort, ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.search.grids import compose
from engine.search.grids.compose import Context
from engine.search.grids.passes import PASSES, Pass
from engine.search.grids.problem import Guess
from engine.search.grids.proposals import guess_of, propose_with
from engine.search.grids.search import EFFORTS, passes_for
from engine.search.grids.terms import Term
from engine.settings.tasks import TaskOptions
from engine.tasks.loading import load_tasks
from engine.tasks.task import Task
from engine.values import Json
from engine.voting import vote
from sandbox.results import Outcome

GENERATIONS, POPULATION, PARENTS = 5, 5, 2
STRATEGIES = tuple(dict.fromkeys(entry.strategy for entry in PASSES if entry.strategy != "library"))
# The functions through which other passes call a strategy, with the strategies that each needs.
NESTED = {
    "mosaics": {"mosaics"},
    "guesses_from": {"chains"},
    "on_canvas": {"chains", "rules"},
    "cell_rules": {"rules"},
}


@dataclass(frozen=True)
class Score:
    solved: bool
    first_attempt: bool
    convincing: bool
    cpu_seconds: float
    peak_megabytes: float
    solved_without: dict[str, bool] = field(default_factory=dict)


def evolve(puzzle: Puzzle, passes: Callable[[int], Sequence[Pass]]) -> list[Candidate]:
    candidates: list[Candidate] = []
    parents: list[Candidate] = []
    for generation in range(1, GENERATIONS + 1):
        request = ProposalRequest(
            puzzle=puzzle,
            count=POPULATION,
            generation=generation,
            generations=GENERATIONS,
            parents=tuple(parents),
        )
        proposals = propose_with(request, passes(generation))
        children = [run(puzzle, each, generation, slot) for slot, each in enumerate(proposals, 1)]
        candidates += children
        if any(child.fits for child in children):
            break
        parents = fittest(children)[:PARENTS]
    return candidates


def run(puzzle: Puzzle, proposal: Proposal, generation: int, slot: int) -> Candidate:
    """The search emits only its own vocabulary, so its source needs no sandbox here."""
    names: dict[str, Any] = {}
    exec(proposal.source or "", names)
    trials = [
        scoring.trial(puzzle, example.output, Outcome("value", names["transform"](example.input)))
        for example in puzzle.examples
    ]
    return Candidate(
        **dict(proposal),
        id=f"gen{generation}/slot{slot}",
        generation=generation,
        trials=tuple(trials),
        predictions=tuple(scoring.as_grid(names["transform"](grid)) for grid in puzzle.test_inputs),
        fitness=scoring.fitness(trials),
    )


def attempts(task: Task, candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    return [vote(candidates, test) for test in range(len(task.held_out_inputs))]


def judged(task: Task, candidates: Sequence[Candidate], cpu_seconds: float) -> Score:
    right = [
        [each.predictions[test] == expected for each in chosen]
        for test, (chosen, expected) in enumerate(
            zip(attempts(task, candidates), task.held_out_outputs or ())
        )
    ]
    return Score(
        solved=all(map(any, right)),
        first_attempt=all(any(tries[:1]) for tries in right),
        convincing=any(candidate.fits and candidate.convincing for candidate in candidates),
        cpu_seconds=cpu_seconds,
        peak_megabytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )


def score(effort: Effort, task: Task) -> Score:
    started = time.process_time()
    candidates = evolve(task.puzzle, partial(passes_for, generations=GENERATIONS, effort=effort))
    return judged(task, candidates, time.process_time() - started)


class Ablation:
    """The search on one task with a strategy removed. A pass that this cannot change is not repeated."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self.done: dict[object, tuple[list[Guess], set[str]]] = {}
        self.makers: dict[Term, set[str]] = {}

    def passes(self, without: str, generation: int) -> list[Pass]:
        due = [
            entry for entry in passes_for(generation, GENERATIONS, self.effort) if entry.strategy != without
        ]
        return [replace(entry, run=partial(self._run, entry, without)) for entry in due]

    def behind(self, guess: Guess | None) -> set[str]:
        """The strategies that were at work in the passes that found a program and what it builds on."""
        return self.makers.get(guess.term, set()) if guess else set()

    def _run(self, entry: Pass, without: str, context: Context) -> list[Guess]:
        # Only refinement looks at what earlier passes found.
        misses = tuple(context.misses) if entry.strategy == "refinement" else ()
        key = entry, misses
        if key in self.done and without not in self.done[key][1]:
            return self.done[key][0]
        with nested_strategies(without) as used:
            guesses = list(entry.run(context))
        if not any(without in owners for owners in NESTED.values()):
            self.done[key] = guesses, used
            for guess in guesses:
                self.makers.setdefault(guess.term, set()).update(
                    used, [entry.strategy], *map(self.behind, misses)
                )
        return guesses


@contextmanager
def nested_strategies(without: str) -> Iterator[set[str]]:
    """Switches one strategy off inside the passes of the others, and notes which others find anything."""
    used: set[str] = set()

    def watched(function: Callable[..., Iterable[Guess]], owners: set[str]) -> Callable[..., Iterator[Guess]]:
        def call(*args: Any, **options: Any) -> Iterator[Guess]:
            for guess in () if without in owners else function(*args, **options):
                used.update(owners)
                yield guess

        return call

    calls = {name: watched(getattr(compose, name), owners) for name, owners in NESTED.items()}
    with patch.multiple(compose, **calls):
        yield used


def ablate(effort: Effort, task: Task) -> Score:
    """The task's score, and whether it is solved without each strategy that had a part in its attempts."""
    ablation, started = Ablation(effort), time.process_time()
    candidates = evolve(task.puzzle, partial(ablation.passes, ""))
    whole = judged(task, candidates, time.process_time() - started)
    # Near misses that are wrong keep no better answer out, so their makers cannot be to blame.
    chosen = [each for each in chain(*attempts(task, candidates)) if each.fits or whole.solved]
    involved = set().union(*(ablation.behind(guess_of(each.recipe)) for each in chosen))
    without = {
        strategy: judged(task, evolve(task.puzzle, partial(ablation.passes, strategy)), 0).solved
        for strategy in sorted(involved)
    }
    return replace(whole, solved_without=without)


def disguised(task: Task, rng: random.Random) -> Task:
    """The task transposed, with all ten colours shuffled."""
    colours = rng.sample(range(10), 10)

    def change(grid: Json) -> Json:
        return [[colours[v] for v in column] for column in zip(*grid)]

    inputs = tuple(map(change, task.held_out_inputs))
    examples = tuple(Example(input=change(e.input), output=change(e.output)) for e in task.puzzle.examples)
    return task.model_copy(
        update={
            "puzzle": Puzzle(kind="grid", examples=examples, test_inputs=inputs),
            "held_out_inputs": inputs,
            "held_out_outputs": tuple(map(change, task.held_out_outputs or ())),
        }
    )


def collect(results: Iterable[Score]) -> list[Score]:
    done: list[Score] = []
    for result in results:
        done.append(result)
        if len(done) % 25 == 0:
            print(f"so far {sum(each.solved for each in done)} of {len(done)}", file=sys.stderr)
    return done


def print_totals(scores: list[Score]) -> None:
    claims = [each for each in scores if each.convincing]
    print(f"solved in two attempts   {sum(each.solved for each in scores)} of {len(scores)}")
    print(f"solved at the first      {sum(each.first_attempt for each in scores)}")
    print(f"convincing fits, right   {sum(each.solved for each in claims)} of {len(claims)}")
    print(f"CPU-seconds, mean        {sum(each.cpu_seconds for each in scores) / len(scores):.2f}")
    print(f"CPU-seconds, most        {max(each.cpu_seconds for each in scores):.1f}")
    print(f"peak memory, MB          {max(each.peak_megabytes for each in scores):.0f}")


def print_ablation(scores: list[Score]) -> None:
    for strategy in STRATEGIES:
        pairs = [(each.solved, each.solved_without.get(strategy, each.solved)) for each in scores]
        print(
            f"without {strategy:16} {pairs.count((True, False)):3} lost {pairs.count((False, True)):3} gained"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", help="a suite, file or folder of grid tasks with their answers")
    parser.add_argument("--effort", choices=EFFORTS, default="normal")
    parser.add_argument("--sample", type=int, help="a seeded sample of this many tasks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--disguise", action="store_true", help="recolour and transpose every task")
    parser.add_argument("--ablate", action="store_true", help="what each strategy adds to the others")
    parser.add_argument("--processes", type=int, default=os.cpu_count())
    options = parser.parse_args()
    rng = random.Random(options.seed)
    tasks = load_tasks(TaskOptions(tasks=(options.tasks,)))
    tasks = rng.sample(tasks, min(options.sample, len(tasks))) if options.sample else tasks
    tasks = [disguised(task, rng) for task in tasks] if options.disguise else tasks
    with ProcessPoolExecutor(options.processes) as executor:
        scores = collect(executor.map(partial(ablate if options.ablate else score, options.effort), tasks))
    print_totals(scores)
    if options.ablate:
        print_ablation(scores)


if __name__ == "__main__":
    main()
