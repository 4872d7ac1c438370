"""What a small run loads and starts, which is where its time goes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

TABLE = Path(__file__).parents[3] / "examples" / "totals.csv"
WATCHED = """
import json, os, sys
from app.cli.main import main
started = []
sys.addaudithook(lambda event, _: event in ("os.fork", "subprocess.Popen") and started.append(event))
assert main() == 0
print(json.dumps([list(sys.modules), started, dict(os.environ)]))
"""


@pytest.fixture(scope="module")
def small_run(tmp_path_factory):
    command = [sys.executable, "-c", WATCHED, "run", str(TABLE)]
    done = subprocess.run(command, cwd=tmp_path_factory.mktemp("run"), capture_output=True, text=True)
    assert "solved 5/5" in done.stdout, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_a_small_table_loads_no_heavy_library(small_run):
    modules, _, environment = small_run
    heavy = {"jinja2", "numpy", "openai", "scipy", "textual"}
    if not Path(environment["DOCKER_HOST"].removeprefix("unix://")).exists():
        heavy |= {"docker", "requests", "chardet"}  # each imports the next
    assert heavy.intersection(modules) == set()


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a fork is not safe")
def test_the_first_process_to_start_is_the_search_worker(small_run):
    _, started, _ = small_run
    assert started[0] == "os.fork"


def test_what_the_workers_need_does_not_reach_a_black_box(small_run):
    _, _, environment = small_run
    assert environment.get("PYTHONSAFEPATH") == os.environ.get("PYTHONSAFEPATH")
