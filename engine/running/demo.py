"""The free starter run."""

from engine.running.planning import Plan, make_plan
from engine.settings import Settings
from engine.tasks.loading import load_tasks


def demo_plan(name: str, seed: int = 0) -> Plan:
    settings = Settings(
        name=name, seed=seed, tasks=("arc1/train",), sample=12, methods=("evolve", "sample"), effort="quick"
    )
    return make_plan(settings, load_tasks(settings))
