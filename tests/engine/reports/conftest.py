import pytest

from engine.store.opening import open_store


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "runs.db") as opened:
        yield opened
