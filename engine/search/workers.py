"""The processes that do search steps: local ones, or a Dask cluster's."""

import asyncio
import multiprocessing
import os
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import asynccontextmanager
from multiprocessing.connection import wait
from typing import Any, TypeVar

from engine.errors import InfrastructureError, RunHalted
from engine.search.cluster import Cluster, is_cluster_failure

T = TypeVar("T")

TRIES = 3
CHECK_SECONDS = 10


class SearchWorkers:
    """An executor that is started when first needed, and replaced when it loses a step."""

    def __init__(self, start: Callable[[], Executor], size: int, cluster: Cluster | None = None) -> None:
        self._start = start
        self._cluster = cluster
        self._executor: Executor | None = None
        # Steps wait here and not in the executor's queue, where a pause would have to wait for them.
        self.slots = asyncio.Semaphore(size)

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        for _ in range(TRIES):
            executor = self._executor = self._executor or self._start()
            try:
                return await self._result(asyncio.wrap_future(executor.submit(function, *arguments)))
            except Exception as error:
                if not (isinstance(error, BrokenExecutor) or (self._cluster and is_cluster_failure(error))):
                    raise
                cause = str(error)
                if self._executor is executor:
                    self._executor = None
        raise InfrastructureError(f"the search workers lost one step {TRIES} times: {cause}")

    async def close(self) -> None:
        if isinstance(self._executor, ProcessPoolExecutor):
            for process in multiprocessing.active_children():
                process.kill()  # a step that is still running belongs to a cancelled job
            await asyncio.to_thread(self._executor.shutdown, cancel_futures=True)

    async def _result(self, future: asyncio.Future[T]) -> T:
        # Waiting, unlike awaiting, tells a step that the executor dropped from our own cancellation.
        while not (await asyncio.wait([future], timeout=CHECK_SECONDS))[0]:
            if self._cluster and not await asyncio.to_thread(self._cluster.threads):
                raise RunHalted("the Dask cluster has no workers left")
        if future.cancelled():
            raise BrokenExecutor("the step was dropped")
        return future.result()


@asynccontextmanager
async def open_workers(scheduler: str | None) -> AsyncIterator[SearchWorkers]:
    if not scheduler:
        workers = SearchWorkers(_local_pool, _cores())
        try:
            yield workers
        finally:
            await workers.close()
        return
    cluster = await asyncio.to_thread(Cluster, scheduler)
    try:
        yield SearchWorkers(cluster.executor, await asyncio.to_thread(cluster.threads), cluster)
    finally:
        await asyncio.to_thread(cluster.close)


def _local_pool() -> Executor:
    os.environ["PYTHONSAFEPATH"] = "1"  # or a new worker would look for modules in the working directory
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    return ProcessPoolExecutor(_cores(), multiprocessing.get_context("spawn"), _follow_engine)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _follow_engine() -> None:
    """Leave the terminal's Ctrl-C to the engine, which drains, and end when it does, even by SIGKILL."""
    os.setpgid(0, 0)
    engine = multiprocessing.parent_process()
    assert engine is not None

    def watch() -> None:
        wait([engine.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
