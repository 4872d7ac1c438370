"""What a plan would ask of a model, and the most that could cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.methods import method_named
from engine.model.estimate import budget_warning, estimate, first_prompt
from engine.running.planning import Plan
from engine.settings import Settings
from engine.settings.variants import Variant, rungs, variants


@dataclass(frozen=True)
class Preview:
    first_prompt: str = ""
    calls: int = 0
    tokens: int = 0
    cost: float | None = 0.0  # None where the price is unknown
    warning: str | None = None


def preview(plan: Plan) -> Preview:
    """As if no job ended early, and every job climbed every rung."""
    run = plan.settings
    return _sum([_of_variant(plan, variant) for variant in variants(run)], run.budget_tokens, run.budget_cost)


def _of_variant(plan: Plan, variant: Variant) -> Preview:
    ladder = rungs(plan.settings, variant)
    jobs, own = sum(job.variant == variant for job, _ in plan.jobs), ladder[0]
    parts = [_preview(plan, variant, settings) for settings in ladder if settings.uses_model and jobs]
    return _sum(parts, jobs * own.job_budget_tokens, own.job_budget_cost and jobs * own.job_budget_cost)


def _sum(parts: Sequence[Preview], most_tokens: int | None, most_cost: float | None) -> Preview:
    costs = [part.cost for part in parts if part.cost is not None]
    return Preview(
        first_prompt=next((part.first_prompt for part in parts if part.first_prompt), ""),
        calls=sum(part.calls for part in parts),
        tokens=int(min(sum(part.tokens for part in parts), most_tokens or math.inf)),
        cost=min(sum(costs, 0.0), most_cost or math.inf) if len(costs) == len(parts) else None,
        warning=next((part.warning for part in parts if part.warning), None),
    )


def _preview(plan: Plan, variant: Variant, settings: Settings) -> Preview:
    requests = [
        (
            method_named(job.method).first_request(task.puzzle, settings),
            method_named(job.method).most_calls(settings),
        )
        for job, task in plan.jobs
        if job.variant == variant
    ]
    most = estimate(settings, requests)
    openings = [opening for opening, _ in requests]
    warning = budget_warning(settings, openings)
    return Preview(first_prompt(openings[0], settings), most.calls, most.tokens, most.cost, warning)
