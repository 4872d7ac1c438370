"""Driving the dashboard with Textual's pilot, and reading its screen as text.

Every step ends only when the dashboard is at rest, so no test reads a screen that is half drawn.
"""

import asyncio
import inspect
import itertools
import time
from contextlib import asynccontextmanager

from textual._context import visible_screen_stack
from textual.events import Key
from textual.keys import _character_to_key, key_to_character

from app.dashboard.application import Dashboard
from app.dashboard.watching import Watching
from tests.support.stories import NOW

PATIENCE = 60  # seconds; only a failing test waits this long
PENDING = (
    *("_typed", "_next_callbacks", "_callbacks", "_dirty_widgets"),
    *("_layout_required", "_repaint_required", "_scroll_required", "_refresh_styles_required"),
)


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self.messages = []
        self._text = self._screen = None
        app.post_display_hook = self._painted
        tell = app.tell
        app.tell = lambda text, **options: (self.messages.append(text), tell(text, **options))

    @property
    def text(self):
        """Rendering is most of what a test costs, so the text is kept until something is painted."""
        if self._text is None or self._screen is not self.app.screen:
            self._screen = self.app.screen
            # Or a dialog that is read before its first paint keeps a blank background.
            visible_screen_stack.set(self.app._background_screens)
            self._text = "\n".join(strip.text.rstrip() for strip in self._screen._compositor.render_strips())
        return self._text

    def _painted(self):
        self._text = None

    async def press(self, *keys):
        for key in keys:
            self.type_ahead(key)
            await self.until(lambda: True)

    def type_ahead(self, *keys):
        """Keys or other events all at once, as they arrive over a slow line or on a busy machine."""
        for key in keys:
            self.app.post_message(_key_event(key) if isinstance(key, str) else key)

    def place_of(self, text):
        """The first cell of its last occurrence."""
        *above, before = self.text[: self.text.rindex(text)].split("\n")
        return len(before), len(above)

    async def click(self, text):
        await self.sees(text)
        await self.pilot.click(offset=self.place_of(text))

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: len(self.text.split("\n")) == height)

    async def fill(self, name, text):
        field = next(each for each in self.app.screen.query("Input") if each.name == name)
        field.value = text
        await self.until(lambda: True)

    @property
    def at_rest(self):
        """No key, message, layout or repaint is pending, and the screen shows the moment that it should."""
        screen = self.app.screen
        nodes = [self.app, *screen.walk_children(with_self=True)]
        busy = [node for node in nodes if node.message_queue_size or any(map(vars(node).get, PENDING))]
        for node in busy:
            node.check_idle()  # a hidden widget keeps its request until something wakes it
        return not busy and screen.is_mounted and _caught_up(screen)

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        for tries in itertools.count(1):
            await asyncio.sleep(min(0.002 * tries, 0.05))
            ended = self.app.return_code is not None
            if (ended or self.at_rest) and (await it if inspect.isawaitable(it := condition()) else it):
                return
            assert time.monotonic() < deadline and self.app.return_code in (None, 0), self.text

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def is_told(self, text):
        """A message may come and go unseen on a busy machine, so what it said is kept."""
        await self.until(lambda: any(text in message for message in self.messages))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.text)

    async def picture(self, *texts):
        await self.sees(*texts)
        return self.text


def _key_event(key):
    """From a character, or from a name such as "enter" or "slash"."""
    return Key(_character_to_key(key), key) if len(key) == 1 else Key(key, key_to_character(key))


def _caught_up(screen):
    if not isinstance(screen, Watching):
        return True
    feed, job, detail = screen.feed, screen.job, screen._detail
    if feed._stale or feed.position != feed.view.seq or getattr(screen, "_settling", None):
        return False
    return job is None or (detail is not None and (detail.index, detail.seq) == (job.index, feed.view.seq))


@asynccontextmanager
async def dashboard(store, run=None, size=(80, 24)):
    app = Dashboard(store, await store.run_named(run) if run else None, clock=lambda: NOW)
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.sees("▌" if run else "rulehunt")
        yield user
