"""What makes one run an experiment: variants, repeats, a ladder of models, and earlier replies."""

import json
import re
from collections.abc import Iterator, Mapping

from pydantic import Field, field_validator

from engine.settings.base import Options

_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|.', re.DOTALL)  # a JSON string, or one character


class ExperimentOptions(Options):
    """Experiment"""

    vary: tuple[str, ...] = Field((), description="compare values of a setting; repeat it to cross several")
    repeats: int = Field(1, ge=1, le=1000, description="times that each task is tried, independently")
    escalate: tuple[str, ...] = Field(
        (), description="a model or endpoint for what the free search leaves; repeat it, cheapest first"
    )
    reuse: str | None = Field(None, description="answer identical requests from this earlier run, at no cost")

    @property
    def varied(self) -> dict[str, list[str]]:
        """Each varied setting, with its values as they would follow its flag."""
        return dict(map(_parsed, self.vary))

    @field_validator("vary", mode="before")
    @classmethod
    def _from_a_table(cls, vary: object) -> object:
        if not isinstance(vary, Mapping):
            return vary
        if not all(isinstance(values, list | tuple) for values in vary.values()):
            raise ValueError('each setting takes a list of values, such as model = ["a", "b"]')
        return [f"{key}={','.join(map(_written, values))}" for key, values in vary.items()]

    @field_validator("vary")
    @classmethod
    def _check_vary(cls, vary: tuple[str, ...]) -> tuple[str, ...]:
        if len(dict(map(_parsed, vary))) < len(vary):
            raise ValueError("each setting is varied once, with all its values")
        return vary

    @field_validator("escalate")
    @classmethod
    def _check_escalate(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if not all(name.strip() and "," not in name for name in names):
            raise ValueError("it takes one model, and is repeated for the next")
        return names


def _parsed(text: str) -> tuple[str, list[str]]:
    key, _, listed = text.partition("=")
    values = [value.strip() for value in _split(listed)]
    if not key.strip() or not all(values):
        raise ValueError("it takes a setting and its values, such as model=a,b")
    name = key.strip().lstrip("-").lower().replace("-", "_")
    return "method" if name in ("m", "mode", "methods") else name, [_unquoted(value) for value in values]


def _split(listed: str) -> Iterator[str]:
    """At the commas that are outside brackets and double quotes, so that a value may be JSON."""
    value, depth = "", 0
    for piece in _PIECE.findall(listed):
        depth += (piece in "[{") - (piece in "]}")
        if piece == "," and depth <= 0:
            yield value
            value = ""
        else:
            value += piece
    yield value


def _unquoted(value: str) -> str:
    return str(json.loads(value)) if len(value) > 1 and _PIECE.fullmatch(value) else value


def _written(value: object) -> str:
    if value is None:
        return "default"
    plain = isinstance(value, str) and not set(value) & set(',"[]{}')
    return str(value) if plain else json.dumps(value, default=str)
