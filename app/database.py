"""Where runs are kept unless --db says otherwise, and how a suggested command finds them."""

import shlex
from pathlib import Path

DEFAULT_DATABASE = Path("runs.db")


def command_for(database: Path, *words: str) -> str:
    """From a command and its arguments, or from none for the dashboard."""
    elsewhere = [] if database.resolve() == DEFAULT_DATABASE.resolve() else ["--db", str(database)]
    return shlex.join(["rulehunt", *words[:1], *elsewhere, *words[1:]])
