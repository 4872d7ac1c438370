"""Opening the dashboard in this terminal, and leaving the terminal as it was however that ends."""

import asyncio
import gc
import os
import signal
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from app.dashboard.application import Dashboard
from app.dashboard.shell import EXPECTED
from app.database import command_for
from app.view.drawing.lines import one_line
from engine.store.opening import open_store

GRACE_SECONDS = 20  # for leaving in good order after a signal


def open_dashboard(database: Path, run: str | None = None) -> int:
    """Show the run of that name, or else the history. Returns the exit code."""
    return asyncio.run(_serve(database, run))


async def _serve(database: Path, name: str | None) -> int:
    async with open_store(database) as store:
        app = Dashboard(store, None if name is None else await store.run_named(name))
        first_theme = _recall_theme(app)
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            signal.signal(number, partial(_stop, app, asyncio.get_running_loop()))
        calm_the_collector()
        await app.run_async()
        if app.theme != first_theme:
            _remember_theme(app.theme)
        with suppress(*EXPECTED):
            for run in await app.live_runs():
                _say_farewell(run.name, run.status, store.path)
        return app.return_code or 0


def calm_the_collector() -> None:
    """Otherwise it walks every imported module now and then, and nearly doubles the time to load a run."""
    gc.freeze()
    gc.set_threshold(20_000)


def _stop(app: Dashboard, loop: asyncio.AbstractEventLoop, number: int, _: object) -> None:
    """Runs go on in their engines. This works outside the event loop, which a dead terminal can block."""
    if loop.is_closed() or not os.isatty(1):  # there is nothing to restore
        os._exit(128 + number)
    signal.alarm(GRACE_SECONDS)
    loop.call_soon_threadsafe(partial(app.exit, return_code=128 + number))


def _say_farewell(name: str, status: str, database: Path) -> None:
    verb = "pause" if status == "running" else "resume"
    command = one_line(command_for(database, verb, name))
    state = "goes on in the background" if status == "running" else "pauses once its work in flight is done"
    print(f"{one_line(name)} {state}. To {verb} it: {command}", file=sys.stderr)


def _theme_file() -> Path:
    return Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state").expanduser() / "rulehunt" / "theme"


def _recall_theme(app: Dashboard) -> str:
    with suppress(OSError, ValueError, RuntimeError):
        name = os.environ.get("TEXTUAL_THEME") or _theme_file().read_text().strip()
        if name in app.available_themes:
            app.theme = name
    return app.theme


def _remember_theme(name: str) -> None:
    with suppress(OSError, RuntimeError):
        _theme_file().parent.mkdir(parents=True, exist_ok=True)
        _theme_file().write_text(name + "\n")
