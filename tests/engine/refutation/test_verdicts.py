import asyncio
import json
import os

import pytest

from engine.candidates import Candidate, Proposal, Trial
from engine.conviction import is_convincing, is_no_luck
from engine.events.progress import OracleQueried
from engine.puzzle import Example
from engine.refutation.allowance import most_asks
from engine.refutation.refuter import Refuter
from engine.running.programs import execute
from engine.values import canonical
from sandbox.results import Execution, Outcome
from tests.support.model_server import ModelServer, program
from tests.support.runs import events_of, grid_task, plan_of, resume_run, rulehunt, run_plan
from tests.support.scripted import Scripted, run, solve, transform

HEAD = "from typing import Annotated\n"
FEE = HEAD + "def fee(n: Annotated[int, 0, 10**6]):\n    return 0 if n % 1000 == 500 else 3 * n\n"
NEARLY, RIGHT = solve("3 * x"), solve("0 if x % 1000 == 500 else 3 * x")


@pytest.fixture
def hunt(write, tmp_path):
    async def hunt(name, content, *sources, **settings):
        """One job, in which a model writes `sources` in turn."""
        write(name.partition(":")[0], content)
        with ModelServer([program(source) for source in sources]) as server:
            model = {
                "model": "scripted",
                "base_url": server.url,
                "rivals": 1,
                "population": 1,
                "generations": 1,
            }
            plan = await asyncio.to_thread(plan_of, tasks=[name], name="r", **{**model, **settings})
            [job] = (await run_plan(tmp_path / "runs.db", plan))["jobs"]
        return job, server

    return hunt


async def test_a_program_that_passes_the_sealed_tests_is_refuted_all_the_same(hunt):
    job, _ = await hunt("box.py:fee", FEE, NEARLY, methods=["evolve"], held_out=10)
    assert (job["verdict"], job["solved"], job["held_out_passed"]) == ("overfitted", False, 10)
    assert job["failures"][0] == {"input": 500, "expected": 0, "got": 1500}
    assert (job["queries"], job["test_queries"] > 0) == (0, True)


async def test_duel_learns_from_a_refutation_and_no_evidence_counts_as_a_test(hunt, tmp_path, monkeypatch):
    results, refute = [], Refuter.refute

    async def watched(*arguments):
        results.append(await refute(*arguments))
        return results[-1]

    monkeypatch.setattr(Refuter, "refute", watched)
    job, server = await hunt("box.py:fee", FEE, NEARLY, RIGHT, predictions=1, held_out=10, fresh_tests=1000)
    assert (job["verdict"], job["failures"], len(results)) == ("solved", [], 2)
    assert job["rests_on"] == "Agreed with the box on 1,000 fresh inputs, each an integer from 0 to 1000000."
    queries = [record.event for record in await events_of(tmp_path / "runs.db", "r", types=[OracleQueried])]
    assert "500" in server.calls[-1].prompt and job["queries"] < len(queries)
    counted = {canonical(case.input) for case in results[-1].tests}
    assert len(counted) == job["fresh_tests"] == 1000
    assert not counted & {canonical(query.input) for query in queries}


async def test_the_box_is_asked_no_more_than_was_stated(hunt, tmp_path):
    wrong = [solve(f"0 if x % 1000 == 500 and x < {limit} else 3 * x") for limit in (0, 10**6)] * 5
    job, _ = await hunt("box.py:fee", FEE, *wrong, predictions=1, held_out=10, fresh_tests=200)
    assert 200 < job["test_queries"] <= most_asks(200, metered=False)


@pytest.mark.parametrize(
    ("body", "source", "cause"),
    [
        ("return n < 0", solve("False"), "the constant false passes"),
        ("return n", solve("x"), "returning the input passes"),
        ("return 2 * n if n % 5 < 3 else exit()", solve("2 * x"), "the box failed on"),
    ],
)
async def test_tests_that_cannot_tell_are_inconclusive(hunt, body, source, cause):
    box = f"{HEAD}def f(n: Annotated[int, 0, 10**6]):\n    {body}\n"
    job, _ = await hunt("box.py:f", box, source, methods=["evolve"], fresh_tests=300)
    assert (job["verdict"], job["solved"]) == ("inconclusive", False)
    assert cause in job["inconclusive"]


@pytest.mark.parametrize(("source", "verdict"), [("x", "inconclusive"), ("x + 3", "solved")])
async def test_a_tolerance_that_hides_the_rule_solves_nothing(hunt, source, verdict):
    table = "sent,debited\n" + "".join(f"{n}.5,{n + 3}.5\n" for n in range(1000, 9000, 200))
    job, _ = await hunt("t.csv", table, solve(source), tolerance=0.01)
    assert (job["verdict"], job["largest_error"]) == (verdict, 3 if source == "x" else 0)
    assert ("--abs-tolerance" in job["inconclusive"]) == (source == "x")


@pytest.mark.parametrize(("error", "verdict"), [(0.01, "inconclusive"), (0.001, "solved")])
async def test_a_cent_is_not_forgiven_by_default(hunt, error, verdict):
    table = "net,gross\n" + "".join(f"{n},{2 * n}.25\n" for n in range(20_000, 20_020))
    job, _ = await hunt("t.csv", table, solve(f"2 * x + 0.25 + {error}"))
    assert (job["verdict"], job["held_out_passed"]) == (verdict, 6)


