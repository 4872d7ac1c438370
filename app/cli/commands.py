"""Which function does each command."""

import asyncio
import sqlite3
from argparse import Namespace

from app.cli import catalogue, orders, results, starting
from app.cli.check import check
from app.cli.prompts import write_prompts
from app.cli.starting import Dashboard
from engine.errors import UserError
from engine.store.opening import open_store


def dispatch(arguments: Namespace) -> int:
    try:
        outcome = asyncio.run(_perform(arguments))
    except sqlite3.DatabaseError as error:
        raise UserError(f"cannot read {arguments.db}: {error}") from None
    if isinstance(outcome, Dashboard):
        from app.dashboard.launch import open_dashboard  # Textual is slow to import, and runs its own loop

        return open_dashboard(arguments.db, outcome.run)
    return outcome


async def _perform(arguments: Namespace) -> int | Dashboard:
    match arguments.command:
        case None:
            return await starting.browse(arguments)
        case "demo":
            return await starting.demo(arguments)
        case "run":
            return await starting.run(arguments)
        case "resume":
            return await starting.resume(arguments)
        case "steer":
            return await starting.steer(arguments)
        case "check":
            return await check(arguments.program, arguments.target, starting.flags(arguments), arguments.json)
        case "tasks":
            return await asyncio.to_thread(catalogue.tasks, arguments.suite)
        case "methods":
            return catalogue.methods()
        case "prompts":
            return write_prompts(arguments.folder)
        case "doctor":
            return await catalogue.doctor(arguments.db)
    return await _perform_on_store(arguments)


async def _perform_on_store(arguments: Namespace) -> int:
    writes = arguments.command in ("pause", "cancel", "delete")
    async with open_store(arguments.db, create=False, write=writes) as store:
        match arguments.command:
            case "pause" | "cancel":
                return await orders.stop(store, arguments.command, arguments.run, arguments.task)
            case "delete":
                return await orders.delete(store, arguments.run, confirmed=arguments.yes)
            case "list":
                return await results.list_runs(store, arguments.json)
            case "show":
                return await results.show(store, arguments.run, arguments.task, arguments.json)
            case "compare":
                return await results.compare(store, arguments.runs, arguments.json)
            case _:
                return await results.export(
                    store, arguments.run, arguments.format, arguments.out, arguments.method
                )
