"""Pairs and functions as task files. They are kept beside the database, so that the run can be resumed."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from types import FunctionType
from typing import Any, get_type_hints

import cloudpickle  # type: ignore[import-untyped]

from rulehunt._results import Error

_LOADER = """\
# Written by rulehunt.find: a function, pickled with all that it refers to.
import pickle as _pickle, sys as _sys

_sys.path[:] = {path!r}
{name}, _hints = _pickle.loads({pickled!r})
if _hints:
    {name}.__annotations__ = _hints
"""


def pairs_file(pairs: Iterable[Any] | Mapping[Any, Any], database: Path) -> str:
    rows = []
    for number, pair in enumerate(pairs.items() if isinstance(pairs, Mapping) else pairs, 1):
        sides = (
            list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str | bytes | Mapping) else []
        )
        if len(sides) != 2:
            raise Error(f"pair {number} must be an input and an output, such as (3, 7), not {pair!r:.80}")
        rows.append(_as_json({"input": sides[0], "output": sides[1]}, f"pair {number}"))
    if len(rows) < 2:
        raise Error("find needs at least two pairs, so that one can be held out")
    return _keep(database, "pairs.jsonl", "\n".join(rows))


def inputs_file(inputs: Iterable[Any], database: Path) -> str:
    return _keep(database, "inputs.json", _as_json(list(inputs), "inputs"))


def function_file(function: Callable[..., Any], database: Path) -> str:
    """FILE.py:FUNCTION. Pickling serves lambdas, closures and notebooks, and runs no script a second time."""
    name = str(getattr(function, "__name__", ""))
    name = name if re.fullmatch(r"[A-Za-z]\w*", name) else "function"
    try:
        pickled = cloudpickle.dumps((function, _hints(function)))
    except Exception as error:
        raise Error(
            f"{name} cannot be sent to another process ({error}); "
            "put it in a file, and call rulehunt.run('FILE.py:FUNCTION')"
        ) from error
    text = _LOADER.format(name=name, pickled=pickled, path=[os.path.abspath(entry) for entry in sys.path])
    file = _keep(database, f"find-{name}.py", text)  # no module can have this name, so it hides none
    return f"{file}:{name}"


def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    """Hints that are text are evaluated here, since the names in them would not be pickled."""
    try:
        return get_type_hints(function, include_extras=True) if isinstance(function, FunctionType) else {}
    except Exception:  # the engine says what is wrong with a hint, and may manage without it
        return {}


def _as_json(value: Any, place: str) -> str:
    try:
        return json.dumps(value, default=_plain)
    except (TypeError, ValueError) as error:
        raise Error(f"{place}: {error}") from None


def _plain(value: Any) -> Any:
    """What data frames and arrays hold."""
    if isinstance(value, Decimal):
        return float(value)
    for conversion in ("tolist", "isoformat"):
        if hasattr(value, conversion):
            return getattr(value, conversion)()
    raise TypeError(f"a {type(value).__name__} is no JSON value; give numbers, text, lists or dicts")


def _keep(database: Path, name: str, text: str) -> str:
    data = f"{text}\n".encode()
    path = database.with_name(f"{database.name}-tasks") / hashlib.sha256(data).hexdigest()[:12] / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not (path.exists() and path.read_bytes() == data):  # another run may be reading it
            path.write_bytes(data)
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None
    return str(path)
