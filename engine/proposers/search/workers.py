"""The processes that do search steps: local ones, or a Dask cluster's."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from multiprocessing.connection import wait
from typing import Any, TypeVar

from engine.errors import InfrastructureError

T = TypeVar("T")

TRIES = 3


class SearchWorkers:
    """An executor that is started when first needed, and replaced when a worker dies."""

    def __init__(self, size: int | None = None) -> None:
        self._size = size or _cores()
        self._executor: Executor | None = None
        # Steps wait here and not in the executor's queue, where a pause would have to wait for them.
        self.slots = asyncio.Semaphore(self._size)

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        for _ in range(TRIES):
            executor = self._executor = self._executor or self._start()
            try:
                return await asyncio.wrap_future(executor.submit(function, *arguments))
            except BrokenExecutor:
                if self._executor is executor:
                    self._executor = None
        raise InfrastructureError(
            f"a search worker died {TRIES} times on one step, perhaps for lack of memory"
        )

    def _start(self) -> Executor:
        os.environ["PYTHONSAFEPATH"] = "1"  # or a new worker would look for modules in the working directory
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        return ProcessPoolExecutor(self._size, multiprocessing.get_context("spawn"), _follow_engine)

    async def close(self) -> None:
        if self._executor is not None:
            for process in multiprocessing.active_children():
                process.kill()  # a step that is still running belongs to a cancelled job
            await asyncio.to_thread(self._executor.shutdown, cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_engine() -> None:
    """Leave Ctrl-C to the engine, which drains, and end when it does, even by SIGKILL."""
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    engine = multiprocessing.parent_process()
    assert engine is not None

    def watch() -> None:
        wait([engine.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
