"""Keys, clicks and pastes that arrive together, as on a slow line or a busy machine, take effect in order.

Textual sends each key to the focused widget at once, but acts on tab, space and backspace only when they
have bubbled back up. So "5", tab, "9000" would make one budget of 59000.
"""

import asyncio
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from textual import events
from textual.app import App
from textual.message_pump import MessagePump
from textual.widgets import Input

LONGEST_WAIT = 1.0  # a widget that closes may never answer
ORDERED = (events.Key, events.Paste, events.MouseDown, events.MouseUp)


class OrderedKeys(App[None]):
    """It costs a little time, so it applies only to screens that have the class `-form`."""

    def __init__(self) -> None:
        super().__init__()
        self._typed: deque[events.Event] = deque()  # the first is being acted on

    async def on_event(self, event: events.Event) -> None:
        waits = self._typed or (isinstance(event, events.Key) and self._on_a_form())
        if waits and isinstance(event, ORDERED) and not event.is_forwarded:
            self._typed.append(event)
            if len(self._typed) == 1:
                await self._hand_over()
        else:
            await super().on_event(event)

    def _on_a_form(self) -> bool:
        return any(screen.has_class("-form") for screen in self.screen_stack[-1:])

    async def _hand_over(self) -> None:
        event, target = self._typed[0], self.focused or self.screen
        # A letter stops in its field. Any other key bubbles up, and so may a message that it causes.
        letter = isinstance(event, events.Key) and event.is_printable and isinstance(target, Input)
        path = [target] if letter else target.ancestors_with_self * 2
        await super().on_event(event)
        self.run_worker(self._follow(path))

    async def _follow(self, path: Sequence[MessagePump]) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                for stop in path:
                    reached = asyncio.Event()
                    if stop.call_later(reached.set):
                        await reached.wait()
        self._typed.popleft()
        if self._typed:
            self.call_later(self._hand_over)
