import asyncio
import gc
import time

import pytest
import textual._wait
import textual.screen
from textual._compositor import Compositor
from textual.css.stylesheet import Stylesheet

from app.dashboard import page
from app.dashboard.launch import calm_the_collector
from app.dashboard.new_run import screen as form_screen
from app.dashboard.run import screen as run_screen
from app.dashboard.steering import editor
from engine.running import process
from engine.running.engine import Engine
from engine.store.opening import open_store

PARSED = {}


@pytest.fixture(autouse=True)
def same_everywhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    """Nobody here needs time to type or to read. The collector is calmed, as the program does it."""
    for module, name, seconds in (
        (page, "POLL_SECONDS", 0.1),
        (page, "IDLE_POLL_SECONDS", 0.1),
        (run_screen, "SETTLING_SECONDS", 0.02),
        (form_screen, "TYPING_SECONDS", 0.1),
        (editor, "TYPING_SECONDS", 0.1),
        (textual._wait, "SLEEP_GRANULARITY", 0.002),
        (textual.screen, "UPDATE_PERIOD", 0.002),
    ):
        monkeypatch.setattr(module, name, seconds)
    threshold = gc.get_threshold()
    calm_the_collector()
    yield
    gc.unfreeze()
    gc.set_threshold(*threshold)


@pytest.fixture(autouse=True)
def thrifty(monkeypatch):
    """Style sheets are parsed once for all tests, and a screen is rendered only when a test reads it."""
    parse = Stylesheet._parse_rules

    def parse_once(sheet, *source, **options):
        key = source, tuple(options.items()), tuple(sheet._variables.items())
        if key not in PARSED:
            PARSED[key] = parse(sheet, *source, **options)
        return PARSED[key]

    monkeypatch.setattr(Stylesheet, "_parse_rules", parse_once)
    monkeypatch.setattr(
        Compositor, "render_update", lambda compositor, **_: compositor._dirty_regions.clear()
    )


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "runs.db") as opened:
        yield opened


@pytest.fixture
def engines(monkeypatch):
    """The claims that would have gone to new engines. They stay held, so that their runs look live."""
    claims = []
    monkeypatch.setattr(process, "spawn", lambda store, claim: claims.append(claim))
    yield claims
    for claim in claims:
        claim.release()


@pytest.fixture
async def working_engines(monkeypatch, store):
    """Real engines, in this process: one of their own takes seconds to import."""

    async def serve(claim):
        async with open_store(store.path) as own:
            await Engine(own, claim).run()

    started = []
    monkeypatch.setattr(process, "spawn", lambda _, claim: started.append(asyncio.create_task(serve(claim))))
    yield started
    await asyncio.gather(*started)
