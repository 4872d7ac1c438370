import pytest

from app.view.drawing.lines import plain
from app.view.forms import form
from app.view.job.answer import glimpse
from app.view.job.header import job_header
from app.view.job.lineage import lineage
from app.view.job.state import load_job
from app.view.job.trials import trials
from app.view.run import header, held_out, job_table
from app.view.run.feed import RunFeed
from app.view.run.scores import best_score
from app.view.run.state import TAIL, RunView
from engine.errors import UserError
from engine.events.lifecycle import AttemptStarted, JobStarted, Steered
from engine.events.progress import OracleQueried
from engine.reports.figures import figures
from engine.settings import GROUPS, Settings
from engine.state import JobState, RunState
from engine.store.opening import open_store
from tests.support.stories import GRID, NOW, Story, busy_run, called, function_task, grid_task, judged, scored


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "runs.db") as opened:
        yield opened


def job(index, **fields):
    return JobState(index=index, task=f"t{index}", method="evolve", suite="own", kind="grid", **fields)


def text(lines):
    return "\n".join(map(plain, lines))


async def feed_of(story, clock=lambda: NOW):
    feed = RunFeed(story.store, await story.state(), clock)
    await feed.refresh()
    return feed


def contents(view):
    return (
        view.run,
        view.jobs,
        list(view.queries),
        list(view.problems),
        view.solves.spent,
        view.tallies,
        view.seq,
    )


async def test_stepping_seeking_leaping_and_watching_live_agree(store, monkeypatch):
    monkeypatch.setattr("app.view.run.feed.EVENTS_TO_FOLD", 1)
    story = await busy_run(store)
    stepping, leaping, live = [await feed_of(story) for _ in range(3)]
    for seq in range(1, live.last_seq + 1):
        seeking, elsewhere = await feed_of(story), seq * 7 % live.last_seq
        for feed, place in ((stepping, seq), (seeking, seq), (leaping, elsewhere), (leaping, seq)):
            feed.seek(place)
            await feed.refresh()
        assert contents(stepping.view) == contents(seeking.view) == contents(leaping.view)
    assert contents(stepping.view) == contents(live.view)


async def test_the_running_counts_agree_with_the_figures_at_every_event(store):
    story = await busy_run(store)
    await story.add(2, Steered(hint="mind the sign"))
    await story.add(
        2, JobStarted(baseline=0), AttemptStarted(reason="", replays=False, recalls=True), judged(True)
    )
    feed = await feed_of(story)
    for seq in range(1, feed.last_seq + 1):
        feed.seek(seq)
        await feed.refresh()
        ours, theirs = feed.view.total, figures(feed.view.jobs)
        names = ("jobs", "open", "failed", "fitted", "overfitted", "assisted_solved")
        assert [getattr(ours, name) for name in names] == [getattr(theirs, name) for name in names]
        assert (ours.solved, ours.scored) == (theirs.solved.hits, theirs.solved.total)
    assert (ours.solved, ours.overfitted, ours.assisted_solved) == (1, 1, 1)


