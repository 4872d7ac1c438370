"""The user's own problems: examples in files, functions and commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import UserError

SUITE = "own"


@contextmanager
def blaming(source: object) -> Iterator[None]:
    """Makes an error about a file's contents begin with the file's name."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{source}: {error}") from None


def task_id(name: str) -> str:
    """`name` without what a terminal would obey or a database refuse."""
    return "".join(c if c.isprintable() else "_" for c in name)[:200] or "_"
