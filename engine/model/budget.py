"""Budgets. A call reserves the most that it could cost, so calls in flight cannot overshoot a cap."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass

from engine.errors import JobBudgetSpent, JobSkipped, RunHalted
from engine.model.messages import Conversation
from engine.model.prices import Price
from engine.model.tokens import most_input_tokens
from engine.settings import Settings
from engine.state import JobState

_NANO = 10**9


@dataclass(frozen=True)
class Amount:
    tokens: int = 0
    nanodollars: int = 0  # whole numbers, so that reserving and releasing leaves no dust

    @classmethod
    def of(cls, tokens: int, cost: float | None) -> "Amount":
        return cls(tokens, round((cost or 0.0) * _NANO))

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.tokens + other.tokens, self.nanodollars + other.nanodollars)

    def __sub__(self, other: "Amount") -> "Amount":
        return Amount(self.tokens - other.tokens, self.nanodollars - other.nanodollars)


def reservation(conversation: Conversation, settings: Settings, price: Price | None) -> Amount:
    """The most that one call could take."""
    read, written = most_input_tokens(conversation), settings.max_output_tokens
    return Amount.of(read + written, price.most(read, written) if price else None)


@dataclass(frozen=True)
class _Cap:
    tokens: int | None
    cost: float | None
    flag: str  # the start of the two flags that set it

    def covers(self, amount: Amount) -> bool:
        return (self.tokens is None or amount.tokens <= self.tokens) and (
            self.cost is None or amount.nanodollars <= round(self.cost * _NANO)
        )

    def shortfall(self, spent: Amount, need: Amount, verb: str = "resume") -> str:
        if self.tokens is not None and (spent + need).tokens > self.tokens:
            unit, cap = "tokens", f"{self.tokens:,} tokens"
            used, most = (f"{each.tokens:,}" for each in (spent, need))
        else:
            unit, cap = "cost", f"${self.cost:g}"
            used, most = (f"${each.nanodollars / _NANO:.4f}" for each in (spent, need))
        return (
            f"budget of {cap} cannot cover the next call ({used} spent, and it may take {most}); "
            f"{verb} with a higher {self.flag}-{unit} or a lower --max-output-tokens"
        )


def _caps(settings: Settings) -> tuple[_Cap, _Cap]:
    """The run's and a job's."""
    return (
        _Cap(settings.budget_tokens, settings.budget_cost, "--budget"),
        _Cap(settings.job_budget_tokens, settings.job_budget_cost, "--job-budget"),
    )


def too_small_for(settings: Settings, first_call: Amount) -> str | None:
    """Why a new run could not make this call, if it could not."""
    for whose, cap in zip(("the run's", "a job's"), _caps(settings)):
        if not cap.covers(first_call):
            return f"{whose} {cap.shortfall(Amount(), first_call, 'run')}"
    return None


@dataclass
class _Account:
    spent: Amount = Amount()
    reserved: Amount = Amount()


@dataclass(eq=False)
class _Claim:
    job: int
    need: Amount
    answer: asyncio.Future[None]
    granted: bool = False


class Ledger:
    def __init__(self, settings: Settings, jobs: Iterable[JobState]) -> None:
        self._run = _Account()
        self._jobs: dict[int, _Account] = defaultdict(_Account)
        self._waiting: list[_Claim] = []
        self._own_caps: dict[int, _Cap] = {}
        for job in jobs:
            self.charge(
                job.index, Amount.of(job.tokens + job.failed_tokens, job.priced_cost + job.failed_cost)
            )
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self._run_cap, self._job_cap = _caps(settings)
        self._answer_waiting()

    def configure_job(self, job: int, settings: Settings) -> None:
        """A job's own settings may give it another budget than the run's other jobs have."""
        _, self._own_caps[job] = _caps(settings)

    def charge(self, job: int, amount: Amount) -> None:
        for account in (self._run, self._jobs[job]):
            account.spent += amount

    @asynccontextmanager
    async def reserve(self, job: int, need: Amount) -> AsyncIterator[None]:
        """Raises if what is spent leaves no room; waits if only other reservations are in the way."""
        claim = _Claim(job, need, asyncio.get_running_loop().create_future())
        if not self._answer(claim):
            self._waiting.append(claim)
        try:
            await claim.answer
            yield
        finally:
            if claim.granted:
                for account in (self._run, self._jobs[job]):
                    account.reserved -= need
                self._answer_waiting()

    def _answer_waiting(self) -> None:
        self._waiting = [claim for claim in self._waiting if not (claim.answer.done() or self._answer(claim))]

    def _answer(self, claim: _Claim) -> bool:
        """Grant or refuse a claim, if that can be done yet."""
        run, job, need = self._run, self._jobs[claim.job], claim.need
        job_cap = self._own_caps.get(claim.job, self._job_cap)
        if not job_cap.covers(job.spent + need):
            # A job that could not afford one call has not failed its task: it was never tried.
            refusal = JobBudgetSpent if job.spent.tokens else JobSkipped
            claim.answer.set_exception(refusal(f"the job's {job_cap.shortfall(job.spent, need)}"))
        elif not job_cap.covers(job.spent + job.reserved + need):
            return False
        elif not self._run_cap.covers(run.spent + need):
            claim.answer.set_exception(RunHalted(f"the run's {self._run_cap.shortfall(run.spent, need)}"))
        elif not self._run_cap.covers(run.spent + run.reserved + need):
            return False
        else:
            run.reserved += need
            job.reserved += need
            claim.granted = True
            claim.answer.set_result(None)
        return True
