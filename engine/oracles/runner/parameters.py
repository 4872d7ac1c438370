"""A function's parameters: what they take, and how one JSON input becomes its arguments."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Sequence
from typing import Any

from .hints import Reading, Unreadable, read_hint, resolve
from .replies import Failure, as_json, error_line

_EMPTY = inspect.Parameter.empty
_POSITIONAL = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class Parameters:
    def __init__(self, function: Any) -> None:
        self.signature = _signature(function)
        self.named = {p.name: p for p in self.signature.parameters.values() if p.kind not in _VARIADIC}
        kinds = [parameter.kind for parameter in self.signature.parameters.values()]
        self.variadic = bool(kinds) and kinds[0] == inspect.Parameter.VAR_POSITIONAL
        self.all_positional = set(kinds) <= set(_POSITIONAL)
        self.readings: dict[str, Reading] = {}
        self.problems: dict[str, str] = {}
        for name, parameter in self.named.items():
            try:
                self.readings[name] = read_hint(_hint(parameter, function))
            except Unreadable as error:
                self.problems[name] = str(error)

    def report(self) -> dict[str, Any]:
        """The JSON Schema of each parameter or why it has none, and the signature as source text."""
        parameters = [
            {
                "name": name,
                "schema": self.readings[name].schema if name in self.readings else None,
                "problem": self.problems.get(name, ""),
                "hinted": parameter.annotation is not _EMPTY,
                "optional": parameter.default is not _EMPTY,
                "default": _default(parameter),
            }
            for name, parameter in self.named.items()
        ]
        return {"parameters": parameters, "written": self._written(), "variadic": self.variadic}

    def bind(self, value: Any) -> tuple[Sequence[Any], dict[str, Any]]:
        """One parameter gets the input whole; several get an array or an object spread over them."""
        if self.variadic:
            return (value if isinstance(value, list) else [value]), {}
        try:
            if len(self.named) == 1:
                given = {next(iter(self.named)): value}
            elif isinstance(value, dict):
                given = value
            else:
                given = self.signature.bind_partial(
                    *(value if isinstance(value, list) else [value])
                ).arguments
            built = {name: self._built(name, item) for name, item in given.items()}
            if self.all_positional and built.keys() == self.named.keys():  # the usual case, and far quicker
                return [built[name] for name in self.named], {}
            bound = self._bind_by_name(built)
            return bound.args, bound.kwargs
        except Exception as error:
            raise Failure(f"the input does not fit the function's parameters: {error_line(error)}") from None

    def _built(self, name: str, value: Any) -> Any:
        # With `rate: float = None`, None is allowed though the hint does not say so.
        if name not in self.readings or (value is None and self.named[name].default is None):
            return value
        return self.readings[name].build(value)

    def _bind_by_name(self, given: dict[str, Any]) -> inspect.BoundArguments:
        for name, parameter in self.named.items():
            if name not in given and parameter.default is _EMPTY:
                raise TypeError(f"{name} is missing")
        known = {name: item for name, item in given.items() if name in self.signature.parameters}
        extra = {name: item for name, item in given.items() if name not in known}
        bound = self.signature.bind_partial(**extra)
        bound.arguments.update(known)
        bound.apply_defaults()
        return bound

    def _written(self) -> list[str]:
        """Without hints, and with plain defaults, so that the text needs nothing from the user's project."""
        words = []
        kinds = [parameter.kind for parameter in self.named.values()]
        for index, (name, parameter) in enumerate(self.named.items()):
            if parameter.kind == parameter.KEYWORD_ONLY and kinds.index(parameter.kind) == index:
                words.append("*")
            words.append(name if parameter.default is _EMPTY else f"{name}={_default(parameter)!r}")
            if parameter.kind == parameter.POSITIONAL_ONLY and parameter.kind not in kinds[index + 1 :]:
                words.append("/")
        return words


def _signature(function: Any) -> inspect.Signature:
    options: dict[str, Any] = {}
    if sys.version_info >= (3, 14):
        import annotationlib

        # A name that is imported only under TYPE_CHECKING must spoil no more than its own hint.
        options["annotation_format"] = annotationlib.Format.FORWARDREF
    try:
        return inspect.signature(function, **options)
    except ValueError:  # many functions that are written in C state none
        return inspect.Signature([inspect.Parameter("arguments", inspect.Parameter.VAR_POSITIONAL)])


def _hint(parameter: inspect.Parameter, function: Any) -> Any:
    if parameter.annotation is not _EMPTY:
        return resolve(parameter.annotation, inspect.unwrap(function))
    if parameter.default is _EMPTY or parameter.default is None:
        raise Unreadable("has no type hint")
    return type(parameter.default)


def _default(parameter: inspect.Parameter) -> Any:
    try:
        return None if parameter.default is _EMPTY else as_json(parameter.default)
    except Failure:
        return None
