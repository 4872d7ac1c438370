import asyncio
import runpy
import sys
from contextlib import nullcontext

import pytest

from engine.events.lifecycle import Steered
from engine.running import process
from engine.store.opening import open_store
from tests.support.model_server import ModelServer, program
from tests.support.runs import plan_of, run_plan
from tests.support.screens import dashboard
from tests.support.scripted import solve
from tests.support.stories import MIRROR, Story, busy_run, function_task, grid_task, judged, scored

BOX = """
from typing import Annotated
def leap(year: Annotated[int, 1, 90_000]):
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
"""
THE_REST = " and (x % 100 != 0 or x % 400 == 0)"


@pytest.fixture
def server():
    with ModelServer(
        lambda call: program(solve("x % 4 == 0" + THE_REST * ("centuries" in call.prompt)))
    ) as it:
        yield it


@pytest.fixture
async def overfitted(store, server, tmp_path):
    (tmp_path / "box.py").write_text(BOX)
    settings = {"model": "scripted", "base_url": server.url, "input_price": 1, "output_price": 2}
    small = {"methods": ["evolve"], "population": 1, "generations": 1, "fresh_tests": 600, "held_out": 10}
    plan = await asyncio.to_thread(plan_of, tasks=["box.py:leap"], name="r", **settings, **small)
    await run_plan(store.path, plan)


async def help_given(store):
    return [record.event for record in await store.events(1, types=[Steered])]


async def test_keys_alone_take_a_table_from_the_empty_screen_to_exported_code(store, tmp_path):
    rows = "".join(f"{days},{3 * days + 5},clerk {days % 3}\n" for days in range(40))
    (tmp_path / "fees.csv").write_text("days,fee,clerk\n" + rows)
    async with dashboard(store) as user:
        await user.press("n")
        await user.sees("fees.csv")
        user.type_ahead("down", "enter")
        await user.sees("clerk; ↓ chooses another")
        user.type_ahead("tab", "down", "down", "enter")
        await user.sees('output  "fee"')
        await user.press("ctrl+s")
        await user.sees("Solved: it passed all", "Next: e exports")
        await user.press("e")
        await user.sees("Export fees", "python")
        await user.press("enter")
        await user.is_told("Wrote")
    [exported] = tmp_path.glob("fees-*-python/**/fees.py")
    assert runpy.run_path(str(exported))["solve"]({"days": 100, "clerk": "clerk 1"}) == 305


async def test_an_edit_solves_an_overfitted_function_and_survives_a_kill(
    store, overfitted, working_engines, monkeypatch
):
    async with dashboard(store, "r") as user:
        await user.sees("Overfitted", "Next: E edits")
        await user.press("E")
        await user.sees("Wrong on", "False     True")
        user.type_ahead(*THE_REST[:9])
        await user.sees("is not Python")
        user.type_ahead(*THE_REST[9:])
        await user.sees("Right on all")
        with monkeypatch.context() as killed:
            killed.setattr(process, "spawn", lambda _, claim: claim.release())
            await user.press("ctrl+s")
            await user.sees("At most 1 call", "keeps its earlier verdicts")
            await user.press("y")
            await user.sees("The engine is gone", "1 assisted")
    async with open_store(store.path) as other, dashboard(other, "r", (100, 30)) as user:
        await user.press("p")
        await user.sees("0 solved", "1 solved with help", "Solved with help")
        await user.press("enter")
        await user.sees("Before    overfitted")
        await user.press("4")
        await user.sees("▌↳yours", "From attempt 1 round 1 #1", "+     return x % 4 == 0 and")
        await user.press("7")
        await user.sees("judged: overfitted", "a person gave a program", "judged: solved")
        [steered] = await store.events(1, types=[Steered])
        for seq, state in ((steered.seq - 1, "▲ overfitted"), (steered.seq, "✎ assisted")):
            user.app.screen.seek(seq)
            await user.sees(state)
        await user.press("R", "escape", "escape")
        await user.sees("✎1 ✓ 0")


async def test_a_hint_is_priced_first_and_reaches_the_model(store, overfitted, working_engines, server):
    async with dashboard(store, "r") as user:
        await user.press("H")
        await user.sees("A hint for leap")
        user.type_ahead(*"centuries", "enter")
        await user.sees("At most 1 call", "$0.0")
        await user.press("n")
        await user.sees("A hint for leap", "centuries")
        assert not await help_given(store)
        await user.press("enter")
        await user.sees("At most 1 call")
        await user.press("y")
        await user.sees("Solved with help")
    assert "centuries" in server.calls[-1].prompt


async def test_a_tried_input_shows_the_oracle_beside_the_program_and_becomes_evidence(
    store, overfitted, engines
):
    async with dashboard(store, "r") as user:
        await user.press("T")
        await user.sees("Enter asks the oracle")
        user.type_ahead("0", "enter")
        await user.sees("0 is not an input of leap")
        user.type_ahead("ctrl+u", *"1900", "enter")
        await user.sees("the oracle  False", "✗  round 1 #1  True", "add 1 to the evidence")
        assert not await help_given(store)
        await user.press("ctrl+s")
        await user.sees("Go on with leap")
        await user.press("y")
        await user.until(lambda: engines)
    assert await help_given(store) == [Steered(ask=(1900,))]


