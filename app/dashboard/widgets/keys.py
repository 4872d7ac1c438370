"""The bottom line: the keys that matter most just now."""

from collections.abc import Callable, Iterator, Sequence

from textual.binding import Binding

from app.dashboard.widgets.text import Band
from app.view.drawing.lines import Line, join, spread, width_of

Hint = tuple[str, str]  # a key or a pair of them, and what it does
_NAMES = {"esc": "escape", "pgdn": "pagedown", "↓": "down"}


class KeyBar(Band):
    """Of the hints on the left, the last give way; those on the right stay. A click presses the key."""

    def __init__(self, hints: Callable[[], tuple[Sequence[Hint], Sequence[Hint]]]) -> None:
        super().__init__(self._compose_line)
        self._hints = hints
        self._places: list[tuple[range, str]] = []

    def _compose_line(self, width: int) -> list[Line]:
        left, right = self._hints()
        start = width - width_of(_line(right))
        while left and width_of(_line(left)) + 2 > start:
            left = left[:-1]
        self._places = [*_places(left, 0), *_places(right, start)]
        return [spread(_line(left), _line(right), width)]

    def clicked(self, column: int) -> None:
        for place, key in self._places:
            if column in place:
                self.app.simulate_key(_name(key))


def _name(key: str) -> str:
    """As bindings know it: "?" is question_mark."""
    [binding] = Binding.make_bindings([Binding(_NAMES.get(key, key).replace("^", "ctrl+"), "bell")])
    return binding.key


def _line(hints: Sequence[Hint]) -> Line:
    return join([(key, "key"), (f" {label}", "muted")] for key, label in hints)


def _places(hints: Sequence[Hint], start: int) -> Iterator[tuple[range, str]]:
    """The label goes with the key before it."""
    for hint in hints:
        end = start + width_of(_line([hint]))
        *earlier, last = hint[0].split()
        for key in earlier:
            yield range(start, start + len(key)), key
            start += len(key) + 1
        yield range(start, end), last
        start = end + 2
