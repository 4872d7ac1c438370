import time

import pytest
from textual.events import Key

from app.dashboard.run.screen import RunScreen
from engine.events.calls import CallFailed
from engine.events.lifecycle import JobSuspended
from engine.events.progress import OracleQueried
from engine.methods import METHODS
from engine.running import control
from engine.store.opening import open_store
from tests.support.screens import dashboard
from tests.support.stories import Story, busy_run, called, generation, grid_task, judged


def cursor_line(user):
    return next(line for line in user.text.splitlines() if "▌" in line)


async def test_a_task_is_pausing_until_its_work_has_drained(store):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("v", "j", "p")
        await user.until(lambda: "◐ pausing" in cursor_line(user))
        await story.add(1, JobSuspended())
        await user.until(lambda: "‖ paused" in cursor_line(user))
        await user.press("p")
        await user.until(lambda: "queued" in cursor_line(user))


async def test_two_dashboards_control_one_run(store):
    story = await busy_run(store)
    async with open_store(store.path) as other, dashboard(other, "story") as second:
        async with dashboard(store, "story") as first:
            await first.press("P")
            await first.sees("Pausing", "2 jobs still finishing")
        await second.sees("◐ pausing")
        await second.press("P")
        await second.no_longer_sees("pausing")
    assert (await story.state()).status == "running"


async def test_the_cursor_stays_on_its_job_through_sorts_filters_and_news(store):
    story = await busy_run(store)
    async with dashboard(store, "story", (120, 30)) as user:
        await user.press("v", "j", "j", "j", "j", "s", "s", "s", "s")
        await user.sees("▾score")
        await story.add(4, generation(1, 1.9))
        await user.sees("95%")
        await user.press("slash", *"duel", "enter")
        await user.sees("1 of 6 jobs")
        await user.press("escape", "enter")
        await user.sees("00576224 · evolve")
        await user.press("escape", "p")
        await user.sees("▾score", "pausing")
    assert [job.index for job in await story.jobs() if job.held] == [4, 5]


async def test_a_cursor_whose_job_is_filtered_out_does_not_drift(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("v", "slash", *"!fi", "space", *"!007", "enter")
        await user.sees("3 of 6 jobs")
        await user.press("S")
        assert (user.app.screen.job.index, user.app.screen.jobs.list.cursor) == (3, 2)


async def test_text_typed_straight_after_the_slash_is_a_filter_and_no_command(store):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        for key, character in (("slash", "/"), *zip("sample", "sample")):
            user.app.post_message(Key(key, character))
        await user.sees("/sample: 2 of 6 jobs")
    assert not any(job.held for job in await story.jobs())


async def test_an_untouched_table_keeps_running_jobs_in_sight(store):
    story = await Story.begin(store, [(grid_task(f"t{number}"), "evolve") for number in range(40)])
    await story.start(0, 30)
    async with dashboard(store, "story") as user:
        assert "t0 " in cursor_line(user)
        await story.add(0, judged(True))
        await user.until(lambda: "t30" in cursor_line(user))
        await user.press("g")
        await story.add(30, judged(True))
        await user.sees("2 solved")
        await story.start(39)
        await story.add(5, judged(True))
        await user.sees("3 solved")
        assert "t0 " in cursor_line(user)


async def test_new_queries_do_not_pull_a_reader_away(store):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("3", "j")
        await story.add(2, *(OracleQueried(input=n, output=-n, source="random") for n in range(300)))
        await user.sees("held")
        assert "5 → 5" in user.text
        await user.press("g")
        await user.sees("299 → -299")


async def test_an_outage_is_one_line_and_a_halt_says_why(store):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await story.add(1, *(CallFailed(path=f"call{n}", reason="refused", retry_in=1) for n in range(700)))
        await user.sees("701 calls had to be tried again: refused")
        await user.press("6")
        await user.sees("08:00  007bbfb7 sample  ↻ retry in 1s")
        await story.stop("paused", "the key was refused")
        await user.sees("Paused: the key was refused. P resumes.")


async def test_a_killed_engine_shows_as_interrupted_and_resumes_with_a_new_budget(store, engines):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        story.die()
        await user.sees("! interrupted", "The engine is gone")
        assert "● running" not in user.text
        await user.press("P")
        await user.sees("Spent so far: 2.4k tokens")
        await user.fill("budget_cost", "lots")
        await user.press("enter")
        await user.sees("--budget-cost")
        await user.fill("budget_cost", "9")
        await user.press("enter")
        await user.sees("● running", "$9.00")
    assert len(engines) == 1


async def test_a_mistyped_endpoint_is_put_right_on_resuming(store, engines):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], model="m", base_url="http://127.0.0.1:1/v")
    await story.stop("paused", "127.0.0.1 does not serve model 'm'")
    async with dashboard(store, "story") as user:
        await user.press("P")
        await user.sees("Resume story?", "model's address")
        await user.fill("base_url", "http://127.0.0.1:1/v1")
        await user.press("enter")
        await user.sees("● running")
    assert (await story.state()).settings.base_url == "http://127.0.0.1:1/v1"


