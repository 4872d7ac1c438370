"""A job whose record no longer matches, as after an upgrade."""

from dataclasses import replace

from engine.errors import RunHalted
from engine.events.lifecycle import AttemptStarted
from engine.job import Submission
from engine.methods import METHODS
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
