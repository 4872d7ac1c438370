"""A person's program, made to take a task's input as every candidate does: one JSON value in, one out."""

import ast
import io
import os
import tokenize
from dataclasses import dataclass
from pathlib import Path

from engine.errors import UserError
from engine.tasks.readers import blaming
from engine.tasks.readers.conversions import RESULT_HELPER, Converter, returns_objects
from engine.tasks.task import Task
from engine.text import read_text
from engine.values import Json

LONGEST_PROGRAM = 1_000_000  # characters


@dataclass(frozen=True)
class Program:
    text: str
    function: str = ""  # if the person named one
    origin: str = "the program"

    def source_for(self, task: Task) -> str:
        """The text as it is, if its entry takes the input whole; else with an entry added that calls it."""
        with blaming(self.origin):
            tree, entry = _parsed(self.text), task.puzzle.entry
            function = _chosen(tree, self.function, task)
            converter = Converter(tree)
            call = f"{function.name}({_arguments(function.args, _inputs(task), converter)})"
        if call == f"{entry}(x)" and not returns_objects(tree):
            return self.text
        text, call = _without_name(self.text, entry), _without_name(call, entry)
        if returns_objects(tree):
            text, call = f"{text.rstrip()}\n\n\n{RESULT_HELPER}", f"_as_json({call})"
        return f"{text.rstrip()}\n\n\ndef {entry}(x):\n    return {call}\n"


def read_program(named: str) -> Program:
    """From FILE.py or FILE.py:FUNCTION."""
    file, colon, function = named.rpartition(":")
    if not colon or os.path.exists(named):
        file, function = named, ""
    return Program(read_text(Path(file).expanduser()), function.strip(), file)


def _parsed(text: str) -> ast.Module:
    if len(text) > LONGEST_PROGRAM:
        raise UserError(f"is longer than the limit of {LONGEST_PROGRAM:,} characters")
    try:
        return ast.parse(text)
    except SyntaxError as error:
        raise UserError(f"line {error.lineno} is not Python: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise UserError("cannot be read as Python") from None


def _chosen(tree: ast.Module, named: str, task: Task) -> ast.FunctionDef:
    """The one that was named; else the box's namesake, which is what gets shipped; else the entry."""
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    public = [name for name in functions if not name.startswith("_") and name != "main"]
    wanted = [
        task.signature.name if task.signature else "",
        task.puzzle.entry,
        task.id,
        *public * (len(public) == 1),
    ]
    if found := next((functions[name] for name in ([named] if named else wanted) if name in functions), None):
        return found
    if not functions:
        raise UserError(f"defines no function; write `def {task.puzzle.entry}(x):`")
    problem = (
        f"has no function {named!r} made by a plain `def` at its top level"
        if named
        else "name one of its functions after a colon"
    )
    raise UserError(f"{problem}; it defines {', '.join(public or functions)}")


def _inputs(task: Task) -> list[Json]:
    return [*(example.input for example in task.puzzle.examples), *task.held_out_inputs]


def _arguments(arguments: ast.arguments, inputs: list[Json], converter: Converter) -> str:
    """An object's fields go by name, and an array's items by position."""
    positional = [*arguments.posonlyargs, *arguments.args]
    required = positional[: len(positional) - len(arguments.defaults)]
    required += [
        each for each, default in zip(arguments.kwonlyargs, arguments.kw_defaults) if default is None
    ]
    parameters = [*positional, *arguments.kwonlyargs]
    if all(isinstance(value, dict) for value in inputs):
        keys = {_plain(key): key for value in inputs for key in value}
        matched = {each: keys[_plain(each.arg)] for each in parameters if _plain(each.arg) in keys}
        if matched and all(each in matched for each in required):
            always = set.intersection(*map(set, inputs))
            return ", ".join(
                _field(each, key, converter, each in arguments.posonlyargs, key in always)
                for each, key in matched.items()
            )
        if len(required) > 1:
            stray = next(each.arg for each in required if each not in matched)
            raise UserError(
                f"its parameter {stray} is none of the input's fields: {', '.join(keys.values())}"
            )
    if not parameters:
        if not arguments.vararg:
            raise UserError("its function takes no argument")
        return "*x" if all(isinstance(value, list) for value in inputs) else "x"
    if len(required) <= 1:
        return ("" if positional else f"{parameters[0].arg}=") + converter.convert(
            parameters[0].annotation, "x"
        )
    lengths = {len(value) if isinstance(value, list) else 0 for value in inputs}
    if not len(required) <= min(lengths) <= max(lengths) <= len(positional):
        raise UserError(
            f"its function takes {len(required)} arguments, and the task's input does not have them"
        )
    spread = [
        converter.convert(each.annotation, f"x[{at}]") for at, each in enumerate(positional[: max(lengths)])
    ]
    return ", ".join(spread) if len(lengths) == 1 else "*x"


def _field(parameter: ast.arg, key: str, converter: Converter, by_position: bool, always: bool) -> str:
    value = converter.convert(parameter.annotation, f"x[{key!r}]")
    if by_position or always:
        return value if by_position else f"{parameter.arg}={value}"
    return f"**({{{parameter.arg!r}: {value}}} if {key!r} in x else {{}})"


def _plain(name: str) -> str:
    """A column "Unit price" is the parameter unit_price."""
    return "".join(filter(str.isalnum, name.lower()))


def _without_name(text: str, name: str) -> str:
    """The entry's name is needed, so a function of the program that has it gives way."""
    lines = io.StringIO(text).readlines()
    tokens = list(tokenize.generate_tokens(io.StringIO(text).readline))
    for before, token in reversed(list(zip([None, *tokens], tokens))):
        if token.type == tokenize.NAME and token.string == name and not (before and before.string == "."):
            row, column = token.start
            lines[row - 1] = f"{lines[row - 1][:column]}_{lines[row - 1][column:]}"
    return "".join(lines)
