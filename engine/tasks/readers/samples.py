"""The sample inputs of --inputs."""

from pathlib import Path

from engine.domain.shape import distinct
from engine.errors import UserError
from engine.settings.tasks import TaskOptions
from engine.tasks.readers import blaming
from engine.tasks.readers.json_text import MOST_CASES, checked, documents, looks_like_json
from engine.tasks.readers.tables import holds_sheets, read_sheet
from engine.tasks.readers.tables.delimited import read_delimited
from engine.tasks.readers.tables.layout import find_table
from engine.tasks.readers.tables.roles import column_values, row_value
from engine.tasks.readers.tables.sheet import Sheet
from engine.text import decode
from engine.values import Json

_MOST_NAMED = 5
# A file of examples will do. Other names for an output, such as "result", could be those of parameters.
_OUTPUTS = ("output", "expected", "expected output", "expected_output")


def read_samples(options: TaskOptions) -> tuple[list[Json], list[str]]:
    """From a JSON list, JSON Lines or a table with a column for each parameter; and warnings."""
    if options.inputs is None:
        return [], []
    path = Path(options.inputs).expanduser()
    text, said = ("", []) if holds_sheets(path) else decode(path, options.encoding)
    with blaming(path):
        if holds_sheets(path):
            values = _from_table(read_sheet(path), said)
        elif looks_like_json(path, text):
            values = _from_json(path, text)
        else:
            values = _from_table(read_delimited(text, spaces=False), said)  # a sample may be a sentence
        if not 0 < len(values) <= MOST_CASES:
            raise UserError(f"must hold from 1 to {MOST_CASES:,} sample inputs")
        samples = distinct(checked(value, f"sample {number}") for number, value in enumerate(values, 1))
    return samples, [f"{path.name}: {warning}" for warning in said]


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


def _from_table(sheet: Sheet, warnings: list[str]) -> list[Json]:
    table = find_table(sheet)
    columns = [column for name, column in table.columns.items() if name not in _OUTPUTS]
    faults = [f"{fault.place}: {fault.reason}" for fault in table.faults]
    faults += [f"line {column.lines[row]}: {why}" for column in columns for row, why in column.faults.items()]
    if faults:
        raise UserError(faults[0])
    values = column_values(columns, sheet.delimiter)
    warnings += [
        *sheet.warnings,
        *table.warnings,
        *(f"{row.place} is set aside: {row.reason}" for row in table.skipped[:_MOST_NAMED]),
    ]
    return [row_value(dict(zip(values, row)), table.named) for row in zip(*values.values())]
