"""Questions that can be put to runs.db."""

import zlib
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import aiosqlite

from engine.errors import UserError
from engine.events import Event, Record
from engine.fold import fold_job, fold_run
from engine.journal import Effect
from engine.state import FAILED, LIVE, OPEN, JobPlan, JobState, RunState, without_engine
from engine.store.locks import Locks
from engine.tasks.task import Task
from engine.values import storable

END = 2**62  # later than any event
_RECORD = "seq, at, job, attempt, type, body"


@dataclass(frozen=True)
class RunListing:
    run: RunState
    jobs: int
    ended: int
    solved: int  # without help
    failed: int
    tokens: int
    cost: float | None
    unscored: int  # jobs whose tasks have no answers
    assisted: int = 0


@dataclass(frozen=True)
class Waiting:
    """What a running job is waiting for just now. It is no part of the run's history."""

    doing: str
    since: float
    text: str = ""  # of calls in flight, while someone watches the job


class Reader:
    def __init__(self, connection: aiosqlite.Connection, locks: Locks) -> None:
        self._connection = connection
        self.locks = locks

    async def rows(self, sql: str, *parameters: Any) -> list[Any]:
        return list(await self._connection.execute_fetchall(sql, parameters))

    async def find_run(self, name: str) -> RunState | None:
        rows = await self.rows("SELECT id FROM runs WHERE name = ?", storable(name))
        return await self.run(rows[0][0]) if rows else None

    async def run_named(self, name: str) -> RunState:
        if run := await self.find_run(name):
            return run
        near = get_close_matches(name, [known for (known,) in await self.rows("SELECT name FROM runs")], 1)
        raise UserError(
            f"unknown run {name!r}; " + (f"did you mean {near[0]!r}?" if near else "see `rulehunt list`")
        )

    async def run(self, run: int) -> RunState:
        """The run as it stands. One that claims to be going but has no engine is interrupted."""
        # The lock is tried on both sides of the read, because an engine may start or stop in between.
        had_engine = self.locks.has_engine(run)
        rows = await self.rows("SELECT state FROM runs WHERE id = ?", run)
        if not rows:
            raise UserError("the run has been deleted")
        state = RunState.model_validate_json(rows[0][0])
        if state.status in LIVE and not had_engine and not self.locks.has_engine(run):
            return state.model_copy(
                update={"status": "cancelled" if state.order == "cancel" else "interrupted"}
            )
        return state

    async def listings(self) -> list[RunListing]:
        """Every run, newest first."""
        rows = await self.rows(
            f"""SELECT run, count(*), sum(status NOT IN {_sql_list(OPEN)}),
                       coalesce(sum(iif(json_extract(state, '$.assisted'),
                                        json_extract(state, '$.unassisted.solved'), solved)), 0),
                       sum(status IN {_sql_list(FAILED)}), sum(tokens),
                       iif(count(cost) = count(*), total(cost), NULL),
                       count(json_extract(state, '$.has_answers') = 0 OR NULL),
                       count(json_extract(state, '$.assisted'))
                FROM jobs GROUP BY run ORDER BY run DESC"""
        )
        return [RunListing(await self.run(run), *totals) for run, *totals in rows]

    async def last_seq(self, run: int) -> int:
        rows = await self.rows("SELECT last_seq FROM runs WHERE id = ?", run)
        return int(rows[0][0]) if rows else 0

    async def jobs(self, run: RunState, *, changed_after: int = -1) -> list[JobState]:
        """The run's jobs in order, or only those with an event after `changed_after`."""
        rows = await self.rows("SELECT state FROM jobs WHERE run = ? AND last_seq > ?", run.id, changed_after)
        jobs = sorted((JobState.model_validate_json(state) for (state,) in rows), key=lambda job: job.index)
        return jobs if run.status in LIVE else [without_engine(job) for job in jobs]

    async def job(self, run: int, job: int) -> JobState:
        [(state,)] = await self.rows("SELECT state FROM jobs WHERE run = ? AND job = ?", run, job)
        return JobState.model_validate_json(state)

    async def task(self, run: int, job: int) -> Task:
        [(body,)] = await self.rows(
            "SELECT body FROM tasks JOIN jobs ON hash = task_hash WHERE run = ? AND job = ?", run, job
        )
        return Task.model_validate_json(body)

    async def data_versions(self, run: int) -> list[tuple[str, str, str]]:
        """The suite, name and version of the data of each task."""
        return await self.rows(
            """SELECT json_extract(body, '$.suite'), json_extract(body, '$.id'),
                      json_extract(body, '$.data_version')
               FROM tasks WHERE hash IN (SELECT task_hash FROM jobs WHERE run = ?) ORDER BY 1, 2""",
            run,
        )

    async def events(
        self,
        run: int,
        *,
        job: int | None = None,
        types: Sequence[type[Event]] = (),
        after: int = 0,
        until: int = END,
        first: int | None = None,
        last: int | None = None,
    ) -> list[Record]:
        """Events in order, narrowed to a job, to types, and to the `first` or `last` so many."""
        if job is None and len(types) > 1:  # one indexed query for each type, instead of a scan of the run
            parts = [
                await self.events(run, types=[t], after=after, until=until, first=first, last=last)
                for t in types
            ]
            merged = sorted((record for part in parts for record in part), key=lambda record: record.seq)
            return merged[-last:] if last else merged[:first]
        index, conditions = "", "run = ? AND seq > ? AND seq <= ?"
        if types:
            index = "INDEXED BY events_by_type"
            conditions += f" AND type IN {_sql_list(each.__name__ for each in types)}"
        if job is not None:
            index = "INDEXED BY events_by_job"
            conditions += f" AND job = {job:d}"
        rows = await self.rows(
            f"""SELECT {_RECORD} FROM events {index} WHERE {conditions}
                ORDER BY seq {"DESC" if last else "ASC"} LIMIT ?""",
            *(run, after, until, last or first or -1),
        )
        return [_record(row) for row in (reversed(rows) if last else rows)]

    async def trace(self, run: int) -> AsyncIterator[Record]:
        """Every event, without holding them all in memory."""
        after = 0
        while page := await self.events(run, after=after, first=500):
            for record in page:
                yield record
            after = page[-1].seq

    async def state_at(
        self, run: RunState, seq: int, *, known_at: int | None = None
    ) -> tuple[RunState, list[JobState]]:
        """The run as it stood after event `seq`, at a cost that does not grow with its length.

        With `known_at`, jobs are left out if they stood the same after that event.
        """
        then = RunState(id=run.id, name=run.name)
        for row in await self.rows(
            f"""SELECT {_RECORD} FROM events INDEXED BY events_by_job
                WHERE run = ? AND job IS NULL AND seq <= ? ORDER BY seq""",
            *(run.id, max(seq, 1)),
        ):
            then = fold_run(then, _record(row))
        latest = "(SELECT max(seq) FROM snapshots s WHERE s.run = j.run AND s.job = j.job AND s.seq <= ?2)"
        wanted = """j.run = ?1 AND (?3 IS NULL OR EXISTS (
            SELECT 1 FROM events INDEXED BY events_by_job
            WHERE run = j.run AND job = j.job AND seq > min(?2, ?3) AND seq <= max(?2, ?3)))"""
        jobs = {}
        for index, current, snapshot in await self.rows(
            f"""SELECT j.job, j.state, iif(j.last_seq <= ?2, j.state,
                       (SELECT state FROM snapshots WHERE run = j.run AND job = j.job AND seq = {latest}))
                FROM jobs j WHERE {wanted} ORDER BY j.job""",
            *(run.id, seq, known_at),
        ):
            jobs[index] = JobState.model_validate_json(snapshot) if snapshot else _unstarted(current)
        for row in await self.rows(
            f"""SELECT e.seq, e.at, e.job, e.attempt, e.type, e.body
                FROM jobs j CROSS JOIN events e INDEXED BY events_by_job
                WHERE {wanted} AND j.last_seq > ?2 AND e.run = j.run AND e.job = j.job
                  AND e.seq > coalesce({latest}, 0) AND e.seq <= ?2""",
            *(run.id, seq, known_at),
        ):
            jobs[row[2]] = fold_job(jobs[row[2]], _record(row))
        return then, list(jobs.values())

    async def effects(self, run: int, job: JobState) -> list[Effect]:
        rows = await self.rows(
            """SELECT attempt, path, request_hash, result FROM effects
               WHERE run = ? AND job = ? AND attempt >= ?""",
            *(run, job.index, job.replays_from),
        )
        return [
            Effect(attempt, path, request, zlib.decompress(result)) for attempt, path, request, result in rows
        ]

    async def noted_keys(self, run: int, job: JobState) -> list[str]:
        rows = await self.rows(
            "SELECT key FROM events WHERE run = ? AND job = ? AND attempt = ? AND key IS NOT NULL",
            *(run, job.index, job.attempt),
        )
        return [key for (key,) in rows]

    async def waiting(self, run: int) -> dict[int, Waiting]:
        rows = await self.rows("SELECT job, doing, since, text FROM activities WHERE run = ?", run)
        return {job: Waiting(*rest) for job, *rest in rows}

    async def watched(self, run: int, now: float) -> set[int]:
        return {
            job for (job,) in await self.rows("SELECT job FROM watches WHERE run = ? AND until > ?", run, now)
        }


def _record(row: Sequence[Any]) -> Record:
    seq, at, job, attempt, type_name, body = row
    return Record(seq, at, job, attempt, Event.types[type_name].model_validate_json(body))


def _unstarted(state: str) -> JobState:
    return JobState.model_validate(vars(JobPlan.model_validate_json(state)))


def _sql_list(names: Iterable[str]) -> str:
    """For our own constants only."""
    return "(" + ", ".join(f"'{name}'" for name in names) + ")"
