"""From an oracle and its domain to a task: its tests are drawn, answered and sealed before a run starts."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from random import Random

from engine import domain
from engine.domain.shape import interleave
from engine.errors import InfrastructureError, UserError
from engine.oracles.oracle import Oracle, OracleReply
from engine.oracles.spec import OracleSpec
from engine.puzzle import Example, Puzzle
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.held_out import draw_inputs, lopsided_tests, pick_visible
from engine.tasks.readers import SUITE, task_id
from engine.tasks.readers.schemas import bounded, check_drawable
from engine.tasks.task import Signature, Task
from engine.values import Json, canonical, digest

MOST_SAMPLES_SHOWN = 20
MOST_HANGS = 8  # each costs a whole timeout while the user waits
ASKED_TWICE = 30


@dataclass(frozen=True)
class Description:
    """What is known of a black box before it is asked anything."""

    schema: domain.Schema
    samples: list[Json]
    signature: Signature | None = None
    warnings: list[str] = field(default_factory=list)


def black_box_task(
    name: str, spec: OracleSpec, describe: Callable[[Oracle], Awaitable[Description]], options: TaskOptions
) -> Task:
    async def build() -> Task:
        async with Oracle(spec) as oracle:
            return await _task(name, spec, oracle, await describe(oracle), options)

    spec = spec.model_copy(
        update={
            "timeout": options.oracle_timeout,
            "tolerance": options.tolerance,
            "key_variables": options.key_variables,
        }
    )
    try:
        return asyncio.run(build())
    except InfrastructureError as error:
        raise UserError(str(error).removeprefix("the oracle cannot start: ")) from None


def interpreter(name: str | None, folder: str = "") -> str | None:
    """The full path of an interpreter, or of a virtual environment's. A link is not followed out of one."""
    if name is None:
        return None
    path = os.path.join(folder, os.path.expanduser(name))
    found = shutil.which(os.path.join(path, "bin", "python")) or shutil.which(
        path if os.sep in name else name
    )
    if found is None:
        raise UserError(f"the interpreter {name} does not exist or cannot be run")
    return os.path.abspath(found)


async def _task(name: str, spec: OracleSpec, oracle: Oracle, box: Description, options: TaskOptions) -> Task:
    schema, assumptions = _domain(box)
    shown = box.samples[:MOST_SAMPLES_SHOWN]
    tests, spare = _inputs(schema, box.samples, options)
    replies = await _ask_all(oracle, interleave([shown + spare, tests]))
    visible = _answered(shown, replies) + list(pick_visible(_answered(spare, replies)))
    held_out = _answered(tests, replies)
    failures = [(value, reply) for value, reply in replies.values() if reply.failure]
    if not visible or not held_out:
        raise UserError(f"the oracle gave too few answers; {_first_failure(failures)}")
    await _check_repeatable(oracle, held_out + visible)
    outputs = tuple(example.output for example in held_out)
    warnings = [*box.warnings, *assumptions, *lopsided_tests(outputs)]
    if all(example.output is None for example in visible + held_out):
        warnings.append("only what a function returns counts, not what it prints or changes in place")
    if failures:
        warnings.append(
            f"the oracle failed on {len(failures)} of {len(replies)} inputs, which leaves {len(held_out)} "
            f"held-out tests; {_first_failure(failures)}"
        )
    comparison = options.comparison
    return Task(
        id=task_id(name),
        suite=SUITE,
        data_version=digest(canonical([[e.input, e.output] for e in visible + held_out]))[:7],
        puzzle=Puzzle(kind="value", examples=tuple(visible), comparison=comparison, domain=schema),
        held_out_inputs=tuple(example.input for example in held_out),
        held_out_outputs=outputs,
        oracle=spec,
        fresh_tests=4000 if options.fresh_tests is None else options.fresh_tests,
        signature=box.signature,
        warnings=tuple(warnings),
    )


def _domain(box: Description) -> tuple[domain.Schema, list[str]]:
    assumed: list[str] = []
    schema = bounded(box.schema, box.samples, "input", assumed)
    check_drawable(schema)
    for sample in box.samples:
        if not domain.contains(schema, sample):
            raise UserError(f"the sample input {brief(sample)} is not {domain.describe(schema)}")
    note = f"these bounds are assumed, and nothing beyond them is tested: {'; '.join(assumed)}"
    return schema, [note] if assumed else []


def _inputs(
    schema: domain.Schema, samples: list[Json], options: TaskOptions
) -> tuple[list[Json], list[Json]]:
    """Samples beyond those shown are real inputs, so they take up to half of the held-out places."""
    tests, spare = draw_inputs(schema, options.held_out, Random(options.seed), samples)
    unseen = samples[MOST_SAMPLES_SHOWN:]
    places = min(options.held_out, (domain.size(schema) or 3 * options.held_out) // 3)
    real = unseen[: max(places // 2, places - len(tests))]
    tests = real + tests[: places - len(real)]
    if not tests:
        raise UserError("the sample inputs fill the whole domain, so none is left to hold out")
    return tests, spare


async def _ask_all(oracle: Oracle, inputs: list[Json]) -> dict[str, tuple[Json, OracleReply]]:
    replies, hangs = {}, 0
    for value in inputs:
        reply = await oracle.ask(value)
        replies[canonical(value)] = value, reply
        hangs += reply.timed_out
        if hangs == MOST_HANGS or hangs == len(replies) == MOST_HANGS // 2:
            break
    return replies


def _answered(inputs: list[Json], replies: dict[str, tuple[Json, OracleReply]]) -> list[Example]:
    asked = [replies[key] for key in map(canonical, inputs) if key in replies]
    return [Example(input=value, output=reply.output) for value, reply in asked if not reply.failure]


def _first_failure(failures: list[tuple[Json, OracleReply]]) -> str:
    if not failures:
        return "the domain is too small"
    value, reply = failures[0]
    advice = " (see --oracle-timeout)" if reply.timed_out else ""
    return f"for the input {brief(value)}: {reply.failure}{advice}"


async def _check_repeatable(oracle: Oracle, examples: list[Example]) -> None:
    """Asks again in a new process and another order, which shows up state, clocks and randomness."""
    await oracle.close()
    for example in examples[:ASKED_TWICE][::-1]:
        reply = await oracle.ask(example.input)
        if reply.inconsistent:
            raise UserError(f"{reply.failure}, for {brief(example.input)}; no program can match that")
