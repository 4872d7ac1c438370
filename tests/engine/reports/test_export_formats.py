import base64
import csv
import json
import re
import zlib
from html.parser import HTMLParser

import pytest

from engine.candidates import Candidate
from engine.errors import UserError
from engine.events import Event
from engine.events.progress import CandidateScored, Decided, GenerationScored, OracleQueried
from engine.reports.exports import export_run
from engine.reports.exports.html.pictures import picture
from engine.reports.formats import FORMATS
from tests.support.results import CRASH, call, judged, small_grid_task, store_run, value_task

HOSTILE = '</pre><script>alert(1)</script><img src=x onerror="y">{{ 7 * 7 }}'


@pytest.fixture
async def grid_run(store):
    half, lost, unscored = (
        small_grid_task("half", 2),
        small_grid_task("lost"),
        small_grid_task("new", 1, False),
    )
    jobs = [
        (half, "evolve", call(), call(), judged(half, wrong=1)),
        (lost, "evolve", call(None), CRASH),
        (unscored, "evolve", judged(unscored)),
    ]
    return await store_run(store, "run", jobs)


async def exported(store, run, format, method=None):
    return (await export_run(store, run, format, store.path.parent / "out", method)).path


async def test_kaggle_has_both_attempts_for_every_test_input(store, grid_run):
    def twice(grid):
        return {"attempt_1": grid, "attempt_2": grid}

    assert json.loads((await exported(store, grid_run, "kaggle")).read_text()) == {
        "half": [twice([[1, 0]]), twice([[8, 8]])],
        "lost": [twice([[0, 0], [0, 0]])],
        "new": [twice([[1, 0]])],
    }


async def test_benchmarking_files_avoid_the_scorers_traps(store, grid_run):
    out = await exported(store, grid_run, "arc-agi-benchmarking")
    half = [pair["attempt_1"]["metadata"] for pair in json.loads((out / "half.json").read_text())]
    assert [each["pair_index"] for each in half] == [0, 1]
    assert [(each["cost"]["total_cost"], each["usage"]["total_tokens"]) for each in half] == [
        (0.5, 2400),
        (0, 0),
    ]
    [lost] = json.loads((out / "lost.json").read_text())
    assert lost["attempt_1"]["answer"] == [] and lost["attempt_1"]["metadata"]["choices"]
    assert lost["attempt_1"]["metadata"]["cost"]["total_cost"] == "NaN"


async def test_grid_formats_say_what_they_cannot_hold(store):
    run = await store_run(store, "run", [(value_task("f"), "duel")])
    with pytest.raises(UserError, match="holds grid tasks"):
        await exported(store, run, "kaggle")
    with pytest.raises(UserError, match="no method 'evolve'; it has duel"):
        await exported(store, run, "csv", "evolve")


async def test_csv_leaves_blank_what_is_unknown(store, grid_run):
    rows = csv.DictReader((await exported(store, grid_run, "csv")).read_text().splitlines())
    assert [(row["task"], row["status"], row["solved"], row["cost"]) for row in rows] == [
        ("half", "finished", "false", "0.5"),
        ("lost", "crashed", "", ""),
        ("new", "finished", "", "0.0"),
    ]


async def test_no_csv_cell_is_a_formula(store):
    names = ["=1+1", " +1", "\t@SUM(A1)", "-2", 'a,"b"\n=c']
    run = await store_run(store, "=run", [(small_grid_task(name), "evolve") for name in names])
    rows = list(csv.DictReader((await exported(store, run, "csv")).read_text().splitlines()))
    assert [row["task"] for row in rows] == ["'=1+1", "'+1", "'@SUM(A1)", "'-2", 'a,"b" =c']
    assert rows[0]["run"] == "'=run"


async def test_the_trace_gives_back_every_event(store, grid_run):
    lines = [json.loads(line) for line in (await exported(store, grid_run, "jsonl")).read_text().splitlines()]
    events = [Event.types[line["type"]].model_validate(line["event"]) for line in lines]
    assert events == [record.event for record in await store.events(grid_run.id)]
    assert [line["task"] for line in lines if line["type"] == "JobFailed"] == ["lost"]


async def test_io2code_keeps_every_task_and_query(store):
    near, lost = value_task("near"), value_task("lost")
    queries = [
        OracleQueried(input=1, output=2, source="agent"),
        OracleQueried(input=3, failure="slow", source="random"),
    ]
    run = await store_run(
        store, "run", [(near, "active", *queries, judged(near, wrong=7)), (lost, "active", CRASH)]
    )
    out = await exported(store, run, "io2code")
    result = json.loads((out / "near" / "result.json").read_text())
    assert (result["status"], result["held_out_passed"], result["queries"]) == ("completed", "5/12", 2)
    assert [failure["input"] for failure in result["held_out_failures"]] == [6, 7, 8, 9, 10]
    assert json.loads((out / "near" / "oracle_queries.json").read_text()) == [
        {"input": 1, "output": 2, "source": "agent"},
        {"input": 3, "error": "slow", "source": "random"},
    ]
    assert json.loads((out / "lost" / "result.json").read_text())["status"] == "crashed"
    summary = json.loads((out / "summary.json").read_text())
    assert (summary["total"], summary["solved"], summary["unjudged"]) == (2, 0, {"crashed": 1})


