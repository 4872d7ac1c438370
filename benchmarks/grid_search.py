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
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from engine import scoring
from engine.candidates import Candidate, Proposal, fittest
from engine.judge import vote
from engine.proposers.requests import Effort, ProposalRequest
from engine.proposers.search.grids.compose import Context
from engine.proposers.search.grids.passes import PASSES, Pass
from engine.proposers.search.grids.problem import Guess
from engine.proposers.search.grids.proposals import propose_with
from engine.proposers.search.grids.search import EFFORTS, passes_for
from engine.puzzle import Example, Puzzle
from engine.settings.tasks import TaskOptions
from engine.tasks.loading import load_tasks
from engine.tasks.task import Task
from engine.values import Json
from sandbox.results import Outcome

T = TypeVar("T")

GENERATIONS, POPULATION, PARENTS = 5, 5, 2


@dataclass(frozen=True)
class Score:
    solved: bool
    first_attempt: bool
    convincing: bool
    cpu_seconds: float
    peak_megabytes: float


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


def score(task: Task, passes: Callable[[int], Sequence[Pass]]) -> Score:
    started = time.process_time()
    candidates = evolve(task.puzzle, passes)
    right = [
        [chosen.predictions[test] == expected for chosen in vote(candidates, test)]
        for test, expected in enumerate(task.held_out_outputs or ())
    ]
    return Score(
        solved=all(map(any, right)),
        first_attempt=all(any(attempts[:1]) for attempts in right),
        convincing=any(candidate.fits and candidate.convincing for candidate in candidates),
        cpu_seconds=time.process_time() - started,
        peak_megabytes=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )


def score_at(effort: Effort, task: Task) -> Score:
    return score(task, partial(passes_for, generations=GENERATIONS, effort=effort))


def ablate(effort: Effort, task: Task) -> dict[str, bool]:
    """Whether the task is solved with every strategy (""), and without each."""
    remembered: dict[object, list[Guess]] = {}

    def once(entry: Pass, context: Context) -> Iterable[Guess]:
        # Only refinement looks at what earlier passes found, so the others need not be repeated.
        key = entry, tuple(context.misses[:3]) if entry.strategy == "refinement" else ()
        if key not in remembered:
            remembered[key] = list(entry.run(context))
        return remembered[key]

    def without(strategy: str, generation: int) -> list[Pass]:
        due = passes_for(generation, GENERATIONS, effort)
        return [replace(entry, run=partial(once, entry)) for entry in due if entry.strategy != strategy]

    strategies = dict.fromkeys(["", *(entry.strategy for entry in PASSES if entry.strategy != "library")])
    return {strategy: score(task, partial(without, strategy)).solved for strategy in strategies}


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


def collect(results: Iterable[T], solved: Callable[[T], bool]) -> list[T]:
    done: list[T] = []
    for result in results:
        done.append(result)
        if len(done) % 25 == 0:
            print(f"so far {sum(map(solved, done))} of {len(done)}", file=sys.stderr)
    return done


def print_totals(scores: list[Score]) -> None:
    claims = [each for each in scores if each.convincing]
    print(f"solved in two attempts   {sum(each.solved for each in scores)} of {len(scores)}")
    print(f"solved at the first      {sum(each.first_attempt for each in scores)}")
    print(f"convincing fits, right   {sum(each.solved for each in claims)} of {len(claims)}")
    print(f"CPU-seconds, mean        {sum(each.cpu_seconds for each in scores) / len(scores):.2f}")
    print(f"CPU-seconds, most        {max(each.cpu_seconds for each in scores):.1f}")
    print(f"peak memory, MB          {max(each.peak_megabytes for each in scores):.0f}")


def print_ablation(results: list[dict[str, bool]]) -> None:
    print(f"solved with every strategy: {sum(each[''] for each in results)} of {len(results)}")
    for strategy in filter(None, results[0]):
        lost = sum(each[""] and not each[strategy] for each in results)
        gained = sum(each[strategy] and not each[""] for each in results)
        print(f"without {strategy:16} {lost:3} lost {gained:3} gained")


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
        if options.ablate:
            print_ablation(
                collect(executor.map(partial(ablate, options.effort), tasks), lambda each: each[""])
            )
        else:
            print_totals(
                collect(executor.map(partial(score_at, options.effort), tasks), lambda each: each.solved)
            )


if __name__ == "__main__":
    main()
