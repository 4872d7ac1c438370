import uuid

import pytest

from engine.doctor import examine
from tests.support.sandboxes import require


@pytest.fixture(autouse=True)
def empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("IO2CODE_ROOT", raising=False)


async def findings():
    return {finding.name: finding for finding in await examine()}


async def test_on_a_bare_machine_each_lack_has_a_remedy(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    monkeypatch.setenv("PATH", str(tmp_path))
    found = await findings()
    assert [name for name in found if not found[name].ok] == ["Docker", "bubblewrap", "IO2Code", "Model key"]
    assert all(finding.ok != bool(finding.remedy) for finding in found.values())
    assert "arc1/train 400" in found["ARC data"].detail
    assert list(tmp_path.iterdir()) == []


async def test_it_finds_what_works_without_showing_the_key_or_fetching(image, monkeypatch, tmp_path):
    require("bubblewrap")
    monkeypatch.setenv("RULEHUNT_DOCKER_BASE", f"{image}-{uuid.uuid4().hex}")
    (tmp_path / ".env").write_text("OPENAI_API_KEY=sk-dummy-hunter2\n")
    found = await findings()
    assert [name for name in found if not found[name].ok] == ["IO2Code"]
    assert "will build" in found["Docker"].detail
    assert "numpy" in found["bubblewrap"].detail
    assert "hunter2" not in repr(found)
