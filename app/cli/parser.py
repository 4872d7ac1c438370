"""The command line's grammar. It imports nothing heavy, so that --help answers at once."""

import argparse
import sys
import types
import typing
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any, Literal, NoReturn

from pydantic.fields import FieldInfo

from app.database import DEFAULT_DATABASE
from engine import __version__
from engine.errors import UserError
from engine.reports.formats import FORMATS
from engine.settings import CHANGEABLE_ON_RESUME, GROUPS, Settings, flag
from engine.settings.running import SandboxOptions
from engine.settings.tasks import TaskOptions

_METAVARS = {
    "vary": "KEY=A,B",
    "escalate": "MODEL",
    "reuse": "RUN",
    "prompts": "DIR",
    "extra_body": "JSON",
    "range": "[NAME=]LOW..HIGH",
    "docker": "IMAGE",
    "scheduler": "ADDRESS",
    "base_url": "URL",
    "python": "PATH",
    "inputs": "FILE",
    "start": "FILE",
    "hint": "TEXT",
}
_EVERYDAY = (
    *("methods", "model", "base_url", "budget_cost", "effort"),
    *("output_column", "tolerance", "sample", "name"),
)
_RUN_HELP: dict[str, Any] = {
    "usage": "rulehunt run TASKS... [options]",
    "formatter_class": argparse.RawDescriptionHelpFormatter,
    "description": """Start a run. It is free unless you name a model.

  rulehunt run prices.csv                the rule behind a table's last column
  rulehunt run legacy.py:fee             a function, as a black box
  rulehunt run arc1/train --sample 20    part of a suite; see `rulehunt tasks`""",
}

_CHECK = "test a program against a black box or a table"
_CHECK_CODES = "It exits with 0 if they agree, 1 if they differ, and 2 for bad usage or input."

Options = argparse._ActionsContainer  # a parser, or a group of its options


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # An abbreviation that works today would break when a later release adds a similar flag.
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see `{self.prog} --help`)")


class _LastModelWins(argparse.Action):
    def __call__(
        self, parser: object, namespace: argparse.Namespace, value: Any, option_string: str | None = None
    ) -> None:
        if (earlier := getattr(namespace, self.dest, None)) not in (None, value):
            print(
                f"warning: the last --model wins, so {value!r} is used and {earlier!r} is not; "
                "to compare models use --vary model=A,B, and to try them in turn --escalate",
                file=sys.stderr,
            )
        setattr(namespace, self.dest, value)


def parse(arguments: Sequence[str] | None = None) -> argparse.Namespace:
    parser = build_parser()
    parsed, extra = parser.parse_known_args(arguments)
    if parsed.command == "run" and not any(word.startswith("-") for word in extra):
        parsed.tasks += extra  # tasks may stand on both sides of the options
    elif extra:
        raise UserError(
            f"unknown arguments: {' '.join(extra)} (see `rulehunt {parsed.command or ''} --help`)"
        )
    return parsed


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="rulehunt",
        description="Find the program behind input/output examples. With no command, open the dashboard.",
        epilog="New here? Try `rulehunt demo`: it is free and needs no key.",
    )
    parser.add_argument("--version", action="version", version=f"rulehunt {__version__}")
    _add_database(parser, DEFAULT_DATABASE)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *, run: bool = False, json: bool = False) -> argparse.ArgumentParser:
        added: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary)
        _add_database(added, argparse.SUPPRESS)
        if run:
            added.add_argument("run", metavar="RUN")
        if json:
            _add_json(added)
        return added

    demo = command("demo", "start a free starter run", json=True)
    _add_headless(demo)
    _add_settings(demo, {"name", "seed", "sandbox"})

    _add_run(commands.add_parser("run", help="start a run", add_help=False, **_RUN_HELP))

    _add_task(command("pause", "start no new work, and keep what is in flight", run=True))
    resume = command("resume", "continue a run, and retry its failures", run=True, json=True)
    _add_task(resume)
    _add_headless(resume)
    _add_settings_file(resume)
    _add_settings(resume, CHANGEABLE_ON_RESUME)
    _add_task(command("cancel", "stop at once and for good", run=True))

    _add_steer(command("steer", "help with a task, finished or not, and continue it", run=True, json=True))
    _add_check(
        commands.add_parser("check", help=_CHECK, description=f"{_CHECK.capitalize()}. {_CHECK_CODES}")
    )

    command("list", "list past and present runs", json=True)
    _add_task(command("show", "show a run's results", run=True, json=True))
    command("compare", "compare runs", json=True).add_argument("runs", metavar="RUN", nargs="+")
    export = command("export", "write a run's results to files", run=True)
    export.add_argument("--format", required=True, type=str.lower, choices=list(FORMATS))
    export.add_argument("--out", metavar="PATH", help="a file or folder, or - for standard output")
    export.add_argument("-m", "--method", help="export only this method's jobs")
    command("delete", "delete a run", run=True).add_argument(
        "-y", "--yes", action="store_true", help="do not ask"
    )

    command("tasks", "list the suites, or one suite's tasks").add_argument(
        "suite", metavar="SUITE", nargs="?"
    )
    command("methods", "list the methods and their options")
    command("prompts", "write the built-in prompt templates to a folder, for --prompts").add_argument(
        "folder", type=Path, metavar="DIR"
    )
    command("doctor", "say what works on this machine, and how to mend the rest")
    return parser


