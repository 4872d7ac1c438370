"""What a person is told about a plan before anything is spent."""

import json
from dataclasses import asdict

from app.cli.progress import say
from engine import domain
from engine.methods import idle_options
from engine.reports.wording import printable
from engine.running.planning import Plan
from engine.settings import flag


def announce(plan: Plan) -> None:
    """Idle flags, and the domains and caveats of the user's own tasks. A suite's come with each verdict."""
    methods = list(dict.fromkeys(job.method for job, _ in plan.jobs))
    for option in idle_options(plan.settings, methods):
        say(f"warning: {flag(option)} has no effect on {', '.join(methods)}")
    for task in plan.tasks:
        if task.suite == "own":
            if task.puzzle.domain is not None:
                say(f"{task.id}: the input is {domain.describe(task.puzzle.domain)}")
            for warning in task.warnings:
                say(f"{task.id}: warning: {warning}")


def print_preview(plan: Plan, as_json: bool) -> int:
    from engine.running.preview import preview  # it loads the prompts and the price list

    most = preview(plan)
    if most.warning:
        say(f"warning: {most.warning}")
    if as_json:
        print(json.dumps({"tasks": len(plan.tasks), "jobs": len(plan.jobs), **asdict(most)}))
        return 0
    if most.first_prompt:
        print("\n".join(map(printable, most.first_prompt.splitlines())), end="\n\n")
    print(f"Tasks: {len(plan.tasks):,}. Jobs: {len(plan.jobs):,}. Nothing was started.")
    if not plan.settings.uses_model:
        print("The built-in search makes no model calls and costs nothing.")
    else:
        cost = "the price is unknown" if most.cost is None else f"${most.cost:,.2f}"
        print(f"At most {most.calls:,} model calls and {most.tokens:,} tokens; {cost}.")
    return 0
