"""What a plan would ask of a model, and the most that could cost."""

from dataclasses import dataclass

from engine.methods import METHODS
from engine.model.estimate import budget_warning, estimate, first_prompt
from engine.running.planning import Plan


@dataclass(frozen=True)
class Preview:
    first_prompt: str = ""
    calls: int = 0
    tokens: int = 0
    cost: float | None = 0.0  # None where the price is unknown
    warning: str | None = None


def preview(plan: Plan) -> Preview:
    settings = plan.settings
    if not settings.uses_model:
        return Preview()
    requests = [
        (METHODS[job.method].first_request(task.puzzle, settings), METHODS[job.method].most_calls(settings))
        for job, task in plan.jobs
    ]
    most = estimate(settings, requests)
    openings = [opening for opening, _ in requests]
    warning = budget_warning(settings, openings)
    return Preview(first_prompt(openings[0], settings), most.calls, most.tokens, most.cost, warning)
