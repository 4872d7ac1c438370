"""What every launcher does with awkward and hostile programs."""

import pytest

from sandbox import limits
from sandbox.results import Outcome, SandboxError
from tests.support.sandboxes import KINDS, eventually, named, naming, new_name, one, run

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module", params=KINDS)
def launcher(request):
    return request.param


def statuses(execution):
    return [outcome.status for outcome in execution.outcomes]


@pytest.mark.parametrize(
    "stall",
    [
        "while True: pass",
        "sum(range(10**12))",
        "signal.setitimer(signal.ITIMER_PROF, 0); sum(range(10**12))",
        "time.sleep(600)",
        "while True: print(end='.'); time.sleep(0.01)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
        "os.wait() if os.fork() else sum(range(10**12))",
    ],
)
async def test_a_stall_times_out_and_keeps_earlier_results(pool, stall):
    execution = await run(pool, f"if x == 1:\n    {stall}\nreturn x", [0, 1, 2], timeout=0.15)
    assert statuses(execution) == ["value", "timeout", "timeout"]


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("sys.exit(3)", "exception", "SystemExit: 3"),
        ("exit(3)", "exception", "SystemExit: 3"),
        ("raise KeyboardInterrupt", "exception", "KeyboardInterrupt"),
        ("os._exit(0)", "crash", "exit code 0"),
        ("import ctypes; ctypes.string_at(0)", "crash", "Segmentation fault"),
        ("os.abort()", "crash", "Abort"),
        ("os.closerange(0, 64)", "crash", "ended its process"),
        ("input()", "exception", "EOFError"),
        ("solve(x)", "exception", "RecursionError"),
        ("bytearray(3 * 2**30)", "memory", "out of memory"),
        ("hog = [bytes(2**26) for _ in range(48)]", "memory", "out of memory"),
        ("raise ValueError('\\ud800' + 'x' * 10**6)", "exception", "ValueError: \\ud800xx"),
        ("a = []; a.append(a); return a", "bad_value", "contains itself"),
        ("return eval('[' * 100 + ']' * 100)", "bad_value", "deep"),
        ("return [[0] * 10**5] * 10**5", "bad_value", "larger"),
        ("return object()", "bad_value", "type object"),
    ],
)
async def test_a_failure_costs_only_its_own_input(pool, body, status, words):
    first, second, third = (await run(pool, f"if x == 1:\n    {body}\nreturn x", [0, 1, 2])).outcomes
    assert (first, third) == (Outcome("value", 0), Outcome("value", 2))
    assert second.status == status
    assert words in second.message
    assert len(second.message.encode()) < 2000


async def test_odd_values_come_back_as_strict_json(pool):
    outcome = await one(pool, "return float('nan'), 2**20000, '\\ud800', {3, 1}")
    assert outcome.value == [{"$float": "nan"}, {"$int": hex(2**20000)}, {"$str": "\\ud800"}, [1, 3]]
    assert outcome.had_tuple


async def test_inputs_arrive_as_json_would_give_them(pool):
    execution = await run(pool, "return repr(x)", [(1, (2,)), {"$float": "inf"}, {"a": "é"}, 40, 1.0, True])
    assert [o.value for o in execution.outcomes] == ["[1, [2]]", "inf", "{'a': 'é'}", "40", "1.0", "True"]


async def test_large_inputs_and_results_pass_whole(pool):
    inputs = [list(range(100_000)), "é" * 300_000]
    assert [outcome.value for outcome in (await run(pool, "return x", inputs)).outcomes] == inputs


async def test_the_results_of_one_candidate_are_capped(pool):
    found = statuses(await run(pool, "return 'x' * 900_000", range(25)))
    assert found == ["value"] * 18 + ["bad_value"] * 7


async def test_a_flood_of_output_is_capped_and_disturbs_nothing(pool):
    body = """
        for _ in range(200):
            print('R["value",7,"","",false]' * 1000)
            os.write(1, b'x' * 10**5)
            os.write(2, b'x' * 10**5)
        return x
    """
    execution = await run(pool, body, [1, 2])
    assert [outcome.value for outcome in execution.outcomes] == [1, 2]
    assert len(execution.printed) == limits.MAX_PRINTED


@pytest.mark.parametrize(
    "printing",
    [
        "sys.stdout.buffer.write('é'.encode())",
        "sys.stdout.reconfigure(encoding='utf-8'); print(end='é')",
        "import io; sys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8'); print(end='é', flush=True)",
        "print(end='é'); sys.stdout.close()",
        "[print(end='') for _ in range(10_000)]; print(end='é')",
    ],
)
async def test_standard_output_is_an_ordinary_stream(pool, printing):
    execution = await run(pool, f"{printing}\nreturn x", [1, 2])
    assert execution.outcomes == (Outcome("value", 1), Outcome("value", 2))
    assert execution.printed == "éé"


async def test_what_was_printed_survives_a_crash(pool):
    assert (await run(pool, "print('so far', '\\udfff'); os.abort()")).printed == "so far \\udfff\n"


async def test_scribbling_on_every_descriptor_spoils_only_its_own_result(pool):
    body = """
        for descriptor in range(64):
            try:
                os.write(descriptor, b'R\\x80\\x04K\\x01.\\n' * 3)
            except OSError:
                pass
    """
    assert (await one(pool, body)).status == "bad_value"


