"""fixed and active, and the tools that they offer."""

import pytest

from engine.candidates import Proposal
from engine.errors import JobBudgetSpent
from engine.events.progress import OracleQueried
from engine.proposers.requests import InputRequest
from engine.tasks.suites.schemas import integers
from engine.values import raises
from tests.support.model_server import ModelServer, Say, program
from tests.support.runs import grid_task, plan_of, run_plan
from tests.support.scripted import Scripted, function_task, run, solve, transform

RIGHT, WRONG = solve("2 * x"), solve("x")


def double(x):
    if x == 13:
        raise ValueError("a secret of the hidden function")
    return 2 * x


TASK = function_task(double, integers(14, 500), shown=range(1, 9), held_out=[401, 402])


async def test_fixed_holds_a_second_conversation_only_after_a_failure():
    for script, conversations, reason in [([RIGHT], 1, "fitted"), ([WRONG], 2, "max_iterations")]:
        proposer = Scripted(script)
        result = await run("fixed", TASK, proposer)
        assert (len(proposer.requests), result.verdict.stop_reason) == (conversations, reason)
        assert proposer.requests[0].puzzle == TASK.puzzle
        assert not result.of(OracleQueried)


async def test_check_candidate_reports_the_count_and_five_mismatches():
    said = []

    async def converse(request, use):
        said.append(await use("check_candidate", code=solve("x + 1")))
        said.append(await use("check_candidate", code=7))
        with pytest.raises(KeyError):
            await use("query_oracle", inputs=[1])
        return RIGHT

    await run("fixed", TASK, Scripted(converse))
    assert said[0].splitlines() == [
        "Passes 1 of 8 known examples.",
        *(f"input {x}: expected {2 * x}, got {x + 1}" for x in range(2, 7)),
    ]
    assert said[1].startswith("Error")


@pytest.mark.parametrize("method", ["fixed", "active", "paper-active"])
@pytest.mark.parametrize("spent", [False, True])
async def test_a_checked_program_is_not_lost_when_the_conversation_ends_without_one(method, spent):
    async def converse(request, use):
        await use("check_candidate", code=RIGHT)
        if method == "active":
            await use("query_oracle", inputs=[20, 21])
        if spent:
            raise JobBudgetSpent
        return Proposal(problem="no code")

    result = await run(method, TASK, Scripted(converse), oracle=double)
    assert (result.verdict.solved, result.verdict.fitted) == (True, True)


async def test_queries_are_capped_for_a_call_and_for_the_job_and_all_count():
    said = []

    async def converse(request, use):
        assert not request.puzzle.examples
        for inputs in ([1, 1, 13], "7", [float("inf")], list(range(100, 130)), [2, 3, 4], [5]):
            said.append(await use("query_oracle", inputs=inputs))
        return RIGHT

    result = await run("active", TASK, Scripted(converse), oracle=double, max_queries=25)
    assert said[0] == "1 -> 2\n1 -> 2\n13 -> no answer (ValueError)\nQueries left: 22."
    assert said[1].startswith("Error") and said[2].startswith("Error")
    assert said[3].endswith("119 -> 238\nOnly the first 20 of these 30 inputs were asked.\nQueries left: 2.")
    assert said[5] == "Only the first 0 of these 1 inputs were asked.\nQueries left: 0."
    assert (len(result.of(OracleQueried)), result.verdict.stop_reason) == (25, "fitted")


async def test_a_model_that_calls_no_tools_is_asked_for_its_inputs():
    proposer = Scripted([WRONG, RIGHT])
    result = await run("active", TASK, proposer, oracle=double)
    assert [len(request.puzzle.examples) for request in proposer.asked_for()] == [0, 60]
    assert result.verdict.solved


@pytest.mark.parametrize(
    ("top", "counts", "reason"), [(500, [20, 20, 20], "max_queries"), (38, [20, 5], "domain_exhausted")]
)
async def test_the_search_explores_in_rounds_and_rewrites_only_when_refuted(top, counts, reason):
    search = Scripted([RIGHT])
    result = await run(
        "active", function_task(double, integers(14, top)), search, search=search, oracle=double
    )
    assert [request.count for request in search.asked_for(InputRequest)] == counts
    assert (len(search.asked_for()), result.verdict.stop_reason) == (1, reason)
    assert result.verdict.evidence == sum(counts[1:])


async def test_a_model_uses_the_tools_in_the_real_sandbox_on_a_grid_task(tmp_path):
    task = grid_task(lambda grid: grid[::-1], [[[n], [0]] for n in (1, 2, 3)])
    script = "if __name__ == '__main__':\n    print(len(examples), examples[0][1])\n    1 / 0"
    tools = [("run_python", {"code": script}), ("check_candidate", {"code": transform("grid")})]
    with ModelServer([Say(tools=tools), program(transform("grid[::-1]"))]) as server:
        plan = plan_of([task], methods=["fixed"], model="scripted", base_url=server.url)
        (job,) = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
    scratch, checked = server.calls[1].tool_results
    assert scratch.startswith("2 [[0], [1]]\n") and "line 3" in scratch and "ZeroDivisionError" in scratch
    assert checked.startswith("Passes 0 of 2")
    assert (job["solved"], job["model_calls"]) == (True, 2)


async def test_a_program_that_was_cut_off_does_not_displace_the_one_that_was_checked():
    async def converse(request, use):
        await use("check_candidate", code=RIGHT)
        return "def solve(x):\n    return (2 *"

    result = await run("paper-active", TASK, Scripted(converse), oracle=double)
    assert result.streaks == [1, 2, 3, 4, 5]


async def test_tools_show_values_as_the_prompts_do():
    task = function_task(lambda x: raises("KeyError") if x else True, integers(0, 9), shown=[0, 1])
    said = []

    async def converse(request, use):
        said.append(await use("check_candidate", code=solve("None")))
        return RIGHT

    await run("fixed", task, Scripted(converse))
    assert said[0].splitlines()[1:] == [
        "input 0: expected True, got None",
        "input 1: expected raises KeyError, got None",
    ]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("a = 1\nb = a / 0", "line 2, in <module>\n    b = a / 0"),
        ("f(", "SyntaxError"),
        ("raise SystemExit", "(nothing"),
    ],
)
async def test_an_error_in_a_scratch_script_points_at_the_script(script, expected):
    said = []

    async def converse(request, use):
        said.append(await use("run_python", code=script))
        return RIGHT

    await run("fixed", TASK, Scripted(converse))
    assert expected in said[0]
    assert "exec(" not in said[0]


@pytest.mark.parametrize("rule", ["standard", "io2code"])
async def test_a_model_without_tools_is_not_told_the_benchmarks_range_either(rule):
    proposer = Scripted([RIGHT])
    await run("active", function_task(double, integers(14, 500), rule=rule), proposer, oracle=double)
    assert proposer.asked_for(InputRequest)[0].reveal_range is (rule == "standard")
