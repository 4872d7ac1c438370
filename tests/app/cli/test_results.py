import json
import shlex
from pathlib import Path

import pytest

from app.cli import results
from engine.errors import UserError
from engine.events.lifecycle import EngineStarted, SettingsChanged
from engine.store.opening import open_store
from engine.store.writing import Entry
from tests.support.results import CANCEL, CRASH, call, judged, small_grid_task, store_run, value_task
from tests.support.runs import rulehunt


@pytest.fixture
async def store(tmp_path):
    """Holds an unfinished run of two methods on grids, a peeked one, and one of a function."""
    tasks = [small_grid_task(f"t{n}", tests=2) for n in range(5)]
    evolve = [(task, "evolve", call(), judged(task, wrong=n > 1)) for n, task in enumerate(tasks)]
    endings = [[judged(tasks[0])], [judged(tasks[1], wrong=2)], [call(None), CRASH], [CANCEL], []]
    hybrid = [(task, "hybrid", *events) for task, events in zip(tasks, endings)]
    peeked = [(task, "evolve", judged(task, peeked=True)) for task in tasks]
    function = value_task("tax")
    verdict = judged(
        function,
        program="def solve(x):\n    return x  # \x1b[2J",
        held_out_seen=3,
        evidence=40,
        warnings=["lopsided"],
    )
    async with open_store(tmp_path / "runs.db") as opened:
        await store_run(opened, "grids", evolve + hybrid, "paused", seed=7, tasks=["my tasks"])
        await store_run(opened, "peek", peeked, peek=True)
        await store_run(opened, "own", [(function, "duel", verdict)])
        yield opened


@pytest.fixture
def printed(capsys):
    """What was printed, with each stretch of white space as one space."""
    return lambda: " ".join(capsys.readouterr().out.split())


async def test_show_gives_every_figure_with_its_caveats(store, printed):
    assert await results.show(store, "grids", None, False) == 0
    text = printed()
    for said in (
        "Unfinished (paused): 1 of 10 jobs still open",
        "evolve 2/5 (40.0%) 11.8–76.9% 5",
        "hybrid 1/5 (20.0%) 3.6–62.4% 2 1 open, 1 crashed, 1 cancelled",
        "union 2/5",
        "whole tasks official (partial credit) test outputs evolve 2/5 (40.0%) 70.0% 7/10",
        "job time per solve CPU",
        "Job time adds up jobs that ran at once.",
        "evolve 6.0k 3.0k $1.25 $0.62",
        "hybrid 1.2k 1.2k unknown unknown",
        "2 shared tasks (3 more left out, lacking a verdict)",
        "This proves nothing",
        "1 crashed: it broke (t2)",
        "run again rulehunt run 'my tasks' --seed 7",
    ):
        assert said in text


async def test_a_task_shows_what_its_verdict_rests_on(store, printed):
    await results.show(store, "own", "tax", False)
    text = printed()
    for said in (
        "solved 12/12",
        "3 of them, which leaves 9 unseen",
        "40 fresh inputs",
        "lopsided",
        "def solve",
    ):
        assert said in text
    assert "\x1b" not in text
    with pytest.raises(UserError, match="did you mean 'tax'"):
        await results.show(store, "own", "taxi", False)


async def test_the_summary_of_a_small_run_shows_its_program(store, printed):
    await results.print_summary(store, await store.run_named("own"))
    assert "def solve(x): return x" in printed()
    await results.print_summary(store, await store.run_named("grids"))
    assert "def solve" not in (text := printed()) and "Solve rates" in text
    assert f"rulehunt resume --db {store.path} grids" in text


async def test_many_pairs_are_a_table(store, printed):
    tasks = [small_grid_task(f"t{n}") for n in range(9)]
    jobs = [(task, method, judged(task, wrong=method != "a")) for task in tasks for method in "abcd"]
    await store_run(store, "many", jobs)
    await results.show(store, "many", None, False)
    assert "a d 9 9:0 p = 0.023 a solves more b c 9 0:0 p = 1.000 proves nothing" in printed()


