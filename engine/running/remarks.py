"""What a person should know about a plan before anything is spent."""

from collections.abc import Iterator

from engine import domain
from engine.methods import idle_options
from engine.running.planning import Plan
from engine.settings import flag
from engine.tasks.readers import SUITE


def remarks(plan: Plan) -> Iterator[str]:
    """Idle flags, and the domains and caveats of the user's own tasks. A suite's come with each verdict."""
    methods = list(dict.fromkeys(job.method for job, _ in plan.jobs))
    for option in idle_options(plan.settings, methods):
        yield f"warning: {flag(option)} has no effect on {', '.join(methods)}"
    for task in plan.tasks:
        if task.suite == SUITE:
            if task.puzzle.domain is not None:
                yield f"{task.id}: the input is {domain.describe(task.puzzle.domain)}"
            yield from (f"{task.id}: warning: {warning}" for warning in task.warnings)
