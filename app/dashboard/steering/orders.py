"""The ways to steer that take a question or two. Whatever can cost money says how much first."""

import asyncio
from collections.abc import Mapping
from functools import partial
from typing import Any

from app.dashboard.orders import BUDGETS, Orders
from app.dashboard.widgets.dialogs import Blank, Choice, setting_blank
from app.view.drawing.lines import plain
from app.view.forms import completion, outlook
from app.view.forms.form import choices_of, read_fields
from app.view.names import job_name
from engine.errors import UserError
from engine.reports import wording as words
from engine.running import steering
from engine.running.planning import Plan
from engine.running.steering import Steering
from engine.settings import revised
from engine.settings.model import SEARCH
from engine.state import JobState, RunState, job_settings

KEPT = "The job keeps its earlier verdicts, and is marked as assisted."


class SteeringOrders(Orders):
    async def give(
        self, run_id: int, job: JobState, help: Steering, budgets: Mapping[str, Any] | None = None
    ) -> bool:
        """Whether it was given. The `budgets` are of the whole run."""
        run = await self._store.run(run_id)
        run = run.model_copy(update={"settings": revised(run.settings, budgets or {})})
        order = await steering.prepare(self._store, run, job.task, help, job=job.index)
        [plan] = order.plans
        if help.changes or outlook.can_cost(plan):
            text = "\n".join([await asyncio.to_thread(outlook.price, plan), *outlook.requests(plan), KEPT])
            if not await self.confirm(f"Go on with {job_name(job)}?", text, "Go on", _is_free(run, plan)):
                return False
        self.take_up(run_id, await steering.steer(self._store, run_id, order, budgets, self._app.tell))
        self._app.tell(f"{job_name(job)} goes on with your help.")
        return True

    async def hint(self, run_id: int, job: JobState, has_oracle: bool) -> str | None:
        """The search reads no words, so for it this returns the key of another way to help, or None."""
        if not job_settings((await self._store.run(run_id)).settings, job).uses_model:
            text = "The built-in search cannot read a hint. It can build on a program of yours, "
            text += (
                "learn from an input that you choose, " * has_oracle + "or try harder. A model can read one."
            )
            offers = [("E", "Edit"), *[("T", "Try an input")] * has_oracle, ("M", "More effort or a model")]
            return await self._app.push_screen_wait(Choice("Words cannot help here", text, offers))

        async def give(typed: dict[str, str]) -> bool:
            if not typed["hint"].strip():
                raise UserError("type a hint, or go back with escape")
            return await self.give(run_id, job, Steering(hint=typed["hint"]))

        text = "The model gets it in its next prompt, with all that the job has learnt."
        blanks = [Blank("hint", "hint", hint="such as: look at multiples of 100")]
        await self.ask_until_done(f"A hint for {job_name(job)}", text, blanks, "Next", give)
        return None

    async def more(self, run_id: int, job: JobState) -> None:
        settings = job_settings((await self._store.run(run_id)).settings, job)
        efforts = choices_of("effort")
        harder = efforts[min(efforts.index(settings.effort) + 1, len(efforts) - 1)]
        offered = settings.effort if settings.uses_model else harder
        blanks = [
            setting_blank("model", settings.model if settings.uses_model else None),
            setting_blank("base_url", settings.base_url),
            Blank("effort", "search's effort", offered, choices=efforts),
            *(setting_blank(name, getattr(settings, name)) for name in BUDGETS),
        ]

        async def give(typed: dict[str, str]) -> bool:
            wanted = {"model": SEARCH, "base_url": None, **dict.fromkeys(BUDGETS)} | read_fields(typed)
            budgets = {name: wanted.pop(name) for name in BUDGETS}
            if wanted["model"] != SEARCH and wanted["effort"] == offered:  # offered for the search alone
                del wanted["effort"]
            changes = {name: value for name, value in wanted.items() if value != getattr(settings, name)}
            # With nothing changed it is still another attempt, which starts from all that the job knows.
            return await self.give(run_id, job, Steering(changes=changes or {"effort": offered}), budgets)

        spent = (
            f"{words.tokens(job.tokens)} tokens ({words.cost(job.cost)})"
            if job.model_calls
            else f"{words.duration(job.cpu_seconds)} of CPU time at {settings.effort} effort"
        )
        text = (
            f"So far it has used {spent}. The cost of going on is shown next. Budgets are for the whole run."
        )
        await self.ask_until_done(f"More for {job_name(job)}", text, blanks, "Next", give)

    async def add(self, run_id: int) -> None:
        run = await self._store.run(run_id)
        tasks = partial(completion.tasks, database=self._store.path)
        blanks = [
            Blank("tasks", "more tasks", hint="none", options=tasks, several=True),
            Blank("methods", "more methods", hint="none", options=completion.methods, several=True),
        ]

        async def add(typed: dict[str, str]) -> bool:
            if not (wanted := read_fields(typed)):
                raise UserError("name tasks, methods or both")
            now = await self._store.run(run_id)
            self._app.tell("Reading them…")
            try:
                plan = await steering.plan_more(self._store, now, **wanted, draft=True)
                lines = [await asyncio.to_thread(outlook.estimate, plan), *map(plain, outlook.details(plan))]
            finally:
                self._app.tell("")
            if now.status in ("paused", "pausing", "interrupted"):
                lines.insert(1, "The rest of the run is resumed with them.")
            if not await self.confirm(f"Add to {run.name}?", "\n".join(lines), "Add", _is_free(now, plan)):
                return False
            plan = await steering.plan_more(self._store, await self._store.run(run_id), **wanted)
            self.take_up(run_id, await steering.add(self._store, run_id, plan))
            return True

        text = "New tasks get the run's methods, and a new method gets all the run's tasks that suit it."
        await self.ask_until_done(f"Add to {run.name}", text, blanks, "Next", add)


def _is_free(run: RunState, plan: Plan) -> bool:
    """A run that stands still goes on with the plan, and its other jobs may cost money."""
    return run.status in ("running", "finished") and not outlook.can_cost(plan)