def _add_run(run: argparse.ArgumentParser) -> None:
    """The options that most people need come first. A new setting follows them, in its own group."""
    first = run.add_argument_group("what most runs need")
    first.add_argument("tasks", metavar="TASKS", nargs="*", help=Settings.model_fields["tasks"].description)
    for name in sorted(Settings.model_fields.keys() & set(_EVERYDAY), key=_EVERYDAY.index):
        _add_setting(first, name)
    first.add_argument(
        "--dry-run", action="store_true", help="show the first prompt and the most it can cost"
    )
    _add_headless(first)
    _add_json(first)
    rest = run.add_argument_group("all other options", "The rest of this page is for look-up.")
    rest.add_argument("-h", "--help", action="help", help="show this help message and exit")
    rest.add_argument("--resume", action="store_true", help="continue the run called --name")
    rest.add_argument("--like", metavar="RUN", help="take the settings of an earlier run")
    _add_database(rest, argparse.SUPPRESS)
    _add_settings_file(rest)
    _add_settings(run, Settings.model_fields.keys() - {"tasks", *_EVERYDAY})


def _add_steer(steer: argparse.ArgumentParser) -> None:
    steer.add_argument("task", metavar="TASK")
    steer.add_argument("--hint", dest="words", metavar="TEXT", default="", help="words for a model")
    steer.add_argument("--program", metavar="FILE", help="a program of yours: FILE.py[:FUNCTION]")
    steer.add_argument(
        "--ask", metavar="JSON", action="append", default=[], help="an input to put to the oracle; it repeats"
    )
    for name in ("effort", "model"):
        _add_setting(steer, name)
    steer.add_argument("-m", "--method", help="only this method's job")
    _add_headless(steer)
    _add_settings_file(steer)
    _add_settings(steer, CHANGEABLE_ON_RESUME - {"model"})


def _add_check(check: argparse.ArgumentParser) -> None:
    check.add_argument("program", metavar="PROGRAM.py[:FUNCTION]")
    check.add_argument("target", metavar="TASK", help="a black box, a table or another file of examples")
    _add_json(check)
    _add_database(check, argparse.SUPPRESS)
    of_one_task = TaskOptions.model_fields.keys() - {"tasks", "sample", "skip_bad_files"}
    _add_settings(check, of_one_task | SandboxOptions.model_fields.keys())


def _add_json(parser: Options) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def _add_database(parser: Options, default: object) -> None:
    parser.add_argument(
        "--db", type=Path, default=default, metavar="PATH", help="the database (default: runs.db)"
    )


def _add_task(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", nargs="?", help="only this task")


def _add_headless(parser: Options) -> None:
    parser.add_argument(
        "--headless", action="store_true", help="print progress instead of opening the dashboard"
    )


def _add_settings_file(parser: Options) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="a TOML file of settings; flags win")
    parser.add_argument("--endpoint", metavar="NAME", help="a model endpoint that the settings file names")


def _add_settings(parser: argparse.ArgumentParser, fields: Container[str]) -> None:
    for options in GROUPS:
        if chosen := [name for name in options.model_fields if name in fields]:
            group = parser.add_argument_group((options.__doc__ or "").lower())
            for name in chosen:
                _add_setting(group, name)


def _add_setting(group: Options, name: str) -> None:
    flags = ["-m", "--method", "--mode"] if name == "methods" else [flag(name)]
    # Left out, a flag is absent from the result, so that a file or a stored run can supply it.
    details = _argument(name, Settings.model_fields[name])
    group.add_argument(*flags, dest=name, default=argparse.SUPPRESS, **details)


def _argument(name: str, field: FieldInfo) -> dict[str, Any]:
    """Values stay text here; Settings converts and checks them."""
    text = (field.description or "").replace("%", "%%")
    kind: Any = field.annotation
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction, "help": text}
    repeatable = typing.get_origin(kind) is tuple
    if repeatable or typing.get_origin(kind) in (typing.Union, types.UnionType):
        kind = typing.get_args(kind)[0]
    if typing.get_origin(kind) is Literal:
        metavar = "|".join(typing.get_args(kind))
    else:
        metavar = _METAVARS.get(name, {int: "N", float: "X"}.get(kind, "NAME"))
    if field.default not in (None, ()):
        text += f" (default: {', '.join(field.default) if repeatable else field.default})"
    action = "append" if repeatable else _LastModelWins if name == "model" else "store"
    return {"action": action, "metavar": metavar, "help": text}
