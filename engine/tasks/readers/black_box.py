"""From a box and its domain to the draft of a task: its inputs are drawn, but nothing is asked yet."""

import os
import shutil
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

from engine import domain
from engine.domain.schema import types_of
from engine.errors import UserError
from engine.oracles.box import Box
from engine.oracles.spec import OracleSpec
from engine.puzzle import Puzzle
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.first_draw import fresh_tests
from engine.tasks.held_out import draw_inputs
from engine.tasks.readers import SUITE, task_id
from engine.tasks.readers.ranges import open_ranges, with_ranges
from engine.tasks.readers.schemas import bounded, check_drawable, map_parts
from engine.tasks.task import Draft, Signature, Task
from engine.values import Json, canonical

MOST_SAMPLES_SHOWN = 20
MOST_SAMPLES_STORED = 1000

B = TypeVar("B", bound=Box)


@dataclass(frozen=True)
class Description:
    """What is known of a black box before it is asked anything."""

    schema: domain.Schema
    samples: list[Json]
    signature: Signature | None = None
    warnings: list[str] = field(default_factory=list)
    printable: bool = False  # a string that has no pattern holds only printable ASCII


def draft_task(
    name: str,
    source: str,
    box: OracleSpec,
    description: Description,
    options: TaskOptions,
    warnings: list[str],
) -> Task:
    lone = _lone_name(description.signature)
    ranged = with_ranges(description.schema, options.range, lone)
    schema, assumptions = bounded_domain(replace(description, schema=ranged))
    samples = description.samples
    tests, spare = _inputs(schema, samples, options)
    sealed = set(map(canonical, tests))
    shown = [sample for sample in samples[:MOST_SAMPLES_SHOWN] if canonical(sample) not in sealed]
    return Task(
        id=task_id(name),
        suite=SUITE,
        puzzle=Puzzle(kind="value", examples=(), comparison=options.comparison, domain=schema),
        held_out_inputs=tuple(tests),
        held_out_outputs=None,
        oracle=with_options(box, options),
        draft=Draft(source=source, shown=tuple(shown), spare=tuple(spare)),
        samples=tuple(sample for sample in samples if canonical(sample) not in sealed)[:MOST_SAMPLES_STORED],
        fresh_tests=fresh_tests(box, options),
        signature=description.signature,
        ranges=open_ranges(description.schema, schema, options.range, lone),
        warnings=(*warnings, *description.warnings, *assumptions),
    )


def _lone_name(signature: Signature | None) -> str:
    names = [each.partition("=")[0].strip() for each in signature.parameters] if signature else []
    return next(filter(str.isidentifier, names), "input")


def with_options(box: B, options: TaskOptions) -> B:
    given = {
        "timeout": options.oracle_timeout,
        "tolerance": options.comparison.tolerance,
        "key_variables": options.key_variables,
    }
    return box.model_copy(update=given)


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


def bounded_domain(box: Description) -> tuple[domain.Schema, list[str]]:
    assumed: list[str] = []
    schema = bounded(box.schema, box.samples, "input", assumed)
    if box.printable:
        schema = _printable(schema, "input", box.samples)
    check_drawable(schema)
    for sample in box.samples:
        if not domain.contains(schema, sample):
            raise UserError(f"the sample input {brief(sample)} is not {domain.describe(schema)}")
    note = f"these bounds are assumed, and nothing beyond them is tested: {'; '.join(assumed)}"
    note += " (--range sets them)"
    return schema, [note] if assumed else []


def _printable(schema: domain.Schema, place: str, samples: list[Json]) -> domain.Schema:
    is_free = "string" in types_of(schema) and not schema.keys() & {"pattern", "format", "enum", "const"}
    fits = all(each.isascii() and each.isprintable() for each in samples if isinstance(each, str))
    return map_parts(schema, place, samples, _printable) | (
        {"pattern": "^[ -~]*$"} if is_free and fits else {}
    )


def _inputs(
    schema: domain.Schema, samples: list[Json], options: TaskOptions
) -> tuple[list[Json], list[Json]]:
    """Samples beyond those shown are real inputs, so they take up to half of the held-out places."""
    tests, spare = draw_inputs(schema, options.held_out, Random(options.seed), samples)
    unseen = samples[MOST_SAMPLES_SHOWN:]
    places = min(options.held_out, (domain.size(schema) or 3 * options.held_out) // 3)
    real = unseen[: max(places // 2, places - len(tests))]
    tests = real + tests[: places - len(real)]
    if not tests:  # the samples fill the domain, as 1 to 10 do
        different = list({canonical(sample): sample for sample in samples}.values())
        return Random(options.seed).sample(different, min(options.held_out, len(different) // 3)), []
    return tests, spare
