import asyncio
import fcntl
import subprocess
import sys
import time
from pathlib import Path

import pytest

import engine
from engine.errors import InfrastructureError
from engine.oracles.command import CommandBox
from engine.oracles.function import FunctionBox
from engine.oracles.oracle import Oracle
from engine.values import raises

MOODY = """
import ctypes, itertools, os, sys, time
calls = itertools.count()
def moody(mood):
    print("chatter that is no answer")
    if mood == "hang": time.sleep(600)
    if mood == "crash": ctypes.string_at(0)
    if mood == "vanish": os._exit(3)
    if mood == "exit": sys.exit(1)
    if mood == "greedy": return len(bytearray(8 * 1024**3))
    if mood == "huge": return "x" * 10**7
    if mood == "odd": return object()
    if mood == "raise": raise KeyError(mood)
    if mood == "read": return sys.stdin.read()
    if mood == "count": return next(calls)
    if mood == "environment": return dict(os.environ)
    return mood
"""
SCRIPT = """
read mood
case $mood in
  1) sleep 600;;
  2) kill -SEGV $$;;
  3) echo 'total: 7';;
  4) echo 'bad input' >&2; exit 2;;
  5) yes;;
  6) ;;
  7) echo '{"$raises": "ValueError"}';;
  *) echo "$mood";;
esac
"""


@pytest.fixture
def function(write, tmp_path):
    return FunctionBox(path=str(tmp_path / write("moody.py", MOODY)), function="moody", timeout=60)


@pytest.fixture
def command(write, tmp_path):
    return CommandBox(command=("sh", write("moody.sh", SCRIPT)), path=str(tmp_path), timeout=60)


async def failures(spec, inputs):
    found = []
    async with Oracle(spec) as oracle:
        for value in inputs:
            found.append((await oracle.ask(value)).failure)
            assert (await oracle.ask("fine")).output == "fine"
    return found


async def test_a_function_that_misbehaves_costs_one_query(function):
    crash, vanish, leave, greedy, huge, odd = await failures(
        function, ["crash", "vanish", "exit", "greedy", "huge", "odd"]
    )
    assert "Segmentation fault" in crash and "exit status 3" in vanish and "exit(1)" in leave
    assert "out of memory" in greedy and "larger than" in huge and "no JSON form" in odd


async def test_a_command_that_misbehaves_costs_one_query(command):
    crash, garbage, status, flood, silence = await failures(command, [2, 3, 4, 5, 6])
    assert "Segmentation fault" in crash and "'total: 7', which is not JSON" in garbage
    assert "status 2: bad input" in status and "more than" in flood and "nothing" in silence


async def test_a_hang_costs_one_query(function, command):
    specs = [spec.model_copy(update={"timeout": 3}) for spec in (function, command)]
    assert await asyncio.gather(*map(failures, specs, (["hang"], [1]))) == [["no answer within 3 s"]] * 2


async def test_a_raised_error_is_an_answer(function, command):
    async with Oracle(function) as python, Oracle(command) as program:
        assert (await python.ask("raise")).output == raises("KeyError")
        assert (await program.ask(7)).output == raises("ValueError")


async def test_queries_at_once_and_a_cancelled_one_get_their_own_answers(function):
    async with Oracle(function) as oracle:
        replies = await asyncio.gather(*map(oracle.ask, ["a", "read", "é"]))
        assert [reply.output for reply in replies] == ["a", "", "é"]
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(oracle.ask("hang"), 0.1)
        assert (await oracle.ask("b")).output == "b"


async def test_a_changed_answer_is_a_failure(function):
    async with Oracle(function) as oracle:
        assert (await oracle.ask("count")).output == 0
        assert (
            await oracle.ask("count")
        ).failure == "the oracle answered the same input differently: 0, then 1"


async def test_the_models_key_stays_out_under_any_name(function, monkeypatch):
    for name, value in {"OPENAI_API_KEY": "made-up", "COPY": "made-up", "RATES": "eu"}.items():
        monkeypatch.setenv(name, value)
    async with Oracle(function) as oracle:
        seen = (await oracle.ask("environment")).output
    assert seen["RATES"] == "eu" and "made-up" not in seen.values()


