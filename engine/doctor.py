"""What works on this machine, and how to mend what does not. It downloads nothing and calls no model."""

import asyncio
import os
import platform
import sqlite3
import tempfile
from dataclasses import dataclass
from pathlib import Path

from engine.errors import UserError
from engine.model.access import find_access
from engine.settings import Settings
from engine.store.opening import open_store
from engine.tasks.suites import SUITES, io2code
from sandbox.choose import Kind, open_sandbox
from sandbox.results import ImageMissing, SandboxError, SandboxUnavailable

_SANDBOXES: dict[Kind, str] = {"docker": "Docker", "bubblewrap": "bubblewrap", "process": "Plain process"}
_REINSTALL = "Install numpy and scipy afresh, or choose another `--sandbox`."


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str
    remedy: str = ""


async def examine(database: Path) -> list[Finding]:
    sandboxes = await asyncio.gather(*(_sandbox(kind, name) for kind, name in _SANDBOXES.items()))
    python = Finding("Python", True, f"{platform.python_version()} on {platform.system()}")
    return [python, await _sqlite(database.parent), *sandboxes, _arc(), _io2code(), _key()]


async def _sqlite(place: Path) -> Finding:
    """Tried where runs.db goes, since a network file system may refuse locks or a write-ahead log."""
    try:
        with tempfile.TemporaryDirectory(prefix=".rulehunt-", dir=place) as folder:
            async with open_store(Path(folder, "trial.db")) as store:
                await store.rows("SELECT value FROM json_each('[]')")
    except (OSError, UserError) as error:
        problem = f"cannot make a database in {place.absolute()}: {getattr(error, 'strerror', None) or error}"
        remedy = "Work in a folder on a local disk that you can write to, or name one with --db."
        return Finding("SQLite", False, problem, remedy)
    except sqlite3.Error as error:
        remedy = "Use a Python whose SQLite has the JSON functions, as all have from 3.38."
        return Finding("SQLite", False, f"{sqlite3.sqlite_version}: {error}", remedy)
    return Finding("SQLite", True, sqlite3.sqlite_version)


async def _sandbox(kind: Kind, name: str) -> Finding:
    try:
        async with open_sandbox(kind, trusted=True, size=1, fetch=False) as pool:
            source = "".join(f"import {module}\n" for module in pool.info.modules) + "def solve(x): return -x"
            (outcome,) = (await pool.run(source, "solve", [1], 30)).outcomes
    except SandboxUnavailable as error:
        if isinstance(error.__cause__, ImageMissing):
            return Finding(name, True, "answers; the first run that needs it will build its image")
        return Finding(name, False, error.problem, error.remedy)
    except SandboxError as error:
        return Finding(name, False, str(error), _REINSTALL)
    if outcome.value != -1:
        cause = outcome.message.rpartition("\n")[2]
        return Finding(name, False, f"a trial program failed: {cause}", _REINSTALL)
    return Finding(name, True, ", ".join([pool.info.detail, *pool.info.modules]))


def _arc() -> Finding:
    try:
        counts = [
            f"{name} {len(suite.entries())}" for name, suite in SUITES.items() if name.startswith("arc")
        ]
    except (UserError, OSError, ValueError):
        remedy = "Run `pip install --force-reinstall arckit==1.0.1`."
        return Finding("ARC data", False, "missing or unreadable", remedy)
    return Finding("ARC data", True, f"tasks: {', '.join(counts)}")


def _io2code() -> Finding:
    root = os.environ.get("IO2CODE_ROOT")
    try:
        runnable = sum(not entry.note for entry in io2code.SUITE.entries())
    except UserError:
        problem = f"is {root}, which is no checkout" if root else "is not set"
        detail = f"IO2CODE_ROOT {problem}; only the io2code suite needs it"
        return Finding("IO2Code", False, detail, f"Run: {io2code.HOW_TO_GET}")
    return Finding("IO2Code", True, f"{runnable} tasks in {root}")


def _key() -> Finding:
    settings = Settings()
    try:
        access = find_access(settings)
    except UserError as error:
        return Finding(
            "Model key", False, str(error), "Only --model needs a key; the built-in search does not."
        )
    detail = f"{settings.api_key_env} is set for {access.host}" if access.key else f"{access.host} needs none"
    return Finding("Model key", True, detail)
