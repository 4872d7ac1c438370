"""Driving the dashboard with Textual's pilot, and reading its screen as text."""

import asyncio
import inspect
import time
from contextlib import asynccontextmanager

from textual._context import visible_screen_stack
from textual.events import Key

from app.dashboard.application import Dashboard
from tests.support.stories import NOW

PATIENCE = 60  # seconds; only a failing test waits this long


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot
        self.messages = []
        self._text = self._screen = None
        app.post_display_hook = self._painted
        notify = app.notify
        app.notify = lambda text, **options: (self.messages.append(text), notify(text, **options))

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
            await self.pilot.press(key)

    def type_ahead(self, *keys):
        """Keys or other events all at once, as they arrive over a slow line or on a busy machine."""
        for key in keys:
            self.app.post_message(Key(key, key if len(key) == 1 else None) if isinstance(key, str) else key)

    def place_of(self, text):
        """The first cell of its last occurrence."""
        *above, before = self.text[: self.text.rindex(text)].split("\n")
        return len(before), len(above)

    async def click(self, text):
        await self.picture(text)  # what is still being laid out may move from under the pointer
        await self.pilot.click(offset=self.place_of(text))

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: len(self.text.split("\n")) == height)

    async def fill(self, name, text):
        field = next(each for each in self.app.screen.query("Input") if each.name == name)
        field.value = text
        await self.pilot.pause()

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (await result if inspect.isawaitable(result := condition()) else result):
            assert time.monotonic() < deadline and self.app.return_code in (None, 0), self.text
            await asyncio.sleep(0.02)

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def is_told(self, text):
        """A toast may come and go unseen on a busy machine, so what it said is kept."""
        await self.until(lambda: any(text in message for message in self.messages))

    async def no_longer_sees(self, text):
        await self.until(lambda: text not in self.text)

    async def picture(self, *texts):
        """The screen, once it shows `texts` and has stopped changing."""
        await self.sees(*texts)
        before = None
        while before != (before := self.text):
            await self.pilot.pause(0.1)
        return before


@asynccontextmanager
async def dashboard(store, run=None, size=(80, 24), toasts=False):
    app = Dashboard(store, await store.run_named(run) if run else None, clock=lambda: NOW)
    async with app.run_test(size=size, notifications=toasts) as pilot:
        user = User(app, pilot)
        await user.sees("▌" if run else "rulehunt")
        yield user
