"""Each way that a run can stop: its status, its jobs, its exit code, and what a resume then does."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from app.cli.main import main
from engine.running.process import ECHO_SECONDS
from tests.support import rigged
from tests.support.runs import query, wait_until

ALL_WORK = [f"t{task} {step}" for task in (1, 2, 3) for step in range(3)]


class Lab:
    """Three tasks, of which two run at once. Engines are processes; orders come from this one."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys, self.engines = folder, capsys, []
        (folder / "tasks").mkdir()
        for number in (1, 2, 3):
            pairs = [{"input": [[number, other]], "output": [[number, other]]} for other in (0, 5, 6)]
            (folder / f"tasks/t{number}.json").write_text(json.dumps({"train": pairs[:2], "test": pairs[2:]}))

    def engine(self, *arguments):
        with open("stderr.log", "a") as log:
            command = [sys.executable, "-P", rigged.__file__, *arguments, "--json"]
            self.engines.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True))
        return self.engines[-1]

    def start(self):
        options = ["--name", "r", "--concurrency", "2", "--sandbox", "process"]
        engine = self.engine("run", "tasks", "-m", "stepwise", *options)
        wait_until(lambda: len(self.work()) >= 2)
        return engine

    def order(self, *arguments, code=0):
        self.capsys.readouterr()
        assert main(arguments) == code
        return self.capsys.readouterr()

    def state(self):
        return summary(self.order("show", "r", "--json").out)

    def work(self):
        return sorted(Path("work.log").read_text().splitlines()) if Path("work.log").exists() else []


def summary(text):
    document = json.loads(text)
    return document["status"], [job["status"] for job in document["jobs"]]


def ending(engine):
    out, _ = engine.communicate(timeout=120)
    return engine.returncode, *summary(out)


def touch(*names):
    for name in names:
        Path(name).touch()


@pytest.fixture
def lab(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path, capsys)
    yield lab
    for engine in lab.engines:
        engine.kill()
        engine.communicate()


def gates_closed(count):
    wait_until(lambda: len(list(Path().glob("suspended-*"))) >= count)


def test_a_run_whose_jobs_all_end_is_finished(lab):
    touch("go-all")
    assert ending(lab.start()) == (0, "finished", ["finished"] * 3)


def test_failed_jobs_stay_in_the_totals_and_resume_retries_only_them_without_redoing_work(lab):
    touch("go-all", "crash-t1", "outage-t2", "skip-t3")
    assert ending(lab.start()) == (1, "finished", ["crashed", "infrastructure_error", "skipped"])
    assert [job["solved"] for job in json.loads(lab.order("show", "r", "--json").out)["jobs"]] == [None] * 3
    for fault in ("crash-t1", "outage-t2", "skip-t3"):
        Path(fault).unlink()
    assert ending(lab.engine("run", "--resume", "--name", "r")) == (0, "finished", ["finished"] * 3)
    assert lab.work() == ALL_WORK


def test_a_pause_starts_nothing_and_keeps_what_is_in_flight(lab):
    engine = lab.start()
    lab.order("pause", "r")
    gates_closed(2)
    assert lab.state() == ("pausing", ["running", "running", "queued"])
    touch("go-all")
    assert ending(engine) == (1, "paused", ["paused", "paused", "queued"])
    assert lab.work() == ["t1 0", "t2 0"]
    assert ending(lab.engine("resume", "r")) == (0, "finished", ["finished"] * 3)
    assert lab.work() == ALL_WORK


def test_a_resume_while_pausing_tells_the_live_engine(lab):
    engine = lab.start()
    lab.order("pause", "r")
    gates_closed(2)
    assert "told its engine" in lab.order("resume", "r", "--concurrency", "3").err
    wait_until(lambda: "t3 0" in lab.work())
    touch("go-all")
    assert ending(engine) == (0, "finished", ["finished"] * 3)
    assert lab.work() == ALL_WORK


def test_a_paused_task_stays_paused_across_a_kill_and_is_resumed_last(lab):
    engine = lab.start()
    lab.order("pause", "r", "t1")
    engine.kill()
    engine.wait()
    assert lab.state()[0] == "interrupted"
    touch("go-all")
    assert ending(lab.engine("resume", "r")) == (1, "paused", ["paused", "finished", "finished"])
    assert ending(lab.engine("resume", "r")) == (0, "finished", ["finished"] * 3)


def test_one_task_is_paused_and_resumed_while_the_others_go_on(lab):
    engine = lab.start()
    lab.order("pause", "r", "t1")
    gates_closed(1)
    touch("go-t1")
    wait_until(lambda: "t3 0" in lab.work())
    assert lab.state() == ("running", ["paused", "running", "running"])
    assert "t1 1" not in lab.work()
    lab.order("resume", "r", "t1")
    touch("go-all")
    assert ending(engine) == (0, "finished", ["finished"] * 3)
    assert lab.work() == ALL_WORK


def test_resuming_one_task_of_a_paused_run_spends_nothing_on_the_others(lab):
    engine = lab.start()
    lab.order("pause", "r")
    gates_closed(2)
    touch("go-all")
    engine.wait(120)
    assert ending(lab.engine("resume", "r", "t2")) == (1, "paused", ["paused", "finished", "paused"])


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_pauses_and_drains(lab, number, code):
    engine = lab.start()
    engine.send_signal(number)
    wait_until(lambda: lab.state()[0] == "pausing")
    touch("go-all")
    assert ending(engine) == (code, "paused", ["paused", "paused", "queued"])
    assert len(query(lab.folder / "runs.db", "SELECT * FROM effects")) == 2


def test_a_second_signal_exits_at_once(lab):
    engine = lab.start()
    engine.send_signal(signal.SIGINT)
    wait_until(lambda: lab.state()[0] == "pausing")
    time.sleep(2 * ECHO_SECONDS)
    engine.send_signal(signal.SIGINT)
    assert engine.wait(60) == 130
    assert lab.state() == ("paused", ["paused", "paused", "queued"])


def test_cancel_stops_at_once_and_is_final(lab):
    engine = lab.start()
    lab.order("cancel", "r")
    assert ending(engine) == (1, "cancelled", ["cancelled"] * 3)
    assert "cancelled" in lab.order("resume", "r", code=2).err


def test_cancelling_a_task_leaves_the_others(lab):
    engine = lab.start()
    lab.order("cancel", "r", "t1")
    touch("go-t2", "go-t3")
    assert ending(engine) == (0, "finished", ["cancelled", "finished", "finished"])


@pytest.mark.parametrize(("order", "status"), [("pause", "paused"), ("cancel", "cancelled")])
def test_orders_work_without_an_engine(lab, order, status):
    engine = lab.start()
    assert "pause or cancel it first" in lab.order("delete", "r", "--yes", code=2).err
    engine.kill()
    engine.wait()
    lab.order(order, "r")
    assert lab.state()[0] == status
    lab.order("delete", "r", "--yes")
    for table in ("runs", "jobs", "tasks", "events", "effects", "snapshots", "activities"):
        assert query(lab.folder / "runs.db", f"SELECT count(*) FROM {table}") == [(0,)]


def test_two_engines_cannot_share_a_run(lab):
    first = lab.start()
    first.kill()
    first.wait()
    rivals = [lab.engine("resume", "r") for _ in range(3)]
    wait_until(lambda: sum(rival.poll() is None for rival in rivals) == 1)
    touch("go-all")
    assert [rival.wait(120) for rival in rivals] == [0, 0, 0]
    assert lab.work() == sorted([*ALL_WORK, "t1 0", "t2 0"])  # only what was in flight is done twice
