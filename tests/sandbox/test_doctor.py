import uuid

import pytest

from app.database import DEFAULT_DATABASE
from engine.doctor import examine
from tests.support.sandboxes import break_numpy, require


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("IO2CODE_ROOT", raising=False)


async def findings(database=DEFAULT_DATABASE):
    return {finding.name: finding for finding in await examine(database)}


async def test_on_a_bare_machine_each_lack_has_a_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    monkeypatch.setenv("PATH", str(tmp_path))
    found = await findings()
    assert [name for name in found if not found[name].ok] == ["Docker", "bubblewrap", "IO2Code", "Model key"]
    assert all(finding.ok != bool(finding.remedy) for finding in found.values())
    assert "arc1/train 400" in found["ARC data"].detail
    assert list(tmp_path.iterdir()) == []


async def test_it_names_a_broken_numpy_and_a_database_that_cannot_be_made(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    break_numpy(monkeypatch, tmp_path)
    (tmp_path / "file").touch()
    found = await findings(tmp_path / "file/runs.db")
    assert "no libblas" in found["Plain process"].detail
    assert "numpy" in found["Plain process"].remedy
    assert "Not a directory" in found["SQLite"].detail


async def test_it_finds_what_works_without_showing_the_key_or_fetching(image, monkeypatch, tmp_path):
    require("bubblewrap")
    monkeypatch.setenv("RULEHUNT_DOCKER_BASE", f"{image}-{uuid.uuid4().hex}")
    (tmp_path / ".env").write_text("OPENAI_API_KEY=sk-dummy-hunter2\n")
    found = await findings()
    assert [name for name in found if not found[name].ok] == ["IO2Code"]
    assert "will build" in found["Docker"].detail
    assert "numpy" in found["bubblewrap"].detail
    assert "hunter2" not in repr(found)
