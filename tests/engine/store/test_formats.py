"""What any release stored opens, whole, in this one. Each N.json is what that release showed of N.sql."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from app.cli.main import main
from engine.store import schema
from engine.store.opening import open_store
from tests.support.runs import query, resume_run

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(params=range(1, len(schema.MIGRATIONS) + 1))
def released(request, tmp_path):
    database = tmp_path / "runs.db"
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript((FORMATS / f"{request.param}.sql").read_text())
    return database, json.loads((FORMATS / f"{request.param}.json").read_text())


def test_every_run_shows_as_it_did_and_exports(released, capsys):
    database, shown = released
    for name, then in shown.items():
        assert main(["show", name, "--json", "--db", str(database)]) == 0
        now = json.loads(capsys.readouterr().out)
        assert now["status"] == then["status"]
        for job, old in zip(now["jobs"], then["jobs"], strict=True):
            assert {key: job[key] for key in old} == old
        page = database.parent / f"{name}.html"
        assert main(["export", name, "--format", "html", "--out", str(page), "--db", str(database)]) == 0
        capsys.readouterr()


async def test_every_event_can_be_read_and_a_paused_run_finishes(released):
    database, _ = released
    [(stored,)] = query(database, "SELECT count(*) FROM events")
    async with open_store(database) as store:
        assert (
            len([record for each in await store.listings() async for record in store.trace(each.run.id)])
            == stored
        )
    resumed = await resume_run(database, "paused")
    assert [job["solved"] for job in resumed["jobs"]] == [True, True]
