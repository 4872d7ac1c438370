"""Source text that turns JSON into what a person's function is hinted to take, and its result back.

The program is read and never run here, so hints are known by their spelling.
"""

import ast

_OBJECT_MODULES = {"dataclasses", "datetime", "decimal", "enum", "fractions"}
_LISTS = ("list", "List", "Sequence", "Iterable", "Collection")
_MAKERS = {"set": "set", "Set": "set", "frozenset": "frozenset", "tuple": "tuple", "Tuple": "tuple"}
_MAPS = ("dict", "Dict", "Mapping")
_BUILDERS = {
    **dict.fromkeys(("date", "datetime", "time"), ".fromisoformat({})"),
    "timedelta": "(seconds={})",
    "Decimal": "(str({}))",
}
MOST_DEPTH = 8

RESULT_HELPER = '''def _as_json(value):
    """As a black box's results are read."""
    import collections.abc, dataclasses, datetime, decimal, enum, fractions

    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, (str, int, float)) else value.name
    if isinstance(value, (decimal.Decimal, fractions.Fraction)):
        return float(value)
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, datetime.timedelta):
        return value.total_seconds() if value.microseconds else int(value.total_seconds())
    if dataclasses.is_dataclass(value):
        value = dataclasses.asdict(value)
    if isinstance(value, dict):
        return {k if isinstance(k, tuple) else _as_json(k): _as_json(item) for k, item in value.items()}
    return [*map(_as_json, value)] if isinstance(value, (list, tuple, collections.abc.Iterator)) else value
'''


def returns_objects(tree: ast.Module) -> bool:
    """Whether a result might be something that JSON lacks."""
    nodes = list(ast.walk(tree))
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    return bool(modules & _OBJECT_MODULES) or any(
        isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes
    )


class Converter:
    def __init__(self, tree: ast.Module) -> None:
        self._classes = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef)}
        assigned = [node for node in tree.body if isinstance(node, ast.Assign)]
        self._aliases = {_name(node.targets[0]): node.value for node in assigned}

    def convert(self, hint: ast.expr | None, value: str, depth: int = 0) -> str:
        """An expression for `value` as the hint wants it."""
        if hint is None or depth > MOST_DEPTH:
            return value
        if isinstance(hint, ast.BinOp):
            return self._optional([hint.left, hint.right], value, depth + 1)
        if isinstance(hint, ast.Subscript):
            inner = hint.slice.elts if isinstance(hint.slice, ast.Tuple) else [hint.slice]
            return self._generic(_name(hint.value), inner, value, depth + 1)
        name, spelling = _name(hint), ast.unparse(hint)
        if name in self._classes:
            return self._instance(self._classes[name], value, depth + 1)
        if name in self._aliases:
            return self.convert(self._aliases[name], value, depth + 1)
        if name in _MAKERS:
            return f"{_MAKERS[name]}({value})"
        return spelling + _BUILDERS[name].format(value) if name in _BUILDERS else value

    def _generic(self, name: str, inner: list[ast.expr], value: str, depth: int) -> str:
        item, key = f"item{depth}", f"key{depth}"
        if name == "Annotated" and inner:
            return self.convert(inner[0], value, depth)
        if name in ("Optional", "Union"):
            return self._optional(inner, value, depth)
        if name in _MAPS and len(inner) == 2:
            keys = f"int({key})" if _name(inner[0]) == "int" else self.convert(inner[0], key, depth)
            entry = f"{keys}: {self.convert(inner[1], item, depth)}"
            return value if entry == f"{key}: {item}" else f"{{{entry} for {key}, {item} in {value}.items()}}"
        if not inner or not (name in _LISTS or name in _MAKERS):
            return value
        if _MAKERS.get(name) == "tuple" and not isinstance(inner[-1], ast.Constant):
            parts = [self.convert(each, f"{value}[{at}]", depth) for at, each in enumerate(inner)]
            return f"({', '.join(parts)},)"
        converted = self.convert(inner[0], item, depth)
        items = value if converted == item else f"[{converted} for {item} in {value}]"
        return f"{_MAKERS[name]}({items})" if name in _MAKERS else items

    def _optional(self, options: list[ast.expr], value: str, depth: int) -> str:
        real = [option for option in options if not isinstance(option, ast.Constant)]
        converted = self.convert(real[0], value, depth) if len(real) == 1 else value
        return value if converted == value else f"(None if {value} is None else {converted})"

    def _instance(self, defined: ast.ClassDef, value: str, depth: int) -> str:
        bases = " ".join(map(_name, defined.bases))
        fields = {
            _name(node.target): node.annotation for node in defined.body if isinstance(node, ast.AnnAssign)
        }
        if "Enum" in bases or "Flag" in bases:
            # A member travels as its name if JSON cannot hold its value, and a table may well hold names.
            values = f"[member.value for member in {defined.name}]"
            is_name = f"{value} in {defined.name}.__members__ and {value} not in {values}"
            return f"({defined.name}[{value}] if {is_name} else {defined.name}({value}))"
        if "NamedTuple" in bases:
            items = (self.convert(hint, f"{value}[{at}]", depth) for at, hint in enumerate(fields.values()))
            return f"{defined.name}({', '.join(items)})"
        entries = [
            f"{name!r}: {self.convert(hint, f'{value}[{name!r}]', depth)}" for name, hint in fields.items()
        ]
        return f"{defined.name}(**{{{', '.join(entries)}}})"


def _name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""
