"""A job whose record no longer matches, as after an upgrade."""

import asyncio
from dataclasses import replace

import pytest

from engine.errors import RunHalted
from engine.events.lifecycle import AttemptStarted
from engine.job import Submission
from engine.methods import METHODS
from engine.methods.evolve import evolution
from engine.methods.refine import breeding
from engine.methods.shared.lineage import Lineage
from engine.model.prompts import Prompts
from tests.support.model_bench import GOOD
from tests.support.model_server import ModelServer, Say, error, program
from tests.support.runs import events_of, grid_task, plan_of, resume_run, run_plan


async def test_it_says_so_keeps_what_matches_and_goes_on_as_a_new_attempt(tmp_path, monkeypatch):
    done, release = [], ["old"]

    async def method(job):
        for path, request in (("same", ""), ("changed", release[0])):

            async def work(path=path):
                done.append(path)
                return 0

            await job.journal.effect(path, request, int, work, doing="test")
        if release == ["old"]:
            raise RunHalted("the key was refused")
        return Submission([], "done")

    monkeypatch.setitem(METHODS, "sample", replace(METHODS["sample"], run=method))
    database, task = tmp_path / "runs.db", grid_task(lambda grid: grid, [[[1]], [[2]]])
    halted = await run_plan(database, plan_of([task], name="r", methods=["sample"]))
    assert (halted["status"], halted["reason"]) == ("paused", "the key was refused")
    assert halted["jobs"][0]["solved"] is None

    release[0] = "new"
    assert (await resume_run(database, "r"))["status"] == "finished"
    assert done == ["same", "changed", "changed"]
    [notice] = await events_of(database, "r", types=[AttemptStarted])
    assert "changed no longer matches" in notice.event.reason


MIRROR_TASK = grid_task(lambda grid: [row[::-1] for row in grid], [[[1, 2]], [[3, 4]], [[5, 6]]])


def reword_the_prompts(monkeypatch):
    worded = Prompts.proposal

    def reworded(*arguments, **options):
        prompt = worded(*arguments, **options)
        return prompt.model_copy(update={"text": prompt.text + " Please."})

    monkeypatch.setattr(Prompts, "proposal", reworded)


async def pause_after(database, replies, method, **settings):
    with ModelServer([*replies, error(401)]) as server:
        plan = plan_of([MIRROR_TASK], name="r", methods=[method], **server.settings, **settings)
        assert (await run_plan(database, plan))["status"] == "paused"


async def finish(database, **changes):
    with ModelServer([GOOD]) as server:
        [job] = (await resume_run(database, "r", base_url=server.url, **changes))["jobs"]
    assert job["solved"]
    return server.calls


def wrong(number):
    return program(f"def transform(grid): return grid * {number}")


async def test_a_conversation_goes_on_from_replies_to_a_prompt_that_was_reworded(tmp_path, monkeypatch):
    steps = [Say(tools=[("run_python", {"code": f"print({n})"})]) for n in (7, 8)]
    await pause_after(tmp_path / "runs.db", steps, "fixed")
    reword_the_prompts(monkeypatch)
    [call] = await finish(tmp_path / "runs.db")
    assert "Please." in call.prompt and call.tool_results == ["7", "8"]


async def test_programs_stay_candidates_when_a_method_renames_its_steps(tmp_path, monkeypatch):
    await pause_after(tmp_path / "runs.db", [wrong(1), wrong(2)], "refine")

    async def renamed(job):
        await job.journal.effect("gen1/slot1/run", "changed", object, lambda: asyncio.sleep(0), doing="test")
        return await evolution(Lineage(job, breeding(job.settings), "line/"))

    monkeypatch.setitem(METHODS, "refine", replace(METHODS["refine"], run=renamed))
    [call] = await finish(tmp_path / "runs.db")
    assert "grid * 2" in call.prompt


@pytest.mark.parametrize("change", [{"model": "another"}, {"temperature": 1}], ids=str)
async def test_another_voice_does_not_take_over_the_replies(tmp_path, change):
    await pause_after(tmp_path / "runs.db", [wrong(1)], "refine")
    [call] = await finish(tmp_path / "runs.db", **change)
    assert "grid * 1" not in call.prompt
