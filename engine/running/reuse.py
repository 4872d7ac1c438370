"""--reuse: what an earlier run has on record for a job."""

from engine.errors import UserError
from engine.journal import Effect
from engine.state import JobState
from engine.store.reading import Reader


class EarlierRuns:
    def __init__(self, store: Reader) -> None:
        self._store = store
        self._jobs: dict[int, dict[tuple[str, int], list[JobState]]] = {}  # by run, then task and repeat

    async def effects_for(self, job: JobState, name: str) -> list[Effect]:
        """Those of the same task and repeat alone, so that repeats stay independent.

        The same method and variant come first, so that a run which is made again meets its own replies.
        """
        if (run := await self._store.find_run(name)) is None:
            raise UserError(
                f"the run {name!r} of --reuse is gone; to pay for its calls, resume with --reuse ''"
            )
        if run.id not in self._jobs:
            found: dict[tuple[str, int], list[JobState]] = {}
            for each in await self._store.jobs(run):
                found.setdefault((each.task, each.repeat), []).append(each)
            self._jobs[run.id] = found
        donors = sorted(
            self._jobs[run.id].get((job.task, job.repeat), []), key=lambda each: each.arm != job.arm
        )
        return [effect for donor in donors for effect in await self._store.effects(run.id, donor)]
