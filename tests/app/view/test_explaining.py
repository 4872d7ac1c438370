import pytest

from app.view.drawing.columns import row_line, share
from app.view.drawing.lines import plain, width_of
from app.view.history import run_columns
from app.view.job.answer import answer, glimpse
from app.view.job.header import job_header, page_labels
from app.view.job.next_step import next_step
from app.view.job.state import load_job
from app.view.names import candidate_name
from app.view.run import header, held_out, matrix, streams
from app.view.run.feed import RunFeed
from app.view.run.scores import scores, solves
from app.view.run.state import RunView
from app.view.run.summary import closing
from engine.events.calls import CallFailed
from engine.events.lifecycle import Miss
from engine.events.progress import OracleQueried, ProgramRefuted
from engine.settings import Settings
from engine.state import JobState, RunState
from engine.store.opening import open_store
from engine.store.reading import RunListing
from tests.support.stories import MIRROR, NOW, Story, busy_run, function_task, grid_task, judged, scored


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "runs.db") as opened:
        yield opened


def text(lines):
    return "\n".join(plain(line).rstrip() for line in lines)


def job(index, task="t", method="evolve", solved=None, **fields):
    ended = {} if solved is None else {"status": "finished", "verdict": judged(solved).verdict}
    return JobState(index=index, task=task, method=method, suite="own", kind="grid", **ended | fields)


def with_verdict(event, **fields):
    return event.model_copy(update={"verdict": event.verdict.model_copy(update=fields)})


async def opened(story, index=0):
    detail = await load_job(story.store, story.id, index, await story.store.last_seq(story.id), None)
    return await story.state(), (await story.jobs())[index], detail


async def view_of(story):
    feed = RunFeed(story.store, await story.state(), lambda: NOW)
    await feed.refresh()
    return feed.view


async def test_an_answer_gives_the_verdict_its_grounds_the_rule_and_the_misses_before_the_program(store):
    story = await Story.begin(store, [(function_task("size"), "duel")])
    await story.add(0, scored("round1/slot1", "def solve(x):\n    return max(x, 0)\n", fitness=2))
    verdict = judged(False, candidates=("round1/slot1",), attempts=((7,), (0,)), passed=(True, False))
    verdict = with_verdict(
        verdict, rests_on="Fresh inputs.", explanation="Never below zero.", tests=(990, 1000)
    )
    await story.add(0, verdict.model_copy(update={"failures": (Miss(input=-1, expected=1, got=0, line=12),)}))
    shown = text(answer(*await opened(story), 78, 18, False))
    order = [
        "fails 10 of 1,000",
        "Fresh inputs.",
        "Never below zero.",
        "✗  12    -1     1         0",
        "def solve",
    ]
    assert [shown.index(part) for part in order] == sorted(shown.index(part) for part in order)
    assert shown.count("Fresh inputs.") == 1
    assert plain(next_step(*await opened(story))).startswith("Next: E edits")


async def test_a_run_of_the_first_release_gets_its_misses_from_the_tests(store):
    shown = text(answer(*await opened(await busy_run(store), 2), 78, 18, False))
    assert "2 held-out tests, unseen by the method" in shown and "✗  -61    61        -61" in shown


async def test_a_program_that_returns_its_input_is_called_that_and_has_no_score(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")])
    await story.add(0, scored("gen5/slot1", "def transform(g):\n    return [r[:] for r in g]", fitness=0.91))
    await story.add(0, judged(False, fitted=False, candidates=("gen5/slot1",)))
    run, state, detail = await opened(story)
    assert "It only returns its input: no rule was found." in text(glimpse(run, state, detail, 60, 12, False))
    assert page_labels("Code", detail, detail.best) == (
        "Code · round 5 #1",
        "only returns its input",
    )
    assert plain(next_step(run, state, detail)).startswith("Next: M")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"source": MIRROR}, "though it gets 0 of 1 example right"),
        ({"source": None}, "though its direct answer"),
    ],
)
async def test_a_solve_that_did_not_fit_says_why(store, fields, reason):
    story = await Story.begin(store, [(grid_task("a"), "hybrid")])
    await story.add(0, scored("gen1/slot1", **fields), judged(True, fitted=False, candidates=("gen1/slot1",)))
    assert reason in text(answer(*await opened(story), 200, 18, False)).splitlines()[0]


