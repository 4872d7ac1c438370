"""Bad usage and bad input: one line that names the cause, exit 2, and nothing changed."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.cli.main import main
from app.cli.parser import parse
from engine import __version__
from engine.settings import WITHOUT_FLAGS, Settings, as_arguments, flag, make_settings
from engine.store import schema


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def refuse(command):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        assert main(command.split()) == 2
        out, err = capsys.readouterr()
        assert (out, err.count("\n")) == ("", 1)
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
        return err

    return refuse


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run arc9/train", "'arc9/train'"),
        ("run arc1/train:nope", "no task 'nope'"),
        ("run arc1/train -m evolv", "did you mean 'evolve'"),
        ("run arc1/train --sample 1 -m duel", "needs a task with an oracle"),
        ("run arc1/train --generations 0", "--generations"),
        ("run arc1/train --timeout nan", "--timeout"),
        ("run arc1/train --effort huge", "'quick', 'normal' or 'deep'"),
        ("run arc1/train --gener 3", "--gener"),
        ("run arc1/train --resume", "--name"),
        ("run arc1/train --endpoint local", "--config"),
        ("run arc1/train --config missing.toml", "missing.toml"),
        ("run arc1/train --sample 1 --db nowhere/runs.db", "no folder"),
        ("run", "name at least one"),
        ("tasks arc9", "unknown suite 'arc9'"),
        *[
            (f"{name} ghost", "unknown run 'ghost'")
            for name in ("show", "pause", "resume", "cancel", "delete")
        ],
        ("export ghost --format pdf --out x", "invalid choice"),
        ("dance", "invalid choice"),
        ("", "needs a terminal"),
    ],
)
def test_bad_usage(refusal, command, cause):
    assert cause in refusal(command)


def sqlite_file(*statements):
    with closing(sqlite3.connect("runs.db", isolation_level=None)) as connection:
        for statement in statements:
            connection.execute(statement)


NEWER = [
    "PRAGMA journal_mode = WAL",
    f"PRAGMA application_id = {schema.APPLICATION_ID}",
    "PRAGMA user_version = 99",
]


@pytest.mark.parametrize("command", ["list", "show r", "run arc1/train --sample 1", "demo", ""])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Path("runs.db").write_text("my notes\n" * 50), "not a rulehunt database"),
        (lambda: Path("runs.db").write_text("x"), "not a rulehunt database"),
        (lambda: sqlite_file("CREATE TABLE theirs (x)"), "another program"),
        (lambda: sqlite_file(*NEWER), "newer release"),
    ],
    ids=["text", "one byte", "foreign", "newer"],
)
def test_a_file_that_is_not_our_database_is_left_untouched(refusal, command, make, cause):
    make()
    assert cause in refusal(command)


def test_help_and_version_load_nothing_heavy():
    script = """
import sys
from app.cli.main import main
for arguments in (["--help"], ["run", "--help"], ["--version"]):
    try:
        main(arguments)
    except SystemExit as stop:
        assert stop.code == 0
print(sorted({"textual", "openai", "numpy", "docker", "rich"} & sys.modules.keys()))
"""
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "--budget-cost" in out
    assert out.splitlines()[-2:] == [f"rulehunt {__version__}", "[]"]


def test_the_database_flag_works_before_and_after_the_command():
    assert parse(["--db", "a", "list"]).db == parse(["list", "--db", "a"]).db == Path("a")


@given(
    st.fixed_dictionaries(
        {"tasks": st.lists(st.sampled_from(["arc1/train", "a b.json"]), min_size=1)},
        optional={
            "methods": st.lists(st.sampled_from(["evolve", "duel"])),
            "name": st.text("ab -=", min_size=1),
            "seed": st.integers(-5, 5),
            "peek": st.booleans(),
            "timeout": st.floats(1e-9, 100),
            "effort": st.sampled_from(["quick", "deep"]),
        },
    )
)
def test_the_command_line_of_a_run_gives_its_settings_back(values):
    settings = make_settings(values)
    parsed = vars(parse(["run", *as_arguments(settings)]))
    assert make_settings({name: parsed[name] for name in parsed if name in Settings.model_fields}) == settings


@pytest.mark.parametrize(
    ("budget", "advice"),
    [
        ("--budget-tokens 900", "higher --budget-tokens"),
        ("--job-budget-cost 0.001", "higher --job-budget-cost"),
        ("--budget-cost 50", None),
    ],
)
def test_a_dry_run_warns_of_a_budget_that_cannot_cover_one_call(budget, advice, tmp_path, capsys):
    model = "--model m --base-url http://127.0.0.1:1/v1 --input-price 1 --output-price 2"
    command = f"run arc1/train --sample 2 --dry-run {model} {budget} --db {tmp_path / 'runs.db'}"
    assert main(command.split()) == 0
    err = capsys.readouterr().err
    assert advice in err if advice else not err


def test_the_doctor_looks_where_the_database_would_go(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    assert main(["doctor", "--db", str(tmp_path / "absent/runs.db")]) == 0
    assert "no  SQLite" in capsys.readouterr().out


def test_the_help_of_run_leads_with_a_dozen_options_and_still_has_them_all(capsys):
    with pytest.raises(SystemExit):
        parse(["run", "--help"])
    first, rest = capsys.readouterr().out.split("all other options")
    assert len([line for line in first.splitlines() if line.startswith("  -")]) <= 12
    assert "--model" in first and "--budget-cost" in first and "--rea" not in first
    assert all(
        flag(name) in first + rest for name in Settings.model_fields.keys() - {"tasks", *WITHOUT_FLAGS}
    )
