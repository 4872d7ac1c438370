"""Images, container settings and remote engines, on the private engine of .ci/with-docker."""

import asyncio
import contextlib
import io
import os
import shutil
import socket
import ssl
import subprocess
import uuid

import docker
import pytest

from sandbox import choose, limits
from sandbox.choose import open_sandbox
from sandbox.launchers import docker as launcher
from sandbox.launchers.docker_image import Recipe
from sandbox.results import Outcome, SandboxUnavailable
from tests.support.sandboxes import eventually, lacking, opened, require

ECHO = "def solve(x): return x"
MANAGED_BY_THE_SYSTEM = "import os; open(os.path.dirname(os.__file__) + '/EXTERNALLY-MANAGED', 'w')"


@pytest.fixture
def client(image):
    with contextlib.closing(docker.from_env().api) as client:
        yield client


@pytest.fixture
def label(monkeypatch):
    monkeypatch.setattr(launcher, "LABEL", uuid.uuid4().hex)
    return {"label": launcher.LABEL}


def new_reference():
    return f"{os.environ['RULEHUNT_TEST_REGISTRY']}/python:{uuid.uuid4().hex}"


def only_in_registry(client, image, code="pass"):
    """An image with a layer of its own, which the engine has to download."""
    name = new_reference()
    step = f"""RUN ["python3", "-c", "open('/mark', 'w').write('{name}'); {code}"]"""
    list(client.build(fileobj=io.BytesIO(f"FROM {image}\n{step}\nVOLUME /data".encode()), tag=name, rm=True))
    assert "error" not in client.push(name)
    client.remove_image(name)
    return name


async def test_a_missing_image_is_pulled_with_progress(client, image, label):
    name, said = only_in_registry(client, image), []
    async with open_sandbox("auto", trusted=True, image=name, size=1, progress=said.append) as pool:
        source = "def solve(x): return open(*x).read()"
        mark, volume = (await pool.run(source, "solve", [["/mark"], ["/data/left", "w"]], 5)).outcomes
        (container,) = client.containers(filters=label)
    assert mark.value == name
    assert "Read-only" in volume.message
    assert container["Mounts"] == []
    assert (said[0], said[-1]) == (f"Pulling {name}", f"Pulled {name}")


async def test_the_default_image_is_built_once_and_then_preferred(client, image, monkeypatch):
    monkeypatch.setenv("RULEHUNT_DOCKER_BASE", only_in_registry(client, image, MANAGED_BY_THE_SYSTEM))
    monkeypatch.setenv("RULEHUNT_DOCKER_WHEELS", os.environ["RULEHUNT_TEST_WHEELS"])
    source = (
        "import numpy as np\nfrom scipy import ndimage\ndef solve(x): return ndimage.label(np.array(x))[0]"
    )
    said = []
    async with open_sandbox("auto", trusted=False, size=1, progress=said.append) as pool:
        assert (pool.info.kind, pool.info.modules) == ("docker", ("numpy", "scipy"))
        assert (await pool.run(source, "solve", [[[5, 0, 5]]], 5)).outcomes == (
            Outcome("value", [[1, 0, 2]]),
        )
    assert said[0].startswith("Pulling")
    assert said[-1] == f"Built {Recipe.from_environment().tag}"
    said.clear()
    monkeypatch.setattr(choose, "_HURRIED", 60)
    async with open_sandbox("auto", trusted=True, size=1, progress=said.append) as pool:
        assert (pool.info.kind, said) == ("docker", [])


async def test_a_build_that_fails_says_why_and_leaves_no_image(client, image, monkeypatch, tmp_path):
    (tmp_path / "other-1-py3-none-any.whl").touch()
    client.tag(image, name := new_reference())
    monkeypatch.setenv("RULEHUNT_DOCKER_BASE", name)
    monkeypatch.setenv("RULEHUNT_DOCKER_WHEELS", str(tmp_path))
    with pytest.raises(
        SandboxUnavailable, match=r"could not build .* No matching distribution found for numpy"
    ):
        async with open_sandbox("docker", trusted=False):
            pass
    assert not client.images(Recipe.from_environment().tag)


@pytest.mark.parametrize("registry", ["lacks the image", "never answers"])
async def test_auto_falls_on_to_bubblewrap_and_says_so(image, monkeypatch, registry):
    require("bubblewrap")
    said = []
    with socket.create_server(("127.0.0.1", 0)) as silent:
        base = new_reference()
        if registry == "never answers":
            base = f"127.0.0.1:{silent.getsockname()[1]}/python:base"
            monkeypatch.setattr(choose, "_BRIEF", 2)
        monkeypatch.setenv("RULEHUNT_DOCKER_BASE", base)
        async with open_sandbox("auto", trusted=False, size=1, progress=said.append) as pool:
            assert pool.info.kind == "bubblewrap"
    assert said[-1].startswith("Using bubblewrap. Docker could not")


