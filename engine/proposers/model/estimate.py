"""What a run would send and could cost, worked out without a call."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.proposers.model.access import base_url
from engine.proposers.model.messages import Conversation
from engine.proposers.model.prices import find_price
from engine.proposers.model.prompts import Prompts
from engine.proposers.model.tokens import most_input_tokens
from engine.proposers.requests import ProposalRequest
from engine.settings import Settings

_USUAL_MODULES = ("numpy",)  # what the sandbox offers is not known until it starts


@dataclass(frozen=True)
class Estimate:
    calls: int
    tokens: int
    cost: float | None  # None where the price is unknown


def first_prompt(request: ProposalRequest, settings: Settings) -> str:
    return _opening(request, settings).news()


def estimate(settings: Settings, requests: Sequence[tuple[ProposalRequest, int]]) -> Estimate:
    """From each job's first request and most calls: no job ends early, and every reply runs to the cap."""
    price, cap = find_price(settings, base_url(settings)), settings.max_output_tokens
    calls, tokens, cost = 0, 0, 0.0
    for request, most_calls in requests:
        first = most_input_tokens(_opening(request, settings))
        # A later prompt adds each parent: a whole reply, and results as long as the puzzle.
        later = first + settings.parents * (cap + first)
        openers = min(request.count, most_calls)
        sizes = [(first, openers), (later, most_calls - openers)]
        calls += most_calls
        tokens += min(sum((size + cap) * count for size, count in sizes), settings.job_budget_tokens)
        if price:
            whole = sum(price.most(size, cap) * count for size, count in sizes)
            cost += _within(whole, settings.job_budget_cost)
    # A budget in tokens caps the cost too: at worst they are all of the dearer kind.
    tokens = int(_within(tokens, settings.budget_tokens))
    if price:
        cost = min(cost, max(price.most(tokens, 0), price.most(1, tokens)))
    return Estimate(calls, tokens, _within(cost, settings.budget_cost) if price else None)


def _opening(request: ProposalRequest, settings: Settings) -> Conversation:
    return Conversation(messages=(Prompts(settings, _USUAL_MODULES).proposal(request),))


def _within(amount: float, budget: float | None) -> float:
    return amount if budget is None else min(amount, budget)
