"""What a person can tell a run to do, asking first where money or work is at stake."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from app.dashboard.shell import Shell
from app.dashboard.widgets.dialogs import Blank, Choice, Questions, setting_blank
from app.view.forms import outlook
from app.view.forms.form import read_fields
from app.view.names import uses_model
from app.view.states import would_pause
from engine.errors import RunHalted, UserError
from engine.reports import wording as words
from engine.reports.exports import export_run, formats_for
from engine.reports.figures import figures
from engine.running import control, planning, process
from engine.running.demo import demo_plan
from engine.running.resources import check_resources
from engine.settings import Settings
from engine.state import FAILED, LIVE, OPEN, RunState
from engine.tasks.readers import SUITE as OWN_SUITE

BUDGETS = ("budget_cost", "budget_tokens")
LIMITS = (*BUDGETS, "concurrency")
ENDPOINT = ("model", "base_url", "wire")  # a refusal of one of these pauses a run


class Orders:
    """Each method runs in a worker, and reads the run afresh: another window may have changed it."""

    def __init__(self, app: Shell) -> None:
        self._app, self._store = app, app.store

    async def agree_to(self, plan: planning.Plan, title: str) -> bool:
        """A plan that can cost money, by a model or a web service, is put to the person first."""
        if not outlook.can_cost(plan):
            return True
        return await self.confirm(title, await asyncio.to_thread(outlook.question, plan), "Start")

    async def prepare(self, plan: planning.Plan, progress: Callable[[str], None]) -> planning.Plan:
        await control.check_name(self._store, plan.settings.name)
        await control.check_reused(self._store, plan.settings)
        await check_resources(plan.settings, progress)
        return await planning.ask_boxes(plan, progress)

    async def start(self, plan: planning.Plan) -> RunState:
        """The plan has been prepared."""
        claim = await control.create(self._store, plan)
        self.take_up(claim.run, claim)
        return await self._store.run(claim.run)

    async def start_demo(self) -> None:
        self._app.tell("Starting the demo…")
        plan = await asyncio.to_thread(demo_plan, await control.unused_name(self._store, "demo"))
        await self._start_and_open(plan)

    async def _start_and_open(self, plan: planning.Plan) -> None:
        self._app.open_run(await self.start(await self.prepare(plan, self._app.tell)))

    async def run_again(self, run_id: int) -> None:
        run = await self._store.run(run_id)
        plan = await planning.again(self._store, run)
        cost = await asyncio.to_thread(outlook.question, plan)
        text = f"A new run with the same tasks, seed and settings.\n{cost}"
        if await self.confirm(f"Run {run.name} again?", text, "Start", not outlook.can_cost(plan)):
            await self._start_and_open(plan)

    async def toggle_run(self, run_id: int) -> None:
        run = await self._store.run(run_id)
        if run.status == "running":
            await control.pause(self._store, run.id)
        elif run.status in ("finished", "cancelled"):
            self._app.tell(f"{run.name} is {run.status}: there is nothing to pause or resume.")
        elif run.status == "pausing" or not uses_model(run, await self._store.jobs(run)):
            await self._resume(run)
        elif (changes := await self._ask_limits(run)) is not None:
            await self._resume(run, changes=changes)

    async def toggle_task(self, run_id: int, task: str) -> None:
        run = await self._store.run(run_id)
        jobs = [job for job in await self._store.jobs(run) if job.task == task and job.status in OPEN]
        if not jobs:
            self._app.tell(f"{task} has ended: there is nothing to pause or resume.")
        elif would_pause(run, jobs):
            await control.pause(self._store, run.id, task)
        else:
            await self._resume_task(run, task)

    async def retry_failures(self, run_id: int) -> None:
        run = await self._store.run(run_id)
        jobs = await self._store.jobs(run)
        failed = [job for job in jobs if job.status in FAILED]
        if not failed:
            return self._app.tell("No job has failed.")
        if run.status in ("running", "finished") and not any(job.held for job in jobs):
            await self._resume(run)
        else:  # what is paused stays so
            for task in dict.fromkeys(job.task for job in failed):
                await self._resume_task(await self._store.run(run_id), task)
        return self._app.tell(f"Retrying {words.count(len(failed), 'job')}.")

    async def change_limits(self, run_id: int) -> None:
        run = await self._store.run(run_id)
        if run.status in ("finished", "cancelled"):
            return self._app.tell(f"{run.name} is {run.status}.")
        if (changes := await self._ask_limits(run)) is None:
            return None
        if run.status == "running":
            return await control.change(self._store, run.id, changes)
        return await self._resume(run, changes=changes)

    async def cancel(self, run_id: int, task: str | None = None) -> None:
        run = await self._store.run(run_id)
        if not any(task in (None, job.task) and job.status in OPEN for job in await self._store.jobs(run)):
            return self._app.tell(f"{task or run.name} has already ended.")
        text = "Work in flight is dropped, and it cannot be resumed. Results so far are kept."
        if await self.confirm(f"Cancel {f'task {task}' if task else f'run {run.name}'}?", text, "Cancel it"):
            await control.cancel(self._store, run.id, task)
        return None

    async def delete(self, run_id: int) -> None:
        run = await self._store.run(run_id)
        if run.status in LIVE:
            return self._app.tell(f"{run.name} is {run.status}; pause or cancel it first.")
        total = figures(await self._store.jobs(run))
        paid = f", {words.count(total.model_calls, 'model call')} (cost: {words.cost(total.spend.cost)})"
        text = (
            f"Its {words.count(total.jobs, 'job')}{paid * bool(total.model_calls)} and programs go for good."
        )
        if await self.confirm(f"Delete {run.name}?", text, "Delete"):
            await control.delete(self._store, run.id)
            self._app.tell(f"Deleted {run.name}.")
        return None

    async def export(self, run_id: int, programs: bool = False) -> None:
        run = await self._store.run(run_id)
        jobs = await self._store.jobs(run)
        formats, methods = formats_for(jobs), ["all", *dict.fromkeys(job.method for job in jobs)]
        own = all(job.suite == OWN_SUITE for job in jobs)  # whoever brings a problem is after its program
        blanks = [
            Blank("path", "path", hint="named after the run, in this folder"),
            Blank("format", "format", "python" if programs or own else formats[0], choices=formats),
            Blank("method", "method", methods[0], choices=methods),
        ]

        async def write(typed: dict[str, str]) -> bool:
            method = None if typed["method"] == "all" else typed["method"]
            now = await self._store.run(run_id)
            done = await export_run(self._store, now, typed["format"], typed["path"].strip(), method)
            self._app.tell("\n".join([done.summary, *done.notes]), seconds=10)
            return True

        text = "The run as it stands. Nothing is overwritten but an earlier export."
        await self.ask_until_done(f"Export {run.name}", text, blanks, "Export", write)

    async def ask_until_done(
        self,
        title: str,
        text: str,
        blanks: Sequence[Blank],
        verb: str,
        act: Callable[[dict[str, str]], Awaitable[bool]],
    ) -> None:
        """If `act` refuses, or the person turns back from it, the questions return with what was typed."""
        refusal = ""
        while typed := await self._app.push_screen_wait(Questions(title, text, blanks, verb, dict, refusal)):
            blanks, refusal = [replace(blank, value=typed[blank.name]) for blank in blanks], ""
            try:
                if await act(typed):
                    return
            except (UserError, RunHalted) as error:
                refusal = str(error)

    async def _resume_task(self, run: RunState, task: str) -> None:
        if run.status == "interrupted":  # or all its other tasks would start too
            await control.pause(self._store, run.id)
        await self._resume(run, task)

    async def _resume(
        self, run: RunState, task: str | None = None, changes: Mapping[str, Any] | None = None
    ) -> None:
        self.take_up(run.id, await control.resume(self._store, run.id, task, changes))

    def take_up(self, run_id: int, claim: control.Claim | None) -> None:
        """Without a claim, the run has an engine already."""
        self._app.attended.add(run_id)
        if claim:
            process.spawn(self._store, claim)

    async def confirm(self, title: str, text: str, verb: str, harmless: bool = False) -> bool:
        """Enter says yes only to what costs and loses nothing."""
        options = [("y", verb), ("n", "Back")] if harmless else [("n", "Back"), ("y", verb)]
        return await self._app.push_screen_wait(Choice(title, text, options)) == "y"

    async def _ask_limits(self, run: RunState) -> dict[str, Any] | None:
        spend = figures(await self._store.jobs(run)).spend
        spent = f"{words.tokens(spend.tokens)} tokens; cost: {words.cost(spend.cost)}"
        text = f"Spent so far: {spent}.\nBudgets count that too."
        resuming = run.status != "running"
        names = LIMITS + ENDPOINT if resuming and run.settings.uses_model else LIMITS
        defaults = {name: Settings.model_fields[name].default for name in names}
        blanks = [setting_blank(name, getattr(run.settings, name)) for name in names]

        def read(typed: dict[str, str]) -> dict[str, Any]:
            changes = control.settings_changes(run.settings, defaults | read_fields(typed))
            # Or the run would halt at once, for want of a key or a price.
            if changes.keys() & ENDPOINT or (changes.get("budget_cost") and spend.cost is None):
                from engine.model.endpoint import check_endpoint  # slow to import

                check_endpoint(run.settings.model_copy(update=changes))
            return changes

        title, verb = (f"Resume {run.name}?", "Resume") if resuming else (f"Limits of {run.name}", "Apply")
        return await self._app.push_screen_wait(Questions(title, text, blanks, verb, read))
