import pytest
from scipy.stats import binomtest

from engine.reports import wording
from engine.reports.comparison import compare, load_comparison
from engine.reports.figures import by_group, figures
from engine.reports.findings import caveats, conclusion
from engine.reports.significance import FEWEST_DISAGREEMENTS, Rate, holm, sign_flip
from engine.settings import Settings
from engine.state import RunState
from engine.store.opening import open_store
from tests.support.results import job_state, judged, store_run, value_task


def run(name="a", id=1, peek=False, **fields):
    return RunState(id=id, name=name, status="finished", settings=Settings(peek=peek), **fields)


def mcnemar(first, second):
    return sign_flip([1] * first + [-1] * second)


def solving(method, solved, tasks=10, **fields):
    return [job_state(f"t{n}", method, passed=int(n in solved), **fields) for n in range(tasks)]


@pytest.mark.parametrize(("hits", "total"), [(0, 1), (0, 10), (3, 10), (10, 10), (57, 400), (1, 4000)])
def test_intervals_agree_with_scipy(hits, total):
    expected = binomtest(hits, total).proportion_ci(method="wilson")
    assert Rate(hits, total).interval == pytest.approx(tuple(expected), abs=1e-12)


@pytest.mark.parametrize(("first", "second"), [(0, 1), (5, 0), (0, 6), (4, 4), (12, 3), (900, 1100)])
def test_the_paired_test_agrees_with_scipy(first, second):
    assert mcnemar(first, second) == pytest.approx(binomtest(first, first + second).pvalue)


def test_the_fewest_disagreements_that_can_prove_anything():
    assert mcnemar(FEWEST_DISAGREEMENTS, 0) < 0.05 < mcnemar(FEWEST_DISAGREEMENTS - 1, 0) < mcnemar(0, 0)


def test_holm_keeps_the_order_of_p_values():
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


def test_jobs_without_a_verdict_stay_in_the_total():
    statuses = ["crashed", "skipped", "infrastructure_error", "cancelled", "queued", "paused"]
    total = figures([job_state(), *(job_state(status=status) for status in statuses)])
    assert (total.solved, total.failed, total.open, total.unjudged["cancelled"]) == (Rate(1, 7), 3, 2, 1)


def test_jobs_without_answers_are_no_failures():
    unscored = [job_state(passed=None), job_state(status="queued", has_answers=False)]
    total = figures([job_state(), *unscored])
    assert (total.solved, total.unscored, total.overfitted, total.arc.partial_credit) == (Rate(1, 1), 2, 0, 1)
    assert wording.rate(figures(unscored).solved) == "unscored"


def test_arcs_three_rules_part_on_tasks_with_several_tests():
    arc = figures([job_state(), job_state(passed=1, total=2), job_state(status="crashed", total=3)]).arc
    assert (arc.whole_tasks, arc.partial_credit, arc.test_outputs) == (Rate(1, 3), 0.5, Rate(2, 6))


def test_only_solves_on_ten_unseen_tests_are_well_tested():
    jobs = [
        job_state(kind="value", passed=passed, total=15, seen=seen)
        for passed, seen in [(15, 5), (15, 6), (14, 0)]
    ]
    assert (figures(jobs).solved.hits, figures(jobs).well_tested) == (2, 1)
    assert figures([job_state(kind="value", passed=15, total=15, peeked=True)]).well_tested is None


def test_the_cost_of_a_solve_includes_the_failures_and_is_never_guessed():
    jobs = [
        job_state(priced_cost=1.0, input_tokens=10),
        job_state(passed=0, priced_cost=3.0, input_tokens=30),
    ]
    assert (figures(jobs).per_solve.cost, figures(jobs).per_solve.tokens) == (4.0, 40)
    unpriced = figures([*jobs, job_state(unpriced_calls=1)])
    assert (unpriced.spend.cost, unpriced.per_solve.cost) == (None, None)
    assert figures(jobs[1:]).per_solve is None
    free = figures([job_state(reused={"calls": 1, "tokens": 7, "cost": 2.0})])
    assert (free.spend.cost, free.per_solve.cost, free.per_solve.tokens) == (0, 2.0, 7)


def test_calls_that_broke_off_are_told_beside_the_spend():
    jobs = [job_state(priced_cost=1.0, failed_tokens=2000, failed_cost=0.5)]
    assert figures(jobs).spend.cost == 1.0
    assert "about 2.0k tokens (cost $0.50)" in caveats(compare([(run(), jobs)]))[0]
    assert figures([*jobs, job_state(failed_tokens=10)]).failed_cost is None


def test_groups_are_told_apart_by_suite():
    jobs = [job_state(suite="x", group="Base"), job_state(suite="y", group="Base", passed=0)]
    assert {name: part.solved.hits for name, part in by_group(jobs).items()} == {"x/Base": 1, "y/Base": 0}


