import time

from engine.candidates import Helper
from engine.events.progress import LibraryExtended, LibraryInherited
from tests.support.screens import dashboard
from tests.support.stories import MIRROR, Story, busy_run, called, grid_task, scored


async def test_a_program_is_copied_or_saved_with_one_key_and_nothing_is_overwritten(store, tmp_path):
    await busy_run(store)
    taken = tmp_path / "007bbfb7-evolve-gen2-slot1.py"
    taken.write_text("mine")
    async with dashboard(store, "story") as user:
        await user.press("enter")
        await user.sees("Program")
        await user.press("c", "w")
        await user.is_told("Saved")
        assert user.app.clipboard == MIRROR
    assert taken.read_text() == "mine"
    assert (tmp_path / "007bbfb7-evolve-gen2-slot1-2.py").read_text() == MIRROR


async def test_the_diff_turns_to_the_other_parent_and_a_replay_steps_through_the_job(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("enter")
        await user.sees("Diff")
        await user.press("4", "o")
        await user.sees("From round 1 #2")
        await user.press("[")
        await user.sees("replay", "● running")
        assert "★" not in user.text
        await user.press("]")
        await user.sees("★", "solved 1/1")


async def test_text_in_flight_is_asked_for_and_shown(store):
    story = await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("G", "enter")
        await user.sees("Live")
        await user.press("7")
        await user.until(lambda: store.watched(story.id, time.time()))
        await story.waits(4, "model", "gen1/call1\n" + "Hm.\n" * 99 + "The rule seems")
        await user.sees("round 1 call 1", "The rule seems")


async def test_a_failed_job_opens_on_why(store):
    await busy_run(store)
    async with dashboard(store, "story") as user:
        await user.press("j", "left", "enter")
        await user.sees("Not judged: the sandbox died", "Next: r tries it again")


async def test_the_library_is_shown(store):
    story = await Story.begin(store, [(grid_task("a"), "library")])
    old, new = (
        Helper(name=name, source=f"def {name}(grid): ...\ndef support(): ...") for name in ("flip", "crop")
    )
    await story.add(0, LibraryInherited(helpers=(old,)), LibraryExtended(helpers=(new,)))
    await story.add(0, scored("gen1/slot1", "def transform(grid):\n    return flip(grid)"))
    async with dashboard(store, "story") as user:
        await user.press("enter")
        await user.sees("Library")
        await user.press("5")
        await user.sees("def flip", "def crop", "✓ used by round 1 #1")
        assert user.text.index("def crop") < user.text.index("used by") < user.text.index("def flip")
        assert "support" not in user.text and user.text.count("used by") == 1
        await user.press("f")
        await user.sees("def support")


async def test_a_long_prompt_does_not_bury_the_reply(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], model="scripted")
    await story.add(0, called("call1", "It is a mirror.", prompt="A row.\n" * 200 + "The last word."))
    async with dashboard(store, "story") as user:
        await user.press("enter")
        await user.click("5 Model")
        await user.sees("It is a mirror.", "198 more lines")
        await user.press("f", "tab", "G")
        await user.sees("The last word.")


async def test_a_wide_screen_shows_the_program_beside_its_examples(store):
    await busy_run(store)
    async with dashboard(store, "story", (200, 60)) as user:
        await user.press("enter")
        await user.sees("Held-out 1", "row[::-1] for row in grid")


async def test_the_largest_grid_is_read_whole_without_colour(store, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    grid = [[column % 10 for column in range(30)]] * 30
    story = await Story.begin(store, [(grid_task("a", grid), "evolve")])
    await story.add(0, scored("gen1/slot1", output=grid))
    async with dashboard(store, "story", (80, 40)) as user:
        await user.press("enter")
        await user.click("2 Examples")
        await user.sees("900 cells wrong", "Candidates")
        assert user.text.count("0123456789" * 3) == 30
