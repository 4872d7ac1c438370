"""Whole screens as text. After a deliberate change: pytest tests/app/dashboard --snapshot-update."""

import pytest

from tests.support.screens import dashboard
from tests.support.stories import busy_run

# For each size of window, the screens on one walk: a name, the keys that lead there, and a text to wait for.
WALKS = {
    "small": (
        (80, 24),
        ("run", [], "Solved: it passed"),
        ("quitting", ["q"], "Pause and quit"),
        ("figures", ["s", "i"], "Solve rates"),
        ("replay", ["escape", "R", *"}" * 12], " 13/"),
        ("grids", ["R", "enter", "2", "g"], "cells wrong"),
        ("diff", ["escape", "enter", "4"], "From round 1 #1"),
        ("answer", ["escape", "j", "l", "enter"], "Next: E"),
        ("ledger", ["6"], "Ledger"),
        ("history", ["escape", "escape"], "1 run"),
    ),
    "medium": (
        (120, 30),
        ("jobs", ["v"], "next try 12s"),
        ("model", ["enter", "5"], "Each row is reversed."),
    ),
    "wide": ((160, 44), ("run", [], "Example 1")),
}


@pytest.mark.parametrize("walk", WALKS)
async def test_screens(store, snapshot, walk):
    size, *screens = WALKS[walk]
    await busy_run(store)
    async with dashboard(store, "story", size) as user:
        for name, keys, sign in screens:
            await user.press(*keys)
            assert await user.picture(sign) == snapshot(name=name)


async def test_first_screens(store, snapshot):
    async with dashboard(store) as user:
        assert await user.picture("Watch the demo") == snapshot(name="welcome")
        await user.press("n")
        assert await user.picture("Name a table") == snapshot(name="new run")
