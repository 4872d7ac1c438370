"""Values inside one-line messages."""

import json

from engine.values import Json, raised_type


def brief(value: Json, most: int = 60) -> str:
    """A value as it is quoted in a message."""
    text = f"the error {raised_type(value)}" if raised_type(value) else json.dumps(value)
    return text if len(text) <= most else text[: most - 1] + "…"
