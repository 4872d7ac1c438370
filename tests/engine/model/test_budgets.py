"""Budgets, prices and the estimate."""

import asyncio
import subprocess
import sys
import threading
from datetime import UTC, datetime

import pytest

from engine.errors import InfrastructureError, JobBudgetSpent, JobSkipped, RunHalted
from engine.events.calls import CallFailed, ModelCalled
from engine.model.access import OPENAI_URL
from engine.model.estimate import estimate, first_prompt
from engine.model.messages import Usage
from engine.model.prices import find_price
from engine.proposers.briefing import Opening
from engine.proposers.requests import ProposalRequest
from engine.settings import make_settings
from tests.support.model_bench import GOOD, PUZZLE, bench_for, job_state, until
from tests.support.model_server import Say, error

CAP = {"max_output_tokens": 1000}
PRICES = {"input_price": 100, "output_price": 300}
NOWHERE = {"model": "scripted", "base_url": "http://127.0.0.1:1/v1"}  # never called


def dearest(call):
    """A token for each byte, and a reply that runs to the cap."""
    return Say(GOOD, usage=(len(call.prompt.encode()), 1000), delay=0.01)


def spent(bench):
    return sum(call.input_tokens + call.output_tokens for call in bench.of(ModelCalled))


async def test_calls_in_flight_cannot_overshoot_the_run_budget():
    async with bench_for(dearest, budget_tokens=10_000, **CAP) as bench:
        with pytest.raises(RunHalted, match=r"10,000 tokens.*--budget-tokens"):
            await bench.propose(count=30)
    assert 8_000 < spent(bench) <= 10_000


async def test_nor_the_cost_budget():
    async with bench_for(dearest, budget_cost=2, **CAP, **PRICES) as bench:
        with pytest.raises(RunHalted, match="--budget-cost"):
            await bench.propose(count=30)
    assert 1.5 < sum(call.cost for call in bench.of(ModelCalled)) <= 2


@pytest.mark.parametrize("budget", ["budget_tokens", "job_budget_tokens"])
async def test_a_call_that_only_reservations_block_waits_for_them(budget):
    async with bench_for([Say(GOOD, usage=(10, 10))], **{budget: 2500}, **CAP) as bench:
        assert len(await bench.propose(count=10)) == 10


async def test_a_job_gets_what_it_can_pay_for_and_others_go_on():
    async with bench_for(dearest, job_budget_tokens=6000, **CAP) as bench:
        proposals = await bench.propose(count=10)
        assert [each.call for each in proposals] == [f"gen1/slot{n}/call1" for n in (1, 2, 3)]
        assert spent(bench) <= 6000
        with pytest.raises(JobBudgetSpent):
            await bench.propose("gen2")
        other = bench.endpoint.proposer(bench.journal, job_state(1))
        assert await other.propose("other", ProposalRequest(puzzle=PUZZLE))


async def test_a_job_that_cannot_afford_one_call_is_skipped_and_not_judged():
    async with bench_for([GOOD], job_budget_tokens=500, **CAP) as bench:
        with pytest.raises(JobSkipped, match="--job-budget-tokens"):
            await bench.propose()
    assert not bench.server.calls


@pytest.mark.parametrize("earlier", [{"input_tokens": 9000}, {"failed_tokens": 9000}])
async def test_what_was_spent_before_a_resume_counts_until_the_budget_is_raised(earlier):
    async with bench_for([GOOD], jobs=[job_state(7, **earlier)], budget_tokens=10_000, **CAP) as bench:
        with pytest.raises(RunHalted, match="9,000 spent"):
            await bench.propose()
        bench.configure(budget_tokens=20_000)
        assert await bench.propose()


async def test_tries_that_break_off_count_against_the_budget():
    broken = Say("word " * 2000, fault="end")
    async with bench_for([broken], budget_tokens=5000, retries=100, **CAP) as bench:
        with pytest.raises(RunHalted):
            await bench.propose()
    assert 3000 < sum(failed.tokens for failed in bench.of(CallFailed)) <= 5000


async def test_a_job_whose_budget_went_on_broken_tries_is_not_judged():
    broken = Say("word " * 2000, fault="end")
    async with bench_for([broken], job_budget_tokens=5000, retries=100, **CAP) as bench:
        with pytest.raises(InfrastructureError, match="--job-budget-tokens"):
            await bench.propose()


async def test_a_cancelled_or_failed_call_gives_its_reservation_back():
    script = [Say(GOOD, hold=threading.Event()), error(500), GOOD]
    async with bench_for(script, budget_tokens=2500, retries=0, **CAP) as bench:
        work = asyncio.create_task(bench.propose(count=3))
        await until(lambda: bench.server.calls)
        bench.journal.abandon()
        work.cancel()
        await bench.journal.drain()
        later = type(bench)(bench.server, bench.endpoint, bench.settings, ())
        with pytest.raises(InfrastructureError):
            await later.propose()
        assert await later.propose()


def test_a_listed_price_holds_only_at_its_provider():
    settings = make_settings({"model": "deepseek-v4-pro"})
    assert find_price(settings, "https://api.deepseek.com").most(1000, 1000) > 0
    assert find_price(settings, "http://localhost:11434/v1") is None
    assert find_price(make_settings({"model": "no-such-model"}), OPENAI_URL) is None


@pytest.mark.parametrize(
    ("model", "url"), [("deepseek-v4-pro", "https://api.deepseek.com"), ("gpt-5.6-luna", OPENAI_URL)]
)
def test_a_reservation_covers_every_hour_and_every_use_of_the_cache(model, url):
    price = find_price(make_settings({"model": model}), url)
    costs = {
        price.cost(Usage(input_tokens=900, output_tokens=50, **cache), datetime.now(UTC).replace(hour=hour))
        for hour in range(24)
        for cache in ({}, {"cached_tokens": 900}, {"cache_write_tokens": 900})
    }
    assert len(costs) > 2
    assert max(costs) <= price.most(900, 50)


async def test_the_estimate_is_above_the_dearest_outcome_and_shows_the_real_prompt():
    request = Opening(ProposalRequest(puzzle=PUZZLE, count=4))
    async with bench_for(dearest, **CAP, **PRICES) as bench:
        await bench.propose(count=4)
    most = estimate(bench.settings, [(request, 4)])
    assert first_prompt(request, bench.settings) == bench.server.calls[0].prompt
    assert most.calls == 4
    assert spent(bench) <= most.tokens < 1.2 * spent(bench)
    assert 1 <= most.cost / sum(call.cost for call in bench.of(ModelCalled)) < 1.2


def test_the_estimate_keeps_to_the_budgets():
    jobs = [(Opening(ProposalRequest(puzzle=PUZZLE, count=5), parents=2), 25)] * 3

    def under(**budgets):
        return estimate(make_settings({**NOWHERE, **budgets}), jobs)

    assert under().cost is None
    assert under(job_budget_tokens=50_000).tokens == 150_000
    assert under(budget_tokens=70_000, **PRICES).cost == pytest.approx(21, rel=0.001)
    assert under(job_budget_cost=2, **PRICES).cost == 6
    assert under(job_budget_cost=2, budget_cost=5, **PRICES).cost == 5


def test_estimating_does_not_load_the_sdk():
    check = "import sys, engine.model.estimate; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
