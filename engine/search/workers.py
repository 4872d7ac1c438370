"""The processes that do search steps: local ones, or a Dask cluster's."""

import asyncio
import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import asynccontextmanager, closing, contextmanager
from importlib import import_module
from multiprocessing.connection import wait
from typing import Any, Protocol, TypeVar

from engine.errors import InfrastructureError, RunHalted
from engine.search.cluster import Cluster, is_cluster_failure

T = TypeVar("T")

TRIES = 3
CHECK_SECONDS = 10

_started_early: list["_Process"] = []


class _Worker(Protocol):
    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Raises BrokenExecutor if the step was lost."""

    def stop(self) -> None:
        """Ends the step in hand. The worker takes no other."""


class SearchWorkers:
    """Workers that are started when first needed, and replaced when they lose a step or it is cancelled."""

    def __init__(self, start: Callable[[], _Worker], size: int) -> None:
        self.size = size
        self._start = start
        self._idle: list[_Worker] = []
        self._all: set[_Worker] = set()
        self._running = asyncio.Semaphore(size)
        # Steps wait here first, so that they show as queued.
        self.slots = asyncio.Semaphore(size)

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Cancelling this stops the computation, and no other."""
        async with self._running:
            for _ in range(TRIES):
                try:
                    return await self._try(function, *arguments)
                except BrokenExecutor as error:
                    cause = str(error)
        raise InfrastructureError(f"the search workers lost one step {TRIES} times: {cause}")

    def warm_up(self) -> None:
        """Starts one worker now, so that it loads while the caller does something else."""
        self._idle.append(worker := self._start())
        self._all.add(worker)

    def close(self) -> None:
        while self._all:
            self._all.pop().stop()

    async def _try(self, function: Callable[..., T], *arguments: Any) -> T:
        worker = self._idle.pop() if self._idle else self._start()
        self._all.add(worker)
        try:
            result = await worker.run(function, *arguments)
        except BaseException:
            self._all.discard(worker)
            worker.stop()
            raise
        self._idle.append(worker)
        return result


class _Process:
    """A pool of one, since a pool that loses any of its processes drops the steps of all."""

    def __init__(self, method: str = "spawn", module: str = "engine.search.steps") -> None:
        others = set(multiprocessing.active_children())
        with _safe_path():
            self._pool = ProcessPoolExecutor(1, multiprocessing.get_context(method), _follow_engine)
            self._pool.submit(_load, module)  # which starts the process
        self._processes = set(multiprocessing.active_children()) - others

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        future = asyncio.wrap_future(self._pool.submit(function, *arguments))
        future.add_done_callback(asyncio.Future.exception)  # once cancelled, nobody else hears how it ended
        return await asyncio.shield(future)

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
        self._pool.shutdown()


class _ClusterThread:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._future: asyncio.Future[Any] | None = None

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            future = self._future = asyncio.wrap_future(self._cluster.executor().submit(function, *arguments))
            # Waiting, unlike awaiting, tells a step that the executor dropped from our own cancellation.
            while not (await asyncio.wait([future], timeout=CHECK_SECONDS))[0]:
                if not await asyncio.to_thread(self._cluster.threads):
                    raise RunHalted("the Dask cluster has no workers left")
            if future.cancelled():
                raise BrokenExecutor("the step was dropped")
            result: T = future.result()
            return result
        except Exception as error:
            if is_cluster_failure(error):
                raise BrokenExecutor(str(error)) from error
            raise

    def stop(self) -> None:
        if self._future:
            self._future.cancel()  # Dask drops a step that waits, but cannot interrupt one that runs


@contextmanager
def head_start() -> Iterator[None]:
    """Starts the first worker now, so that it loads the search while this process loads the engine."""
    # A fork need not import again what we have. It is safe only on Linux, before any thread or open database.
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    import_module("engine.search.steps")
    _started_early.append(_Process("fork" if may_fork else "spawn", "engine.search.functions"))
    try:
        yield
    finally:
        while _started_early:
            _started_early.pop().stop()


@asynccontextmanager
async def open_workers(scheduler: str | None) -> AsyncIterator[SearchWorkers]:
    if not scheduler:
        with closing(SearchWorkers(_local_worker, _cores())) as workers:
            yield workers
        return
    cluster = await asyncio.to_thread(Cluster, scheduler)
    try:
        yield SearchWorkers(lambda: _ClusterThread(cluster), await asyncio.to_thread(cluster.threads))
    finally:
        await asyncio.to_thread(cluster.close)


def _local_worker() -> _Process:
    return _started_early.pop() if _started_early else _Process()


@contextmanager
def _safe_path() -> Iterator[None]:
    """A new worker must not look for modules in the working directory, though a user's black box may."""
    was_set = bool(os.environ.get("PYTHONSAFEPATH"))
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        if not was_set:
            del os.environ["PYTHONSAFEPATH"]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _load(module: str) -> None:
    """These objects all stay, so the collector need never look at them."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()
    import_module("numpy")
    import_module(module)
    gc.freeze()
    gc.enable()


def _follow_engine() -> None:
    """Leave the terminal's Ctrl-C to the engine, which drains, and end when it does, even by SIGKILL."""
    os.setpgid(0, 0)
    engine = multiprocessing.parent_process()
    assert engine is not None

    def watch() -> None:
        wait([engine.sentinel])
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
