"""Reaches the Docker engine, and words its failures."""

import contextlib
from collections.abc import Iterator

import docker
from docker.errors import APIError

from sandbox.launchers.docker_socket import no_answer
from sandbox.link import last_line
from sandbox.results import SandboxError

_REQUEST_SECONDS = 120


def connect(patience: float) -> docker.APIClient:
    """Follows DOCKER_HOST, or else the current Docker context."""
    try:
        client = docker.from_env(timeout=patience).api  # type: ignore[arg-type]
    except Exception as error:
        raise no_answer(_explain(error)) from error
    client.timeout = _REQUEST_SECONDS
    return client


@contextlib.contextmanager
def failures_as(what: str) -> Iterator[None]:
    """The SDK lets the errors of requests, urllib3, ssl and paramiko through, besides its own."""
    try:
        yield
    except SandboxError:
        raise
    except Exception as error:
        raise SandboxError(f"{what}: {_explain(error)}") from error


def _explain(error: BaseException) -> str:
    """The first cause, without the layers that wrap it."""
    while not isinstance(error, APIError) and (cause := error.__cause__ or error.__context__):
        error = cause
    text = getattr(error, "explanation", None) or getattr(error, "strerror", None) or error
    return last_line(str(text)) or type(error).__name__
