"""Changes to runs.db. Summaries change in the same transaction as the events that they sum up."""

import json
import time
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.events import Event, Record
from engine.fold import fold_job, fold_run
from engine.journal import Effect
from engine.state import JobPlan, JobState, RunState
from engine.store.reading import Reader, Waiting
from engine.store.schema import TABLES_BY_RUN
from engine.tasks.task import Task
from engine.values import digest

EVENTS_PER_SNAPSHOT = 12  # of one job; bounds what a seek has to fold


@dataclass(frozen=True)
class Entry:
    """Events of one job, or of the run, that are stored together or not at all."""

    job: int | None
    events: Sequence[Event]
    effect: Effect | None = None
    key: str | None = None


@dataclass
class _JobRow:
    state: JobState
    last_seq: int
    since_snapshot: int


class Transaction(Reader):
    """Reads here see this transaction's writes, and nobody else can write meanwhile."""

    async def create_run(self, name: str, jobs: Sequence[tuple[JobPlan, Task]]) -> int:
        await self.rows("INSERT INTO runs (name, last_seq, state) VALUES (?, 0, '')", name)
        [(run,)] = await self.rows("SELECT last_insert_rowid()")  # RETURNING would need SQLite 3.35
        await self.rows(
            "UPDATE runs SET state = ? WHERE id = ?", RunState(id=run, name=name).model_dump_json(), run
        )
        await self.add_jobs(run, jobs)
        return int(run)

    async def add_jobs(self, run: int, jobs: Sequence[tuple[JobPlan, Task]]) -> None:
        bodies = {id(task): task.model_dump_json() for _, task in jobs}
        hashes = {key: digest(body) for key, body in bodies.items()}
        await self._connection.executemany(
            "INSERT OR IGNORE INTO tasks VALUES (?, ?)", [(hashes[key], body) for key, body in bodies.items()]
        )
        await self._connection.executemany(
            "INSERT INTO jobs (run, job, task_hash, state) VALUES (?, ?, ?, ?)",
            [(run, plan.index, hashes[id(task)], plan.model_dump_json()) for plan, task in jobs],
        )

    async def append(self, run: int, entries: Sequence[Entry], at: float | None = None) -> None:
        at = time.time() if at is None else at
        [(seq, stored_run)] = await self.rows("SELECT last_seq, state FROM runs WHERE id = ?", run)
        jobs = await self._job_rows(run, {entry.job for entry in entries if entry.job is not None})
        events, snapshots = [], []
        for entry in entries:
            for event in entry.events:
                seq += 1
                row = None if entry.job is None else jobs[entry.job]
                record = Record(seq, at, entry.job, row.state.attempt if row else 0, event)
                body = event.model_dump_json()
                events.append(
                    (run, seq, at, entry.job, record.attempt, type(event).__name__, entry.key, body)
                )
                if row is None:
                    stored_run = fold_run(RunState.model_validate_json(stored_run), record).model_dump_json()
                    continue
                row.state, row.last_seq = fold_job(row.state, record), seq
                row.since_snapshot = (row.since_snapshot + 1) % EVENTS_PER_SNAPSHOT
                if row.since_snapshot == 0:
                    snapshots.append((run, entry.job, seq, _dump(row.state)))
        effects = [
            (
                run,
                entry.job,
                effect.attempt,
                effect.path,
                effect.request_hash,
                zlib.compress(effect.result, 1),
            )
            for entry in entries
            if (effect := entry.effect)
        ]
        await self._insert("events", events)
        await self._insert("snapshots", snapshots)
        await self._insert("effects", effects)
        await self._save_jobs(run, list(jobs.values()))
        await self.rows("UPDATE runs SET last_seq = ?, state = ? WHERE id = ?", seq, stored_run, run)

    async def set_waiting(self, run: int, waiting: Mapping[int, Waiting]) -> None:
        await self.rows("DELETE FROM activities WHERE run = ?", run)
        await self._insert("activities", [(run, job, w.doing, w.since, w.text) for job, w in waiting.items()])

    async def watch(self, run: int, job: int, seconds: float) -> None:
        """Ask the engine to show the text of a job's calls in flight for a while."""
        await self.rows("INSERT OR REPLACE INTO watches VALUES (?, ?, ?)", run, job, time.time() + seconds)

    async def delete_run(self, run: int) -> None:
        for table in TABLES_BY_RUN:
            await self.rows(f"DELETE FROM {table} WHERE run = ?", run)
        await self.rows("DELETE FROM runs WHERE id = ?", run)
        await self.rows("DELETE FROM tasks WHERE hash NOT IN (SELECT task_hash FROM jobs)")

    async def _job_rows(self, run: int, indexes: set[int]) -> dict[int, _JobRow]:
        rows = await self.rows(
            """SELECT job, state, last_seq, since_snapshot FROM jobs
               WHERE run = ? AND job IN (SELECT value FROM json_each(?))""",
            *(run, json.dumps(sorted(indexes))),
        )
        return {job: _JobRow(JobState.model_validate_json(state), *rest) for job, state, *rest in rows}

    async def _save_jobs(self, run: int, rows: Sequence[_JobRow]) -> None:
        await self._connection.executemany(
            """UPDATE jobs
               SET last_seq = ?, since_snapshot = ?, status = ?, solved = ?, tokens = ?, cost = ?, state = ?
               WHERE run = ? AND job = ?""",
            [
                (
                    row.last_seq,
                    row.since_snapshot,
                    job.status,
                    job.unaided.solved,
                    job.tokens,
                    job.cost,
                    _dump(job),
                    run,
                    job.index,
                )
                for row in rows
                for job in [row.state]
            ],
        )

    async def _insert(self, table: str, rows: Sequence[tuple[object, ...]]) -> None:
        if rows:
            await self._connection.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )


def _dump(job: JobState) -> str:
    return job.model_dump_json(exclude_defaults=True)
