import json
import re

import pytest
from textual.events import MouseDown, MouseUp, Paste

from engine.events.lifecycle import JobFailed
from tests.support.model_server import ModelServer
from tests.support.screens import dashboard
from tests.support.stories import GRID, MIRRORED, Story, busy_run, grid_task, judged


async def ended(store, name, solved, answers=True, **settings):
    tasks = [grid_task(task, answers=answers) for task in ("alpha", "beta")]
    story = await Story.begin(store, [(task, "evolve") for task in tasks], name, **settings)
    for index, task in enumerate(tasks):
        verdict = task.id in solved if answers else None
        await story.add(index, judged(verdict, peeked=settings.get("peek", False)))
    await story.stop()
    return story


async def test_runs_are_searched_marked_and_compared(store):
    await ended(store, "first", {"alpha"})
    await ended(store, "second", {"beta"})
    await ended(store, "third", {"alpha", "beta"}, peek=True)
    await ended(store, "blind", set(), answers=False)
    async with dashboard(store, size=(120, 70)) as user:
        await user.sees("peeked ✓ 2", "4 runs")
        assert "unscored" in next(line for line in user.text.splitlines() if "▌" in line)
        await user.press("slash", *"!peeked !bl", "enter")
        await user.sees("2 of 4 runs")
        await user.press("space", "space", "c")
        await user.sees("No difference is proved", "1 pair proves nothing: they differ on 2 tasks")
        assert re.search(r"first +second .*\n.*alpha +✓ solved +▲ overfitted", user.text)
        await user.press("j", "l", "enter")
        await user.sees("second › beta · evolve", "Solved")


async def test_deleting_is_confirmed_and_refused_while_live(store):
    await ended(store, "old", set())
    await busy_run(store)
    async with dashboard(store) as user:
        await user.sees("2 runs")
        await user.press("d")
        await user.is_told("pause or cancel it first")
        await user.press("j", "d")
        await user.sees("Delete old?")
        await user.press("escape")
        assert await store.find_run("old")
        await user.press("d")
        await user.sees("Delete old?")
        await user.press("y")
        await user.is_told("Deleted old")
    assert await store.find_run("old") is None


async def test_an_export_is_written_and_a_refusal_keeps_what_was_typed(store, tmp_path):
    await ended(store, "old", {"alpha"})
    async with dashboard(store) as user:
        await user.sees("1 run")
        await user.press("e")
        await user.sees("Export old")
        await user.fill("path", "runs.db/inside")
        await user.press("down", "enter", "up", "up", "enter", "up", "enter")
        await user.sees("✗ cannot write", "csv")
        assert "path                runs.db/inside" in user.text
        await user.fill("path", "out.csv")
        await user.press("enter")
        await user.is_told("Wrote")
    assert '"alpha",' in (tmp_path / "out.csv").read_text()


async def test_failures_are_retried_and_a_run_is_run_again(store, engines):
    story = await Story.begin(store, [(grid_task("alpha"), "evolve")], seed=7)
    await story.add(0, JobFailed(status="crashed", reason="a bug"))
    await story.stop()
    async with dashboard(store) as user:
        await user.sees("r retry")
        await user.press("r")
        await user.sees("● running")
        await user.press("a")
        await user.sees("again?", "Free")
        await user.press("y")
        await user.sees("1 Jobs", "alpha")
    assert [(await store.run(claim.run)).settings.seed for claim in engines] == [7, 7]
    assert engines[0].run != engines[1].run


async def test_an_empty_database_offers_the_demo_once(store, engines):
    async with dashboard(store) as user:
        await user.sees("Watch the demo")
        await user.press("enter", "D")
        await user.sees("› demo", "hybrid", "duel", "Example 1", "5 methods are looking for a program")
    assert len(engines) == 1


async def test_the_form_validates_then_starts_a_real_run(store, tmp_path):
    case = {"input": GRID, "output": MIRRORED}
    (tmp_path / "my task.json").write_text(json.dumps({"train": [case], "test": [case]}))
    async with dashboard(store) as user:
        await user.press("n")
        await user.sees("new run")
        await user.fill("sample", "0")
        await user.sees("✗ --sample")
        await user.fill("sample", "")
        await user.fill("tasks", "arc9")
        await user.press("ctrl+s")
        await user.sees("✗", "arc9")
        assert not await store.listings()
        await user.fill("tasks", "'my task.json'")
        await user.press("tab", "tab", "space")
        await user.sees("1 task, 1 job", "rulehunt run 'my task.json'", "--method evolve")
        await user.press("ctrl+s")
        await user.sees("■ finished", "1/1 jobs")


