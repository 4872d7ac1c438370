import asyncio
from contextlib import asynccontextmanager

import pytest
from textual.events import MouseDown, MouseUp, Paste

from engine.running import planning
from tests.support.model_server import ModelServer
from tests.support.screens import dashboard
from tests.support.stories import Story, grid_task

BOX = "def leap(year: int):\n    return year % 4 == 0\n\n\ndef other(n: int):\n    return n\n"


@asynccontextmanager
async def form(store, size=(80, 24)):
    async with dashboard(store, size=size) as user:
        await user.press("n")
        await user.sees("Name a table")
        yield user


async def test_bad_input_is_named_and_nothing_starts(store):
    async with form(store) as user:
        await user.fill("sample", "0")
        await user.sees("✗ --sample")
        await user.fill("sample", "")
        await user.fill("tasks", "arc9")
        await user.press("ctrl+s")
        await user.sees("✗ unknown suite or file 'arc9'")
    assert not await store.listings()


async def test_a_function_is_found_by_browsing_and_its_assumed_range_is_set(store, engines, tmp_path):
    (tmp_path / "my code").mkdir()
    (tmp_path / "my code" / "dates.py").write_text(BOX)
    async with form(store) as user:
        user.type_ahead(*"my", "enter", "down", "enter")
        await user.sees("dates.py:leap", "(year: int)", "dates.py:other")
        user.type_ahead("enter")
        await user.sees("range of year", "-1000..1000, assumed", "! leap: these bounds are assumed")
        user.type_ahead("tab", *"1600..2400")
        await user.sees("an integer from 1600 to 2400", "'my code/dates.py:leap' --range year=1600..2400")
        await user.press("ctrl+s")
        await user.sees("1 Jobs")
    assert (await store.task(engines[0].run, 0)).puzzle.domain["minimum"] == 1600


async def test_one_tab_reads_the_tasks_and_no_half_typed_name_is_read(store, tmp_path):
    (tmp_path / "a.py").write_text("open('imported', 'w').close()\n" + BOX)
    async with form(store) as user:
        user.type_ahead(*"a.py:leap")
        await user.sees("Enter or tab reads this")
        assert not (tmp_path / "imported").exists()
        await user.press("tab")
        await user.sees("1 task, 1 job")


async def test_escape_keeps_a_filled_form(store):
    async with form(store) as user:
        user.type_ahead(*"functions", "tab", "3", "tab", *"sam", "enter")
        await user.sees("rulehunt run functions --method sample --sample 3")
        await user.press("escape")
        await user.sees("Watch the demo")
        await user.press("n")
        await user.sees("3 tasks, 3 jobs", "rulehunt run functions --method sample --sample 3")


async def test_an_outlook_that_is_cut_says_so_and_a_column_goes_with_its_table(store, tmp_path):
    names = [f"c{number}" for number in range(12)]
    rows = [",".join(str(row * place) for place in range(1, 13)) for row in range(20)]
    (tmp_path / "wide.csv").write_text("\n".join([",".join(names), *rows]))
    async with form(store) as user:
        user.type_ahead(*"wi", "enter")
        await user.sees("more; pgdn scrolls", "output column")
        assert "rulehunt run" not in user.text
        await user.fill("output_column", "c3")
        await user.sees("'c4'", "part of the input")
        await user.press(*["pagedown"] * 5)
        await user.sees("rulehunt run wide.csv --output-column c3")
        assert "pgdn scrolls" not in user.text
        user.type_ahead("ctrl+u", *"functions:leap_year", "enter")
        await user.sees("1 task, 1 job", "rulehunt run functions:leap_year  ")


async def test_escape_stops_a_slow_start_and_keeps_the_form(store, monkeypatch):
    async def slow(plan, progress):
        progress("asked 3 of 200")
        await asyncio.Event().wait()

    monkeypatch.setattr(planning, "ask_boxes", slow)
    async with form(store) as user:
        user.type_ahead(*"functions:leap_year", "ctrl+s")
        await user.sees("asked 3 of 200", "esc stop")
        await user.press("escape")
        await user.sees("Stopped.", "^s start")
    assert not await store.listings()


async def test_a_paid_run_shows_its_estimate_and_is_confirmed(store, engines):
    with ModelServer(["unused"]) as server:
        settings = {"model": "scripted", "base_url": server.url, "generations": 2}
        await (await Story.begin(store, [(grid_task("a"), "evolve")], **settings)).stop()
        async with dashboard(store) as user:
            await user.sees("1 run")
            await user.press("N")
            await user.sees("new run")
            user.type_ahead("ctrl+u", *"functions:leap_year", "enter")
            await user.sees("At most 10 calls", "--generations 2")
            user.app.screen.query_one("Collapsible").collapsed = False
            await user.until(lambda: user.app.screen.query("Collapsible Input"))
            await user.fill("population", "3")
            await user.fill("repeats", "2")
            await user.sees("1 task, 2 jobs. At most 12 calls")
            await user.press("ctrl+s")
            await user.sees("Start with scripted?", "unknown")
            await user.press("enter")
            await user.no_longer_sees("Start with")
    assert not server.calls and not engines and len(await store.listings()) == 1


@pytest.mark.parametrize("onward", ["tab", "down"])
async def test_typing_ahead_reaches_the_next_field(store, onward):
    async with form(store) as user:
        user.type_ahead(*"functions", onward, "4", "backspace", "3", onward, *"evo", "tab", "tab")
        await user.sees("rulehunt run functions --method evolve --sample 3")


async def test_a_click_and_a_paste_wait_for_the_keys_typed_before_them(store):
    async with form(store) as user:
        user.type_ahead(*"functions")
        await user.sees("Enter or tab")
        x, y = user.place_of("which is free")
        click = [kind(None, x, y, 0, 0, 1, False, False, False) for kind in (MouseDown, MouseUp)]
        user.type_ahead("tab", *"12", *click, "tab", Paste("http://127.0.0.1:1/v1"))
        await user.sees("functions --base-url http://127.0.0.1:1/v1 --sample 12")


async def test_a_long_text_stays_in_sight_while_it_is_typed(store):
    async with form(store, size=(80, 18)) as user:
        user.type_ahead(*"functions", *["tab"] * 5, Paste("http://127.0.0.1:1/" + "long/" * 30), *"end")
        await user.sees("--base-url", "Free")
        await user.until(lambda: "long/end" in user.text.partition("Outlook")[0])


async def test_the_help_lists_no_key_that_would_be_typed_into_a_field(store):
    async with form(store) as user:
        await user.press("f1")
        await user.sees("Copy the command line")
        assert "j k" not in user.text and " q " not in user.text
