"""What a plan would ask of a model, and the most that could cost."""

import math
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
    parts = [
        _preview(plan, variant, settings)
        for variant in variants(run)
        for settings in rungs(run, variant)
        if settings.uses_model
    ]
    costs = [part.cost for part in parts if part.cost is not None]
    return Preview(
        first_prompt=parts[0].first_prompt if parts else "",
        calls=sum(part.calls for part in parts),
        tokens=int(min(sum(part.tokens for part in parts), run.budget_tokens or math.inf)),
        cost=min(sum(costs, 0.0), run.budget_cost or math.inf) if len(costs) == len(parts) else None,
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