async def test_io2code_tells_the_protocol_and_its_decisions(store):
    task, promoted = value_task("f"), Decided(subject="promotion", accepted=True, reason="it fits", streak=1)
    jobs = [(task, "paper-active", promoted, judged(task, stop_reason="early_stop"))]
    run = await store_run(store, "run", jobs, rea=True, max_steps=7)
    result = json.loads((await exported(store, run, "io2code") / "f" / "result.json").read_text())
    assert list(result["protocol"].values()) == [0.5, True, True, True, True] and result["max_steps"] == 7
    assert result["workflow"]["stop_reason"] == "early_stop"
    assert [(each["subject"], each["streak"]) for each in result["workflow"]["decisions"]] == [
        ("promotion", 1)
    ]


async def test_kaggle_says_when_the_suite_lacks_tests_that_kaggle_has(store, tmp_path):
    for name, suite in (("short", "arc2/eval"), ("whole", "arc1/eval")):
        task = small_grid_task("a").model_copy(update={"suite": suite})
        run = await store_run(store, name, [(task, "evolve", judged(task))])
        done = await export_run(store, run, "kaggle", tmp_path)
        assert any("one test input more" in note for note in done.notes) == (name == "short")


async def test_kaggle_takes_the_first_method_unless_told_and_says_so(store, tmp_path):
    task = small_grid_task("a")
    jobs = [(task, "evolve", judged(task, wrong=1)), (task, "hybrid", judged(task))]
    run = await store_run(store, "run", jobs)
    for method, answer in ((None, [[8, 8]]), ("hybrid", [[1, 0]])):
        done = await export_run(store, run, "kaggle", tmp_path, method)
        assert json.loads(done.path.read_text())["a"][0]["attempt_1"] == answer
        assert any("those of evolve" in note and "hybrid" in note for note in done.notes) == (method is None)


@pytest.mark.parametrize("format", FORMATS)
async def test_every_export_of_a_peeked_run_says_so(store, tmp_path, monkeypatch, format):
    monkeypatch.chdir(tmp_path)
    task = small_grid_task("a")
    run = await store_run(store, "run", [(task, "evolve", judged(task, peeked=True))], peek=True)
    done = await export_run(store, run, format)
    assert "peeked" in done.path.name and done.notes[0].startswith("Peeked")
    if format == "kaggle":
        with pytest.raises(UserError, match="peeked"):
            await export_run(store, run, format, tmp_path / "submission.json")
        return
    written = (
        [done.path] if done.path.is_file() else [*done.path.rglob("*.py"), *done.path.rglob("[!o]*.json")]
    )
    marked = r'"peeked": true|\(peeked\)|"true","true","true"'
    assert written and all(re.search(marked, file.read_text()) for file in written)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


async def test_the_report_shows_a_grid_after_each_step_of_a_searched_program(store):
    task = small_grid_task("steps")
    steps = [["flip_columns", {"step": 0}], ["recolour", {"step": 1}, [[1, 2]]]]
    scored = CandidateScored(candidate=Candidate(id="gen1/slot1", recipe={"steps": steps, "doubt": 2}))
    run = await store_run(store, "run", [(task, "evolve", scored, judged(task, explanation="The rule."))])
    html = (await exported(store, run, "html")).read_text()
    assert "The rule." in html
    assert "<li>Take the result, with blue turned red.</li>" in html
    assert html.index(picture("", [[0, 1]]).png) < html.index(picture("", [[0, 2]]).png)


async def test_the_report_stands_alone_and_text_stays_text(store):
    grid, function = small_grid_task(HOSTILE), value_task("f", [(HOSTILE, HOSTILE)] * 2)
    curve = [GenerationScored(generation=n, best=n, mean=0.5, fitted=False) for n in (1, 2)]
    jobs = [
        (grid, "evolve", *curve, call(), judged(grid, wrong=1, program=HOSTILE)),
        (function, "evolve", call(), judged(function, warnings=[HOSTILE])),
        (function, "duel", CRASH.model_copy(update={"reason": HOSTILE})),
    ]
    run = await store_run(store, HOSTILE, jobs, model=HOSTILE)
    page = Page((await exported(store, run, "html")).read_text())
    tags = [tag for tag, _ in page.tags]
    assert (tags.count("script"), tags.count("details"), tags.count("img")) == (1, 2, 5)
    links = [each[key] for _, each in page.tags for key in ("src", "href") if key in each]
    assert all(link.startswith(("data:", "#")) for link in links)
    for said in (
        f"Not judged: {HOSTILE}",
        "Fitness by generation",
        "Solved against spend",
        "attempt 1: 2 wrong",
    ):
        assert said in page.text


def test_a_picture_holds_the_grid_and_crosses_the_wrong_cells():
    drawn = picture("attempt", [[1, 2], [3, 4]], expected=[[1, 2], [0, 4]])
    png = base64.b64decode(drawn.png)
    assert zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4 :]) == bytes([0, 1, 2, 0, 3, 4])
    assert re.findall(r"M(\d)\.2 (\d)", drawn.crosses) == [("0", "1")]
    assert picture("attempt", [[1]], expected=[[1, 2]]).caption == "attempt: wrong size"
