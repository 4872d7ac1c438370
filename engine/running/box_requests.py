"""How many requests a run may make of a web service. It is said before the first is made."""

from collections import Counter
from collections.abc import Iterator, Sequence

from engine.oracles.http import TRIES, HttpBox
from engine.refutation.allowance import most_asks
from engine.settings import Settings
from engine.settings.variants import rungs
from engine.state import JobPlan
from engine.tasks import first_draw
from engine.tasks.held_out import VISIBLE
from engine.tasks.task import Task

QUERIES_OF_A_SERVICE = 200  # for one job, whatever its method, unless --max-queries says otherwise

Jobs = Sequence[tuple[JobPlan, Task]]


def query_limit(settings: Settings) -> int:
    return settings.max_queries or QUERIES_OF_A_SERVICE


def most_requests(settings: Settings, jobs: Jobs) -> Counter[str]:
    """By task, as if no job ended early and every job climbed every rung."""
    requests: Counter[str] = Counter()
    for job, task in jobs:
        if task.oracle and task.oracle.metered:
            requests.setdefault(task.id, first_draw.most_queries(task))
            requests[task.id] += sum(_of_one_job(rung, task) for rung in rungs(settings, job.variant))
    return requests


def statements(settings: Settings, jobs: Jobs) -> Iterator[str]:
    tasks = {task.id: task for _, task in jobs}
    for name, requests in most_requests(settings, jobs).items():
        yield f"{statement(tasks[name], requests)}; --held-out, --max-queries and --fresh-tests lower that"


def statement(task: Task, requests: int) -> str:
    box = task.oracle
    assert isinstance(box, HttpBox)
    return (
        f"{task.id}: at most {requests:,} requests to {box.host}, {box.requests_per_second:g} a second, "
        f"each tried up to {TRIES} times"
    )


def _of_one_job(settings: Settings, task: Task) -> int:
    """It asks the examples again, and after each query that ends in an error, one more."""
    examples = len(task.draft.shown) + VISIBLE if task.draft else len(task.puzzle.examples)
    return examples + 2 * query_limit(settings) + most_asks(task.fresh_tests)
