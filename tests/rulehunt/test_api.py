import json
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import rulehunt
from app.cli.parser import parse
from engine.settings import Settings, make_settings
from engine.settings.variants import variants
from rulehunt._command import flags
from rulehunt._task_files import function_file, pairs_file
from tests.support.model_server import ModelServer, Say, program
from tests.support.runs import query, start_rulehunt, wait_until

HILL_CLIMB = Path(__file__).parents[2] / "examples/hill_climb.py"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_keywords_give_the_settings_that_they_name():
    options = {"name": "-x y", "stream": False, "terse": True, "temperature": 0, "sample": None}
    options |= {"methods": ["evolve", "sample"], "extra_body": {"a": [1, 2]}}
    vary = {"model": ["a,b", "c"], "reasoning_effort": [None, "low"], "elitism": [True]}
    parsed = vars(parse(["run", *flags({**options, "vary": vary})]))
    settings = make_settings({key: value for key, value in parsed.items() if key in Settings.model_fields})
    assert settings.model_copy(update={"vary": ()}) == make_settings(options)
    assert variants(settings)[0] == {"model": "a,b", "reasoning_effort": None, "elitism": True}


def test_pairs_may_come_from_arrays_and_dicts():
    from_array = pairs_file(np.array([[1, 2], [3, 4]]), Path("runs.db"))
    assert from_array == pairs_file({1: 2, 3: 4}, Path("runs.db"))
    assert json.loads(Path(from_array).read_text().splitlines()[1]) == {"input": 3, "output": 4}


def test_a_closure_travels_with_hints_that_were_text(monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    rate = 3

    def fee(amount: "Path") -> "int":
        return rate * amount

    file, name = function_file(fee, Path("runs.db")).split(":")
    loaded = runpy.run_path(file)[name]
    assert (loaded(2), loaded.__annotations__) == (6, {"amount": Path, "return": int})


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("table.csv", "use rulehunt.run"),
        ([(1, 2)], "at least two pairs"),
        ([(1, 2), (1, 2, 3)], "pair 2 must be an input and an output"),
        (["ab", "cd"], "pair 1 must be"),
        ([(1, 2), (2, {3})], "pair 2: a set is no JSON value"),
        (lambda x, lock=threading.Lock(): x, "cannot be sent to another process"),  # noqa: B008
    ],
)
def test_find_refuses_what_it_cannot_use(source, cause):
    with pytest.raises(rulehunt.Error, match=cause):
        rulehunt.find(source)


def test_the_commands_complaint_is_raised():
    with pytest.raises(rulehunt.Error, match=r"^unknown arguments: --modle"):
        rulehunt.run("functions", modle="a")


def test_a_method_of_ones_own_outlives_an_interrupt_and_a_kill_and_pays_once(tmp_path):
    for name in ("app", "engine", "sandbox"):
        Path(f"{name}.py").write_text("")
    Path("mine.py").write_text(f"print('noise')\n{HILL_CLIMB.read_text()}")
    release, never, database = threading.Event(), threading.Event(), tmp_path / "runs.db"

    def script(call):
        source = f"def solve(x):\n    return 2 * x + {1 if call.number > 6 else -call.number}"
        return Say(
            program(source), hold=release if call.number <= 2 else never if call.number in (5, 6) else None
        )

    with ModelServer(script) as server:
        options = {**server.settings, "name": "x", "method": "mine.py:hill_climb", "sandbox": "process"}
        code = f"import rulehunt; rulehunt.find([(n, 2 * n + 1) for n in range(9)], **{options})"
        with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as caller:
            wait_until(lambda: len(server.calls) == 2)
            caller.send_signal(signal.SIGINT)
            assert any(line.startswith("Pausing") for line in caller.stderr)
            release.set()
            assert "KeyboardInterrupt" in caller.stderr.read()
        assert query(database, "SELECT status, tokens FROM jobs") == [("paused", 240)]

        with start_rulehunt(tmp_path, "resume", "x") as engine:
            wait_until(lambda: len(server.calls) == 6)
            engine.kill()
        (elsewhere := tmp_path / "elsewhere").mkdir()
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(elsewhere)
            [job] = rulehunt.run(name="x", resume=True, db=database, progress=False).jobs
    assert (job.solved, job.model_calls, len(server.calls)) == (True, 6, 8)  # two were in flight at the kill
