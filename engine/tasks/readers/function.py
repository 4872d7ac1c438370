"""FILE.py:FUNCTION and MODULE:FUNCTION. The domain comes from type hints and from sample inputs."""

import asyncio
import os
from pathlib import Path

from engine import domain
from engine.domain.schema import OpenSchema, merged
from engine.errors import InfrastructureError, UserError
from engine.oracles.function import FunctionBox
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.readers import blaming
from engine.tasks.readers.black_box import Description, draft_task, interpreter, with_options
from engine.tasks.readers.samples import read_samples
from engine.tasks.readers.schemas import checked_schema
from engine.tasks.task import Signature, Task
from engine.values import Json


def load_function(source: Path | str, name: str, options: TaskOptions) -> Task:
    """`source` is the path of a file, or the name of a module."""
    samples, warnings = read_samples(options)
    path, module = (os.path.abspath(source), "") if isinstance(source, Path) else ("", source)
    box = FunctionBox(
        path=path, module=module, function=name, python=interpreter(options.python), folder=os.getcwd()
    )
    with blaming(given := f"{source}:{name}" if name else str(source)):
        description = asyncio.run(describe_function(box, options, samples))
        return draft_task(name, given, box, description, options, warnings)


def is_module_name(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))


async def describe_function(
    box: FunctionBox, options: TaskOptions, samples: list[Json], schema: domain.Schema | None = None
) -> Description:
    """A `schema`, if given, takes the place of the type hints."""
    try:
        report = await with_options(box, options).inspect()
    except InfrastructureError as error:
        raise UserError(str(error).removeprefix("the oracle cannot start: ")) from None
    if report["variadic"]:
        if schema is None and not samples:
            advice = "give lists of arguments with --inputs FILE, or write a black-box file"
            raise UserError(f"the function does not name its parameters: {advice}")
        return Description(schema or _argument_lists(samples), samples)
    signature = Signature(name=box.function.rpartition(".")[2], parameters=tuple(report["written"]))
    parameters = report["parameters"]
    if schema is not None:
        return Description(_with_required(schema, parameters), samples, signature)
    if not parameters:
        raise UserError("the function has no named parameters, so there is nothing to vary")
    if len(parameters) == 1:
        fields, warnings = _schemas(parameters, {parameters[0]["name"]: samples})
        return Description(checked_schema(*fields.values()), samples, signature, warnings)
    if _take_whole(samples, parameters):
        samples = [[sample] for sample in samples]
    calls = [_by_name(sample, parameters) for sample in samples]
    seen = {p["name"]: [call[p["name"]] for call in calls if p["name"] in call] for p in parameters}
    fields, warnings = _schemas(parameters, seen)
    defaults = {p["name"]: p["default"] for p in parameters if p["optional"]}
    calls = [{field: call.get(field, defaults.get(field)) for field in fields} for call in calls]
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    return Description(checked_schema(schema), calls, signature, warnings)


def _argument_lists(samples: list[Json]) -> domain.Schema:
    """Where all calls have as many arguments, each place gets a domain of its own."""
    if any(isinstance(sample, dict) for sample in samples):
        raise UserError(
            "the function does not name its parameters, so each sample is a list, such as [12, 18]"
        )
    counts = {len(sample) if isinstance(sample, list) else 0 for sample in samples}
    if len(counts) > 1 or not (count := counts.pop()):
        return {}
    return {"type": "array", "prefixItems": [{}] * count, "minItems": count, "maxItems": count}


def _schemas(
    parameters: list[Json], seen: dict[str, list[Json]]
) -> tuple[dict[str, domain.Schema], list[str]]:
    """The schema of each parameter that can be varied, and warnings about the others."""
    fields = {}
    kept: list[str] = []
    missing: list[str] = []
    for parameter in parameters:
        name, schema = parameter["name"], parameter["schema"] or {}
        if not seen[name] and (problem := parameter["problem"] or _gap(schema)):
            (kept if parameter["optional"] else missing).append(f"the parameter {name} {problem}")
            continue
        if parameter["optional"] and parameter["default"] is None and schema:
            schema = _or_null(schema)
        fields[name] = schema
    if missing or not fields:
        advice = "add type hints, give sample inputs with --inputs FILE, or write a black-box file"
        if any(p["hinted"] and p["problem"] and not p["optional"] for p in parameters):
            advice = (
                "wrap it in a function that takes plainer values, or give JSON samples with --inputs FILE"
            )
        raise UserError(f"{'; '.join(missing or kept)}: {advice}")
    unbuilt = [p for p in parameters if p["hinted"] and p["problem"] and p["name"] in fields]
    warnings = [f"the parameter {p['name']} {p['problem']}, so it gets plain JSON" for p in unbuilt]
    return fields, warnings + [f"{problem}, so it always keeps its default" for problem in kept]


def _with_required(schema: domain.Schema, parameters: list[Json]) -> domain.Schema:
    """A parameter without a default cannot be left out, whether or not the schema says so."""
    if len(parameters) < 2 or "properties" not in schema:
        return schema
    needed = [p["name"] for p in parameters if not p["optional"] and p["name"] in schema["properties"]]
    return merged(schema, {"required": needed})


def _gap(schema: domain.Schema) -> str:
    try:
        domain.size(checked_schema(schema))
    except OpenSchema:
        return "has a type hint that does not say what it holds"
    return ""


def _or_null(schema: domain.Schema) -> domain.Schema:
    """`limit: int = None` is common, and means that None is allowed."""
    options = schema.get("anyOf", [schema])
    return schema if {"type": "null"} in options else {"anyOf": [*options, {"type": "null"}]}


def _take_whole(samples: list[Json], parameters: list[Json]) -> bool:
    """As for `sum(iterable, start=0)`: lists too long to be calls are values of the one needed parameter."""
    needed = [parameter for parameter in parameters if not parameter["optional"]]
    too_long = any(isinstance(sample, list) and len(sample) > len(parameters) for sample in samples)
    return too_long and needed == parameters[:1]


def _by_name(sample: Json, parameters: list[Json]) -> dict[str, Json]:
    names: list[str] = [parameter["name"] for parameter in parameters]
    call: dict[Json, Json]
    if isinstance(sample, dict):
        spelling = {name.lower(): name for name in names}
        call = {key if key in names else spelling.get(key.lower(), key): item for key, item in sample.items()}
    else:
        items = sample if isinstance(sample, list) else [sample]
        call = dict(zip(names, items)) if len(items) <= len(names) else {}
    required = {parameter["name"] for parameter in parameters if not parameter["optional"]}
    if not (call and required <= call.keys() <= set(names)):
        raise UserError(f"the sample input {brief(sample)} does not fit the parameters {', '.join(names)}")
    return call