async def test_a_retry_is_no_verdict_and_the_clock_runs_while_a_job_waits(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], model="m")
    await story.start(0)
    await story.add(0, CallFailed(path="call1", reason="HTTP 500", retry_in=1))
    assert text(answer(*await opened(story), 78, 18, False)).startswith("● Running: no program yet")
    view = await view_of(story)
    assert text(job_header(view, view.jobs[0], 78)).endswith("1m 38s")


@pytest.mark.parametrize("width", [26, 70])
async def test_a_query_names_its_task_and_is_marked_if_it_refuted_a_program(store, width):
    story = await Story.begin(store, [(function_task("size"), "duel")])
    long = "x" * 400
    await story.add(0, *(OracleQueried(input=long + end, output=end, source="agent") for end in "ab"))
    await story.add(0, ProgramRefuted(candidate="c", input=long + "a", predicted=0, expected="a"))
    view = await view_of(story)
    layout = share(streams.query_columns(view, width), width)
    first, second = (plain(row_line(layout, query)) for query in view.queries)
    assert first.startswith("size") and "✗" in first and "✗" not in second and "agent" not in first


def test_a_narrow_header_keeps_the_failures():
    jobs = [job(n, f"t{n}", solved=n % 2 == 0, input_tokens=10**6, priced_cost=1.5) for n in range(1000)]
    jobs += [job(1000 + n, status="crashed") for n in range(3)] + [job(1003)]
    settings = Settings(model="m", budget_cost=2000, budget_tokens=10**10)
    view = RunView(RunState(id=1, name="r", settings=settings), jobs)
    assert "! 3 failed" in text(header.run_header(view, 78))


def test_every_run_of_the_history_has_a_bar():
    listings = [RunListing(RunState(id=n, name="r"), n, n, 0, 0, 0, 0.0, 0) for n in (1, 60)]
    layout = share(run_columns(listings, ()), 76)
    assert all("━━━━" in plain(row_line(layout, each)) for each in listings)


def test_solves_are_tasks_against_spend_and_help_is_counted_apart():
    jobs = [
        job(0, "a", solved=True, cpu_seconds=1, last_event_at=1),
        job(1, "a", "sample", solved=True, cpu_seconds=1, last_event_at=2),
        job(2, "b", solved=True, cpu_seconds=1, last_event_at=3),
        job(3, "c", solved=True, cpu_seconds=1, last_event_at=4, assisted=True),
        job(4, "d", solved=False, cpu_seconds=2, last_event_at=5),
    ]
    assert solves(jobs).counts(6) == [1, 1, 2, 2, 2, 2]
    assert closing(jobs) == "2 of 4 tasks solved by at least one method, and 1 more with help."


@pytest.mark.parametrize("width", [30, 49, 200])
def test_variants_are_columns_that_can_be_told_apart_and_the_chosen_one_is_in_sight(width):
    jobs = [
        job(n, variant={"population": n}, repeat=repeat, repeats=2) for repeat in (1, 2) for n in range(9)
    ]
    rows, names = matrix.task_rows((each.arm, each) for each in jobs), [each.arm for each in jobs[:9]]
    assert [row.name for row in rows] == ["t #1", "t #2"]
    for name in names:
        layout = matrix.lay_out(rows, names, name, width, lambda each: each.status, lambda *_: False)
        fitted = share(layout.columns, width)
        assert name in layout.shown and width_of(row_line(fitted, rows[0])) <= width
        assert any(column.title == name.split()[1] and size >= len(column.title) for column, size in fitted)


@pytest.mark.parametrize("height", [4, 12])
def test_narrow_panels_tell_variants_apart(height):
    jobs = [job(n, variant={"single_parent_share": n}, solved=True, curve=((2, 2),)) for n in (0, 1)]
    view = RunView(RunState(id=1, name="r"), jobs)
    for shown in (scores(jobs, view.solves, 5, 26, height + 2), held_out.tallies(view, 26, 12)):
        assert "share=0" in text(shown) and "share=1" in text(shown)


def test_paths_read_as_words():
    names = map(candidate_name, ["gen5/slot1", "direct/gen12/slot3", "turn2", "yours"])
    assert list(names) == ["round 5 #1", "direct round 12 #3", "turn 2", "yours"]
