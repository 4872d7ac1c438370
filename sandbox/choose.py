"""Picks a sandbox and opens a pool on it."""

import importlib
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Literal

from sandbox.launchers.bubblewrap import BubblewrapLauncher
from sandbox.launchers.docker_socket import check_socket
from sandbox.launchers.process import ProcessLauncher
from sandbox.link import Launcher
from sandbox.pool import Pool
from sandbox.results import SandboxError, SandboxUnavailable
from sandbox.threads import in_thread

Kind = Literal["auto", "docker", "bubblewrap", "process"]

_REMEDIES = {
    "docker": "Start Docker and check that `docker run --rm python:3.12-slim true` works for your user.",
    "bubblewrap": (
        "On Linux, install the bubblewrap package and allow unprivileged user namespaces. "
        "From Ubuntu 24.04 on, AppArmor blocks them: give bwrap a profile that allows `userns`."
    ),
    "process": "Check that Python can start and that the temporary folder can be written.",
}
_OTHER_IMAGE = "Name another image with `--docker`, or choose another `--sandbox`."
_NO_SANDBOX = (
    "Start Docker, or on Linux install bubblewrap; `rulehunt doctor` checks both. "
    "`--sandbox process` runs programs with no isolation."
)
_MAX_DEFAULT_SIZE = 8

# Seconds for Docker or a registry to answer: if a process would do, if bubblewrap would, if nothing would.
_HURRIED, _BRIEF, _PATIENT = 2.0, 10.0, 60.0


@asynccontextmanager
async def open_sandbox(
    kind: Kind,
    *,
    trusted: bool,
    image: str | None = None,
    size: int | None = None,
    progress: Callable[[str], None] | None = None,
    fetch: bool = True,
) -> AsyncIterator[Pool]:
    """A pool on the best sandbox that works. Raises SandboxUnavailable.

    `trusted` says that only the built-in search writes programs: `auto` then downloads nothing, and may end
    at a plain process. Naming an image asks for Docker. Without `fetch`, no image is pulled or built.
    """
    opener = _Opener(image, size or _default_size(), progress or (lambda _: None))
    if kind == "auto" and not image:
        pool = await opener.best(trusted, fetch)
    else:
        pool = await opener.only("docker" if kind == "auto" else kind, fetch)
    try:
        yield pool
    finally:
        await pool.close()


class _Opener:
    def __init__(self, image: str | None, size: int, progress: Callable[[str], None]) -> None:
        self.image = image
        self.size = size
        self.progress = progress

    async def only(self, kind: str, fetch: bool) -> Pool:
        try:
            return await self.open(kind, fetch, _PATIENT)
        except SandboxError as error:
            answers = kind == "docker" and not isinstance(error, SandboxUnavailable)
            remedy = _OTHER_IMAGE if answers else _REMEDIES[kind]
            raise SandboxUnavailable(_sentence(error), remedy) from error

    async def best(self, trusted: bool, fetch: bool) -> Pool:
        reasons: list[str] = []
        for kind in ("docker", "bubblewrap", "process") if trusted else ("docker", "bubblewrap"):
            try:
                pool = await self.open(kind, fetch and not trusted, _HURRIED if trusted else _BRIEF)
            except SandboxError as error:
                reasons.append(_sentence(error))
            else:
                if reasons:
                    name = "a plain process" if kind == "process" else kind
                    self.progress(f"Using {name}. {' '.join(reasons)}")
                return pool
        raise SandboxUnavailable(f"No sandbox works here. {' '.join(reasons)}", _NO_SANDBOX)

    async def open(self, kind: str, fetch: bool, patience: float) -> Pool:
        pool = Pool(await self.launcher(kind, fetch, patience), self.size)
        try:
            await pool.start()
        except BaseException:
            await pool.close()
            raise
        return pool

    async def launcher(self, kind: str, fetch: bool, patience: float) -> Launcher:
        if kind != "docker":
            return BubblewrapLauncher() if kind == "bubblewrap" else ProcessLauncher()
        check_socket()
        await in_thread(lambda: importlib.import_module("docker"))  # slow, so late and off the event loop
        from sandbox.launchers.docker import prepare

        return await prepare(self.image, may_fetch=fetch, patience=patience, progress=self.progress)


def _default_size() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores + 1, _MAX_DEFAULT_SIZE)  # one spare, so that endless loops leave a way past


def _sentence(error: SandboxError) -> str:
    return f"{str(error).rstrip('.')}."
