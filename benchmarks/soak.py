"""Kills the real command at random moments while a flaky loopback model answers it.

    python -m benchmarks.soak [--kills 100] [--seed 0]

After each SIGKILL the database must be intact, hold every call that it held before, and have cost no more
than the calls in flight; and no process may be left. In the end the results must be an unbroken run's.
Each task runs under `evolve` and under `agent`, whose programs are made from its session's state.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psutil

from engine.methods.agent import CONVERSATIONS
from tests.support.model_server import Call, ModelServer, Raw, Say, error
from tests.support.model_tasks import write_tasks, wrong_program
from tests.support.runs import query, rulehunt, start_rulehunt, wait_until

GENERATIONS, POPULATION, CALLS_AT_ONCE = 3, 3, 6
CELLS = (
    "kept = [str(examples).count('3')]\nprint(examples)",
    "import random\nkept.append(random.random())\nprint(kept, test_inputs)",
)
CHECKED = "def transform(grid):\n    return grid[::-1] if kept else grid"
CALLS_FOR_A_TASK = GENERATIONS * POPULATION + CONVERSATIONS * (len(CELLS) + 2)
MOST_REQUESTS_IN_A_LIFE = 20
PATIENCE = 900  # seconds, for a busy machine
FAULTY_SHARE = 0.2
EARLY_SHARE = 0.2  # of the kills, aimed at the time before the first request


def steady_model(call: Call) -> Say:
    if not call.tools:
        return Say(wrong_program(call))
    steps = [*(("run_python", {"code": cell}) for cell in CELLS), ("check_candidate", {"code": CHECKED})]
    return Say("So far so good.", tools=steps[len(call.tool_results) :][:1])


@dataclass
class FlakyModel:
    rng: random.Random
    replies: list[str] = field(default_factory=list)  # what was new in the request of each good reply
    copies: dict[str, int] = field(default_factory=dict)  # how often an unbroken run sends that
    faults: int = 0

    def __call__(self, call: Call) -> Say | Raw:
        said, news = steady_model(call), [call.prompt, *call.tool_results][-1]
        said.text += f"\nReply {call.number}."
        if self.rng.random() >= FAULTY_SHARE:
            self.replies.append(news)
            self.copies[news] = CONVERSATIONS if call.tools else POPULATION
            return replace(said, duration=self.rng.uniform(0, 0.1))
        self.faults += 1
        broken = [replace(said, fault=fault) for fault in ("drop", "end", b"data: {\n\n")]
        faults: list[Say | Raw] = [*broken, error(500), error(429), Raw(200, "<html>")]
        return self.rng.choice(faults)


@dataclass
class Tally:
    kills: int = 0
    early_kills: int = 0
    recorded: int = 0
    repeated: int = 0  # replies that were in flight at a kill
    most_repeated: int = 0
    faults: int = 0
    processes: int = 0  # that had lost their engine, and ended


class Soak:
    def __init__(self, folder: Path, server: ModelServer, model: FlakyModel, arguments: list[str]) -> None:
        self.folder, self.server, self.model, self.arguments = folder, server, model, arguments
        self.database = folder / "runs.db"
        self.recorded: dict[tuple[int, str], dict[str, Any]] = {}
        self.replies_checked = 0
        self.start_up = 1.0  # seconds until the first request, as last seen
        self.tally = Tally()

    def start(self) -> subprocess.Popen[str]:
        stored = query(self.database, "SELECT 1 FROM runs")
        wire = ["--wire", ("chat", "responses")[self.tally.kills % 2]]
        return start_rulehunt(
            self.folder, *(["resume", "soak", "--json"] if stored else self.arguments), *wire
        )

    def live_and_die(self, rng: random.Random, most_requests: int) -> None:
        calls, began, engine = self.server.calls, time.monotonic(), self.start()
        before, requests = len(calls), rng.randint(1, most_requests)
        try:
            if rng.random() < EARLY_SHARE:
                moment = began + rng.uniform(0.3, 1) * self.start_up
                wait_until(lambda: len(calls) > before or time.monotonic() > moment)
                self.tally.early_kills += 1
            else:
                wait_until(lambda: len(calls) > before or engine.poll() is not None, PATIENCE)
                self.start_up = time.monotonic() - began
                wait_until(lambda: len(calls) >= before + requests or engine.poll() is not None, PATIENCE)
                time.sleep(rng.uniform(0, 0.05))
            assert engine.poll() is None, (self.folder / "stderr.log").read_text()[-2000:]
            family = psutil.Process(engine.pid).children(recursive=True)
        finally:
            engine.kill()
            engine.communicate()
        wait_until(lambda: not any(map(_alive, family)) and not self.server.in_flight)
        self.tally.kills += 1
        self.tally.processes += len(family)
        self.check(most_lost=CALLS_AT_ONCE)

    def check(self, most_lost: int) -> None:
        assert query(self.database, "PRAGMA integrity_check") in ([("ok",)], [])
        rows = query(self.database, "SELECT job, body FROM events WHERE type = 'ModelCalled'")
        recorded = {(job, (call := json.loads(body))["path"]): call for job, body in rows}
        assert len(recorded) == len(rows), "a call was recorded twice"
        assert all(recorded.get(key) == call for key, call in self.recorded.items()), "a call was lost"
        served = Counter(self.model.replies[self.replies_checked :])
        had = Counter(call["prompt"] for call in self.recorded.values())
        assert all(had[prompt] + served[prompt] <= self.model.copies[prompt] for prompt in served), (
            "a recorded call was repeated"
        )
        lost = served.total() - (len(recorded) - len(self.recorded))
        assert 0 <= lost <= most_lost, f"{lost} replies were not recorded"
        self.recorded, self.replies_checked = recorded, len(self.model.replies)
        self.tally.repeated += lost
        self.tally.most_repeated = max(self.tally.most_repeated, lost)


def soak(
    folder: Path, kills: int, seed: int, sandbox: str = "auto", most_requests: int = MOST_REQUESTS_IN_A_LIFE
) -> Tally:
    # Enough calls that the run outlasts the kills, however late each one comes.
    count = 1 + kills * (most_requests + 2 * CALLS_AT_ONCE) // CALLS_FOR_A_TASK
    run = f"run {write_tasks(folder / 'tasks', count).name} --json --sandbox {sandbox} --concurrency 3"
    shape = f"--generations {GENERATIONS} --population {POPULATION} --calls-at-once {CALLS_AT_ONCE}"
    arguments = f"{run} {shape} -m evolve -m agent --retries 30 --name soak".split()
    rng, model = random.Random(seed), FlakyModel(random.Random(seed))
    with ModelServer(model) as server:
        trial = Soak(folder, server, model, [*arguments, *server.arguments])
        for _ in range(kills):
            trial.live_and_die(rng, most_requests)
            print(f"kill {trial.tally.kills}: {len(trial.recorded)} calls recorded", file=sys.stderr)
        battered = json.loads(trial.start().communicate()[0])
        trial.check(most_lost=0)
    with ModelServer(steady_model) as server:
        unbroken = json.loads(rulehunt(folder, *arguments, *server.arguments, "--db", "unbroken.db").stdout)
    assert _results(battered) == _results(unbroken)
    assert len(trial.recorded) == count * CALLS_FOR_A_TASK
    trial.tally.recorded, trial.tally.faults = len(trial.recorded), model.faults
    return trial.tally


def _results(document: dict[str, Any]) -> list[Any]:
    fields = ("task", "status", "solved", "model_calls", "tokens", "programs", "attempts")
    return [document["status"], *([job[name] for name in fields] for job in document["jobs"])]


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sandbox", default="auto")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tally = soak(Path(folder), arguments.kills, arguments.seed, arguments.sandbox)
    print(f"{tally.kills} kills ({tally.early_kills} during start-up) and {tally.faults} faulty replies")
    print(f"{tally.recorded} calls recorded, none lost and none repeated; the results are an unbroken run's")
    print(f"{tally.repeated} calls in flight were repeated, at most {tally.most_repeated} for a kill")
    print(f"{tally.processes} processes lost their engine, and all of them ended")


if __name__ == "__main__":
    main()
