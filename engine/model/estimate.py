"""What a run would send and could cost, worked out without a call."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.model.access import base_url
from engine.model.budget import reservation, too_small_for
from engine.model.messages import Conversation
from engine.model.parents import FAILURES_SHOWN, LONGEST_TRIED, TRIED_SHOWN
from engine.model.prices import Price, find_price
from engine.model.prompts import Prompts
from engine.model.tokens import most_input_tokens
from engine.proposers.briefing import Opening
from engine.proposers.requests import InputRequest
from engine.proposers.showing import LONGEST_QUOTE, as_python
from engine.puzzle import Puzzle
from engine.settings import Settings

_USUAL_MODULES = ("numpy",)  # what the sandbox offers is not known until it starts
# In bytes, of which a character takes up to four.
_MOST_RETURNED = 4 * LONGEST_QUOTE + 200  # a value, an error or wrong cells, and the words around them
_MOST_TRIED = (TRIED_SHOWN + 1) * (4 * LONGEST_TRIED + 100)


@dataclass(frozen=True)
class Estimate:
    calls: int
    tokens: int
    cost: float | None  # None where the price is unknown


def first_prompt(opening: Opening, settings: Settings) -> str:
    return _conversation(opening, settings).news()


def estimate(settings: Settings, jobs: Sequence[tuple[Opening, int]]) -> Estimate:
    """From each job's opening and most calls: no job ends early, and every reply runs to the cap."""
    price, cap = find_price(settings, base_url(settings)), settings.max_output_tokens
    calls, tokens, cost = 0, 0, 0.0
    for opening, most_calls in jobs:
        sizes = _prompt_sizes(opening, most_calls, settings)
        most = min(sum((size + cap) * count for size, count in sizes), settings.job_budget_tokens)
        calls, tokens = calls + most_calls, tokens + most
        if price:
            whole = sum(price.most(size, cap) * count for size, count in sizes)
            cost += _within(min(whole, _dearest(price, most, most_calls * cap)), settings.job_budget_cost)
    tokens = int(_within(tokens, settings.budget_tokens))
    if not price:
        return Estimate(calls, tokens, None)
    return Estimate(
        calls, tokens, _within(min(cost, _dearest(price, tokens, calls * cap)), settings.budget_cost)
    )


def budget_warning(settings: Settings, openings: Sequence[Opening]) -> str | None:
    """Says so if a budget cannot cover some job's first call."""
    longest = max((_conversation(opening, settings) for opening in openings), key=most_input_tokens)
    return too_small_for(settings, reservation(longest, settings, find_price(settings, base_url(settings))))


def _prompt_sizes(opening: Opening, most_calls: int, settings: Settings) -> list[tuple[int, int]]:
    """The most tokens in a prompt, and how many such prompts there may be."""
    if opening.grows:
        return [(settings.job_budget_tokens, most_calls)]
    first = most_input_tokens(_conversation(opening, settings))
    later = first + opening.parents * (settings.max_output_tokens + _most_feedback(opening.request.puzzle))
    later += _MOST_TRIED if opening.parents else 0
    openers = 0 if settings.search_first else min(opening.request.count, most_calls)
    return [(first, openers), (later, most_calls - openers)]


def _most_feedback(puzzle: Puzzle) -> int:
    """What one parent's results can add: a failure quotes its example, and whatever was returned."""
    quoted = sorted(len(as_python([each.input, each.output]).encode()) for each in puzzle.examples)
    return sum(size + _MOST_RETURNED for size in quoted[-FAILURES_SHOWN:]) or _MOST_RETURNED


def _dearest(price: Price, tokens: int, most_written: int) -> float:
    """A number of tokens caps the cost too: at worst as many as can be are of the dearer kind."""
    written = min(tokens, most_written)
    return max(price.most(tokens, 0), price.most(max(1, tokens - written), written))


def _conversation(opening: Opening, settings: Settings) -> Conversation:
    prompts, request = Prompts(settings, _USUAL_MODULES), opening.request
    if isinstance(request, InputRequest):
        return Conversation(messages=(prompts.inputs(request),))
    with_tools = opening.with_tools and settings.max_steps > 1
    return Conversation(messages=(prompts.proposal(request, with_tools=with_tools),))


def _within(amount: float, budget: float | None) -> float:
    return amount if budget is None else min(amount, budget)
