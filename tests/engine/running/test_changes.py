"""What a resume may change, and what the record then says."""

import pytest

from engine.errors import UserError
from engine.events.lifecycle import SandboxOpened
from engine.running import control
from engine.store.opening import open_store
from engine.store.writing import Entry
from sandbox.results import SandboxInfo
from tests.support.model_server import ModelServer, Say, error, program
from tests.support.runs import grid_task, plan_of, resume_run, run_plan

TASKS = [grid_task(lambda grid: grid, [[[n]], [[0]]], id=f"t{n}") for n in (1, 2)]
ECHO = program("def transform(grid): return grid")


def plan(server, **settings):
    return plan_of(TASKS, name="r", model="a", base_url=server.url, population=1, concurrency=1, **settings)


async def model_of(database):
    async with open_store(database) as store:
        return (await store.run_named("r")).model


@pytest.mark.parametrize(("answered", "label"), [(0, "b"), (1, "a, then b"), (2, "a")])
async def test_a_run_is_labelled_with_the_models_that_answered(tmp_path, answered, label):
    def script(call):
        return error(401) if call.body["model"] == "a" and call.number > answered else ECHO

    with ModelServer(script) as server:
        await run_plan(tmp_path / "runs.db", plan(server))
        assert (await resume_run(tmp_path / "runs.db", "r", model="b"))["status"] == "finished"
    assert await model_of(tmp_path / "runs.db") == label


async def test_prompts_keep_naming_the_modules_of_the_first_sandbox(tmp_path):
    database = tmp_path / "runs.db"
    with ModelServer(lambda _: ECHO) as server:
        async with open_store(database) as store:
            claim = await control.create(store, plan(server))
            claim.release()
            await store.append(
                claim.run, Entry(None, [SandboxOpened(info=SandboxInfo("docker", ("odd_one",)))])
            )
        await resume_run(database, "r")
    assert ["odd_one" in str(call.body) for call in server.calls] == [True, True]


async def test_what_the_results_mean_cannot_change(tmp_path):
    with ModelServer(lambda _: error(401)) as server:
        await run_plan(tmp_path / "runs.db", plan(server))
    for change, cause in (
        ({"seed": 1}, "--seed"),
        ({"peek": True}, "--peek"),
        ({"model": "search"}, "switch"),
    ):
        with pytest.raises(UserError, match=cause):
            await resume_run(tmp_path / "runs.db", "r", **change)


def test_an_endpoint_from_the_environment_is_stored(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1")
    assert plan_of(TASKS, model="a").settings.base_url == "http://127.0.0.1:1/v1"


async def test_replies_that_were_cut_off_are_counted(tmp_path):
    with ModelServer(lambda call: Say("Hm", finish="length") if call.number == 1 else ECHO) as server:
        document = await run_plan(tmp_path / "runs.db", plan(server))
    assert [job["incomplete_replies"] for job in document["jobs"]] == [1, 0]
