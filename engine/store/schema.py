"""The tables of runs.db, and the steps from each released format to the next."""

APPLICATION_ID = int.from_bytes(b"rhnt")

# Step n takes a database from version n to n + 1. A released step is never edited.
MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        """CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            name TEXT NOT NULL UNIQUE,
            last_seq INTEGER NOT NULL,
            state TEXT NOT NULL
        )""",
        "CREATE TABLE tasks (hash TEXT PRIMARY KEY, body TEXT NOT NULL)",
        """CREATE TABLE jobs (
            run INTEGER NOT NULL,
            job INTEGER NOT NULL,
            task_hash TEXT NOT NULL,
            last_seq INTEGER NOT NULL DEFAULT 0,
            since_snapshot INTEGER NOT NULL DEFAULT 0,
            status TEXT NOT NULL DEFAULT 'queued',
            solved INTEGER,
            tokens INTEGER NOT NULL DEFAULT 0,
            cost REAL DEFAULT 0,
            state TEXT NOT NULL,
            PRIMARY KEY (run, job)
        )""",
        "CREATE INDEX jobs_by_change ON jobs (run, last_seq)",
        """CREATE TABLE events (
            run INTEGER NOT NULL,
            seq INTEGER NOT NULL,
            at REAL NOT NULL,
            job INTEGER,
            attempt INTEGER NOT NULL,
            type TEXT NOT NULL,
            key TEXT,
            body TEXT NOT NULL,
            PRIMARY KEY (run, seq)
        )""",
        "CREATE INDEX events_by_job ON events (run, job, seq)",
        "CREATE INDEX events_by_type ON events (run, type, seq)",
        "CREATE UNIQUE INDEX events_once ON events (run, job, attempt, key) WHERE key IS NOT NULL",
        """CREATE TABLE snapshots (
            run INTEGER NOT NULL,
            job INTEGER NOT NULL,
            seq INTEGER NOT NULL,
            state TEXT NOT NULL,
            PRIMARY KEY (run, job, seq)
        )""",
        """CREATE TABLE effects (
            run INTEGER NOT NULL,
            job INTEGER NOT NULL,
            attempt INTEGER NOT NULL,
            path TEXT NOT NULL,
            request_hash TEXT NOT NULL,
            result BLOB NOT NULL,
            PRIMARY KEY (run, job, attempt, path)
        )""",
        """CREATE TABLE activities (
            run INTEGER NOT NULL,
            job INTEGER NOT NULL,
            doing TEXT NOT NULL,
            since REAL NOT NULL,
            text TEXT NOT NULL,
            PRIMARY KEY (run, job)
        )""",
        """CREATE TABLE watches (
            run INTEGER NOT NULL,
            job INTEGER NOT NULL,
            until REAL NOT NULL,
            PRIMARY KEY (run, job)
        )""",
    ),
    # Format 2 has more events and settings, which format 1's release would misread, and two more totals.
    tuple(
        f"""UPDATE jobs SET state = json_set(state, '$.{total}', (
            SELECT coalesce(sum(json_extract(body, '$.{total}')), 0) FROM events INDEXED BY events_by_job
            WHERE run = jobs.run AND job = jobs.job AND type = 'ModelCalled'
        )) WHERE tokens > 0"""
        for total in ("cached_tokens", "reasoning_tokens")
    ),
)

TABLES_BY_RUN = ("jobs", "events", "snapshots", "effects", "activities", "watches")
