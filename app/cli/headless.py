"""A run without the dashboard: this process is its engine."""

import asyncio
import json
import os
import signal
import stat
import sys
from contextlib import redirect_stdout

from app.cli.progress import Progress, say
from app.cli.results import print_summary
from app.database import command_for
from engine.reports.document import run_document
from engine.running import process
from engine.running.control import Claim
from engine.state import FAILED
from engine.store.store import Store


async def serve(store: Store, claim: Claim, *, as_json: bool) -> int:
    engine = asyncio.create_task(process.serve(store, claim))
    progress = Progress(store, claim.run)
    with redirect_stdout(sys.stderr):  # what a user's method prints must not land in the JSON
        try:
            await progress.follow(engine)
        finally:
            ending = await engine  # a fault in the display must not end a paid run
    if ending.signal == signal.SIGHUP:  # the terminal is gone, and writing to it would fail
        for stream in (sys.stdout, sys.stderr):
            if stat.S_ISCHR(os.fstat(stream.fileno()).st_mode):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    run = ending.run
    failed = any(job.status in FAILED for job in await store.jobs(run))
    if as_json:
        print(json.dumps(await run_document(store, run)))
    else:
        await print_summary(store, run)
    if run.status in ("paused", "interrupted") or (failed and run.status == "finished"):
        reason = ending.storage_failure or run.reason or ("some jobs failed" if failed else "")
        say(f"{run.name} is {run.status}" + (f": {reason}" if reason else ""))
        say(f"To go on: {command_for(store.path, 'resume', run.name)}")
    if ending.signal and run.status != "finished":
        return 128 + ending.signal
    return 0 if run.status == "finished" and not failed else 1
