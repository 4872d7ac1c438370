"""From the records of a JSON file to cases. A key that is not used is named."""

import re
from collections.abc import Iterable

from engine.errors import UserError
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.readers.cases import (
    INPUT_NAMES,
    OUTPUT_NAMES,
    REMARK_NAMES,
    Case,
    Cases,
    date_serials,
    type_words,
    word,
)
from engine.tasks.readers.grids import MOST_GRID_PAIRS, are_grids, check_grid_limits
from engine.tasks.readers.json_text import checked, with_plain_keys
from engine.tasks.reading import ColumnReading, Role
from engine.values import Json

_MOST_KEYS_NAMED = 5
_NUMERAL = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


class Records:
    """Reads records one by one, and remembers what part each key played."""

    def __init__(self, options: TaskOptions, *, may_be_grids: bool = True) -> None:
        self._first = Cases(may_be_grids=may_be_grids)
        self._ignored = set(map(word, options.ignore_column))
        self._output = options.output_column
        self._seen: dict[tuple[str, Role], list[Json]] = {}

    def case(self, place: str, record: Json, line: int = 0) -> Case:
        case, first = self._case(place, record, line), self._first
        if first.may_be_grids and len(first.train) <= MOST_GRID_PAIRS:
            first.add(case)
            if len(first.train) > MOST_GRID_PAIRS and are_grids(first):
                check_grid_limits(first)  # so that thousands are refused without reading them all
        return case

    def _case(self, place: str, record: Json, line: int) -> Case:
        if isinstance(record, list) and len(record) == 2:
            return Case(place, checked(record[0], place), checked(record[1], place), line=line)
        if not isinstance(record, dict):
            raise UserError(f'{place}: {brief(record, 30)} is not like {{"input": ..., "output": ...}}')
        fields = with_plain_keys(record)
        roles = self._roles(place, fields)
        for name, role in roles.items():
            self._seen.setdefault((name, role), []).append(fields[name])
        inputs = {name: fields[name] for name, role in roles.items() if role == "input"}
        outputs = [fields[name] for name, role in roles.items() if role == "output"]
        given = inputs if len(inputs) > 1 else next(iter(inputs.values()))
        return Case(
            place, checked(given, place), checked(next(iter(outputs), None), place), bool(outputs), line
        )

    def split(self, record: Json) -> Json:
        marked = isinstance(record, dict) and "split" not in self._ignored
        return with_plain_keys(record).get("split", "train") if marked else "train"

    def describe(self, cases: Cases) -> None:
        """Gives `cases` the columns, names and warnings of the records that were read."""
        for (name, role), values in self._seen.items():
            if role not in ("input", "output"):
                cases.columns.append(ColumnReading(name=name, role=role))
                continue
            fields = {name: values} | _fields(values)
            remark = next(filter(None, map(_quoted_numbers, fields.values())), "")
            cases.columns.append(ColumnReading(name=name, role=role, type=type_words(values), remark=remark))
            cases.warnings += filter(None, (date_serials(key, column) for key, column in fields.items()))
        cases.input_name = self._lone("input", INPUT_NAMES)
        cases.output_name = self._lone("output", OUTPUT_NAMES)
        meant = {*REMARK_NAMES, *self._ignored}
        strays = [name for name, role in self._seen if role == "ignored" and word(name) not in meant]
        cases.warnings += [
            f'the key {brief(name)} is ignored; if the output depends on it, move it inside "input"'
            for name in strays[:_MOST_KEYS_NAMED]
        ]

    def _lone(self, role: Role, usual: Iterable[str]) -> str:
        names = [name for name, played in self._seen if played == role]
        return names[0] if len(names) == 1 and names[0] not in usual else ""

    def _roles(self, place: str, fields: dict[str, Json]) -> dict[str, Role]:
        names = [name for name in fields if word(name) not in self._ignored]
        given = next((name for name in INPUT_NAMES if name in names), None)
        # In a flat record, "target" could as well be a parameter.
        known = (*OUTPUT_NAMES, "target", "label") if given else OUTPUT_NAMES
        wanted = known if self._output is None else (word(self._output),)
        output = next((name for one in wanted for name in names if word(name) == one), None)
        others = [name for name in names if name not in (output, "split")]
        inputs = [given] if given in others else others if output else []
        if not inputs:
            keys = ", ".join(map(brief, names[:_MOST_KEYS_NAMED])) + (
                ", …" if names[_MOST_KEYS_NAMED:] else ""
            )
            advice = (
                f"{brief(self._output)}" if self._output else '"output", or --output-column to choose one'
            )
            raise UserError(f'{place}: needs the keys "input" and {advice}; it has {keys or "none"}')
        roles: dict[str, Role] = dict.fromkeys(fields, "ignored")
        for name in names:
            if name in inputs or name in (output, "split"):
                roles[name] = "input" if name in inputs else "output" if name == output else "split"
        return roles


def _fields(values: list[Json]) -> dict[str, list[Json]]:
    """The values of each key of those that are objects."""
    fields: dict[str, list[Json]] = {}
    for value in values:
        for key, item in value.items() if isinstance(value, dict) else ():
            fields.setdefault(key, []).append(item)
    return fields


def _quoted_numbers(values: list[Json]) -> str:
    """A remark, if all of the text among `values` spells numbers."""
    texts = [value for value in values if isinstance(value, str)]
    if not (texts and all(map(_NUMERAL.fullmatch, texts))):
        return ""
    return f"{brief(texts[0], 30)} stays text for its quotes; write numbers without them"
