"""`run`, `demo`, `resume` and `steer`: from arguments to an engine, here or behind the dashboard."""

import asyncio
import json
import sys
from argparse import Namespace
from dataclasses import dataclass
from typing import Any

from app.cli import headless
from app.cli.dry_run import most_spent, print_preview
from app.cli.progress import say
from app.cli.results import print_tour
from engine.errors import UserError
from engine.reports.document import run_document
from engine.running import box_requests, control, planning, process, steering
from engine.running.demo import demo_plan
from engine.running.remarks import readings, remarks
from engine.running.resources import check_resources
from engine.settings import CHANGEABLE_ON_RESUME, Settings, make_settings
from engine.settings.file import read_settings
from engine.state import LIVE, RunState
from engine.store.opening import open_store
from engine.store.store import Store
from engine.tasks.readers.json_text import checked
from engine.tasks.readers.programs import read_program
from engine.values import Json
from sandbox.threads import in_thread


@dataclass(frozen=True)
class Dashboard:
    """A command's wish to end in the dashboard."""

    run: str | None = None


async def browse(arguments: Namespace) -> Dashboard:
    async with open_store(arguments.db, create=False):  # a bad file is refused before the screen changes
        if not _has_terminal():
            raise UserError("the dashboard needs a terminal; try `rulehunt list` or `rulehunt --help`")
    return Dashboard()


async def demo(arguments: Namespace) -> int | Dashboard:
    given = make_settings(flags(arguments))
    async with open_store(arguments.db, create=False) as store:
        name = given.name or await control.unused_name(store, "demo")
    plan = await asyncio.to_thread(demo_plan, name, given)
    await check_resources(plan.settings, say)
    if (ending := await _start(plan, arguments)) == 0 and not arguments.json:
        async with open_store(arguments.db, create=False) as store:
            await print_tour(store, await store.run_named(name))
    return ending


async def run(arguments: Namespace) -> int | Dashboard:
    given = {**read_settings(arguments.config, arguments.endpoint), **flags(arguments)}
    settings = make_settings(given)
    if arguments.resume and settings.name is None:
        raise UserError("--resume continues the run called --name; give its name")
    async with open_store(arguments.db, create=False) as store:
        if arguments.resume and not arguments.dry_run:
            return await _resume(store, await store.run_named(settings.name or ""), None, given, arguments)
        if not arguments.dry_run:
            await control.check_name(store, settings.name)
        if arguments.like:
            plan = await planning.again(store, await store.run_named(arguments.like), given)
        else:
            plan = await in_thread(lambda: planning.draft_plan(settings))  # Ctrl-C need not wait for it
        await control.check_reused(store, plan.settings)
    said = [*readings(plan, in_full=arguments.dry_run), *remarks(plan)]
    for remark in said:
        say(remark)
    if not arguments.dry_run:
        await check_resources(plan.settings, say)
    plan = await planning.ask_boxes(plan, say, services=not arguments.dry_run)
    said += box_requests.statements(plan.settings, plan.jobs)  # the first one counted all requests
    for remark in remarks(plan):
        if remark not in said:
            say(remark)
    if arguments.dry_run:
        return print_preview(plan, arguments.json)
    return await _start(plan, arguments)


async def resume(arguments: Namespace) -> int | Dashboard:
    from_file = read_settings(arguments.config, arguments.endpoint)
    given = {name: value for name, value in from_file.items() if name in CHANGEABLE_ON_RESUME} | flags(
        arguments
    )
    async with open_store(arguments.db, create=False) as store:
        return await _resume(store, await store.run_named(arguments.run), arguments.task, given, arguments)


async def steer(arguments: Namespace) -> int | Dashboard:
    from_file = read_settings(arguments.config, arguments.endpoint)
    given = {name: value for name, value in from_file.items() if name in CHANGEABLE_ON_RESUME} | flags(
        arguments
    )
    own = {name: given.pop(name) for name in given.keys() & steering.OF_ONE_JOB}
    program = read_program(arguments.program) if arguments.program else None
    wish = steering.Steering(arguments.words, program, [*map(_input, arguments.ask)], own)
    async with open_store(arguments.db, create=False) as store:
        run = await store.run_named(arguments.run)
        order = await steering.prepare(store, run, arguments.task, wish, method=arguments.method)
        for remark in (
            *order.remarks,
            *(most_spent(plan) for plan in order.plans if plan.settings.uses_model),
        ):
            say(remark)
        return await _go_on(store, run, await steering.steer(store, run.id, order, given, say), arguments)


def _input(text: str) -> Json:
    try:
        return checked(json.loads(text), "--ask")
    except (ValueError, RecursionError):
        raise UserError(f"""--ask takes JSON, such as 7, '"text"' or '{{"n": 7}}', not {text!r}""") from None


async def _start(plan: planning.Plan, arguments: Namespace) -> int | Dashboard:
    async with open_store(arguments.db) as store:
        return await _serve(store, await control.create(store, plan), arguments)


async def _resume(
    store: Store, run: RunState, task: str | None, given: dict[str, Any], arguments: Namespace
) -> int | Dashboard:
    changes = control.settings_changes(run.settings, given)
    if changes or (run.status not in LIVE and any(job.verdict is None for job in await store.jobs(run))):
        await check_resources(run.settings.model_copy(update=changes), say)
    return await _go_on(store, run, await control.resume(store, run.id, task, changes), arguments)


async def _go_on(
    store: Store, run: RunState, claim: control.Claim | None, arguments: Namespace
) -> int | Dashboard:
    if claim:
        return await _serve(store, claim, arguments)
    say(f"{run.name}: told its engine to resume")
    if arguments.json:
        print(json.dumps(await run_document(store, await store.run(run.id))))
    return 0


async def _serve(store: Store, claim: control.Claim, arguments: Namespace) -> int | Dashboard:
    if arguments.headless or arguments.json or not _has_terminal():
        return await headless.serve(store, claim, as_json=arguments.json)
    process.spawn(store, claim)
    return Dashboard((await store.run(claim.run)).name)


def flags(arguments: Namespace) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(arguments).items()
        if name in Settings.model_fields and value != []
    }


def _has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
