import socket
from contextlib import nullcontext

import pytest

from sandbox import choose
from sandbox.choose import open_sandbox
from sandbox.launchers import docker_socket
from sandbox.results import SandboxUnavailable
from tests.support.sandboxes import require


@pytest.fixture(autouse=True)
def no_docker(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")


@pytest.fixture
def no_bubblewrap(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


async def refusal(kind, **options):
    with pytest.raises(SandboxUnavailable) as raised:
        async with open_sandbox(kind, **options):
            pass
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("trusted", [False, True])
async def test_without_docker_auto_takes_bubblewrap(trusted):
    require("bubblewrap")
    said = []
    async with open_sandbox("auto", trusted=trusted, progress=said.append) as pool:
        assert pool.info.kind == "bubblewrap"
    assert said[0].startswith("Using bubblewrap. Docker does not answer")


async def test_with_neither_only_trusted_programs_run(no_bubblewrap):
    async with open_sandbox("auto", trusted=True) as pool:
        assert pool.info.kind == "process"
    assert "install bubblewrap" in await refusal("auto", trusted=False)


async def test_a_sandbox_that_was_asked_for_is_never_swapped(no_bubblewrap):
    assert "Start Docker" in await refusal("docker", trusted=True)
    assert "Start Docker" in await refusal("auto", trusted=True, image="any")
    assert "install the bubblewrap package" in await refusal("bubblewrap", trusted=True)


async def test_the_complaint_of_a_bubblewrap_that_cannot_run_is_passed_on(no_bubblewrap, tmp_path):
    require("bubblewrap")
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n"
    )
    (tmp_path / "bwrap").chmod(0o755)
    assert "uid map: Permission denied" in await refusal("auto", trusted=False)


async def test_an_engine_that_hangs_is_given_up_on(no_bubblewrap, monkeypatch):
    monkeypatch.setattr(choose, "_HURRIED", 0.1)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        said = []
        async with open_sandbox("auto", trusted=True, progress=said.append):
            assert "timed out" in said[0]


@pytest.mark.parametrize("has_context", [False, True])
def test_a_missing_socket_settles_it_unless_a_context_may_name_another(has_context, monkeypatch, tmp_path):
    for name in ("DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CONFIG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(docker_socket, "_USUAL_SOCKET", str(tmp_path / "none"))
    if has_context:
        (tmp_path / ".docker" / "contexts").mkdir(parents=True)
    with nullcontext() if has_context else pytest.raises(SandboxUnavailable, match="at its usual socket"):
        docker_socket.check_socket()