async def test_rival_fits_of_a_table_are_shown_where_they_differ(hunt):
    table = "n,fee\n" + "".join(
        f"{n},{n + 9 * (n > 150)}\n" for n in (*range(1, 100, 7), *range(200, 300, 7))
    )
    rivals = solve("x + 9 * (x > 110)"), solve("x + 9 * (x > 190)")
    job, _ = await hunt("t.csv", table, *rivals, population=2)
    assert job["solved"] and "the examples do not settle the rule: for 1" in job["warnings"][-1]


async def test_an_outage_during_the_tests_is_no_verdict_and_a_resume_finishes(hunt, tmp_path):
    failing = (
        "    global calls\n    calls += 1\n    assert calls < 400 or os.path.exists('mended')\n    return"
    )
    box = "import os\ncalls = 0\n" + FEE.replace("    return", failing)
    job, _ = await hunt("box.py:fee", box, RIGHT, methods=["evolve"], fresh_tests=1000)
    assert (job["status"], job["verdict"]) == ("infrastructure_error", None)
    (tmp_path / "mended").touch()
    [job] = (await resume_run(tmp_path / "runs.db", "r"))["jobs"]
    assert (job["verdict"], job["model_calls"]) == ("solved", 1)


def test_a_kill_during_the_tests_resumes_to_the_same_verdict(write, tmp_path):
    killing = (
        "    global calls\n    calls += 1\n    if calls == 500 and os.path.exists('engine'):\n"
        "        os.kill(int(open('engine').read()), 9)\n    return"
    )
    write("box.py", "import os\ncalls = 0\n" + FEE.replace("    return", killing))
    write("right.py", RIGHT)
    start = [
        "run",
        "box.py:fee",
        "--start",
        "right.py",
        "--fresh-tests",
        "1000",
        "--json",
        "--sandbox",
        "process",
    ]
    unbroken = rulehunt(tmp_path, *start, "--name", "unbroken")

    def noting():
        (tmp_path / "engine").write_text(str(os.getpid()))

    assert rulehunt(tmp_path, *start, "--name", "killed", preexec_fn=noting).returncode == -9
    (tmp_path / "engine").unlink()
    resumed = rulehunt(tmp_path, "resume", "killed", "--json")
    jobs = [
        {**json.loads(done.stdout)["jobs"][0], "seconds": 0, "cpu_seconds": 0} for done in (unbroken, resumed)
    ]
    assert jobs[0] == jobs[1] and jobs[0]["verdict"] == "solved"


async def test_a_program_that_is_killed_once_is_run_again():
    class Pool:
        runs = []

        async def run(self, source, entry, inputs, timeout):
            self.runs.append(inputs)
            killed = {2, 3} if len(self.runs) == 1 else {3}
            return Execution(tuple(Outcome("memory") if x in killed else Outcome("value", x) for x in inputs))

    done = await execute(Pool(), 5, "", "solve", [1, 2, 3])
    assert [each.status for each in done.outcomes] == ["value", "value", "memory"]
    assert Pool.runs == [[1, 2, 3], [2, 3]]


GRIDS = [[[1, 2], [3, 4]], [[5, 6], [7, 8]], [[9, 1, 2]]]
MIRROR = grid_task(lambda grid: [row[::-1] for row in grid], GRIDS)


@pytest.mark.parametrize("method", ["evolve", "fixed"])
async def test_a_grid_program_that_crashes_on_a_test_input_is_no_winner(method):
    proposer = Scripted(
        [transform("[grid[0][::-1], grid[1][::-1]]"), transform("[row[::-1] for row in grid]")]
    )
    result = await run(method, MIRROR, proposer, population=1)
    assert result.verdict.solved
    assert "On test input 1: IndexError" in " ".join(proposer.requests[1].advice)


async def test_a_doubtful_fit_of_the_search_comes_after_a_models_and_the_one_that_passed_is_named_first():
    rote = Proposal(source=transform("[row[::-1] for row in grid] if len(grid) == 2 else grid"), recipe={})
    right = transform("[row[::-1] for row in grid]")
    result = await run(
        "evolve", MIRROR, Scripted([right]), search=Scripted([rote]), search_first=True, population=1
    )
    assert (result.judged.attempts[0][0], result.program) == ([[2, 1, 9]], right)
    second = await run("evolve", MIRROR, Scripted([[rote.source, right]]), population=2)
    assert (second.judged.attempts[0][1], second.program) == ([[2, 1, 9]], right)


@pytest.mark.parametrize(
    ("expression", "outputs", "convincing"),
    [
        ("x * x + 7", [107, 407, 907, 1607], True),
        ("{10: 107, 20: 407, 30: 907, 40: 1607}[x]", [107, 407, 907, 1607], False),
        ("x > 25", [False, False, True, True], False),
    ],
)
def test_a_program_convinces_by_stating_less_than_it_gets_right(expression, outputs, convincing):
    examples = [Example(input=10 * n, output=output) for n, output in enumerate(outputs, 1)]
    candidate = Candidate(id="a", source=solve(expression), trials=[Trial(passed=True, closeness=1)] * 4)
    assert is_convincing(candidate, examples) is convincing


@pytest.mark.parametrize(("rare", "convincing"), [(20, True), (2, False)])
def test_predictions_convince_only_if_they_vary(rare, convincing):
    assert is_no_luck([Example(input=n, output=n < rare) for n in range(40)]) is convincing
