"""The free starter run: a seeded sample, so it shows failures as honestly as wins."""

from itertools import zip_longest

from engine.running.planning import Plan, make_plan
from engine.settings import Settings
from engine.tasks.loading import load_tasks

SAMPLES = {"arc1/train": 12, "functions": 4}
METHODS = ("evolve", "sample", "transduce", "hybrid", "duel")


def demo_plan(name: str, base: Settings | None = None) -> Plan:
    base = base or Settings()
    suites = [
        load_tasks(base.model_copy(update={"tasks": (suite,), "sample": count}))
        for suite, count in SAMPLES.items()
    ]
    # Grids and functions take turns, so that every panel has something to show from the start.
    mixed = [task for row in zip_longest(*suites) for task in row if task is not None]
    names = tuple(f"{suite}:{','.join(task.id for task in tasks)}" for suite, tasks in zip(SAMPLES, suites))
    settings = base.model_copy(update={"name": name, "tasks": names, "methods": METHODS, "effort": "quick"})
    return make_plan(settings, mixed)
