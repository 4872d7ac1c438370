"""What Docker and bubblewrap promise beyond a plain process."""

import socket

import pytest

from sandbox import limits
from tests.support.sandboxes import one

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module", params=["bubblewrap", "docker"])
def launcher(request):
    return request.param


async def test_a_scratch_folder_that_resists_wiping_is_replaced(pool):
    assert (await one(pool, "for _ in range(1100): os.mkdir('d'); os.chdir('d')")).status == "value"


@pytest.mark.parametrize("content", ["b'x' * 2**20", "b''"])
async def test_the_scratch_folder_is_small(pool, content):
    count = 64 if len(content) > 3 else 5000
    outcome = await one(
        pool, f"for n in range({count}): open(str(n), 'wb', 0).write({content})\ntime.sleep(60)"
    )
    assert "No space left" in outcome.message or "scratch folder" in outcome.message


@pytest.mark.parametrize(
    "attempt",
    [
        "import resource; resource.prlimit(1, resource.RLIMIT_NOFILE, (3, 3))",
        "os.setpriority(os.PRIO_PROCESS, 1, 19)",
        "os.sched_setaffinity(1, {0})",
        "open('/proc/1/mem', 'rb')",
        "os.open('/proc/1/fd/3', os.O_RDWR)",
        "open('/proc/1/oom_score_adj', 'w')",
        "os.chmod('/tmp', 0)",
        "os.memfd_create('x')",
        *(f"open('{folder}/left', 'w')" for folder in ("", "/dev", "/dev/shm", "/dev/mqueue", "/usr/lib")),
    ],
)
async def test_nothing_that_outlasts_a_candidate_can_be_changed(pool, attempt):
    assert (await one(pool, attempt)).error_type in ("PermissionError", "OSError", "FileNotFoundError")


async def test_it_has_no_privileges(pool):
    outcome = await one(pool, "return os.getuid(), open('/proc/self/status').read()")
    user, status = outcome.value
    assert user == limits.NOBODY
    for line in ("CapEff:\t0000000000000000", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1"):
        assert line in status


async def test_a_file_outside_can_be_neither_read_nor_written(pool, tmp_path):
    file = tmp_path / "runs.db"
    file.write_text("mine")
    for body in ("return open(x).read()", "open(x, 'w').write('theirs')"):
        assert (await one(pool, body, str(file))).error_type == "FileNotFoundError"
    assert file.read_text() == "mine"


async def test_a_listener_on_loopback_cannot_be_reached(pool):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        body = "import socket; socket.create_connection(('127.0.0.1', x), 5)"
        outcome = await one(pool, body, listener.getsockname()[1])
        assert outcome.error_type in ("PermissionError", "ConnectionRefusedError")
        with pytest.raises(BlockingIOError):
            listener.accept()
    routes = await one(pool, "return open('/proc/net/route').readlines()[1:]")
    assert routes.value == []