async def test_a_run_of_one_job_shows_its_task_in_a_small_window(store):
    await Story.begin(store, [(grid_task("a"), "evolve")])
    async with dashboard(store, "story") as user:
        await user.sees("Example 1", "2 Scores")


async def test_a_live_budget_changes_without_resuming_a_paused_task(store):
    story = await busy_run(store)
    await control.pause(store, story.id, "00576224")
    async with dashboard(store, "story") as user:
        await user.press("b")
        await user.sees("Limits")
        await user.fill("budget_cost", "7")
        await user.press("enter")
        await user.sees("$7.00")
    assert (await story.jobs())[5].held


async def test_resuming_one_task_of_an_interrupted_run_starts_no_other(store, engines):
    story = await busy_run(store)
    story.die()
    async with dashboard(store, "story") as user:
        await user.press("p")
        await user.until(lambda: engines)
    assert [job.index for job in await story.jobs() if job.runnable] == [1]


async def test_retrying_failures_leaves_paused_tasks_alone(store):
    story = await busy_run(store)
    await control.pause(store, story.id, "00576224")
    async with dashboard(store, "story") as user:
        await user.press("r")
        await user.is_told("Retrying 1 job")
    jobs = await story.jobs()
    assert jobs[3].status == "queued" and jobs[5].held


async def test_cancelling_asks_first(store):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("G", "x")
        await user.sees("Cancel task 00576224?")
        await user.press("enter")
        await user.no_longer_sees("Cancel task")
        assert (await story.jobs())[5].status == "queued"
        await user.press("x")
        await user.sees("Cancel task")
        await user.press("y")
        await user.sees("⊘ Cancelled")


@pytest.mark.parametrize(("answer", "status"), [("p", "pausing"), ("ctrl+c", "pausing"), ("l", "running")])
async def test_quitting_asks_what_to_do_with_the_run(store, answer, status):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("q")
        await user.sees("goes on spending")
        await user.press("s")
        await user.no_longer_sees("goes on spending")
        await user.press("ctrl+c")
        await user.sees("goes on spending")
        await user.press(answer)
        await user.until(lambda: user.app.return_code == 0)
    assert (await story.state()).status == status


async def test_a_replay_shows_the_past_and_gives_no_orders(store):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("R")
        await user.sees("0/6", " 1/")
        await user.press(*"]]]", "P")
        await user.sees(" 4/", "● running")
        await user.is_told("This is a replay")
        assert "Solved" not in user.text and (await story.state()).status == "running"
        await user.pilot.click(offset=(user.app.screen.timeline._track[-1] + 1, 22))
        await user.sees("Solved: it passed")
        await user.press("escape")
        await user.no_longer_sees("replay:")


async def test_the_mouse_sorts_selects_opens_and_presses_keys(store):
    await busy_run(store)
    async with dashboard(store, "story", (120, 30)) as user:
        await user.pilot.click(offset=(3, 3))
        await user.sees("▴task")
        await user.pilot.double_click(offset=user.place_of("▲ overfitted  "))
        await user.sees("absolute · duel", "Queries")
        await user.click("Queries")
        await user.sees("Ledger")
        await user.click(" 2 Examples")
        await user.no_longer_sees("Ledger")
        await user.click("esc back")
        await user.until(lambda: isinstance(user.app.screen, RunScreen))


