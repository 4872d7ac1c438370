import re

from engine.events.lifecycle import JobFailed
from tests.support.screens import dashboard
from tests.support.stories import Story, busy_run, grid_task, judged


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
        await user.until(lambda: re.search(r"first +second .*\n.*alpha +✓ solved +▲ overfitted", user.text))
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
        await user.sees("› demo", "hybrid", "duel", "Example 1", "5 methods seek the program")
    assert len(engines) == 1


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
        first = " strong: evolve solves more than weaker: evolve"
        await user.until(lambda: user.text.splitlines()[1].startswith(first))
        assert "weak: evolve against weaker" not in user.text


async def test_a_comparison_says_why_it_has_no_paired_test(store):
    await ended(store, "done", {"alpha"})
    await Story.begin(store, [(grid_task("alpha"), "evolve")], "begun")
    async with dashboard(store, size=(120, 70)) as user:
        await user.sees("2 runs")
        await user.press("space", "space", "c")
        await user.sees("no task has a verdict on both sides")
