"""Tells that there is no Docker engine without Docker's SDK, which is slow to import."""

import os

from sandbox.results import SandboxUnavailable

_USUAL_SOCKET = "/var/run/docker.sock"


def check_socket() -> None:
    """Raises SandboxUnavailable if the SDK would look for a socket that is missing. In doubt, it is asked."""
    if host := os.environ.get("DOCKER_HOST"):
        is_missing = host.startswith("unix:///") and not os.path.exists(host.removeprefix("unix://"))
    else:
        is_missing = not _may_have_context() and not os.path.exists(_USUAL_SOCKET)
    if is_missing:
        raise no_answer("No such file or directory")


def no_answer(cause: str) -> SandboxUnavailable:
    where = os.environ.get("DOCKER_HOST", "its usual socket")
    return SandboxUnavailable(f"Docker does not answer at {where} ({cause})")


def _may_have_context() -> bool:
    folders = (os.environ.get("DOCKER_CONFIG"), os.path.expanduser("~/.docker"))
    return "DOCKER_CONTEXT" in os.environ or any(
        os.path.exists(os.path.join(folder, "contexts")) for folder in folders if folder
    )