async def test_playing_keeps_the_run_s_pace_skips_silences_and_stops_at_the_end(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")])
    await story.start(0)
    await story.add(0, scored("gen1/slot1"), after=3600)
    now = [0.0]
    feed = await feed_of(story, lambda: now[0])
    feed.toggle_play()
    reached = []
    for now[0] in (0, 0.5, 1.1, 1.2, 3.3):
        await feed.refresh()
        reached.append(feed.view.seq)
    assert reached == [3, 3, 4, 4, 5] and not feed.playing


async def test_a_quiet_run_needs_no_drawing_and_a_loud_one_no_more_memory(store):
    story = await Story.begin(store, [(function_task("f"), "duel")])
    feed = await feed_of(story)
    assert not await feed.refresh()
    for _ in range(2):
        await story.add(
            0, *(OracleQueried(input=n, output="x" * 900, source="random") for n in range(TAIL + 5))
        )
        assert await feed.refresh()
    assert len(feed.view.queries) == TAIL and feed.view.queries[-1].asked.input == TAIL + 4


@pytest.mark.parametrize(
    ("query", "found"),
    [("solved", [0]), ("FAILED", [3]), ("evolve !007", [3, 4]), ("overfit", [2]), ("retr", [4]), ("[/", [])],
)
async def test_the_filter(store, query, found):
    view = (await feed_of(await busy_run(store))).view
    assert [each.index for each in job_table.matching(view, query)] == found


async def test_a_dead_engine_s_last_words_are_its_error(store):
    story = await busy_run(store)
    log = "Traceback:\n  File x\nMemoryError\ntracker.py:1: UserWarning: a leak\n  warnings.warn()\n"
    store.locks.log_path(story.id).write_text(log)
    story.die()
    view = (await feed_of(story)).view
    assert "Its last words: MemoryError" in text(header.notice(view, 200))


def test_time_left_waits_for_evidence_and_counts_unfinished_work():
    run = RunState(id=1, name="r", settings=Settings(concurrency=2))
    done = [job(index, status="finished", seconds=10) for index in range(3)]
    rest = [job(3, status="running", seconds=30), job(4), job(5), job(6), job(7, held=True, status="paused")]
    assert RunView(run, done + rest).seconds_left() == 40
    assert RunView(run, [*done[:2], job(2)]).seconds_left() is None


@pytest.mark.parametrize("width", [78, 198])
async def test_an_unknown_cost_a_peek_and_a_lack_of_answers_are_all_said(store, width):
    story = await Story.begin(store, [(grid_task("a", answers=False), "evolve")], model="m", peek=True)
    await story.add(0, called("call1", cost=0.5), called("call2", cost=None), judged(None, peeked=True))
    view = (await feed_of(story)).view
    top = text(header.run_header(view, width))
    assert "cost unknown" in top and "$" not in top and "peeked" in top and "unscored" in top
    row = text(column.cell(view.jobs[0], 30) for column in job_table.job_columns(view))
    assert "unscored (peeked)" in row and "unknown" in row
    assert "unscored" in text(held_out.tallies(view, width // 3, width // 15))


def test_a_narrow_panel_cuts_names_and_never_figures():
    jobs = [job(index, status="finished", verdict=judged(index < 123).verdict) for index in range(400)]
    view = RunView(RunState(id=1, name="r"), jobs)
    assert "400/400  123/400" in text(held_out.tallies(view, 26, 10))


async def test_held_out_answers_stay_out_of_sight_until_the_verdict(store):
    story = await busy_run(store)
    last = await store.last_seq(story.id)
    after = await load_job(store, story.id, 2, last, None)
    before = await load_job(store, story.id, 2, after.records[-1].seq - 1, after)
    assert "61" in text(trials(after, after.best, 80, 24, False))
    assert "61" not in text(trials(before, before.best, 80, 24, False))
    assert before.best.id == "gen1/slot2"  # its rival scored the same, but was refuted


async def test_a_lineage_takes_long_chains_and_starts_over_with_the_job(store):
    story = await Story.begin(store, [(grid_task("a"), "refine")])
    await story.add(0, *(scored(f"step{n}", parents=(f"step{n - 1}",)) for n in range(1200)))
    view = await load_job(store, story.id, 0, await store.last_seq(story.id), None)
    assert [row.guides for row in lineage(view)] == ["", *"↳" * 1199]
    await story.add(0, AttemptStarted(reason="upgraded", replays=True), scored("anew"))
    view = await load_job(store, story.id, 0, await store.last_seq(story.id), view)
    assert [row.candidate.id for row in lineage(view)] == ["anew"]


def test_the_form_has_every_setting_once_and_gives_the_command_line():
    names = [name for group in (*form.MAIN.values(), *form.further_groups().values()) for name in group]
    assert sorted(names) == sorted(name for group in GROUPS for name in group.model_fields)
    settings = form.read_settings({"tasks": "'a b.json' functions", "seed": " 3", "sample": "", "rea": False})
    assert form.command_line(settings) == "rulehunt run 'a b.json' functions --seed 3"
    with pytest.raises(UserError, match="no closing quotation"):
        form.read_settings({"tasks": "'a"})


async def test_a_solved_job_opens_on_the_attempt_that_solved_it(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")])
    tries = {"first": [[5]], "second": GRID}
    await story.add(0, *(scored(name, fitness=2, predictions=(grid,)) for name, grid in tries.items()))
    await story.add(0, judged(True, candidates=tuple(tries), attempts=(tuple(tries.values()),)))
    view = await load_job(store, story.id, 0, await store.last_seq(story.id), None)
    assert view.best.id == "second"
    shown = text(glimpse(await story.state(), (await story.jobs())[0], view, 120, 20, False))
    assert shown.splitlines()[2].startswith("Held-out 1  ✓ right  the second attempt")


def test_a_score_from_before_a_query_is_not_the_best():
    curve = (2.0, 2.0), (1.3, 1.0)
    assert [best_score(job(0, curve=curve, queries=queries)) for queries in (0, 1)] == [2.0, 1.3]


def test_a_library_job_says_when_it_waits_for_an_earlier_wave():
    def said(first):
        jobs = [job(0, status=first, wave=0), job(1, status="queued", wave=1)]
        return plain(job_table.activity(RunView(RunState(id=1, name="r", status="running"), jobs), jobs[1]))

    assert (said("running"), said("finished")) == ("an earlier wave", "")


async def test_reused_calls_are_counted_apart_from_paid_ones(store):
    story = await Story.begin(store, [(grid_task("a"), "evolve")], model="m")
    await story.add(0, called("call1", reused=True), called("call2", reused=True), called("call3"))
    view = (await feed_of(story)).view
    for lines in (header.run_header(view, 100), job_header(view, view.jobs[0], 100)):
        assert "2 calls reused  1.2k tokens  $0.0200" in text(lines)
