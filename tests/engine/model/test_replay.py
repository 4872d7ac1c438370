"""GPT-4o's logged replies, served from loopback."""

import os
from pathlib import Path

import pytest

from benchmarks.replay import every_program, replay
from tests.support.sandboxes import require


@pytest.fixture
def data():
    require("bubblewrap")  # a model wrote these programs
    return Path(os.environ.get("RULEHUNT_TEST_DATA") or pytest.skip("RULEHUNT_TEST_DATA is not set"))


async def test_every_program_gets_its_logged_results(data):
    run = await every_program(data, "bubblewrap")
    assert run.agreeing() == len(run.rows) == 205


async def test_evolve_solves_three(data):
    solved = (await replay(data / "gpt4o-evolve.jsonl", methods=["evolve"], sandbox="bubblewrap")).solved()
    assert solved.keys() == {"0e671a1a", "62b74c02", "642d658d"}
    assert solved["0e671a1a"] == {"generation": 2, "fitted": True}
    assert not solved["642d658d"]["fitted"]


async def test_transduce_solves_one_when_it_peeks(data):
    run = await replay(data / "gpt4o-transduce.jsonl", methods=["transduce"], peek=True, sandbox="bubblewrap")
    assert run.solved().keys() == {"62b74c02"}
