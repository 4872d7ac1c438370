"""Putting an input into text: a command's arguments, its standard input, or a URL."""

import json
import re
from collections.abc import Callable
from decimal import Decimal

from engine.values import Json

WHOLE = "input"
# After a dollar sign, braces name a variable: the shell's, or a secret.
PLACEHOLDER = re.compile(r"(?<!\$)\{([^{}]+)\}")


class Unsendable(Exception):
    """This input cannot be given to the box in the way that the box takes its input."""


def as_text(value: Json) -> str:
    """A string as it is, a number without an exponent, a flat list as words, and anything else as JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return format(Decimal(repr(value)), "f")
    if isinstance(value, list) and not any(isinstance(item, list | dict) for item in value):
        return " ".join(map(as_text, value))
    return json.dumps(value, ensure_ascii=False)


def parts_of(value: Json) -> dict[str, Json]:
    """What each placeholder stands for: {input}, an object's {FIELD}, or an array's {0}, {1} and so on."""
    if isinstance(value, dict):
        return {WHOLE: value, **value}
    items = {str(index): item for index, item in enumerate(value)} if isinstance(value, list) else {}
    return {WHOLE: value, **items}


def fill(template: str, value: Json, names: tuple[str, ...], encode: Callable[[str], str] = str) -> str:
    """`template` with the placeholders `names` replaced. Other braces, such as awk's, stay as they are."""
    parts = parts_of(value)

    def replace(match: re.Match[str]) -> str:
        if match[1] not in names:
            return match[0]
        if match[1] not in parts:
            raise Unsendable(f"the input has nothing to put in place of {match[0]}")
        return encode(as_text(parts[match[1]]))

    return PLACEHOLDER.sub(replace, template)
