"""Picks a sandbox and opens a pool on it."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Literal

from sandbox.launchers.process import ProcessLauncher
from sandbox.pool import Pool
from sandbox.results import SandboxUnavailable

Kind = Literal["auto", "docker", "bubblewrap", "process"]


@asynccontextmanager
async def open_sandbox(
    kind: Kind,
    *,
    trusted: bool,
    image: str | None = None,
    size: int | None = None,
    progress: Callable[[str], None] | None = None,
) -> AsyncIterator[Pool]:
    if kind != "process" and not (kind == "auto" and trusted):
        raise SandboxUnavailable("No sandbox is available: install Docker or bubblewrap.")
    pool = Pool(ProcessLauncher(), size or os.cpu_count() or 1)
    try:
        await pool.start()
        yield pool
    finally:
        await pool.close()
