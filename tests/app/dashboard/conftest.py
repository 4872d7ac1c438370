import time

import pytest

from app.dashboard import page
from engine.running import process
from engine.store.opening import open_store


@pytest.fixture(autouse=True)
def same_everywhere(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setattr(page, "IDLE_POLL_SECONDS", page.POLL_SECONDS)
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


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
