"""What any release stored opens, whole, in this one. Each N.json is what that release showed of N.sql."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from app.cli.main import main
from engine.reports.formats import FORMATS as EXPORTS
from engine.store import opening
from engine.store.opening import open_store
from tests.support.dump_format import USER_FOLDER, write_user_files
from tests.support.model_server import ModelServer, program
from tests.support.runs import query, resume_run

FORMATS = Path(__file__).parent / "formats"


@pytest.fixture(params=sorted(dump.stem for dump in FORMATS.glob("*.sql")))
def released(request, tmp_path):
    database = tmp_path / "runs.db"
    write_user_files(tmp_path)
    dump = (FORMATS / f"{request.param}.sql").read_text()
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(dump.replace(USER_FOLDER, str(tmp_path)))
    return database, json.loads((FORMATS / f"{request.param}.json").read_text())


def test_every_run_shows_as_it_did_and_exports(released, capsys):
    database, shown = released
    for name, then in shown.items():
        assert main(["show", name, "--json", "--db", str(database)]) == 0
        now = json.loads(capsys.readouterr().out)
        assert now["status"] == then["status"]
        for job, old in zip(now["jobs"], then["jobs"], strict=True):
            assert {key: job[key] for key in old} == old
        on_grids = name in ("model", "paused", "half-way")
        for format in (format for format, about in EXPORTS.items() if on_grids or not about.kind):
            if format == "python" and not any(job["programs"] for job in then["jobs"]):
                continue
            out = database.parent / f"{name}-{format}"
            assert main(["export", name, "--format", format, "--out", str(out), "--db", str(database)]) == 0
            assert out.exists()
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


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("half-way", "def transform(g): return [row[::-1] for row in g]"),
        ("box-half-way", "def solve(x): return 2 * x['amount'] + 7 * x['express']"),
    ],
    ids=["grids", "box"],
)
async def test_a_job_paused_half_way_finishes_without_paying_twice(released, name, right):
    database, shown = released
    with ModelServer([program(right)]) as server:
        [job] = (await resume_run(database, name, base_url=server.url))["jobs"]
    assert job["solved"]
    assert (len(server.calls), job["model_calls"]) == (1, shown[name]["jobs"][0]["model_calls"] + 1)
    paid_for = query(
        database,
        "SELECT json_extract(body, '$.path') FROM events JOIN runs ON runs.id = run"
        " WHERE type = 'ModelCalled' AND name = ?",
        name,
    )
    assert len(paid_for) == len(set(paid_for))


def test_in_a_read_only_folder_it_is_listed_shown_and_exported_but_not_changed(released, monkeypatch, capsys):
    database, shown = released
    before = database.read_bytes()
    monkeypatch.setattr(opening, "_is_writable", lambda _: False)  # root can write to any folder
    out = database.parent / "exported"
    for command in (
        ["list"],
        ["show", "table"],
        ["export", "table", "--format", "python", "--out", str(out)],
    ):
        assert main([*command, "--db", str(database)]) == 0
    listed = capsys.readouterr().out
    assert all(name in listed for name in shown) and out.exists()
    assert main(["resume", "paused", "--headless", "--db", str(database)]) != 0
    assert "read-only" in capsys.readouterr().err and database.read_bytes() == before
