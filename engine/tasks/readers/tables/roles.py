"""From a table's columns to cases: which is the output, which are the input, and which stay text."""

from collections.abc import Iterator
from dataclasses import replace

from engine.errors import UserError
from engine.quoting import brief
from engine.settings.tasks import TaskOptions
from engine.tasks.readers.cases import INPUT_NAMES, OUTPUT_NAMES, REMARK_NAMES, Case, Cases, type_words, word
from engine.tasks.readers.tables.cells import NUMBERS, TEXT, Column
from engine.tasks.readers.tables.doubts import doubts, remark
from engine.tasks.readers.tables.layout import Table, find_table
from engine.tasks.readers.tables.numerals import is_plain
from engine.tasks.readers.tables.sheet import Sheet, quoted
from engine.tasks.reading import ColumnReading, Role, SetAside
from engine.values import Json

_MOST_NAMED = 8


def table_cases(sheet: Sheet, options: TaskOptions) -> Cases:
    table = find_table(sheet)
    roles = _roles(table, options)
    [output] = (name for name, role in roles.items() if role == "output")
    inputs = [name for name, role in roles.items() if role == "input"]
    if not any(map(str.strip, table.columns[output].cells)):
        raise UserError(f"the output column, {brief(output)}, is empty; fill it, or give --output-column")
    formatted = _formatted(table.columns[output], [table.columns[name] for name in inputs])
    as_text = {*formatted, *(name for name in roles if word(name) in map(word, options.text_column))}
    columns = {name: table.columns[name] for name in (*inputs, output)}
    columns |= {name: replace(columns[name], verbatim=True) for name in as_text & columns.keys()}
    values = column_values(list(columns.values()), sheet.delimiter)

    cases = Cases(source=sheet.source, notes=sheet.notes, skipped=table.skipped, faults=table.faults)
    cases.warnings += [*sheet.warnings, *table.warnings, *_guesses(table, inputs, output, options)]
    faults = {row: fault for column in reversed(columns.values()) for row, fault in column.faults.items()}
    for name, role in roles.items():
        if name in columns:
            said = (
                "its formatting may be the rule" if name in formatted else remark(columns[name], values[name])
            )
            cases.columns.append(
                ColumnReading(name=name, role=role, type=type_words(values[name]), remark=said)
            )
            cases.warnings += doubts(columns[name], values[name], sheet.delimiter, faults)
        else:
            cases.columns.append(ColumnReading(name=name, role=role))
    cases.columns += table.unnamed
    if copies := [name for name in inputs if not sheet.delimiter and values[name] == values[output]]:
        cases.warnings.append(f"the output equals the column {copies[0]!r}, as a cell's format is not read")
    if table.named:
        cases.input_name = inputs[0] if len(inputs) == 1 and inputs[0] not in INPUT_NAMES else ""
        cases.output_name = output if word(output) not in OUTPUT_NAMES else ""
    splits = next((table.columns[name].cells for name in roles if roles[name] == "split"), None)
    for row, line in enumerate(table.lines):
        if row in faults:
            cases.faults.append(SetAside(place=f"line {line}", reason=faults[row]))
            continue
        answer = values[output][row]
        answered = answer is not None or columns[output].cells[row].strip().lower() in ("null", "none")
        given = row_value({name: values[name][row] for name in inputs}, table.named)
        cases.add(Case(f"line {line}", given, answer, answered, line), splits[row] if splits else "train")
    if all(case.output == "" for case in cases.test) and all(case.output != "" for case in cases.train):
        cases.test = [replace(case, output=None, answered=False) for case in cases.test]
    return cases


def column_values(columns: list[Column], delimiter: str) -> dict[str, list[Json]]:
    marks = {mark for column in columns for mark in column.decimal_marks}
    return {column.name: column.values(marks, delimiter) for column in columns}


def row_value(cells: dict[str, Json], named: bool) -> Json:
    """One column gives its cell, and several an object, or a list if they have no names."""
    return next(iter(cells.values())) if len(cells) == 1 else cells if named else list(cells.values())


def _roles(table: Table, options: TaskOptions) -> dict[str, Role]:
    ignored, as_text = set(map(word, options.ignore_column)), set(map(word, options.text_column))
    names = [name for name in table.columns if word(name) not in ignored]
    if options.output_column is not None:
        output = next((name for name in names if word(name) == word(options.output_column)), None)
        if output is None:
            raise UserError(f"--output-column: {brief(options.output_column)} is not among {quoted(names)}")
    else:
        others = [name for name in names if name != "split" and not _is_margin(table.columns[name])]
        known = (name for known in OUTPUT_NAMES for name in others if word(name) == known)
        output = next(known, others[-1] if others else None)
    roles: dict[str, Role] = dict.fromkeys(table.columns, "ignored")
    for name in names:
        if name == output:
            roles[name] = "output"
        elif name == "split" and name not in as_text:
            roles[name] = "split"
        elif not ("input" in names and name in REMARK_NAMES) or name in as_text:
            roles[name] = "input"
    if not {"input", "output"} <= set(roles.values()):
        used = [name for name, role in roles.items() if role != "ignored"]
        raise UserError(f"needs an input and an output column, but has only {quoted(used) or 'ignored ones'}")
    return roles


def _is_margin(column: Column) -> bool:
    """Notes that only a few rows have."""
    return word(column.name) in REMARK_NAMES and 2 * sum(map(bool, column.cells)) < len(column.cells)


def _formatted(output: Column, inputs: list[Column]) -> set[str]:
    """The columns that must stay text, because the output differs from an input only in how it is written."""
    for column in inputs:
        if output.kind == TEXT or column.kind != output.kind:
            continue
        rows = output.sound.keys() & column.sound.keys()
        if any(output.sound[row] != column.sound[row] for row in rows) and all(
            any(meaning in column.meanings(row) for meaning in output.meanings(row)) for row in rows
        ):
            pair = (column, output)
            return {c.name for c in pair if c.kind != NUMBERS or not all(map(is_plain, c.sound.values()))}
    return set()


def _guesses(table: Table, inputs: list[str], output: str, options: TaskOptions) -> Iterator[str]:
    """Warnings about columns whose part in the task is not certain."""
    names = [name for name in table.columns if name == output or name in inputs]
    if options.output_column is None:
        advice = "is taken as the output; --output-column chooses another"
        if not table.named:
            yield f"the table has no header, so its last column {advice}"
        elif word(output) not in OUTPUT_NAMES:
            last = "last" if output == names[-1] else "last full"
            yield f"no column is named output, so the {last} one, {output!r}, {advice}"
        elif output != names[-1] and word(output) in ("result", "answer", "out"):
            yield f"for its name, the column {output!r} {advice}"
    # Such a column may give the answer away, as "actual" does beside "expected".
    trailing = names[names.index(output) :] if names[0] != output else []
    doubtful = [name for name in inputs if name in trailing or _is_label(name)]
    if len(inputs) > 1 and doubtful:
        named = ", ".join(map(repr, doubtful[:_MOST_NAMED])) + (", …" if doubtful[_MOST_NAMED:] else "")
        subject = f"the columns {named} are" if doubtful[1:] else f"the column {named} is"
        yield f"{subject} taken as part of the input; --ignore-column leaves one out"


def _is_label(name: str) -> bool:
    """Of a row, such as the index that pandas writes."""
    return word(name).split("_")[-1] == "id" or name in ("index", "#", "row", "unnamed: 0")
