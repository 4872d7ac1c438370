"""The sample inputs of --inputs."""

from pathlib import Path

from engine.domain.shape import distinct
from engine.errors import UserError
from engine.tasks.own import blaming
from engine.tasks.own.examples import OUTPUT_NAMES
from engine.tasks.own.json_text import MOST_CASES, checked, documents, looks_like_json
from engine.tasks.own.tables import read_table
from engine.tasks.text import read_text
from engine.values import Json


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
    if all(isinstance(value, dict) and value.keys() == {"input", "output"} for value in values):
        return [value["input"] for value in values]
    return values


def _from_table(text: str) -> list[Json]:
    table = read_table(text)
    names = [name for name in table.columns if name != OUTPUT_NAMES[0]]
    return [table.value(names, row) for row in range(len(table.lines))] if names else []
