"""Opens each kind of sandbox for a test, or skips the test where that kind cannot run."""

import asyncio
import functools
import os
import shutil
import subprocess
import textwrap
import time
import uuid
from pathlib import Path

import pytest

from sandbox.choose import open_sandbox
from sandbox.launchers import process

KINDS = ("process", "bubblewrap", "docker")


def lacking(reason):
    (pytest.fail if os.environ.get("RULEHUNT_REQUIRE_SANDBOXES") else pytest.skip)(reason)


def base_image():
    """Set only beside a private engine, so that no test touches the user's own."""
    return os.environ.get("RULEHUNT_TEST_BASE_IMAGE") or lacking("needs the engine of .ci/with-docker")


@functools.cache
def _bubblewrap_works():
    command = ["bwrap", "--unshare-all", "--unshare-user", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(command, capture_output=True).returncode == 0


def require(kind):
    if kind == "docker":
        base_image()
    elif kind == "bubblewrap" and not _bubblewrap_works():
        lacking("needs bubblewrap and user namespaces")


def opened(kind, size=1):
    require(kind)
    return open_sandbox(kind, trusted=False, image=base_image() if kind == "docker" else None, size=size)


def break_numpy(monkeypatch, folder):
    """A plain process then finds a numpy that fails to import, and no scipy."""
    (folder / "numpy").mkdir()
    (folder / "numpy/__init__.py").write_text("raise ImportError('Some advice.\\nno libblas')")
    monkeypatch.setattr(process, "extra_packages", lambda: [folder / "numpy"])


def new_name():
    """A name that a program can give its processes, by which the test finds them from outside."""
    if not Path("/proc/self/comm").exists():
        pytest.skip("needs /proc")
    return uuid.uuid4().hex[:15]


def naming(name):
    return f"import ctypes\nctypes.CDLL(None).prctl(15, {name.encode()}, 0, 0, 0)\n"


def living():
    """The name and parent of each process that has not ended, by id."""
    found = {}
    for file in Path("/proc").glob("[0-9]*"):
        try:
            name, _, rest = (file / "stat").read_text(errors="replace").partition("(")[2].rpartition(")")
        except OSError:
            continue
        if rest and rest.split()[0] not in "ZX":
            found[int(file.name)] = name, int(rest.split()[1])
    return found


def named(name):
    return {pid: parent for pid, (found, parent) in living().items() if found == name}


async def eventually(check):
    deadline = time.monotonic() + 60
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        await asyncio.sleep(0.05)
    return result


async def run(pool, body, inputs=(0,), timeout=20, top=""):
    source = (
        f"{top}import os, signal, sys, time\ndef solve(x):\n{textwrap.indent(textwrap.dedent(body), '    ')}"
    )
    return await pool.run(source, "solve", inputs, timeout)


async def one(pool, body, argument=0, **options):
    (outcome,) = (await run(pool, body, [argument], **options)).outcomes
    return outcome
