"""How the original function's parameters become the one JSON input that a program takes."""

import ast
import keyword
from dataclasses import dataclass, field
from typing import Literal

from engine.reports.exports.python.literals import literal
from engine.tasks.task import Task
from engine.values import Json

PLAIN = "_plain"  # the helper that turns application objects into JSON values
_SCALARS = ("boolean", "integer", "number", "string", "null")


@dataclass(frozen=True)
class Calling:
    name: str
    written: tuple[str, ...]  # the parameters as in a `def`
    packing: Literal["whole", "object", "array"]
    passed: dict[str, Json]  # the parameters that make up the input, with their schemas
    omissible: dict[str, str]  # those that an input may lack, with their defaults
    keys: dict[str, str] = field(
        default_factory=dict
    )  # the input's key for each parameter, if they may differ

    def key(self, parameter: str) -> str:
        return self.keys.get(parameter, parameter)

    @property
    def header(self) -> str:
        return f"def {self.name}({', '.join(self.written)}):"

    @property
    def parameters(self) -> list[str]:
        return [word.partition("=")[0] for word in self.written if word not in ("*", "/")]

    @property
    def conversions(self) -> list[str]:
        """Statements that make the caller's arguments look as they did to the program."""
        lines = (_conversion(name, schema, name in self.omissible) for name, schema in self.passed.items())
        return [line for line in lines if line]

    @property
    def needs_helper(self) -> bool:
        return any(f"= {PLAIN}(" in line for line in self.conversions)

    @property
    def packed(self) -> str:
        """The expression for the program's input."""
        if self.packing != "object":
            names = ", ".join(self.passed)
            return f"[{names}]" if self.packing == "array" else names
        entries = (
            f'**({{}} if {name} == {self.omissible[name]} else {{"{name}": {name}}})'
            if name in self.omissible
            else f"{literal(self.key(name))}: {name}"
            for name in self.passed
        )
        return "{" + ", ".join(entries) + "}"

    def unpacked(self, value: str) -> str:
        """The arguments of a call, for an input that the variable `value` holds."""
        if self.packing == "whole":
            return f"{self.parameters[0]}={value}" if self.written[0] == "*" else value
        if self.packing == "array":
            return f"*{value}"
        if any(key != name for name, key in self.keys.items()):
            return ", ".join(f"{value}[{literal(key)}]" for key in self.keys.values())
        by_position = self.parameters[: self.written.index("/")] if "/" in self.written else []
        return ", ".join([*(self._taken(name, value) for name in by_position), f"**{value}"])

    def _taken(self, name: str, value: str) -> str:
        default = next(word for word in self.written if word.partition("=")[0] == name).partition("=")[2]
        return f'{value}.pop("{name}"{default and ", " + default})'


def calling(task: Task) -> Calling | None:
    """None where there is no signature, or where the inputs do not map onto it."""
    signature = task.signature
    if signature is None or not signature.name.isidentifier() or keyword.iskeyword(signature.name):
        return None
    split = [word.partition("=") for word in signature.parameters]
    defaults = {name: literal(ast.literal_eval(text)) for name, _, text in split if text}
    written = tuple(f"{name}={defaults[name]}" if name in defaults else name for name, _, _ in split)
    names = [name for name, _, _ in split if name not in ("*", "/")]
    schema = task.puzzle.domain or {}
    inputs = [*task.held_out_inputs, *(example.input for example in task.puzzle.examples)]
    if len(names) == 1 or (names and not any(isinstance(value, dict | list) for value in inputs)):
        return Calling(signature.name, written, "whole", {names[0]: schema}, {})
    if all(isinstance(value, dict) and value.keys() <= set(names) for value in inputs):
        fields = schema.get("properties", {})
        passed = {name: fields.get(name, {}) for name in names if any(name in value for value in inputs)}
        optional = [name for name in passed if any(name not in value for value in inputs)]
        omissible = {name: defaults[name] for name in optional if name in defaults}
        return Calling(signature.name, written, "object", passed, omissible)
    lengths = {len(value) if isinstance(value, list) else 0 for value in inputs}
    if len(lengths) == 1 and 0 < (length := lengths.pop()) <= len(names):
        items = [*schema.get("prefixItems", []), *[schema.get("items", {})] * length]
        return Calling(signature.name, written, "array", dict(zip(names[:length], items)), {})
    return None


def _conversion(name: str, schema: Json, omissible: bool) -> str:
    if _is_scalar(schema):
        return ""
    known = schema if isinstance(schema, dict) and not omissible else {}  # a default may be anything
    if "enum" in known:
        return f'{name} = getattr({name}, "value", {name})  # an Enum member stands for its value'
    if known.get("type") == "array" and _is_scalar(known.get("items")):
        return f"{name} = [*{name}]  # any collection will do, and the caller's own is left alone"
    return f"{name} = {PLAIN}({name})"


def _is_scalar(schema: Json) -> bool:
    """Whether callers pass just what the program gets. Dates, decimals and enums only travel as scalars."""
    if not isinstance(schema, dict):
        return False
    if "anyOf" in schema:
        return all(map(_is_scalar, schema["anyOf"]))
    disguised = "enum" in schema or "format" in schema or isinstance(schema.get("multipleOf"), float)
    return schema.get("type") in _SCALARS and not disguised
