import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.candidates import Candidate, Trial
from engine.job import Submission
from engine.judge import Judge
from engine.puzzle import Comparison
from engine.voting import vote
from tests.support.runs import events_of, grid_task, plan_of, run_plan

GRIDS = [[[1, 2, 3], [4, 5, 6]], [[7, 0], [0, 8], [2, 2]], [[3, 0, 0], [0, 9, 1]], [[5, 4], [0, 6]]]


def mirror(grid):
    return [row[::-1] for row in grid]


def candidate(number, *colours, fits=False, fitness=0.0, program=True):
    return Candidate(
        id=f"slot{number}",
        source=f"# {number}" if program else None,
        trials=[Trial(passed=fits, closeness=0)],
        predictions=[None if colour is None else [[colour]] for colour in colours],
        fitness=2.0 if fits else fitness,
    )


def attempts(candidates):
    return [chosen.predictions[0][0][0] for chosen in vote(candidates, 0)]


def test_fitting_groups_come_first_and_the_larger_of_them_leads():
    crowd = [candidate(n, 9, fitness=1.9) for n in range(10, 15)]
    fitting = [candidate(1, 1, fits=True), candidate(2, 2, fits=True), candidate(3, 2, fits=True)]
    assert attempts(crowd + fitting) == [2, 1]


def test_misfits_that_agree_with_a_later_fit_do_not_put_it_first():
    assert attempts([candidate(1, 2), candidate(2, 1, fits=True), candidate(3, 2, fits=True)]) == [1, 2]


def test_other_groups_go_by_fitness_not_by_size():
    crowd = [candidate(n, 1, fitness=0.5) for n in range(3)]
    assert attempts([*crowd, candidate(5, 2, fitness=0.9), candidate(6, None, fitness=1.9)]) == [2, 1]


def test_fitting_programs_outrank_direct_answers_which_outrank_the_rest():
    answers = [candidate(n, 2, fits=True, program=False) for n in (1, 2)]
    assert attempts([*answers, candidate(3, 3, fitness=1.9), candidate(4, 1, fits=True)]) == [1, 2]


@given(
    st.lists(st.tuples(st.integers(0, 3), st.booleans(), st.sampled_from([0.0, 1.0])), max_size=12),
    st.randoms(),
)
def test_the_vote_ignores_the_order_of_arrival(rows, rng):
    pool = [
        candidate(n, colour, fits=fits, fitness=fitness) for n, (colour, fits, fitness) in enumerate(rows)
    ]
    assert vote(pool, 0) == vote(rng.sample(pool, len(pool)), 0)
    assert len(set(attempts(pool))) == min(2, len({row[0] for row in rows}))


@pytest.mark.parametrize(
    ("outputs", "solved", "passed"),
    [([[[1]], [[4]]], True, 2), ([[[1]], [[6]]], False, 1), (None, None, 0)],
    ids=["each input within two attempts", "a third attempt does not count", "no answers"],
)
async def test_every_test_input_must_be_right(outputs, solved, passed):
    task = grid_task(mirror, GRIDS, tests=2).model_copy(update={"held_out_outputs": outputs})
    pool = [candidate(1, 1, 2, fitness=1.5), candidate(2, 3, 4, fitness=1.0), candidate(3, 5, 6, fitness=0.5)]
    verdict = (await Judge(task, None, peeked=False).judge(Submission(pool, "done"))).verdict
    assert (verdict.solved, verdict.held_out_passed, verdict.held_out_total) == (solved, passed, 2)


async def test_changing_the_held_out_outputs_changes_nothing_but_the_verdict(tmp_path):
    task = grid_task(mirror, GRIDS)
    seen = []
    for number, outputs in enumerate([task.held_out_outputs, ([[9]],)]):
        database = tmp_path / f"{number}.db"
        plan = plan_of([task.model_copy(update={"held_out_outputs": outputs})], name="r", methods=["evolve"])
        [job] = (await run_plan(database, plan))["jobs"]
        found = [r.event for r in await events_of(database, "r") if hasattr(r.event, "candidate")]
        seen.append(
            (job["solved"], job["attempts"], job["programs"], sorted(found, key=lambda e: e.candidate.id))
        )
    assert [row[0] for row in seen] == [True, False]
    assert seen[0][1:] == seen[1][1:]
    assert seen[0][3]


@pytest.mark.parametrize(
    ("rule", "expected", "actual", "matches"),
    [
        ("standard", 1, True, False),
        ("io2code", 1, True, True),
        ("standard", 3, 3.0, True),
        ("standard", 10**9, 10**9 + 1, False),
        ("standard", 10**9, 10**9 + 1.0, False),
        ("standard", 1e9, 1e9 + 1, True),
        ("io2code", 1e9, 1e9 + 1, False),
        ("standard", 1.0, 10**400, False),
        ("standard", {"a": [0.3]}, {"a": [0.1 + 0.2]}, True),
        ("standard", [1], [1, 1], False),
        ("io2code", 1, "1", False),
    ],
)
def test_comparison(rule, expected, actual, matches):
    assert Comparison(rule=rule).matches(expected, actual) is matches