def test_a_small_sample_is_said_to_prove_nothing():
    comparison = compare([(run(), solving("evolve", {0, 1, 2, 3}) + solving("hybrid", {0, 9}))])
    [pair], [union] = comparison.pairs, comparison.unions
    assert (pair.both, pair.only_first, pair.only_second) == (1, ("t1", "t2", "t3"), ("t9",))
    assert pair.winner is None and "proves nothing" in conclusion(pair)
    assert union.solved == Rate(5, 10)


def test_a_clear_difference_names_the_winner_unless_many_pairs_were_tried():
    jobs = solving("evolve", set()) + solving("hybrid", set(range(6)))
    [pair] = compare([(run(), jobs)]).pairs
    assert conclusion(pair).startswith("hybrid solves more")
    among_three = compare([(run(), jobs + solving("sample", {0, 1, 2}))]).pairs[0]
    assert among_three.p_value < 0.05 and among_three.winner is None


def test_an_outage_is_no_evidence_against_a_method():
    failed = [job_state(f"t{n}", "hybrid", status="infrastructure_error") for n in range(10)]
    [pair] = compare([(run(), solving("evolve", set(range(10))) + failed)]).pairs
    assert (pair.shared, pair.left_out, pair.winner) == (0, 10, None)


def test_runs_are_paired_on_the_tasks_that_they_share():
    first, second = run(), run("b", 2)
    comparison = compare([(first, solving("evolve", {0, 7})), (second, solving("evolve", {1}, tasks=4))])
    [pair] = comparison.pairs
    assert (pair.shared, pair.only_first, pair.only_second) == (4, ("t0",), ("t1",))
    assert "different tasks" in caveats(comparison)[0]


async def test_only_a_task_whose_own_data_changed_is_said_to_differ(tmp_path):
    runs = {"a": {"tax": "1", "fee": "2"}, "subset": {"tax": "1"}, "edited": {"tax": "3", "fee": "2"}}
    async with open_store(tmp_path / "runs.db") as store:
        for name, versions in runs.items():
            tasks = [value_task(task).model_copy(update={"data_version": v}) for task, v in versions.items()]
            await store_run(store, name, [(task, "evolve", judged(task)) for task in tasks])
        assert not any("differs" in line for line in caveats(await load_comparison(store, ["a", "subset"])))
        assert "The data of tax differs" in caveats(await load_comparison(store, ["a", "edited"]))[0]


def test_peeked_results_are_never_added_to_sealed_ones():
    sealed = solving("evolve", {0}) + solving("hybrid", {1})
    peeked = solving("evolve", {5, 6, 7}, peeked=True)
    comparison = compare([(run(), sealed), (run("b", 2, peek=True), peeked)])
    assert [(union.peeked, union.solved.hits) for union in comparison.unions] == [(False, 2)]
    assert comparison.arms[-1].label == "b: evolve (peeked)"
    with pytest.raises(ValueError, match="peeked"):
        figures(sealed + peeked)


def test_solved_against_spend_falls_back_on_tokens_where_a_price_is_unknown():
    spends = [(1, 30), (1, 10), (0, 5), (1, 10)]
    jobs = [job_state(f"t{n}", passed=p, input_tokens=t, unpriced_calls=1) for n, (p, t) in enumerate(spends)]
    comparison = compare([(run(), jobs)])
    assert comparison.arms[0].solved_against(comparison.measure) == [(10, 2), (30, 3)]


def test_solved_against_spend_falls_back_on_cpu_time_where_every_solve_was_free():
    free, paid = solving("evolve", {0}), solving("sample", set(), input_tokens=9, priced_cost=0.5)
    assert compare([(run(), free), (run("b", 2), paid)]).measure == "cpu_seconds"


def test_a_program_that_is_wrong_only_on_the_evidence_shows_no_full_score():
    judged = job_state(passed=0, fitted=False).verdict
    jobs = [job_state(verdict=judged.model_copy(update={"tests": (passed, 300)})) for passed in (299, 300)]
    assert list(map(wording.verdict, jobs)) == ["unsolved 299/300", "unsolved"]


def test_rounding_never_misleads():
    assert [wording.cost(c) for c in (None, 0, 1e-7, 0.0123, 1234.5)] == [
        *("unknown", "$0", "<$0.0001", "$0.0123", "$1,234.50")
    ]
    assert [wording.percent(share) for share in (0, 1e-5, 0.99999, 1)] == ["0%", "0.1%", "99.9%", "100%"]
    assert [wording.tokens(n) for n in (999, 12_340, 99_990, 999_999)] == ["999", "12.3k", "100k", "1.0M"]
    assert [wording.duration(s) for s in (0.44, 59.7, 3599.8)] == ["0.4s", "1m 00s", "1h 00m"]


def test_printable_text_cannot_command_a_terminal():
    assert wording.printable("a\x1b[2J\x9b\r\u202e\ud800\tb\nç") == "a[2J\tb\nç"
