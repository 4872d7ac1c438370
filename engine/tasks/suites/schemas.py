"""Short ways to write the input domains of the built-in suites."""

from engine.domain import Schema


def integers(low: int, high: int) -> Schema:
    return {"type": "integer", "minimum": low, "maximum": high}


def lists(items: Schema, least: int, most: int) -> Schema:
    return {"type": "array", "items": items, "minItems": least, "maxItems": most}


def strings(letters: str, least: int, most: int) -> Schema:
    return {"type": "string", "pattern": f"^[{letters}]*$", "minLength": least, "maxLength": most}
