"""Whole screens as text. After a deliberate change: pytest tests/app/dashboard --snapshot-update."""

import pytest

from tests.support.screens import dashboard
from tests.support.stories import busy_run

SCREENS = {
    "run": ((80, 24), [], "Solved: it passed"),
    "wide run": ((160, 44), [], "Example 1"),
    "jobs": ((120, 30), ["v"], "retry 12s"),
    "replay": ((80, 24), ["R", *"}" * 12], " 13/"),
    "answer": ((80, 24), ["j", "l", "enter"], "Next: E"),
    "grids": ((80, 24), ["enter", "2", "g"], "cells wrong"),
    "diff": ((80, 24), ["enter", "4"], "From round 1 #1"),
    "model": ((100, 30), ["enter", "5"], "Each row is reversed."),
    "ledger": ((80, 24), ["j", "l", "enter", "6"], "Ledger"),
    "figures": ((80, 24), ["i"], "Solve rates"),
    "quitting": ((80, 24), ["q"], "Pause and quit"),
    "history": ((80, 24), ["escape"], "1 run"),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(store, snapshot, name):
    size, keys, sign = SCREENS[name]
    await busy_run(store)
    async with dashboard(store, "story", size) as user:
        for key in keys:
            await user.press(key)
            if key == "enter":
                await user.sees("Program", "Log")
        assert await user.picture(sign) == snapshot


async def test_welcome(store, snapshot):
    async with dashboard(store) as user:
        assert await user.picture("Watch the demo") == snapshot


async def test_new_run(store, snapshot):
    async with dashboard(store) as user:
        await user.press("n")
        assert await user.picture("Name a table") == snapshot