async def test_the_built_in_search_never_waits_for_a_download(image, monkeypatch):
    monkeypatch.setenv("RULEHUNT_DOCKER_BASE", new_reference())
    monkeypatch.setattr(choose, "_HURRIED", 60)
    said = []
    async with open_sandbox("auto", trusted=True, size=1, progress=said.append) as pool:
        assert pool.info.kind != "docker"
    assert len(said) == 1
    assert "is not there yet" in said[0]


async def test_a_named_image_that_cannot_be_used_is_refused_in_one_line(client, label):
    empty = new_reference()
    client.import_image_from_data(bytes(10240), *empty.rsplit(":", 1))
    for name, words in (
        (new_reference(), "could not pull"),
        ("Not An Image", "cannot use"),
        (empty, "no Python"),
    ):
        with pytest.raises(SandboxUnavailable, match=words) as refusal:
            async with open_sandbox("auto", trusted=True, image=name):
                pass
        assert "\n" not in str(refusal.value)
        assert "Start Docker" not in str(refusal.value)
    assert not client.containers(all=True, filters=label)


async def test_the_engine_holds_the_container_to_its_limits(client, label):
    async with opened("docker"):
        (container,) = client.containers(filters=label)
        settings = client.inspect_container(container)["HostConfig"]
    assert not client.containers(all=True, filters=label)
    assert container["Mounts"] == []
    assert (settings["NetworkMode"], settings["ReadonlyRootfs"], settings["CapDrop"]) == (
        "none",
        True,
        ["ALL"],
    )
    assert settings["Memory"] == settings["MemorySwap"] > limits.MEMORY_BYTES
    assert (settings["PidsLimit"], settings["NanoCpus"]) == (limits.MAX_TASKS, 10**9)


async def test_an_engine_without_cgroups_is_not_asked_for_a_cpu_limit(client, label, monkeypatch):
    monkeypatch.setattr(docker.APIClient, "info", lambda _: {"CpuCfsQuota": False, "MemoryLimit": False})
    async with opened("docker") as pool:
        (container,) = client.containers(filters=label)
        assert client.inspect_container(container)["HostConfig"]["NanoCpus"] == 0
    assert "no cgroup for memory or CPU" in pool.info.detail


async def test_a_container_that_was_never_started_is_swept_once_it_is_old(client, image, label):
    async with opened("docker") as pool:
        client.create_container(image, ["python3"], labels={label["label"]: ""})
        launcher.sweep(client)
        assert len(client.containers(all=True, filters=label)) == 2
        launcher.sweep(client, older_than=0)
        assert [found["State"] for found in client.containers(all=True, filters=label)] == ["running"]
        assert (await pool.run(ECHO, "solve", [1], 5)).outcomes == (Outcome("value", 1),)


def server_tls(folder):
    if not shutil.which("openssl"):
        lacking("needs openssl")
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    command += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    shutil.copy(folder / "cert.pem", folder / "ca.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context


@pytest.mark.parametrize("tls", [False, True])
async def test_a_remote_engine_works(client, label, monkeypatch, tmp_path, tls):
    path = os.environ["DOCKER_HOST"].removeprefix("unix://")

    async def copy(reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while chunk := await reader.read(4096):
                writer.write(chunk)

    async def forward(reader, writer):
        engine_reader, engine_writer = await asyncio.open_unix_connection(path)
        await asyncio.gather(copy(reader, engine_writer), copy(engine_reader, writer))

    server = await asyncio.start_server(forward, "127.0.0.1", 0, ssl=server_tls(tmp_path) if tls else None)
    monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"):  # requests prefers these to Docker's own
        monkeypatch.delenv(name, raising=False)
    if tls:
        monkeypatch.setenv("DOCKER_TLS_VERIFY", "1")
        monkeypatch.setenv("DOCKER_CERT_PATH", str(tmp_path))
    async with opened("docker") as pool:
        for value in (1, "x" * 500_000, 2):
            assert (await pool.run(ECHO, "solve", [value], 5)).outcomes == (Outcome("value", value),)
    await eventually(lambda: not client.containers(all=True, filters=label))
    server.close()


@pytest.mark.filterwarnings("ignore:docker-credential")
async def test_a_missing_credential_helper_stops_neither_a_pull_nor_a_build(
    client, image, monkeypatch, tmp_path
):
    monkeypatch.setenv("RULEHUNT_DOCKER_BASE", only_in_registry(client, image))
    monkeypatch.setattr(Recipe, "dockerfile", property(lambda recipe: f"FROM {recipe.base}\nUSER 0\n"))
    (tmp_path / "config.json").write_text('{"credsStore": "not-installed"}')
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    async with open_sandbox("docker", trusted=False, size=1) as pool:
        assert (await pool.run(ECHO, "solve", [1], 5)).outcomes == (Outcome("value", 1),)
