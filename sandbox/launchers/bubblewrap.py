"""A worker under bubblewrap, which sees the system's libraries, Python, numpy and scipy, and nothing else."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from sandbox import limits, wire
from sandbox.launchers.process import PYTHON_ARGUMENTS, ProcessLink, extra_packages
from sandbox.link import Launcher, Link
from sandbox.results import SandboxUnavailable

_SYSTEM_LIBRARIES = ("/usr/lib", "/usr/lib64", "/lib", "/lib64")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/alternatives", "/usr/share/zoneinfo")
_PYTHON = Path("/python")  # not its real path, which is often under the user's home
_PACKAGES = Path("/packages")
_ISOLATION = [
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
    *("--uid", str(limits.NOBODY), "--gid", str(limits.NOBODY), "--cap-drop", "ALL", "--hostname", "sandbox"),
    "--as-pid-1",  # so that no program can signal the worker
]


class BubblewrapLauncher(Launcher):
    kind = "bubblewrap"

    def __init__(self) -> None:
        if sys.platform != "linux":
            raise SandboxUnavailable("Bubblewrap runs only on Linux")
        program = shutil.which("bwrap")
        if program is None:
            raise SandboxUnavailable("Bubblewrap is not installed")
        self.paths = [str(_PACKAGES)]
        try:
            self._command = [program, *_ISOLATION, *_files(), *_writable_parts(program)]
        except OSError as error:
            raise SandboxUnavailable(f"Bubblewrap cannot be set up: {error}") from error

    async def launch(self) -> Link:
        environment = {**wire.ENVIRONMENT, "PYTHONHOME": str(_PYTHON)}
        if Path(sys.base_prefix) != Path("/usr"):
            environment["LD_LIBRARY_PATH"] = f"{_PYTHON}/lib:{_PYTHON}/lib64"
        return ProcessLink([*self._command, f"{_PYTHON}/bin/python3", *PYTHON_ARGUMENTS], environment)


def _files() -> Iterator[str]:
    yield from ("--ro-bind", str(Path(sys.executable).resolve()), f"{_PYTHON}/bin/python3")
    for path in _SYSTEM_FILES:
        yield from ("--ro-bind-try", path, path)
    trees = {Path(path): Path(path) for path in _SYSTEM_LIBRARIES}
    trees |= {_PYTHON / name: Path(sys.base_prefix, name) for name in ("lib", "lib64")}
    for inside, outside in trees.items():
        if outside.is_dir():
            yield from ("--ro-bind", str(outside), str(inside))
            for folder in _private_folders(outside.resolve()):
                yield from ("--tmpfs", str(inside / folder), "--remount-ro", str(inside / folder))
    for package in extra_packages():
        for folder in (package, package.with_suffix(".libs")):  # where a wheel keeps its shared objects
            yield from ("--ro-bind-try", str(folder), str(_PACKAGES / folder.name))


def _private_folders(tree: Path) -> list[Path]:
    """What must be hidden in a tree of libraries. Installed packages hold the answers to the ARC tasks."""
    installed = [*tree.glob("python*/*-packages"), *(Path(p) for p in sys.path if p.endswith("-packages"))]
    home = Path(os.path.expanduser("~"))  # unlike Path.home, fine for a user who has none
    standard_library = Path(sysconfig.get_path("stdlib")).resolve()
    folders = {
        folder
        for folder in map(Path.resolve, [*installed, Path(sys.prefix), Path.cwd(), home])
        if tree in folder.parents and folder.is_dir() and not standard_library.is_relative_to(folder)
    }
    return sorted(folder.relative_to(tree) for folder in folders if folders.isdisjoint(folder.parents))


def _writable_parts(program: str) -> Iterator[str]:
    """The scratch folder, with everything else made read-only."""
    usage = subprocess.run([program, "--help"], capture_output=True, text=True, check=False).stdout
    if "--size" in usage:
        yield from ("--size", str(limits.SCRATCH_BYTES))
    yield from ("--tmpfs", "/tmp", "--proc", "/proc", "--dev", "/dev", "--chdir", "/")
    for path in ("/proc", "/dev", "/"):
        yield from ("--remount-ro", path)