async def test_the_document_keeps_the_contract(store, capsys):
    await results.show(store, "grids", None, True)
    document = json.loads(capsys.readouterr().out)
    assert (document["run"], document["status"], len(document["jobs"])) == ("grids", "paused", 10)
    contract = {
        "task": "t0",
        "method": "evolve",
        "status": "finished",
        "solved": True,
        "peeked": False,
        "held_out_passed": 2,
        "held_out_total": 2,
        "held_out_seen": 0,
        "queries": 0,
        "model_calls": 1,
        "tokens": 1200,
        "cost": 0.25,
        "cpu_seconds": 0,
        "attempts": [[[[1, 0]]], [[[2, 0]]]],
        "programs": ["def solve(x):\n    return x\n"],
    }
    assert {key: document["jobs"][0][key] for key in contract} == contract
    assert (document["jobs"][7]["solved"], document["jobs"][7]["cost"], document["totals"]["cost"]) == (
        None,
    ) * 3
    assert document["totals"]["interval"] is None and document["methods"][0]["interval"]
    assert document["methods"][0]["arc"] == {"whole_tasks": 0.4, "partial_credit": 0.7, "test_outputs": 0.7}


async def test_the_record_tells_what_changed_on_resume(store, printed):
    events = [SettingsChanged(changes={"model": "other"}), EngineStarted(version="2.0")]
    await store.append((await store.run_named("grids")).id, Entry(None, events))
    await results.show(store, "grids", None, False)
    assert "1.2.3, then 2.0" in (text := printed()) and "--model from search to other" in text


async def test_compare_shows_where_long_settings_differ(store, printed):
    task = small_grid_task("t0")
    for name in ("one", "two"):
        await store_run(store, name, [(task, "evolve", judged(task))], tasks=[f"{'long/' * 9}{name}.json"])
    await results.compare(store, ["one", "two", "peek"], False)
    assert "/one.json" in (text := printed()) and "/two.json" in text and "peek no no yes" in text


async def test_compare_marks_what_peeked(store, printed):
    await results.compare(store, ["grids", "peek"], False)
    text = printed()
    for said in (
        "peek: evolve (peeked) 5/5",
        "union 2/5",
        "Only peek: evolve (peeked): t2, t3, t4",
        "seed 7 0",
    ):
        assert said in text
    await results.compare(store, ["grids", "peek"], True)
    assert [pair["shared"] for pair in json.loads(printed())["pairs"]] == [2, 5, 2]
    with pytest.raises(UserError, match="named twice"):
        await results.compare(store, ["own", "own"], False)


async def test_list_marks_what_peeked_or_failed(store, printed):
    await results.list_runs(store, False)
    assert "5/5 (100%) peeked" in (text := printed()) and "3/10 (30.0%) unknown 1 open, 1 crashed" in text
    await results.list_runs(store, True)
    assert [each["run"] for each in json.loads(printed())] == ["own", "peek", "grids"]


async def test_an_export_to_standard_output_carries_nothing_else(store, capsys):
    await results.export(store, "grids", "jsonl", Path("-"), "hybrid")
    out, err = capsys.readouterr()
    assert {json.loads(line)["method"] for line in out.splitlines()} == {None, "hybrid"}
    assert "Unfinished" in err


def test_the_recorded_command_repeats_the_run(tmp_path):
    pairs = [{"input": [[n, 0]], "output": [[0, n]]} for n in range(1, 5)]
    (tmp_path / "my flip.json").write_text(json.dumps({"train": pairs[:3], "test": pairs[3:]}))
    options = ["--seed", "3", "--effort", "quick", "--sandbox", "process", "--name", "first", "--json"]
    first = json.loads(rulehunt(tmp_path, "run", "my flip.json", *options).stdout)
    again = json.loads(rulehunt(tmp_path, *shlex.split(first["record"]["command"])[1:], "--json").stdout)
    assert again["record"]["settings"] | {"name": "first"} == first["record"]["settings"]
    assert again["jobs"][0]["programs"] == first["jobs"][0]["programs"] != []


async def test_the_demo_ends_on_a_summary_and_what_to_open_next(store, capsys):
    run = (await store.listings())[-1].run
    await results.print_tour(store, run)
    summary, found, failed, dashboard, _ = capsys.readouterr().out.strip().splitlines()
    assert summary == "In short: 2 of 5 tasks solved by at least one method. Next:"
    assert f"{run.name} t0" in found and f"{run.name} t2" in failed and "hybrid: crashed" in failed
    assert shlex.split(dashboard)[:3] == ["rulehunt", "--db", str(store.path)]
