"""Where runs are kept unless --db says otherwise, and how a suggested command finds them."""

import shlex
from pathlib import Path

DEFAULT_DATABASE = Path("runs.db")


def command_for(database: Path, verb: str, run: str) -> str:
    elsewhere = [] if database.resolve() == DEFAULT_DATABASE.resolve() else ["--db", str(database)]
    return shlex.join(["rulehunt", verb, *elsewhere, run])
