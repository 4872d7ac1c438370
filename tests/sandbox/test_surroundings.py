"""What a program finds around it."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

import pytest

from sandbox.launchers import bubblewrap
from tests.support.sandboxes import opened


async def value_of(pool, source, argument=None):
    (outcome,) = (await pool.run(source, "solve", [argument], 30)).outcomes
    assert outcome.status == "value", outcome.message
    return outcome.value


async def test_the_environment_stays_outside(kind, monkeypatch, tmp_path):
    monkeypatch.setenv("DUMMY_SECRET", "hunter2")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    (tmp_path / "config.json").write_text(
        '{"proxies": {"default": {"ftpProxy": "ftp://a:hunter2@localhost"}}}'
    )
    async with opened(kind) as pool:
        seen = await value_of(pool, "import os\ndef solve(x): return repr(os.environ)")
    assert "PYTHONHASHSEED" in seen
    assert "hunter2" not in seen


async def test_modules_in_the_working_directory_are_never_imported(kind, monkeypatch, tmp_path):
    for name in ("sandbox", "json", "signal", "planted"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('planted')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    async with opened(kind) as pool:
        assert await value_of(
            pool, "from importlib.util import find_spec\ndef solve(x): return not find_spec('planted')"
        )


async def test_it_reports_the_modules_that_it_can_import(kind):
    source = "from importlib.util import find_spec\ndef solve(x): return [n for n in x if find_spec(n)]"
    async with opened(kind) as pool:
        assert pool.info.kind == kind
        assert list(pool.info.modules) == await value_of(pool, source, ["numpy", "scipy"])


@pytest.mark.parametrize("kind", ["process", "bubblewrap"])
async def test_numpy_works_and_its_import_is_not_charged(kind):
    source = "import numpy as np\ndef solve(x): return np.array(x).T, np.linalg.det(x) < 0, np.random.rand()"
    async with opened(kind) as pool:
        first, second = (await pool.run(source, "solve", [[[1, 2], [3, 4]]] * 2, 0.06)).outcomes
    assert first.value[:2] == [[[1, 3], [2, 4]], True]
    assert first == second


async def test_bubblewrap_shows_nothing_of_the_user_or_the_tasks():
    tasks = Path(importlib.util.find_spec("arckit").origin).parent
    hidden = [str(path) for path in (Path.home(), Path.cwd(), tasks, Path(__file__), "/home", "/etc/passwd")]
    source = """
import glob, os
def solve(paths):
    installed = glob.glob('/*/lib*/python*/*-packages/*') + glob.glob('/lib*/python*/*-packages/*')
    return [path for path in paths if os.path.exists(path)] + installed
"""
    async with opened("bubblewrap") as pool:
        assert await value_of(pool, source, hidden) == []


async def test_bubblewrap_hides_private_folders_among_the_libraries(monkeypatch, tmp_path):
    for name in ("libx.so", "project/runs.db", "project/venv/key", "python3.11/site-packages/arckit/data"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    libraries = Path("/var/tmp") / f"rulehunt-test-{os.getpid()}"  # the sandbox has its own /tmp
    shutil.copytree(tmp_path, libraries)
    try:
        monkeypatch.setattr(bubblewrap, "_SYSTEM_LIBRARIES", (*bubblewrap._SYSTEM_LIBRARIES, str(libraries)))
        monkeypatch.setattr(sys, "prefix", str(libraries / "project/venv"))
        monkeypatch.chdir(libraries / "project")
        source = "import os\ndef solve(x): return [name for _, _, names in os.walk(x) for name in names]"
        async with opened("bubblewrap") as pool:
            assert await value_of(pool, source, str(libraries)) == ["libx.so"]
    finally:
        shutil.rmtree(libraries)
