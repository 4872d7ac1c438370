"""Finding JSON in a reply: inputs for the oracle, and the arguments of a tool."""

import ast
import json
import re
import warnings

from engine.model.reading.code import fenced_blocks
from engine.model.reading.thoughts import conclusion
from engine.values import Json, storable

_INPUTS = re.compile(r"""["']?inputs["']?\s*[:=]\s*(?=\[)""")
_TOKEN = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'|(?P<comment>(?://|#).*)|[][]""")
_MOST_TRIES = 20
_DEEPEST = 64


def find_inputs(text: str) -> list[Json]:
    """The last list called "inputs", or else a list that stands by itself; empty if there is neither."""
    for part in (conclusion(text), text):
        labelled = [part[found.end() :] for found in list(_INPUTS.finditer(part))[-_MOST_TRIES:]]
        alone = [each.strip() for each in (part, *fenced_blocks(part)) if each.lstrip().startswith("[")]
        for start in reversed([*alone, *labelled]):
            if isinstance(inputs := _value(_first_list(start)), list):
                return inputs
    return []


def find_arguments(text: str) -> dict[str, Json] | None:
    arguments = _value(text.strip() or "{}")
    return arguments if isinstance(arguments, dict) else None


def _first_list(text: str) -> str:
    """Up to the bracket that closes the opening one, without comments."""
    depth = 0
    for token in _TOKEN.finditer(text):
        depth += {"[": 1, "]": -1}.get(token[0], 0)
        if depth == 0:
            return _TOKEN.sub(lambda each: "" if each["comment"] else each[0], text[: token.end()])
    return ""


def _value(text: str) -> Json:
    """Strict JSON, from JSON or from a Python literal; None if it is neither."""
    if _depth(text) > _DEEPEST:
        return None
    for read in (lambda source: json.loads(source, strict=False), ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return json.loads(storable(json.dumps(read(text), allow_nan=False, ensure_ascii=False)))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError):
            continue
    return None


def _depth(text: str) -> int:
    depth = deepest = 0
    for token in _TOKEN.finditer(text):
        depth += {"[": 1, "]": -1}.get(token[0], 0)
        deepest = max(deepest, depth)
    return deepest