async def test_no_input_sees_what_was_done_to_another(pool):
    row = [1]
    body = "x[0].append(2); seen.append(1); return x, len(seen)"
    execution = await run(pool, body, [[row, row]] * 2, top="seen = []\n")
    assert [outcome.value for outcome in execution.outcomes] == [[[[1, 2], [1]], 1]] * 2
    assert row == [1]


async def test_changed_builtins_last_for_one_input(pool):
    body = "import builtins as b\nsize = len(x)\nb.len = b.sorted = b.isinstance = None\nreturn size"
    assert [outcome.value for outcome in (await run(pool, body, ["a", "ab"])).outcomes] == [1, 2]


async def test_a_slow_top_level_is_not_repeated_until_time_runs_out(pool):
    top = "import time\nuntil = time.process_time() + 0.02\nwhile time.process_time() < until: pass\n"
    assert set(statuses(await run(pool, "return x", range(100), timeout=0.5, top=top))) == {"value"}


async def test_the_same_program_and_input_give_the_same_result(pool):
    body = "import random\nreturn random.random(), hash('a'), __name__"
    outcomes = (await run(pool, body, [0, 0])).outcomes + (await run(pool, body)).outcomes
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert outcomes[0].value[2] != "__main__"


async def test_a_traceback_shows_only_the_program(pool):
    source = "def half(x):\n    return 1 / x\n\ndef solve(x):\n    return half(x)\n"
    (outcome,) = (await pool.run(source, "solve", [0], 5)).outcomes
    assert outcome.error_type == "ZeroDivisionError"
    assert outcome.message.split("\n")[:2] == [
        "line 5, in solve: return half(x)",
        "line 2, in half: return 1 / x",
    ]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def solve(x:", "SyntaxError"),
        ("x = '\ud800'", "UnicodeEncodeError"),
        ("\0", "null bytes"),
        ("import no_such_module", "ModuleNotFoundError"),
        ("def a(x): pass\ndef b(x): pass", "no function solve"),
        ("", "no function solve"),
    ],
)
async def test_a_program_that_does_not_load_has_no_error_type(pool, source, words):
    outcomes = (await pool.run(source, "solve", [0, 1], 5)).outcomes
    assert [(o.status, o.error_type, words in o.message) for o in outcomes] == [("exception", "", True)] * 2


async def test_the_only_function_is_used_whatever_its_name(pool):
    source = "from math import floor\nclass C:\n    def m(self): pass\ndef other(x): return floor(x)"
    assert (await pool.run(source, "solve", [1.5, 2.5], 5)).outcomes == (
        Outcome("value", 1),
        Outcome("value", 2),
    )


async def test_a_thread_with_a_deep_stack_works(pool):
    body = """
        import threading
        threading.stack_size(256 * 2**20)
        found = []
        thread = threading.Thread(target=lambda: found.append(x))
        thread.start(); thread.join()
        return found
    """
    assert (await one(pool, body, 5)).value == [5]


async def test_cpu_time_is_reported(pool):
    execution = await run(pool, "while time.process_time() < 0.1: pass")
    assert 0.08 < execution.cpu_seconds < 0.3


async def test_a_burst_of_forks_is_stopped(pool):
    name = new_name()
    body = """
        for _ in range(100):
            if not os.fork():
                time.sleep(120)
                os._exit(0)
        time.sleep(120)
    """
    outcome = await one(pool, body, top=naming(name))
    causes = ("BlockingIOError", "processes and threads", "out of memory")  # whichever limit comes first
    assert any(cause in outcome.message for cause in causes)
    await eventually(lambda: not named(name))


async def test_memory_is_limited_across_processes(pool):
    body = """
        import mmap
        shared = mmap.mmap(-1, 48 * 2**20)
        for _ in range(31):
            if not os.fork():
                break
        sum(shared[at] for at in range(0, len(shared), 4096))
        time.sleep(120)
    """
    assert (await one(pool, body)).status == "memory"


async def test_a_child_left_behind_dies(pool):
    name = new_name()
    body = """
        ready, tell = os.pipe()
        if not os.fork():
            os.setsid()
            if not os.fork():
                os.write(tell, b'!')
                time.sleep(120)
            os._exit(0)
        return os.read(ready, 1).decode()
    """
    assert (await one(pool, body, top=naming(name))).value == "!"
    await one(pool, "pass")
    assert not named(name)


async def test_files_are_gone_for_the_next_candidate(pool):
    body = "os.mkdir('a'); os.symlink('a', 'link'); open('a/b', 'w').write(x); return open('link/b').read()"
    assert (await one(pool, body, "kept")).value == "kept"


async def test_killing_its_parent(pool):
    body = "for name in x: os.kill(os.getppid(), getattr(signal, name))\nreturn 'no effect'"
    signals = ["SIGKILL", "SIGINT", "SIGTERM", "SIGSTOP"]
    if pool.info.kind != "process":
        assert (await one(pool, body, signals)).value == "no effect"
        return
    with pytest.raises(SandboxError, match="failed 3 times"):
        await one(pool, body, signals[:1])
