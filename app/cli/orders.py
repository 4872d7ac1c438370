"""`pause`, `cancel` and `delete`."""

import sys

from engine.errors import UserError
from engine.reports.wording import printable
from engine.running import control
from engine.store.store import Store


async def stop(store: Store, action: str, name: str, task: str | None) -> int:
    run = await store.run_named(name)
    await (control.pause if action == "pause" else control.cancel)(store, run.id, task)
    run = await store.run(run.id)
    if task is None:
        print(printable(f"{name}: {'cancelled' if run.order == 'cancel' else run.status}"))
    for job in await store.jobs(run):
        if job.task == task:
            status = "pausing" if job.held and job.status == "running" else job.status
            print(printable(f"{job.task} {job.label}: {status}"))
    return 0


async def delete(store: Store, name: str, *, confirmed: bool) -> int:
    run = await store.run_named(name)
    if not confirmed and sys.stdin.isatty() and not _agrees(f"Delete run {name!r} and all that it holds?"):
        raise UserError("nothing was deleted")
    await control.delete(store, run.id)
    print(printable(f"{name}: deleted"))
    return 0


def _agrees(question: str) -> bool:
    try:
        return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False