async def test_the_search_says_that_words_cannot_help_and_offers_more_effort(store, engines):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], sandbox="process")
    await story.add(0, scored("gen1/slot1"), judged(False, fitted=False))
    await story.stop()
    async with dashboard(store, "story") as user:
        await user.press("H")
        await user.sees("Words cannot help", "E Edit")
        await user.press("M")
        await user.sees("More for a", "deep")
        await user.press("enter")
        await user.sees("Free: the built-in search")
        await user.press("y")
        await user.until(lambda: engines)
    assert await help_given(store) == [Steered(changes={"effort": "deep"})]


async def test_a_job_that_is_given_a_model_shows_it_and_its_reply_under_a_budget(store, engines, server):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], sandbox="process")
    await story.add(0, scored("gen1/slot1"), judged(False, fitted=False))
    await story.stop()
    async with dashboard(store, "story") as user:
        await user.press("M")
        await user.sees("More for a")
        await user.fill("model", "scripted")
        await user.fill("base_url", server.url)
        await user.fill("budget_tokens", "9000")
        await user.press("enter")
        await user.sees("At most 25 calls", "9.0k")
        await user.press("y")
        await user.sees("built-in search + scripted", "0 of 9.0k tokens")
        await story.start(0)
        await story.waits(0, "model", "gen1/slot1/call1\nThe rule seems")
        await user.sees("Model · a", "The rule seems")
        await user.press("enter")
        engines.pop().release()
        await user.sees("story › a", "The engine is gone")
        await user.press("P")
        await user.sees("Resume story?", "9000")
    assert await help_given(store) == [Steered(changes={"model": "scripted", "base_url": server.url})]


async def test_an_added_box_is_asked_nothing_before_the_cost_is_agreed(store, engines, tmp_path):
    (tmp_path / "box.py").write_text("def twice(n: int):\n    open('asked', 'w').close()\n    return 2 * n\n")
    story = await Story.begin(store, [(function_task("a"), "evolve")])
    async with dashboard(store, "story") as user:
        await user.press("A")
        await user.sees("Add to story")
        await user.fill("tasks", "box.py:twice")
        await user.press("enter")
        await user.sees("1 task, 1 job. Free")
        assert not (tmp_path / "asked").exists()
        await user.press("y")
        await user.sees("0/2 jobs")
    assert (tmp_path / "asked").exists() and (await store.task(story.id, 1)).puzzle.examples


async def test_added_jobs_appear_in_the_grid(store, engines):
    story = await Story.begin(store, [(function_task("a"), "evolve")])
    async with dashboard(store, "story") as user:
        await user.press("A")
        await user.sees("Add to story")
        user.type_ahead(*"functions:leap_y", "tab", "tab", *"sam", "enter")
        await user.sees("2 tasks, 2 jobs. Free")
        await user.press("y")
        await user.sees("1 Tasks", "leap_year", "0/3 jobs")
    assert [job.label for job in await story.jobs()] == ["evolve", "sample", "sample"]


async def test_an_edit_in_the_own_editor_is_scored_and_no_key_loses_it(store, monkeypatch, tmp_path):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], sandbox="process")
    await story.add(0, scored("gen1/slot1", "def transform(grid):\n    return grid  # \x1b[2J"))
    await story.stop("paused")
    (tmp_path / "my editor").write_text(f"import sys; open(sys.argv[1], 'w').write({MIRROR!r})")
    monkeypatch.setenv("VISUAL", f"{sys.executable} 'my editor'")
    async with dashboard(store, "story") as user:
        user.app.suspend = nullcontext
        await user.press("E")
        await user.sees("Wrong on 1 of 1", "# �[2J")
        await user.press("ctrl+o")
        await user.sees("Right on all 1")
        await user.press("escape", "q")
        await user.sees("has not been handed in")
        await user.press("s", "E")
        await user.sees("row[::-1]")
        user.type_ahead("enter", *"if 1:", "enter", *"pass")
        await user.sees("3      if 1:", "4          pass")
        user.type_ahead("enter", "backspace", *"one", "backspace", "enter", *"two", "shift+tab")
        await user.sees("5      on ", "6  two")


async def test_a_replay_cannot_be_steered(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("R", *"EHTMA")
        await user.until(lambda: len(user.messages) == 5)
        assert set(user.messages) == {"This is a replay. Leave it with R to control the run."}


async def test_an_edit_that_was_bettered_is_not_passed_off_as_the_answer(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")])
    yours = scored("start/yours", "def transform(grid):\n    return []")
    await story.add(0, yours, scored("gen1/slot1", MIRROR), judged(True, candidates=("gen1/slot1",)))
    await story.stop("finished")
    async with dashboard(store, "story") as user:
        await user.sees("Solved")
        await user.press("enter")
        await user.sees("Your edit It missed 1 case", "Yours is on the Code tab")
