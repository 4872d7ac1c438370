"""Awkward text, odd sizes, crashes and terminals that go away."""

import asyncio
import os
import pty
import signal
import sys
import termios
from pathlib import Path

import pytest

from app.dashboard.application import Dashboard
from engine.events.calls import CallFailed
from engine.events.lifecycle import JobFailed
from engine.events.progress import OracleQueried
from tests.support.screens import PATIENCE, dashboard
from tests.support.stories import Story, busy_run, called, function_task, scored

AWKWARD = "grid[i][j] [/ [x for x in g if x==1] \x1b[2J"
SHOWN = r"grid[i][j] [/ [x for x in g if x==1] \x1b[2J"
NAME = "[/b][i]\x1b"


async def awkward_run(store):
    text = f"{AWKWARD}\n{'x' * 1_000_000}"
    story = await Story.begin(store, [(function_task(NAME), "duel")] * 2, NAME, model=NAME)
    await story.start(0)
    await story.add(
        0,
        scored("first", "pass", fitness=0.1),
        called("second/call1", text, prompt=text, cost=None),
        scored("second", text, output=text, parents=("first",), reasoning=text, call="second/call1"),
        OracleQueried(input=AWKWARD, output=[2**70, text], source=NAME),
        CallFailed(path=NAME, reason=text, retry_in=None),
    )
    await story.add(1, JobFailed(status="crashed", reason=text))
    return story


async def test_text_stays_text_on_every_screen(store):
    await awkward_run(store)
    async with dashboard(store, NAME, (160, 44)) as user:
        await user.sees(SHOWN, r"› [/b][i]\x1b", "cost unknown")
        await user.press("enter")
        await user.sees("Queries")
        for tab in "1234567":
            await user.press(tab)
            await user.sees(SHOWN)
            assert "\x1b" not in user.text
        await user.press("X")
        await user.sees(r"Cancel run [/b][i]\x1b?")
        await user.press("n", "escape", "escape")
        await user.sees("1 run")
        user.app.tell(f"{NAME} is running; pause", seconds=PATIENCE)
        await user.sees(r"[/b][i]\x1b is running; pause")
        assert "\x1b" not in user.text


async def test_every_screen_survives_any_size(store):
    await awkward_run(store)
    async with dashboard(store, NAME) as user:
        for keys in (["R", "}"], ["R", "enter"], ["E"], ["f1"], ["escape"] * 4, ["n"], ["escape", "c"]):
            await user.press(*keys)
            for size in ((20, 5), (1, 1), (150, 9), (80, 24)):
                await user.resize(*size)
        await user.sees("figures")


async def test_every_theme_can_be_drawn(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        for theme in [name for name in user.app.available_themes if "ansi" in name or "solarized" in name]:
            user.app.theme = theme
            await user.sees("1 solved")


async def test_a_crash_shows_no_local_variable(store, capfd):
    def crash():
        held = "".join(["sk-", "made-up"])
        raise RuntimeError(f"went wrong after {len(held)}")

    async def drive(pilot):
        pilot.app.call_later(crash)

    app = Dashboard(store)
    await app.run_async(headless=True, auto_pilot=drive)
    printed = "".join(capfd.readouterr())
    assert app.return_code == 1 and "went wrong after 10" in printed and "sk-made-up" not in printed


@pytest.mark.parametrize("ending", ["SIGTERM", "closed"])
async def test_losing_the_terminal_leaves_it_sane_and_the_run_going(store, ending):
    story = await busy_run(store)
    ours, theirs = pty.openpty()
    modes = termios.tcgetattr(theirs)
    code = (
        "import fcntl, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0);"
        "from app.dashboard.launch import open_dashboard; sys.exit(open_dashboard('runs.db', 'story'))"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[3]), "COLUMNS": "80", "LINES": "24"}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", code, **streams, env=environment, start_new_session=True
    )
    output, loop = bytearray(), asyncio.get_running_loop()
    loop.add_reader(ours, lambda: output.extend(os.read(ours, 65536)))

    async def shown(text):
        while text not in output:
            await asyncio.sleep(0.05)

    try:
        async with asyncio.timeout(PATIENCE):
            await shown(b"007bbfb7")
            if ending == "closed":
                loop.remove_reader(ours)
                os.close(ours)
                assert await process.wait() == 128 + signal.SIGHUP
            else:
                process.terminate()
                await shown(b"goes on in the background")
                assert await process.wait() == 128 + signal.SIGTERM
                assert b"\x1b[?1049l" in output and b"\x1b[?1000l" in output
                assert termios.tcgetattr(ours) == modes
    finally:
        if process.returncode is None:
            process.kill()
        if ending != "closed":
            loop.remove_reader(ours)
            os.close(ours)
        os.close(theirs)
    assert (await story.state()).status == "running"
