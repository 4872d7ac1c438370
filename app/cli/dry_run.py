"""`--dry-run`: the first prompt, and the most that a plan can cost."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from app.cli.progress import say
from engine.reports.wording import count, printable
from engine.running.box_requests import most_requests
from engine.running.planning import Plan

if TYPE_CHECKING:
    from engine.running.preview import Preview


def print_preview(plan: Plan, as_json: bool) -> int:
    from engine.running.preview import preview  # it loads the prompts and the price list

    most = preview(plan)
    if most.warning:
        say(f"warning: {most.warning}")
    if most.first_prompt and any(task.draft for task in plan.tasks):
        say("warning: a dry run asks no service, so the prompt and its estimate lack the examples")
    if as_json:
        readings = {task.id: task.reading.model_dump() for task in plan.tasks if task.reading}
        counts = {
            "tasks": len(plan.tasks),
            "jobs": len(plan.jobs),
            "box_requests": most_requests(plan.settings, plan.jobs).total(),
        }
        print(json.dumps({**counts, **asdict(most), "readings": readings}))
        return 0
    if most.first_prompt:
        print("\n".join(map(printable, most.first_prompt.splitlines())), end="\n\n")
    print(f"Tasks: {len(plan.tasks):,}. Jobs: {len(plan.jobs):,}. Nothing was started.")
    if not plan.settings.uses_model:
        print("The built-in search makes no model calls and costs nothing.")
    else:
        print(_at_most(most))
    return 0


def most_spent(plan: Plan) -> str:
    from engine.running.preview import preview

    return _at_most(preview(plan))


def _at_most(most: "Preview") -> str:
    cost = "the price is unknown" if most.cost is None else f"${most.cost:,.2f}"
    return f"At most {count(most.calls, 'model call')} and {most.tokens:,} tokens; {cost}."
