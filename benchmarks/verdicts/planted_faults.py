"""How many planted faults `check` finds, beside 100 held-out tests and beside Hypothesis.

python -m benchmarks.verdicts.planted_faults [--seed N] [--each N] [NAME...]
"""

import argparse
import asyncio
import inspect
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from random import Random
from types import FunctionType
from unittest import mock

from benchmarks.functions import arithmetic, business, lists, texts
from benchmarks.verdicts import independent, standard_library
from benchmarks.verdicts.mutants import Subject
from engine import domain
from engine.oracles.function import FunctionBox
from engine.running.checking import check
from engine.settings import make_settings
from engine.tasks.loading import load_tasks
from engine.tasks.readers.programs import Program
from engine.tasks.task import Task
from engine.values import Json

OWN_FUNCTIONS = 36
REFEREE_INPUTS = 20_000  # random ones, beyond every tester's, to learn whether a fault changes behaviour
TESTERS = ("check", "check, blind to the box's code", "100 held-out tests", "Hypothesis")


def subjects(seed: int) -> Iterator[FunctionType]:
    def members(module: object) -> list[FunctionType]:
        return [
            each
            for _, each in inspect.getmembers(module, inspect.isfunction)
            if inspect.getmodule(each) is module
        ]

    own = [each for module in (arithmetic, business, lists, texts) for each in members(module)]
    yield from Random(seed).sample([each for each in own if any(Subject(each).mutants())], OWN_FUNCTIONS)
    yield from (each for each in members(standard_library) if any(Subject(each).mutants()))


def checked(text: str, task: Task, seed: int, *, blind: bool) -> bool:
    """`blind` is how a command or a service is tested, whose constants cannot be seen."""
    settings = make_settings({"sandbox": "process", "seed": seed, "timeout": 1})
    with (
        mock.patch.object(FunctionBox, "literals", mock.AsyncMock(return_value=[]))
        if blind
        else nullcontext()
    ):
        return not asyncio.run(check(Program(text, "subject"), task, settings)).agrees


def try_function(function: FunctionType, each: int, seed: int) -> Iterator[tuple[str, dict[str, bool], str]]:
    """For each fault that changes behaviour: its kind, who found it, and its program."""
    named = f"{inspect.getsourcefile(function)}:{function.__name__}"
    [task] = load_tasks(make_settings({"tasks": [named], "seed": seed}))
    subject, schema, rng = Subject(function), task.puzzle.domain, Random(seed)
    right = independent.loaded(Program(subject.program(), "subject").source_for(task))

    def answered(inputs: Sequence[Json]) -> list[tuple[Json, Json]]:
        return [(value, independent.behaviour(right, value)) for value in inputs]

    held_out = answered(task.held_out_inputs)
    assert [output for _, output in held_out] == list(task.held_out_outputs or ()), (
        f"{named} is not standalone"
    )
    hypothesis = answered(independent.draw(schema, task.fresh_tests, seed))
    referee: list[tuple[Json, Json]] = []
    mutants = list(subject.mutants())
    for kind, text in rng.sample(mutants, min(each, len(mutants))):
        wrong = independent.loaded(Program(text, "subject").source_for(task))

        def differs(cases: list[tuple[Json, Json]], wrong: Json = wrong) -> bool:
            matches = task.puzzle.comparison.matches
            return not all(matches(output, independent.behaviour(wrong, value)) for value, output in cases)

        found = [checked(text, task, seed, blind=blind) for blind in (False, True)]
        found += [differs(held_out), differs(hypothesis)]
        if not any(found):
            referee = referee or answered([domain.random_input(schema, rng) for _ in range(REFEREE_INPUTS)])
        if any(found) or differs(referee):
            yield kind, dict(zip(TESTERS, found)), text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only these functions")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=5, help="faults in one function, at most")
    arguments = parser.parse_args()
    counts: Counter[tuple[str, str]] = Counter()
    functions = set()
    for function in subjects(arguments.seed):
        if arguments.names and function.__name__ not in arguments.names:
            continue
        for kind, found, text in try_function(function, arguments.each, arguments.seed):
            functions.add(function)
            counts.update(
                (row, tester) for row in (kind, "all") for tester in ("faults", *filter(found.get, found))
            )
            if not found["check"]:
                print(f"missed in {function.__name__}, {kind}:\n{text}\n", flush=True)
    library = sum(inspect.getmodule(function) is standard_library for function in functions)
    print(f"{len(functions)} functions, {library} of them from the standard library")
    print(" | ".join(("kind", "faults", *TESTERS)))
    for row in sorted({row for row, _ in counts}, key=lambda row: (row == "all", row)):
        print(" | ".join((row, *(str(counts[row, column]) for column in ("faults", *TESTERS)))))


if __name__ == "__main__":
    main()
