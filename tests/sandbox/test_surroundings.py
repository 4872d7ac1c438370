"""What a program finds around it."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

import pytest

from sandbox import limits
from sandbox.launchers import bubblewrap, process
from sandbox.pool import Pool
from sandbox.results import SandboxError
from tests.support.sandboxes import break_numpy, lacking, opened, require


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


async def test_scipy_is_loaded_and_seeded_for_a_program_that_never_names_numpy():
    source = """
import sys
loaded = "scipy.cluster" in sys.modules
from scipy.cluster.vq import kmeans2
def solve(x): return loaded, kmeans2(x, 9, iter=1, minit="points")[0]
"""
    async with opened("process") as pool:
        first, second = (await pool.run(source, "solve", [[n * 1.0 for n in range(99)]] * 2, 30)).outcomes
    assert first == second
    assert first.value[0]


async def test_a_numpy_that_is_there_but_broken_is_not_the_programs_fault(monkeypatch, tmp_path):
    break_numpy(monkeypatch, tmp_path)
    async with opened("process") as pool:
        with pytest.raises(SandboxError, match="numpy cannot be imported: no libblas"):
            await pool.run("import numpy\ndef solve(x): return x", "solve", [0], 30)


async def test_importing_what_the_sandbox_never_offered_is_the_programs_fault(monkeypatch):
    monkeypatch.setattr(process, "extra_packages", list)
    async with opened("process") as pool:
        (outcome,) = (await pool.run("import scipy\ndef solve(x): return x", "solve", [0], 30)).outcomes
        assert "No module named 'scipy'" in outcome.message


async def test_a_plain_process_finds_the_libraries_that_its_python_needs(monkeypatch, tmp_path):
    folders = f"{os.environ.get('LD_LIBRARY_PATH', tmp_path)}:{tmp_path}"
    monkeypatch.setenv("LD_LIBRARY_PATH", folders)
    async with opened("process") as pool:
        assert await value_of(pool, "from os import getenv\nsolve = getenv", "LD_LIBRARY_PATH") == folders


async def test_bubblewrap_sets_no_limit_that_an_old_kernel_would_count_against_the_whole_user():
    require("bubblewrap")
    launcher = bubblewrap.BubblewrapLauncher()
    launcher._command[:0] = [shutil.which("setarch") or lacking("needs setarch"), "--uname-2.6"]
    source = "from resource import *\ndef solve(x): return getrlimit(RLIMIT_NPROC)[0]"
    pool = Pool(launcher, 1)
    try:
        assert await value_of(pool, source) != limits.MAX_TASKS
    finally:
        await pool.close()


@pytest.mark.skipif(not Path("/usr/share/zoneinfo/Asia/Tokyo").exists(), reason="needs the time zones")
async def test_bubblewrap_knows_the_time_zones():
    source = "from zoneinfo import ZoneInfo\ndef solve(x): return ZoneInfo(x).key"
    async with opened("bubblewrap") as pool:
        assert await value_of(pool, source, "Asia/Tokyo") == "Asia/Tokyo"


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
