"""The sample inputs of --inputs."""

from pathlib import Path

from engine.domain.shape import distinct
from engine.errors import UserError
from engine.tasks.readers import blaming
from engine.tasks.readers.json_text import MOST_CASES, checked, documents, looks_like_json
from engine.tasks.readers.tables import read_table
from engine.text import read_text
from engine.values import Json

# A file of examples will do. Other names for an output, such as "result", could be those of parameters.
_OUTPUTS = ("output", "expected", "expected output", "expected_output")


def read_samples(file: str | None) -> list[Json]:
    """From a JSON list, from JSON Lines, or from a table with a column for each parameter."""
    if file is None:
        return []
    path = Path(file).expanduser()
    text = read_text(path)
    with blaming(path):
        values = _from_json(path, text) if looks_like_json(path, text) else _from_table(text)
        if not 0 < len(values) <= MOST_CASES:
            raise UserError(f"must hold from 1 to {MOST_CASES:,} sample inputs")
        return distinct(checked(value, f"sample {number}") for number, value in enumerate(values, 1))


def _from_json(path: Path, text: str) -> list[Json]:
    values = [value for _, value in documents(text)]
    if len(values) == 1 and isinstance(values[0], list) and path.suffix.lower() not in (".jsonl", ".ndjson"):
        values = values[0]
    match values:
        case [{"train": list(train), "test": list(test)}] if all(map(_is_example, train + test)):
            values = train + test
        case [{"train": list(train)}] if all(map(_is_example, train)):
            values = train
    return [value["input"] for value in values] if all(map(_is_example, values)) else values


def _is_example(value: Json) -> bool:
    return isinstance(value, dict) and any(value.keys() == {"input", output} for output in _OUTPUTS)


def _from_table(text: str) -> list[Json]:
    table = read_table(text)
    names = [name for name in table.columns if name not in _OUTPUTS]
    return [table.value(names, row) for row in range(len(table.lines))] if names else []
