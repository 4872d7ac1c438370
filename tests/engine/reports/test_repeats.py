import random
from itertools import product
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.reports.comparison import compare
from engine.reports.findings import conclusion, overall
from engine.reports.repeats import Repeats
from engine.reports.significance import Rate, sign_flip, tasks_to_tell
from engine.settings import Settings
from engine.state import RunState
from tests.support.results import job_state


def compared(repeats=1, **solves):
    """For each variant, a string for each task: 1 is a solve, 0 a miss, and - a job that has not run."""
    jobs = [
        job_state(
            f"t{task}",
            variant={"model": model},
            repeat=repeat,
            **({"status": "queued"} if mark == "-" else {"passed": int(mark)}),
        )
        for model, tasks in solves.items()
        for task, marks in enumerate(tasks)
        for repeat, mark in enumerate(marks, 1)
    ]
    return compare([(RunState(id=1, name="a", settings=Settings(repeats=repeats)), jobs)])


def leads(rng, tasks, repeats, edge=0.0):
    """Tasks differ much in difficulty, so that tries of one are far from independent."""
    chances = [rng.betavariate(0.5, 0.5) for _ in range(tasks)]
    return [
        sum((rng.random() < chance + edge) - (rng.random() < chance) for _ in range(repeats))
        for chance in chances
    ]


@given(st.lists(st.integers(-5, 5), max_size=8))
def test_the_sign_flip_test_counts_every_way_to_flip(found):
    totals = [sum(map(int.__mul__, found, signs)) for signs in product((1, -1), repeat=len(found))]
    assert sign_flip(found) == pytest.approx(fmean(abs(total) >= abs(sum(found)) for total in totals))


@pytest.mark.parametrize(("tasks", "repeats"), [(10, 10), (20, 3), (60, 1), (40, 5)])
def test_equal_variants_are_called_different_at_most_one_time_in_twenty(tasks, repeats):
    rng = random.Random(0)
    assert 0 < fmean(sign_flip(leads(rng, tasks, repeats)) < 0.05 for _ in range(1500)) <= 0.05


def test_the_tasks_that_it_would_take_do_tell_about_four_times_in_five():
    rng = random.Random(0)
    needed = tasks_to_tell([lead / 3 for lead in leads(rng, 20_000, 3, edge=0.15)], pairs=1)
    assert 0.7 < fmean(sign_flip(leads(rng, needed, 3, edge=0.15)) < 0.05 for _ in range(400)) < 0.9


@pytest.mark.parametrize("k", [1, 3, 5])
def test_pass_at_k_is_unbiased(k):
    rng = random.Random(0)
    tries = tuple((5, sum(rng.random() < 0.2 for _ in range(5))) for _ in range(10_000))
    assert Repeats((), tries).pass_at(k) == pytest.approx(1 - 0.8**k, abs=0.015)


def test_many_repeats_of_few_tasks_prove_nothing():
    comparison = compared(20, a=["1" * 20] * 3, b=["0" * 20] * 3)
    [pair] = comparison.pairs
    assert (pair.winner, pair.p_value) == (None, 0.25)
    assert "if evolve model=a keeps its lead, it would take about 5 more tasks to tell" in conclusion(pair)
    assert comparison.arms[0].figures.solved.interval == Rate(3, 3).interval


def test_what_has_not_run_is_no_miss():
    comparison = compared(3, a=["11-", "01-", "00-", "1--"], b=["1--", "0--", "0--", "1--"])
    repeats = comparison.arms[0].repeats
    assert (repeats.rates, repeats.deviation) == ((0.5,), None)
    assert [repeats.pass_at(k) for k in (1, 2, 3)] == [0.625, pytest.approx(2 / 3), None]
    assert "they are level" in conclusion(comparison.pairs[0])


def test_the_spread_is_over_repeats():
    repeats = compared(3, a=["110", "100"]).arms[0].repeats
    assert (repeats.rates, repeats.mean, repeats.deviation) == ((1, 0.5, 0), 0.5, 0.5)


def test_one_sentence_names_the_best_of_several_only_if_it_beats_each():
    assert overall(compared(a="0" * 9, b="1" * 9, c="0" * 9)).startswith(
        "evolve model=b solves more than each"
    )
    close = overall(compared(a="0" * 9, b="1" * 9, c="0" + "1" * 8))
    assert "model=b cannot be told from evolve model=c" in close and "more tasks to tell" in close
