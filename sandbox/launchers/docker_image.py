"""Pulls an image, or builds the default one: a Python image plus numpy and scipy."""

import asyncio
import hashlib
import io
import json
import os
import re
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import docker
from docker.credentials import StoreError
from docker.errors import APIError, DockerException, ImageNotFound

from sandbox.launchers.docker_engine import failures_as
from sandbox.link import last_line
from sandbox.results import SandboxError
from sandbox.threads import in_thread

DEFAULT_BASE = "python:3.12-slim"
_PACKAGES = ("numpy>=2,<3", "scipy>=1.13,<2")
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")

# The official images ship no bytecode, and a container with a read-only root cannot cache any.
_COMPILE = "import compileall, os; compileall.compile_dir(os.path.dirname(os.__file__), quiet=2)"

_STALL_SECONDS = 600


class Report:
    """Carries progress from the thread that fetches to the event loop, and puts off the loop's deadline."""

    def __init__(self, progress: Callable[[str], None], deadline: asyncio.Timeout, patience: float) -> None:
        self.loop = asyncio.get_running_loop()
        self.progress = progress
        self.deadline = deadline
        self.patience = patience
        self.abandoned = False

    def __call__(self, text: str = "", *, awaiting_registry: bool = False) -> None:
        if self.abandoned:
            raise SandboxError("abandoned")  # dropping the request stops the engine's work too
        self.loop.call_soon_threadsafe(
            self.deliver, text, self.patience if awaiting_registry else _STALL_SECONDS
        )

    def deliver(self, text: str, seconds: float) -> None:
        if not self.abandoned and not self.deadline.expired():
            self.deadline.reschedule(self.loop.time() + seconds)
            if text:
                self.progress(text)


@dataclass(frozen=True)
class Recipe:
    base: str = DEFAULT_BASE
    wheels: Path | None = None  # install from this folder, with no network

    @classmethod
    def from_environment(cls) -> "Recipe":
        wheels = os.environ.get("RULEHUNT_DOCKER_WHEELS")
        return cls(os.environ.get("RULEHUNT_DOCKER_BASE") or DEFAULT_BASE, Path(wheels) if wheels else None)

    @property
    def tag(self) -> str:
        """Changes with what the image holds, so that an upgrade builds a new one."""
        return f"rulehunt-sandbox:{hashlib.sha256(repr((self.base, _PACKAGES)).encode()).hexdigest()[:12]}"

    @property
    def dockerfile(self) -> str:
        pip = "python3 -m pip install --no-cache-dir --disable-pip-version-check --only-binary :all:"
        source = "--no-index --find-links /wheels" if self.wheels else "--retries 1 --timeout 10"
        steps = [
            f"FROM {self.base}",
            "USER 0",
            "ARG PIP_BREAK_SYSTEM_PACKAGES=1",  # for a distribution's Python; older pips refuse the flag
            *(["COPY wheels /wheels"] if self.wheels else []),
            f"RUN {json.dumps(['python3', '-c', _COMPILE])}",
            f"RUN {json.dumps([*pip.split(), *source.split(), *_PACKAGES])}",
        ]
        return "\n".join(steps) + "\n"


def has_image(client: docker.APIClient, image: str) -> bool:
    with failures_as(f"Docker cannot use the image {image}"):
        try:
            client.inspect_image(image)  # type: ignore[no-untyped-call]
        except ImageNotFound:
            return False
    return True


async def fetch(
    client: docker.APIClient, wanted: str | Recipe, patience: float, progress: Callable[[str], None]
) -> None:
    """Pull a named image or build a recipe. A registry gets `patience` seconds for its first answer."""
    try:
        async with asyncio.timeout(_STALL_SECONDS) as deadline:
            report = Report(progress, deadline, patience)
            if isinstance(wanted, str):
                await in_thread(lambda: _pull(client, wanted, report))
            else:
                await in_thread(lambda: _build(client, wanted, report))
    except TimeoutError:
        raise SandboxError("Docker could not fetch its image: the download makes no progress") from None
    finally:
        report.abandoned = True


def _pull(client: docker.APIClient, image: str, report: Report) -> None:
    report(f"Pulling {image}", awaiting_registry=True)
    downloaded: dict[str, int] = {}
    shown = 0
    with failures_as(f"Docker could not pull {image}"):
        for event in _pulling(client, image):
            if "error" in event:
                raise RuntimeError(event["error"])
            if event.get("status") == "Downloading":
                downloaded[event["id"]] = event.get("progressDetail", {}).get("current", 0)
            megabytes = sum(downloaded.values()) // 2**20
            if megabytes >= shown + 5:
                shown = megabytes
                report(f"Pulling {image}: {megabytes} MB so far")
            elif not event.get("status", "").startswith("Retrying"):
                report()
    report(f"Pulled {image}")


def _pulling(client: docker.APIClient, image: str) -> Any:
    try:
        return client.pull(image, stream=True, decode=True)
    except APIError:
        raise
    except (
        StoreError,
        DockerException,
    ):  # a credential helper is missing or broken; a public image needs none
        return client.pull(image, stream=True, decode=True, auth_config={})


def _build(client: docker.APIClient, recipe: Recipe, report: Report) -> None:
    if recipe.wheels and not any(recipe.wheels.glob("*.whl")):
        raise SandboxError(f"RULEHUNT_DOCKER_WHEELS names {recipe.wheels}, which holds no wheels")
    if not has_image(client, recipe.base):
        _pull(client, recipe.base, report)
    report(f"Building {recipe.tag} from {recipe.base}, numpy and scipy. This happens once.")
    said = ""
    with failures_as(f"Docker could not build {recipe.tag}"), tempfile.TemporaryFile() as context:
        with tarfile.open(fileobj=context, mode="w") as archive:
            _fill_context(archive, recipe)
        context.seek(0)
        # The base is here already, so the build needs no login. The SDK has no switch for that: it would ask
        # every credential helper in the user's configuration, and fail if one is missing.
        vars(client)["_set_auth_headers"] = lambda headers: None
        events = client.build(fileobj=context, custom_context=True, tag=recipe.tag, forcerm=True, decode=True)
        for event in events:
            if "error" in event:
                raise RuntimeError(said or event["error"])
            line = last_line(_COLOUR_CODES.sub("", event.get("stream", ""))).strip()
            if line and not line.startswith(("--->", "Removing")):
                # Its output and its errors arrive in any order, so the cause need not be the last line.
                said = said if said.startswith("ERROR") and not line.startswith("ERROR") else line
                report(f"Building {recipe.tag}: {line[:80]}")
    report(f"Built {recipe.tag}")


def _fill_context(archive: tarfile.TarFile, recipe: Recipe) -> None:
    dockerfile = recipe.dockerfile.encode()
    entry = tarfile.TarInfo("Dockerfile")
    entry.size = len(dockerfile)
    archive.addfile(entry, io.BytesIO(dockerfile))
    for wheel in sorted(recipe.wheels.glob("*.whl")) if recipe.wheels else ():
        archive.add(wheel.resolve(), f"wheels/{wheel.name}")
