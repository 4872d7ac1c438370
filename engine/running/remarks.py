"""What a person should know about a plan before anything is spent."""

from collections.abc import Iterator, Sequence

from engine import domain
from engine.methods import idle_options
from engine.model.access import ignored_setting
from engine.running import box_requests
from engine.running.planning import Plan
from engine.settings import Settings, flag
from engine.settings.model import ModelOptions
from engine.settings.prompts import PromptOptions
from engine.settings.variants import all_settings
from engine.tasks.readers import SUITE
from engine.tasks.task import Task

_MOST_READINGS_IN_FULL = 5
WORDS_CANNOT_HELP = (
    "the built-in search cannot read a hint, though a model can (--model); it can use a program of yours, "
    "an input to ask the oracle about, or more effort"
)


def readings(plan: Plan, *, in_full: bool = False) -> Iterator[str]:
    """How each file of examples was read. Of many files, the later ones get only their summary."""
    described = [(task.id, task.reading.describe()) for task in plan.tasks if task.reading]
    for number, (task, (summary, *details)) in enumerate(described):
        yield f"{task}: {summary}"
        yield from details if in_full or number < _MOST_READINGS_IN_FULL else ()


def remarks(plan: Plan) -> Iterator[str]:
    """Idle flags, and the domains and caveats of the user's own tasks. A suite's come with each verdict."""
    methods = list(dict.fromkeys(job.method for job, _ in plan.jobs))
    lineup = all_settings(plan.settings)
    for option in dict.fromkeys(option for each in lineup for option in idle_options(each, methods)):
        yield f"warning: {flag(option)} has no effect on {', '.join(methods)}"
    yield from _on_the_experiment(plan.settings, lineup)
    yield from (f"warning: skipped {cause}" for cause in plan.skipped)
    yield from (f"warning: {text}" for text in dict.fromkeys(map(ignored_setting, lineup)) if text)
    if plan.settings.hint and not plan.settings.uses_model:
        yield f"warning: {WORDS_CANNOT_HELP}"
    for task in plan.tasks:
        yield from on_task(task)
    yield from box_requests.statements(plan.settings, plan.jobs)


def on_task(task: Task) -> Iterator[str]:
    if task.suite == SUITE:
        if task.puzzle.domain is not None:
            yield f"{task.id}: the input is {domain.describe(task.puzzle.domain)}"
        awaits_timing = task.draft and not (task.oracle and task.oracle.metered)  # its speed sets the number
        if task.fresh_tests and not awaits_timing:
            yield f"{task.id}: a program is tested on up to {task.fresh_tests:,} fresh inputs"
        yield from (f"{task.id}: warning: {warning}" for warning in task.warnings)


def _on_the_experiment(settings: Settings, lineup: Sequence[Settings]) -> Iterator[str]:
    for option in settings.model_dump(exclude_defaults=True, include=set(settings.varied)):
        if all(getattr(each, option) != getattr(settings, option) for each in lineup):
            yield f"warning: {flag(option)} has no effect, since --vary sets it"
    if not settings.uses_model:
        for_models = ModelOptions.model_fields.keys() | PromptOptions.model_fields.keys()
        for option in sorted(settings.varied.keys() & for_models - {"model"}):
            yield f"warning: {flag(option)} has no effect without a model, so its variants will not differ"
        if settings.reuse:
            yield "warning: --reuse has no effect without a model"
    given = (settings.input_price, settings.output_price)
    paid = [each for each in lineup if each.uses_model]
    alike = dict.fromkeys(each.model for each in paid if (each.input_price, each.output_price) == given)
    if None not in given and len(alike) > 1:
        yield (
            f"warning: one price is taken for {' and '.join(alike)}; "
            "to give each its own, name endpoints in a settings file"
        )