@pytest.mark.parametrize("change", [{"path": "/absent.py"}, {"function": "absent"}, {"python": "/absent"}])
async def test_an_oracle_that_cannot_start_is_a_failure_of_the_machinery(function, change):
    async with Oracle(function.model_copy(update=change)) as oracle:
        with pytest.raises(InfrastructureError, match=r"cannot start.*absent"):
            await oracle.ask(1)


def test_a_stuck_oracle_and_its_children_end_when_the_engine_is_killed(write, tmp_path):
    write(
        "stuck.py",
        """
        import fcntl, os
        def stuck(x):
            lock = open("lock", "w")
            fcntl.flock(lock, fcntl.LOCK_EX)  # held until this process and its child are both gone
            os.fork()
            open("started", "w").close()
            return sum(range(10**11))
        """,
    )
    spec = FunctionBox(path=str(tmp_path / "stuck.py"), function="stuck", folder=str(tmp_path), timeout=600)
    program = f"""
import asyncio
from engine.oracles.function import FunctionBox
from engine.oracles.oracle import Oracle
asyncio.run(Oracle({spec!r}).ask(1))
"""
    with subprocess.Popen([sys.executable, "-c", program], cwd=Path(engine.__file__).parents[1]) as process:
        try:
            wait_until((tmp_path / "started").exists)
            assert not is_free(tmp_path / "lock")
        finally:
            process.kill()
        wait_until(lambda: is_free(tmp_path / "lock"))


def is_free(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


async def test_a_function_that_was_edited_since_its_examples_were_drawn_is_not_asked(write, load):
    source = "def fee(n: int):\n    return n if n < 0 else {}\n"
    [task] = await asyncio.to_thread(load, write("fee.py", source.format("2 * n")) + ":fee", held_out=5)
    write("fee.py", source.format("3 * n"))
    async with Oracle(task.oracle, task.puzzle.examples) as oracle:
        for _ in range(2):
            with pytest.raises(InfrastructureError, match="has changed since the run was made"):
                await oracle.ask(-1)
    write("fee.py", source.format("n + n"))
    async with Oracle(task.oracle, task.puzzle.examples) as oracle:
        assert (await oracle.ask(4)).output == 8


async def test_among_many_inputs_a_hang_or_a_crash_costs_only_its_own(function):
    values = [*range(600), "vanish", "raise", "hang", *range(600, 700)]
    heard = []
    async with Oracle(function.model_copy(update={"timeout": 2})) as oracle:
        replies = await oracle.ask_all(values, lambda value, _: heard.append(value))
    assert [reply.output for reply in replies] == [
        *range(600),
        None,
        raises("KeyError"),
        None,
        *range(600, 700),
    ]
    assert replies[600].crashed and replies[602].timed_out and heard == values


async def test_it_gives_up_after_a_few_hangs(function):
    async with Oracle(function.model_copy(update={"timeout": 0.05})) as oracle:
        replies = await oracle.ask_all(["hang"] * 50)
    assert [reply.asked for reply in replies] == [True] * 4 + [False] * 46


async def test_a_box_that_is_declared_safe_works_on_several_inputs_at_once(write, tmp_path):
    source = """
    import os, time
    def meet(n):
        open(f"here-{n}", "w").close()
        while not all(os.path.exists(f"here-{other}") for other in range(3)):
            time.sleep(0.01)
        return n
    """
    path = str(tmp_path / write("meet.py", source))
    async with Oracle(FunctionBox(path=path, function="meet", parallel=3, timeout=60)) as oracle:
        assert [reply.output for reply in await oracle.ask_all([0, 1, 2])] == [0, 1, 2]


@pytest.mark.parametrize("outage", ["raise OSError", "return -1", "sys.exit(1)"])
async def test_the_errors_of_a_box_that_has_run_out_are_not_answers(write, tmp_path, outage):
    source = f"import sys\ncalls = []\ndef f(n):\n calls.append(n)\n if len(calls) > 20: {outage}\n return n"
    async with Oracle(FunctionBox(path=str(tmp_path / write("f.py", source)), function="f")) as oracle:
        assert [reply.output for reply in await oracle.ask_all([1, 2, 3])] == [1, 2, 3]
        with pytest.raises(InfrastructureError, match=r"quota|begun to fail"):
            await oracle.ask_all(range(100, 130))
