from engine.methods.curriculum import stages
from rulehunt import Example
from tests.support.scripted import Scripted, function_task, run, solve

WORDS = ["eeeee", "a", "ggggggg", "ccc", "bb", "hhhhhhhh", "dddd", "ffffff"]
TASK = function_task(str.upper, None, shown=WORDS, held_out=["xyz"])


def up_to(length):
    return solve(f"x.upper() if len(x) <= {length} else x")


def shown(request):
    return [example.input for example in request.puzzle.examples]


def test_stages_grow_as_the_papers_do_and_never_repeat():
    def sizes(count):
        return [(len(s.examples), s.reserve) for s in stages([Example(n, n) for n in range(count)], 20)]

    assert sizes(8) == [(2, 17), (4, 14), (6, 8), (8, 0)]
    assert sizes(2) == [(1, 17), (2, 0)]
    assert sizes(0) == []


async def test_each_stage_starts_from_the_last_best_and_sees_only_the_smallest_examples():
    proposer = Scripted(lambda request: up_to(len(shown(request))))
    result = await run("curriculum", TASK, proposer)
    assert [shown(request) for request in proposer.requests[::3]] == [sorted(WORDS)[:n] for n in (2, 4, 6, 8)]
    [parent] = proposer.requests[3].parents
    assert (parent.source, [trial.passed for trial in parent.trials]) == (
        up_to(2),
        [True, True, False, False],
    )
    assert "stage 2 of 4" in proposer.requests[3].advice[0]
    assert (len(proposer.requests), result.verdict.solved) == (12, True)


async def test_a_program_that_already_passes_later_stages_costs_no_more_calls():
    proposer = Scripted([up_to(9), solve("x.upper()"), solve("x")])
    result = await run("curriculum", TASK, proposer)
    assert (len(proposer.requests), result.program) == (3, solve("x.upper()"))


async def test_islands_breed_apart_until_patience_runs_out():
    proposer = Scripted(lambda request: solve(f"x  # {len(proposer.requests)}"))
    await run(
        "curriculum", function_task(str.upper, None, shown=["a"], held_out=["b"]), proposer, iterations=99
    )
    assert [[parent.source for parent in request.parents] for request in proposer.requests] == [
        *([], [], []),
        *([solve(f"x  # {island}")] for island in (1, 2, 3)),
    ]
