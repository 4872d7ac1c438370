"""The bottom line: the keys that matter most just now."""

from collections.abc import Callable, Sequence

from textual import events

from app.dashboard.widgets.text import Band
from app.view.lines import Line, join, spread, width_of

Hint = tuple[str, str]  # a key, and what it does
_PRESSED = {"esc": "escape", "^s": "ctrl+s", "^p": "ctrl+p", "^y": "ctrl+y", "pgdn": "pagedown"}


class KeyBar(Band):
    """Hints come in order of importance, and the last give way. A click presses the key."""

    def __init__(self, hints: Callable[[], Sequence[Hint]], always: Sequence[Hint]) -> None:
        super().__init__(self._compose_line)
        self._hints, self._always = hints, always
        self._places: list[tuple[range, str]] = []

    def _compose_line(self, width: int) -> list[Line]:
        hints, right = list(self._hints()), _line(self._always)
        while hints and width_of(_line(hints)) + width_of(right) + 2 > width:
            hints.pop()
        self._places = [*_places(hints, 0), *_places(self._always, width - width_of(right))]
        return [spread(_line(hints), right, width)]

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        for place, key in self._places:
            if offset and offset.x in place:
                key = key.split()[0]
                self.app.simulate_key(_PRESSED.get(key, key))


def _line(hints: Sequence[Hint]) -> Line:
    return join([(key, "key"), (f" {label}", "muted")] for key, label in hints)


def _places(hints: Sequence[Hint], start: int) -> list[tuple[range, str]]:
    places = []
    for hint in hints:
        end = start + width_of(_line([hint]))
        places.append((range(start, end), hint[0]))
        start = end + 2
    return places