async def test_a_paid_run_shows_its_estimate_and_is_confirmed(store, engines):
    with ModelServer(["unused"]) as server:
        await ended(store, "old", set(), model="scripted", base_url=server.url, generations=2)
        async with dashboard(store) as user:
            await user.sees("1 run")
            await user.press("N")
            await user.sees("new run")
            await user.fill("tasks", "arc1/train:007bbfb7")
            await user.sees("At most 10 calls", "--generations 2")
            user.app.screen.query_one("Collapsible").collapsed = False
            await user.until(lambda: user.app.screen.query("Collapsible Input"))
            await user.fill("population", "3")
            await user.sees("At most 6 calls")
            await user.press("ctrl+s")
            await user.sees("Start with scripted?", "unknown")
            await user.press("enter")
            await user.no_longer_sees("Start with")
    assert not server.calls and not engines and len(await store.listings()) == 1


async def test_the_cursor_is_on_the_run_just_left_and_on_a_neighbour_after_a_deletion(store):
    for name in ("oldest", "middle", "newer", "newest"):
        await ended(store, name, set())
    async with dashboard(store, "middle") as user:
        await user.press("escape")
        await user.sees("4 runs")
        await user.press("d")
        await user.sees("Delete middle?")
        await user.press("y")
        await user.sees("3 runs", "▌  oldest")


async def test_runs_of_one_day_can_be_told_apart(store):
    for name in ("arc1-train-1225-0744", "arc1-train-1225-0745"):
        await ended(store, name, set())
    async with dashboard(store, size=(120, 24)) as user:
        await user.sees("2 runs")
        assert "1225-0744" in user.text and "1225-0745" in user.text


@pytest.mark.parametrize("onward", ["tab", "down", "enter"])
async def test_typing_ahead_in_the_form_reaches_the_next_field(store, onward):
    async with dashboard(store) as user:
        await user.press("n")
        await user.sees("10 tasks")
        user.type_ahead(onward, "4", "backspace", "3", onward, "space", "tab")
        await user.sees("rulehunt run arc1/train --method evolve --sample 3")


async def test_a_click_and_a_paste_wait_for_the_keys_typed_before_them(store):
    async with dashboard(store) as user:
        await user.press("n")
        await user.sees("10 tasks")
        x, y = user.place_of("search\n")
        click = [kind(None, x, y, 0, 0, 1, False, False, False) for kind in (MouseDown, MouseUp)]
        user.type_ahead("tab", *"123", *click, "tab", Paste("http://127.0.0.1:1/v1"))
        await user.sees("arc1/train --base-url http://127.0.0.1:1/v1", "123")
        assert user.app.screen.read().sample == 123


async def test_a_field_scrolls_to_the_end_of_a_long_text(store):
    async with dashboard(store) as user:
        await user.press("n")
        await user.sees("10 tasks")
        user.type_ahead(Paste("long/" * 30), *"end")
        await user.until(lambda: "long/end" in user.text.splitlines()[2])


async def test_the_form_s_help_lists_no_key_that_would_be_typed_into_a_field(store):
    async with dashboard(store) as user:
        await user.press("n")
        await user.sees("10 tasks")
        await user.press("f1")
        await user.sees("Copy the command line")
        assert "j k" not in user.text and " q " not in user.text


async def test_a_comparison_leads_with_what_is_proved_and_folds_the_rest(store):
    tasks = [grid_task(f"t{number}") for number in range(13)]
    for name, solved in (("strong", 13), ("weak", 1), ("weaker", 0)):
        story = await Story.begin(store, [(task, "evolve") for task in tasks], name)
        for index in range(len(tasks)):
            await story.add(index, judged(index < solved))
        await story.stop()
    async with dashboard(store, size=(200, 70)) as user:
        await user.sees("3 runs")
        await user.press(*["space"] * 3, "c")
        await user.sees("Only strong: evolve: t0, t1", "1 other pair proves nothing")
        assert user.text.splitlines()[1].startswith(" strong: evolve solves more than weaker: evolve")
        assert "weak: evolve against weaker" not in user.text


async def test_a_long_command_line_does_not_cover_the_field_being_typed_in(store):
    async with dashboard(store, size=(80, 23)) as user:
        await user.press("n")
        await user.sees("10 tasks")
        next(each for each in user.app.screen.query("Input") if each.name == "budget_tokens").focus()
        await user.sees("tokens for the whole run")
        await user.fill("base_url", "http://127.0.0.1:1/" + "long/" * 30)
        assert "budget tokens" in await user.picture("--base-url", "Free")


async def test_a_comparison_says_why_it_has_no_paired_test(store):
    await ended(store, "done", {"alpha"})
    await Story.begin(store, [(grid_task("alpha"), "evolve")], "begun")
    async with dashboard(store, size=(120, 70)) as user:
        await user.sees("2 runs")
        await user.press("space", "space", "c")
        await user.sees("no task has a verdict on both sides")
