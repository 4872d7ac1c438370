"""A worker in a warm container, spoken to over its attached standard input and output."""

import asyncio
import contextlib
import socket
import time
import uuid
from collections.abc import Callable
from typing import Any

import docker

from sandbox import limits, wire
from sandbox.launchers import docker_image
from sandbox.launchers.docker_engine import connect, failures_as
from sandbox.launchers.docker_janitor import Janitor
from sandbox.launchers.docker_stream import Demultiplexer, plain_socket
from sandbox.link import Launcher, Link
from sandbox.results import ImageMissing, SandboxError
from sandbox.threads import in_thread

LABEL = "rulehunt.sandbox"
_CONTAINER_BYTES = limits.MEMORY_BYTES * 3 // 2  # a program, its scratch folder and the worker
_ABANDONED_SECONDS = 120
_REMOVAL_SECONDS = 10
_CGROUPS = {"MemoryLimit": "memory", "PidsLimit": "processes", "CpuCfsQuota": "CPU"}  # keys of `docker info`


class DockerLauncher(Launcher):
    kind = "docker"

    def __init__(self, client: docker.APIClient, image: str, unlimited: list[str], podman: bool) -> None:
        self.client = client
        self.image = image
        self.detail = f"{image}, no cgroup for {' or '.join(unlimited)}" if unlimited else image
        self._unlimited = unlimited
        self._podman = podman
        self._python = "python3"
        self._owner = uuid.uuid4().hex
        self._janitor: Janitor | None = None

    async def launch(self) -> Link:
        self._janitor = self._janitor or Janitor(f"{LABEL}={self._owner}")
        try:
            container, connection = await in_thread(self._start)
        except SandboxError as error:
            if "executable file not found" not in str(error):
                raise
            if self._python == "python":
                raise SandboxError(f"the image {self.image} has no Python on its path") from error
            self._python = "python"
            return await self.launch()
        return ContainerLink(self.client, container, connection)

    def close(self) -> None:
        self.client.close()
        if self._janitor:
            self._janitor.dismiss()

    def _start(self) -> tuple[str, socket.socket]:
        with failures_as(f"Docker could not start {self.image}"), contextlib.ExitStack() as undo:
            container = self._create()
            undo.callback(_remove, self.client, container)
            streams = {"stdin": 1, "stdout": 1, "stderr": 1, "stream": 1}
            connection = undo.enter_context(plain_socket(self.client.attach_socket(container, streams)))
            self.client.start(container)  # after attaching, or the first output may be lost
            undo.pop_all()
        return container, connection

    def _create(self) -> str:
        image = self.client.inspect_image(self.image)  # type: ignore[no-untyped-call]
        volumes = (image.get("Config") or {}).get("Volumes") or {}
        restrictions = _restrictions(list(volumes), self._podman)
        if "CPU" in self._unlimited:  # an engine drops the other limits that it lacks, but refuses this one
            del restrictions["nano_cpus"]
        created = self.client.create_container(
            self.image,
            entrypoint=[self._python, "-s", "-c", wire.BOOTSTRAP],
            environment=wire.ENVIRONMENT,
            use_config_proxy=False,  # proxy settings may hold passwords
            stdin_open=True,  # and closed when we detach or die, which ends the worker
            user=f"{limits.NOBODY}:{limits.NOBODY}",
            hostname="sandbox",
            working_dir="/",
            healthcheck={"test": ["NONE"]},
            labels={LABEL: self._owner},
            host_config=self.client.create_host_config(**restrictions),
        )
        return str(created["Id"])


def _restrictions(volumes: list[str], podman: bool) -> dict[str, Any]:
    # Podman adds writable folders to a read-only root, and refuses nr_inodes. The worker counts files too.
    read_only = ["/dev/mqueue", *volumes, *(["/run", "/var/tmp"] if podman else [])]
    scratch = f"size={limits.SCRATCH_BYTES},mode=1777" + (
        "" if podman else f",nr_inodes={limits.SCRATCH_FILES}"
    )
    return {
        "auto_remove": True,
        "network_mode": "none",
        "ipc_mode": "none",
        "read_only": True,
        "tmpfs": {**dict.fromkeys(read_only, "ro"), "/tmp": scratch},
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges"],
        "init": False,  # as the first process, the worker cannot be signalled by a program
        "mem_limit": _CONTAINER_BYTES,
        "memswap_limit": _CONTAINER_BYTES,
        "pids_limit": limits.MAX_TASKS,
        "nano_cpus": 10**9,
        "log_config": {"type": "none"},
    }


class ContainerLink(Link):
    def __init__(self, client: docker.APIClient, container: str, connection: socket.socket) -> None:
        super().__init__(connection)
        self.client = client
        self.container = container
        self.streams = Demultiplexer()

    def unwrap(self, chunk: bytes) -> bytes:
        return self.streams.feed(chunk)

    async def close(self) -> str:
        self.connection.close()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_REMOVAL_SECONDS):
                await in_thread(lambda: _remove(self.client, self.container))
        return self.streams.errors.decode(errors="replace")


def _remove(client: docker.APIClient, container: str) -> None:
    """A failure is no loss: with its input closed, a container ends and removes itself."""
    with contextlib.suppress(Exception):
        client.remove_container(container, force=True, v=True)
    with contextlib.suppress(Exception):  # it may have been removing itself already
        client.wait(container, timeout=_REMOVAL_SECONDS, condition="removed")


def _missing_cgroups(client: docker.APIClient) -> list[str]:
    """A rootless engine often lacks some. The worker's own limits hold without them."""
    with failures_as("Docker could not describe itself"):
        info = client.info()
    return [name for key, name in _CGROUPS.items() if not info.get(key, True)]


def _is_podman(client: docker.APIClient) -> bool:
    with failures_as("Docker could not describe itself"):
        return any("Podman" in part["Name"] for part in client.version().get("Components") or ())


def sweep(client: docker.APIClient, older_than: float = _ABANDONED_SECONDS) -> None:
    """Remove containers that were never started, and whose janitor died with their engine."""
    with failures_as("Docker could not list its containers"):
        for container in client.containers(all=True, filters={"label": LABEL, "status": "created"}):
            if container["Created"] <= time.time() - older_than:
                _remove(client, container["Id"])


async def prepare(
    image: str | None, *, may_fetch: bool, patience: float, progress: Callable[[str], None]
) -> DockerLauncher:
    """Connect and get the image. `patience` is how long the engine, or a registry, may take to answer."""
    client = await in_thread(lambda: connect(patience))
    try:
        recipe = docker_image.Recipe.from_environment()
        name = image or recipe.tag
        if not await in_thread(lambda: docker_image.has_image(client, name)):
            if not may_fetch:
                raise ImageMissing(f"Docker answers, but the image {name} is not there yet")
            await docker_image.fetch(client, image or recipe, patience, progress)
        await in_thread(lambda: sweep(client))
        unlimited = await in_thread(lambda: _missing_cgroups(client))
        podman = await in_thread(lambda: _is_podman(client))
    except BaseException:
        client.close()
        raise
    return DockerLauncher(client, name, unlimited, podman)
