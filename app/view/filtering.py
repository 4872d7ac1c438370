"""The words typed after `/`."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def filtered(items: Iterable[Item], query: str, has: Callable[[Item, str], bool]) -> list[Item]:
    """Those that have every word of the query, and no word that follows a `!`."""
    terms = [
        (term.removeprefix("!"), not term.startswith("!")) for term in query.lower().split() if term != "!"
    ]
    if not terms:
        return list(items)
    return [item for item in items if all(has(item, word) == wanted for word, wanted in terms)]
