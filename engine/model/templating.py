"""Renders the templates, ours or a user's. A stored run may come from anyone, so all run in a sandbox."""

import traceback
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from types import SimpleNamespace
from typing import Any

from jinja2 import FunctionLoader, StrictUndefined, TemplateNotFound, TemplateSyntaxError, meta
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from engine.errors import InfrastructureError, UserError
from engine.proposers import feedback, showing
from engine.values import COLOURS, storable

LONGEST_PROMPT = 4_000_000  # characters, which no model's context holds
LARGEST_POWER = 64

_OF_PYDANTIC = frozenset(dir(BaseModel))
_SHOWING = ("as_json", "as_lists", "as_python", "as_text", "marked", "quoted", "shortened", "size")


class TemplateFailed(UserError, InfrastructureError):
    """It refuses a run that has yet to start, and is no wrong answer in one that has."""


class Templates(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def __init__(self, own: Mapping[str, str]) -> None:
        texts = built_in() | dict(own)
        super().__init__(
            loader=FunctionLoader(lambda name: (texts[name], name, None) if name in texts else None),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        # Not the module itself, through which a template could reach every other.
        self.globals["show"] = SimpleNamespace(**{name: getattr(showing, name) for name in _SHOWING})
        self.globals |= {"colours": tuple(COLOURS), "coordinates": feedback.COORDINATES}
        self._check(own)

    def render(self, name: str, values: Mapping[str, object]) -> str:
        parts, room = [], LONGEST_PROMPT
        try:
            for part in self.get_template(name).generate(values):
                parts.append(part)
                if (room := room - len(part)) < 0:
                    raise SecurityError(f"it gives more than {LONGEST_PROMPT:,} characters")
        except Exception as error:  # a template can raise anything
            raise TemplateFailed(f"--prompts: {_place(error) or name}: {_cause(error)}") from None
        return storable("".join(parts).strip())

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        """A record offers its data alone: pydantic's methods read files and unpickle."""
        if isinstance(obj, BaseModel) and attr in _OF_PYDANTIC:
            return False
        return super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        sizes = [len(side) if hasattr(side, "__len__") else abs(side) for side in (left, right)]
        if sizes[1] > LARGEST_POWER if operator == "**" else sizes[0] * sizes[1] > LONGEST_PROMPT:
            raise SecurityError(f"the result of {operator} is too large")
        return super().call_binop(context, operator, left, right)

    def _check(self, own: Mapping[str, str]) -> None:
        used = set(built_in())
        for name, text in own.items():
            try:
                used.update(filter(None, meta.find_referenced_templates(self.parse(text, name))))
            except TemplateSyntaxError as error:
                raise UserError(f"--prompts: {name}, line {error.lineno}: {error.message}") from None
            except RecursionError:
                raise UserError(f"--prompts: {name} is nested too deeply") from None
        if strays := sorted(own.keys() - used):
            raise UserError(
                f"--prompts: nothing includes {strays[0]}, and it is none of {', '.join(built_in())}"
            )


@lru_cache(maxsize=16)
def templates(own: tuple[tuple[str, str], ...] = ()) -> Templates:
    return Templates(dict(own))


def built_in() -> dict[str, str]:
    folder = files(__package__) / "templates"
    return dict(sorted((file.name, file.read_text(encoding="utf-8")) for file in folder.iterdir()))


def _place(error: Exception) -> str:
    """Jinja rewrites a traceback so that it leads to the template's own line."""
    ours = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".jinja")]
    return f"{ours[-1].filename}, line {ours[-1].lineno}" if ours else ""


def _cause(error: Exception) -> str:
    if isinstance(error, TemplateNotFound):
        return f"there is no template {error.name}"
    return " ".join((str(error) or type(error).__name__).split())[:300]
