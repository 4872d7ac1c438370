"""Oracles that are Python functions."""

from __future__ import annotations

import difflib
import importlib
import importlib.util
import inspect
import os
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from .literals import literals
from .parameters import Parameters
from .replies import Failure, as_json, error_line

PROJECT_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", ".git")


class Function:
    """A function in a file or a module. An error that it raises is part of its behaviour."""

    def __init__(self, path: str, module: str, name: str) -> None:
        self.function = _find(_imported(path, module), name)
        self.parameters = Parameters(self.function)

    def inspect(self) -> Any:
        return self.parameters.report()

    def literals(self) -> list[Any]:
        return literals(self.function)

    def ask(self, value: Any) -> Any:
        positional, named = self.parameters.bind(value)
        try:
            result = self.function(*positional, **named)
            if inspect.iscoroutine(result):
                import asyncio  # it would double the time that every oracle takes to start

                result = asyncio.run(result)
            return as_json(result)
        except Failure:
            raise
        except MemoryError:
            raise Failure("the function ran out of memory") from None
        except SystemExit as error:
            raise Failure(f"the function called exit({error.code!r})") from None
        except Exception as error:
            return {"$raises": type(error).__name__}


def _imported(path: str, module: str) -> ModuleType:
    try:
        if path:
            return _import_file(Path(path))
        sys.path.insert(0, os.getcwd())
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        advice = "if it has an environment of its own, name that interpreter with --python"
        raise Failure(f"importing it failed: {error}; {advice}") from None
    except (Exception, SystemExit) as error:
        raise Failure(f"importing it failed: {error_line(error)}") from None


def _import_file(file: Path) -> ModuleType:
    """Imports `file` as its project would, so that its absolute and relative imports both work."""
    root = file.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    project = next((up for up in file.parents if any((up / mark).exists() for mark in PROJECT_MARKERS)), root)
    sys.path[:0] = map(str, dict.fromkeys([root, Path.cwd(), project]))
    sys.path.append(str(file.parent))
    parts = file.relative_to(root).with_suffix("").parts
    name = ".".join(parts[:-1] if parts[-1] == "__init__" else parts)
    return importlib.import_module(name) if len(parts) > 1 else _import_alone(name, file)


def _import_alone(name: str, file: Path) -> ModuleType:
    # By path, because the file may share its name with a module that is already loaded.
    name = f"_{name}_" if name in sys.modules or "." in name else name
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _find(module: ModuleType, name: str) -> Any:
    found: Any = module
    for part in name.split("."):
        found = getattr(found, part, None)
    if callable(found):
        return found
    own = [key for key, item in vars(module).items() if callable(item) and not inspect.isclass(item)]
    own = [key for key in own if getattr(vars(module)[key], "__module__", None) == module.__name__]
    choices = difflib.get_close_matches(name, own) or own[:8]
    advice = f"; it defines {', '.join(choices)}" if choices else ""
    raise Failure(
        f"there is no function {name!r}{advice}" if name else f"name a function after a colon{advice}"
    )
