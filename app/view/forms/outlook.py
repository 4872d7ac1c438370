"""What a plan would do and cost, and how its files were read, before anything starts."""

from collections.abc import Sequence

from app.view.drawing.lines import Line, one_line, wrap_all
from engine.reports import wording as words
from engine.running import box_requests
from engine.running.planning import Plan
from engine.running.remarks import readings, remarks

LONGEST = 4000  # characters of one remark


def can_cost(plan: Plan) -> bool:
    return plan.settings.uses_model or bool(requests(plan))


def requests(plan: Plan) -> list[str]:
    """How many a web service may get."""
    return list(box_requests.statements(plan.settings, plan.jobs))


def question(plan: Plan) -> str:
    """All that it could cost, for a yes or no."""
    return "\n".join([estimate(plan), *requests(plan)])


def estimate(plan: Plan) -> str:
    return f"{words.count(len(plan.tasks), 'task')}, {words.count(len(plan.jobs), 'job')}. {price(plan)}"


def price(plan: Plan) -> str:
    """Slow with a model: it writes every first prompt."""
    from engine.running.preview import preview  # it loads the prompts and the price list

    settings = plan.settings
    if not settings.uses_model:
        return "Free: the built-in search calls no model."
    most = preview(plan)
    cost = "the price is unknown" if most.cost is None else words.cost(most.cost)
    caps = [words.cost(settings.budget_cost)] if settings.budget_cost else []
    caps += [f"{words.tokens(settings.budget_tokens)} tokens"] if settings.budget_tokens else []
    budget = f"It pauses at {' or '.join(caps)}." if caps else "No budget is set."
    budget = f"But {most.warning}." if most.warning else budget
    calls = f"{words.count(most.calls, 'call')} and {words.tokens(most.tokens)} tokens"
    return f"At most {calls}; {cost}. {budget}"


def details(plan: Plan) -> list[Line]:
    """Requests to a service and warnings first, then how each task was read."""
    said = ["warning: results will be marked as peeked"] * plan.settings.peek + list(remarks(plan))
    metered = requests(plan)
    warnings = [*metered, *(text.replace("warning: ", "", 1) for text in said if "warning: " in text)]
    plain = [*readings(plan), *(text for text in said if "warning: " not in text and text not in metered)]
    return [
        *([(f"! {one_line(text, LONGEST)}", "warn")] for text in warnings),
        *([("  " * text.startswith(" ") + one_line(text, LONGEST), "")] for text in plain),
    ]


def outlook(verdict: Line, more: Sequence[Line], command: str, width: int) -> list[Line]:
    typed: list[Line] = [[("$ ", "muted"), (one_line(command, 20_000), "accent")]] if command else []
    return wrap_all([verdict, *more, *typed], width, 2)
