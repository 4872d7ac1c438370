"""-m FILE.py:FUNCTION: a method from the user's file. It is their own code, and runs in the engine."""

import inspect
import sys
import traceback
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import ModuleType

from engine.errors import InfrastructureError, UserError
from engine.job import Job, Submission
from engine.methods.shared.hunting import PROPOSALS, PublicMethod, run_public
from engine.values import digest
from rulehunt import Hunt


class MethodError(Exception):
    """The user's method raised an error, which the message places in their file."""


def names_a_file(name: str) -> bool:
    return name.endswith(".py") or name.rpartition(":")[0].endswith(".py")


def load_method(name: str, folder: Path) -> PublicMethod:
    path, function = _file(name, folder)
    try:
        module = _module(path, path.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read the method's file {path}: {error.strerror}") from None
    found: PublicMethod | None = getattr(module, function, None)
    if not callable(found):
        own = [key for key, item in vars(module).items() if inspect.iscoroutinefunction(item)]
        problem = f"has no function {function!r}" if function else "needs a function's name after a colon"
        raise UserError(f"{path.name} {problem}; its async functions are {', '.join(own) or 'none'}")
    if not inspect.iscoroutinefunction(found) or not _takes_one(found):
        raise UserError(f"a method is declared as `async def {function}(hunt)`, and {name} is not")
    return found


async def run_from_file(name: str, folder: Path, job: Job) -> Submission:
    try:
        method = load_method(name, folder)
    except UserError as error:
        raise InfrastructureError(f"{error}; mend it and resume") from None

    async def placed(hunt: Hunt) -> object:
        try:
            return await method(hunt)
        except (Exception, SystemExit) as error:
            raise MethodError(_described(error, str(_file(name, folder)[0]))) from error

    return await run_public(placed, PROPOSALS, job)


def _file(name: str, folder: Path) -> tuple[Path, str]:
    file, _, function = (name, "", "") if name.endswith(".py") else name.rpartition(":")
    return (folder / Path(file).expanduser()).absolute(), function


@cache
def _module(path: Path, source: bytes) -> ModuleType:
    """One for each version of the file, so that a resume takes up an edit."""
    module = ModuleType(f"_method_{digest(repr((path, source)))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # last, since the folder may hold an app.py or an engine.py
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise UserError(f"importing the method's file failed: {_described(error, str(path))}") from None
    return module


def _takes_one(function: PublicMethod) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True


def _described(error: BaseException, file: str) -> str:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return (f"{Path(file).name}, line {lines[-1]}: " if lines else "") + f"{type(error).__name__}: {error}"
