"""A Dask cluster as the executor of search steps. Only puzzles travel to it, never held-out outputs."""

from concurrent.futures import Executor
from typing import Any

from engine import __version__
from engine.errors import UserError

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 20


class Cluster:
    """Every method blocks, so call them from a thread."""

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise UserError("--scheduler needs Dask: install rulehunt with its `dask` extra") from None
        client_type: Any = distributed.Client
        try:
            self._client = client_type(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UserError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        try:
            self._check_workers(address)
        except BaseException:
            self.close()
            raise

    def executor(self) -> Executor:
        executor: Executor = self._client.get_executor(pure=False)
        return executor

    def threads(self) -> int:
        return int(sum(self._client.nthreads().values()))

    def close(self) -> None:
        self._client.close()

    def _check_workers(self, address: str) -> None:
        """Another release could search differently, and then a seed would not name one result."""
        try:
            self._client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
            versions = set(self._client.run(_installed_version).values())
        except TimeoutError:
            raise UserError(f"the Dask scheduler at {address} has no workers") from None
        except Exception as error:
            raise UserError(f"the Dask workers at {address} cannot run rulehunt: {error}") from None
        if versions != {__version__}:
            found = ", ".join(sorted(versions))
            raise UserError(
                f"the Dask workers at {address} have rulehunt {found}; install {__version__} on them"
            )


def is_cluster_failure(error: Exception) -> bool:
    return isinstance(error, OSError) or type(error).__module__.startswith("distributed")


def _installed_version() -> str:
    return __version__