async def test_signs_in_the_key_bar_can_be_clicked_and_each_of_a_pair(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.click("? help")
        await user.click("Getting about")
        await user.no_longer_sees("Getting about")
        await user.press("R", *"]]]")
        await user.sees(" 4/")
        await user.click("[ ")
        await user.sees(" 3/")
        await user.click("step")
        await user.sees(" 4/")


async def test_the_key_bar_offers_no_command_while_a_filter_is_typed(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.click("/ filter")
        await user.sees("enter keep")
        await user.press(*"duel")
        await user.sees("\n / duel", "enter keep")
        assert "pause" not in user.text and "q quit" not in user.text
        await user.click("esc clear")
        await user.sees("007bbfb7", "p pause task", "q quit")


async def test_help_and_the_palette_offer_the_screen_s_keys(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("question_mark")
        await user.sees("Pause or resume the run", "Edit the program")
        await user.press("escape", "ctrl+p")
        await user.sees("Filter the jobs")
        assert user.text.index("Filter the jobs") < user.text.index("Go to the tasks")
        await user.press(*"light or")
        await user.no_longer_sees("Filter the jobs")
        await user.sees("Light or dark")
        await user.until(lambda: user.app.screen.query_one("CommandList").highlighted is not None)
        await user.press("enter")
        await user.until(lambda: not user.app.current_theme.dark)


async def test_a_run_deleted_elsewhere_returns_to_history(store):
    story = await busy_run(store)
    await story.stop("paused")
    async with dashboard(store, "story") as user:
        await user.press("enter")
        await control.delete(store, story.id)
        await user.is_told("has been deleted")
        await user.sees("Watch the demo")


@pytest.mark.parametrize("onward", ["tab", "down"])
async def test_budgets_typed_ahead_stay_in_their_own_fields(store, onward):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("b")
        await user.sees("Limits")
        user.type_ahead("7", onward, *"9000", "enter")
        await user.no_longer_sees("Limits")
        await user.sees("9.0k")
    settings = (await story.state()).settings
    assert (settings.budget_cost, settings.budget_tokens) == (7, 9000)


async def test_a_cost_budget_without_a_price_is_refused_before_it_halts_the_run(store):
    story = await Story.begin(
        store, [(grid_task("a"), "evolve")], model="m", base_url="http://127.0.0.1:1/v1"
    )
    await story.add(0, called("call1", cost=None))
    async with dashboard(store, "story") as user:
        await user.press("b")
        await user.sees("Limits")
        await user.press("5", "enter")
        await user.sees("a cost budget needs a price")
    assert (await story.state()).settings.budget_cost is None


async def test_help_is_as_high_as_its_text_and_scrolls_only_when_it_must(store):
    async with dashboard(store, size=(200, 70)) as user:
        await user.press("question_mark")
        await user.sees("─ escape closes")
        await user.until(lambda: user.text.partition("╰")[0].splitlines()[-2].strip("│ "))
        assert all(f"│ {word} " in user.text for word in ("oracle", "held-out", *METHODS))
        await user.resize(60, 12)
        await user.sees("↓ scrolls")


async def test_the_grid_keeps_its_method_past_a_task_that_lacks_it(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("right", "down")
        assert user.app.screen.job.task == "absolute"
        await user.press("down")
        await user.sees("5 Task: 00576224 · sample")


async def test_enter_on_a_query_or_a_verdict_opens_its_job_and_so_does_o(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        for keys, title in (("3", "absolute · duel"), ("4j", "007bbfb7 · evolve")):
            await user.press(*keys, "enter")
            await user.sees(f"story › {title}")
            await user.press("escape")
        for title in ("absolute · evolve", "absolute · duel"):
            await user.press("o")
            await user.sees(f"story › {title}")
            await user.press("escape")


async def test_a_reply_shows_as_it_is_written_and_empty_panels_take_no_room(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], model="m")
    await story.start(0)
    await story.waits(0, "model")
    async with dashboard(store, "story") as user:
        await user.until(lambda: store.watched(story.id, time.time()))
        assert "Model ·" not in user.text and "Oracle queries" not in user.text
        await story.waits(0, "model", "gen1/slot1/call1\n" + "Hm.\n" * 99 + "The rule seems")
        await user.sees("Model · a", "The rule seems", "Example 1")
