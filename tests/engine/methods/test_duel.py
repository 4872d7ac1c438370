import pytest

from engine.errors import JobBudgetSpent
from engine.events.progress import OracleQueried, ProgramRefuted
from engine.tasks.suites.schemas import integers
from tests.support.scripted import Scripted, function_task, run, solve

RIGHT, NAIVE, TWIN = solve("abs(x)"), solve("x"), solve("max(x, -x)")
TASK = function_task(abs, integers(-500, 500), shown=range(1, 9), held_out=[-77, 77])


async def duel(proposer, task=TASK, oracle=abs, **settings):
    return await run("duel", task, proposer, oracle=oracle, **{"predictions": 20, **settings})


async def test_a_query_is_spent_where_the_rivals_disagree_and_the_proposer_is_asked_once():
    proposer = Scripted([[NAIVE, RIGHT, TWIN]])
    result = await duel(proposer)
    queries = result.of(OracleQueried)
    disputed = [query.input for query in queries if query.source == "disagreement"]
    assert disputed[0] == queries[0].input and max(disputed) < 0
    assert len(disputed) > 1, "it goes on asking where the refuted rival disagreed"
    assert len(result.of(ProgramRefuted)) == 1
    assert (len(proposer.requests), result.verdict.stop_reason, result.program) == (1, "confirmed", RIGHT)
    assert result.verdict.evidence == len(queries) >= 20
    assert len({query.input for query in queries} - set(range(1, 9))) == len(queries)


async def test_rivals_that_agree_are_tested_all_the_same_and_only_later_inputs_count_as_evidence():
    proposer = Scripted([NAIVE, RIGHT])
    result = await duel(proposer)
    second = proposer.asked_for()[1]
    assert not second.parents[0].fits
    known_when_written = len(second.puzzle.examples) - len(TASK.puzzle.examples)
    assert result.verdict.evidence == len(result.of(OracleQueried)) - known_when_written >= 20
    assert {query.source for query in result.of(OracleQueried)} >= {"random", "boundary", "structured"}
    assert result.verdict.solved


@pytest.mark.parametrize(
    ("domain", "settings", "reason", "evidence"),
    [
        (integers(-500, 500), {"max_queries": 7}, "max_queries", 7),
        (integers(-2, 8), {}, "domain_exhausted", 3),
    ],
)
async def test_it_says_when_the_evidence_falls_short(domain, settings, reason, evidence):
    result = await duel(Scripted([RIGHT]), function_task(abs, domain, shown=range(1, 9)), **settings)
    assert (result.verdict.stop_reason, result.verdict.evidence) == (reason, evidence)
    assert len(result.of(OracleQueried)) == evidence


async def test_a_failed_query_is_no_evidence():
    result = await duel(Scripted([RIGHT]), oracle=lambda x: abs(x) + 0 // (x % 3))
    answered = [query for query in result.of(OracleQueried) if not query.failure]
    assert result.verdict.evidence == len(answered) < len(result.of(OracleQueried))


async def test_a_refuted_program_is_not_reported_as_fitting_when_the_budget_runs_out():
    verdict = (await duel(Scripted([NAIVE, JobBudgetSpent()]))).verdict
    assert (verdict.stop_reason, verdict.fitted, verdict.evidence) == ("budget_exhausted", False, 0)
