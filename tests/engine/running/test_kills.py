"""A run that is killed again and again ends just like one that never was."""

import json
import os
import signal
import subprocess
import sys

from tests.support import rigged
from tests.support.model_tasks import write_tasks
from tests.support.runs import query, results, rulehunt, start_rulehunt, wait_until

RUN = ["run", "tasks", "-m", "evolve", "-m", "sample", "--name", "r", "--json"]
RUN += ["--effort", "quick", "--generations", "3", "--population", "3", "--sandbox", "process"]

FACTS = """SELECT job, attempt, type, key, iif(type = 'Computed', '', body) FROM events
           WHERE type IN ('CandidateScored', 'GenerationScored', 'JobJudged', 'Computed')
           ORDER BY 1, 2, 3, 4"""


def killed_at_write(folder, number, *arguments):
    environment = {**os.environ, "KILL_AT_WRITE": str(number)}
    command = [sys.executable, "-P", rigged.__file__, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=300).returncode


def test_a_killed_run_resumes_to_the_same_candidates_and_results(tmp_path):
    unbroken, broken = tmp_path / "unbroken", tmp_path / "broken"
    for folder in (unbroken, broken):
        folder.mkdir()
        write_tasks(folder / "tasks", 1, side=3)
    expected = rulehunt(unbroken, *RUN)
    assert expected.returncode == 0, expected.stderr

    assert killed_at_write(broken, 5, *RUN) == -signal.SIGKILL
    assert json.loads(rulehunt(broken, "show", "r", "--json").stdout)["status"] == "interrupted"
    for write in (1, 2, 7):  # in the resume's own first write, as it starts its jobs, and mid-work
        assert killed_at_write(broken, write, "resume", "r") == -signal.SIGKILL

    effects = "SELECT count(*) FROM effects"
    before = query(broken / "runs.db", effects)
    engine = start_rulehunt(broken, "resume", "r")
    wait_until(lambda: query(broken / "runs.db", effects) > before)
    engine.kill()
    engine.communicate()

    resumed = rulehunt(broken, "resume", "r", "--json")
    assert resumed.returncode == 0, resumed.stderr
    assert results(resumed.stdout) == results(expected.stdout)
    facts = query(broken / "runs.db", FACTS)
    assert len(facts) > 15
    assert facts == query(unbroken / "runs.db", FACTS)
    assert query(broken / "runs.db", "PRAGMA integrity_check") == [("ok",)]
