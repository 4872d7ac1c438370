"""Search steps on other processes: a real Dask cluster on loopback, and local workers that die."""

import json
import os
import subprocess
import sys

import pytest

from engine.errors import InfrastructureError
from engine.search.workers import open_workers
from tests.support.model_tasks import write_tasks
from tests.support.runs import query, results, rulehunt, start_rulehunt, wait_until

RUN = ["run", "tasks", "--effort", "quick", "--sandbox", "process", "--json"]


@pytest.fixture
def cluster(tmp_path):
    pytest.importorskip("distributed", reason="the dask extra is not installed")
    processes, contact = [], tmp_path / "scheduler.json"

    def start(role, *options):
        command = [
            sys.executable,
            "-m",
            f"distributed.cli.dask_{role}",
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", contact, *options]
        with (tmp_path / "dask.log").open("a") as log:
            processes.append(subprocess.Popen(command, cwd=tmp_path, stdout=log, stderr=log))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny", "--local-directory", tmp_path)
        wait_until(lambda: (tmp_path / "dask.log").read_text().count("Registered to") == 2)
        yield json.loads(contact.read_text())["address"], processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path, cluster):
    address, worker = cluster
    write_tasks(tmp_path / "tasks", 6, side=3)
    engine = start_rulehunt(tmp_path, *RUN, "--scheduler", address)
    try:
        wait_until(
            lambda: len(query(tmp_path / "runs.db", "SELECT 1 FROM effects WHERE path LIKE '%search'")) >= 2
        )
        worker.kill()
        assert engine.poll() is None
        out, _ = engine.communicate(timeout=300)
    finally:
        engine.kill()
    assert engine.returncode == 0, (tmp_path / "stderr.log").read_text()
    assert results(out) == results(rulehunt(tmp_path, *RUN).stdout)


async def test_a_step_that_keeps_killing_its_worker_is_an_infrastructure_error_and_the_next_one_runs():
    async with open_workers(None) as workers:
        with pytest.raises(InfrastructureError, match="lost one step"):
            await workers.run(os._exit, 1)
        assert await workers.run(abs, -3) == 3
