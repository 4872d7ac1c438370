"""A worker as a plain process: limits on time and memory, but the user's own files and network."""

import asyncio
import contextlib
import importlib.util
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sandbox import wire
from sandbox.link import Launcher, Link

PYTHON_ARGUMENTS = ["-S", "-c", wire.BOOTSTRAP]  # -S: none of the user's packages or start-up hooks
_GRACE_SECONDS = 5


class ProcessLauncher(Launcher):
    kind = "process"
    detail = "no isolation"

    def __init__(self) -> None:
        self.paths = sorted({str(folder.parent) for folder in extra_packages()})

    async def launch(self) -> Link:
        scratch = tempfile.TemporaryDirectory(prefix="rulehunt-")  # it can remove what a program has locked
        environment = {**wire.ENVIRONMENT, "RULEHUNT_SCRATCH": scratch.name}
        if libraries := os.environ.get("LD_LIBRARY_PATH"):  # on a cluster, Python may not start without it
            environment["LD_LIBRARY_PATH"] = libraries
        link = ProcessLink([sys.executable, *PYTHON_ARGUMENTS], environment)
        link.scratch = scratch
        return link


class ProcessLink(Link):
    # The worker removes it if we are killed, and we do if the worker is.
    scratch: tempfile.TemporaryDirectory[str] | None = None

    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        ours, theirs = socket.socketpair()
        super().__init__(ours)
        self.errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            self.process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=theirs.fileno(),
                stderr=self.errors,
                env=environment,
                cwd="/",
                start_new_session=True,  # Ctrl-C is for the engine, which lets work in flight finish
            )
        except OSError:
            ours.close()
            self.errors.close()
            raise
        finally:
            theirs.close()

    async def close(self) -> str:
        self.connection.close()
        deadline = time.monotonic() + _GRACE_SECONDS
        while self.process.poll() is None:
            if time.monotonic() > deadline:
                self.process.kill()
            await asyncio.sleep(0.005)
        if self.scratch:
            with contextlib.suppress(OSError, RecursionError):
                self.scratch.cleanup()
        with self.errors:
            self.errors.seek(0)
            return self.errors.read(65536).decode(errors="replace")


def extra_packages() -> list[Path]:
    """The folders of numpy and scipy, where they are installed."""
    specs = [importlib.util.find_spec(name) for name in ("numpy", "scipy")]
    return [Path(spec.origin).parent for spec in specs if spec and spec.origin]
