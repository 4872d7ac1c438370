"""Every command and snippet of docs/experiments.md and docs/extending.md, in the order of the page."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import rulehunt
from app.cli.main import main
from tests.support.model_server import ModelServer, program
from tests.support.runs import query

ROOT = Path(__file__).parents[2]
SMALL = shlex.split(
    "--sample 1 --generations 1 --population 1 --iterations 2 --effort quick --sandbox process "
    "--input-price 1 --output-price 1"
)


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)
    assert {kind for kind, _ in found} <= {"sh", "toml", "python"}
    return [text for kind, text in found if kind in language.split()]


def file_name(text):
    return (named := re.match(r"# (\S+)\n", text)) and named[1]


@pytest.mark.parametrize(("page", "runs"), [("experiments.md", 4), ("extending.md", 2)])
def test_the_commands_work(page, runs, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples").parent)
    with ModelServer([program("def solve(x):\n    return x")]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for text in filter(file_name, blocks(page, "toml python")):
            Path(file_name(text)).write_text(re.sub(r'http://[^"]+', server.url, text))
        for line in "".join(blocks(page, "sh")).splitlines():
            command, verb, *rest = shlex.split(line)
            assert (command, main([verb, *rest, *(SMALL if verb == "run" else [])])) == ("rulehunt", 0)
    assert server.calls and query(tmp_path / "runs.db", "SELECT count(*) FROM runs") == [(runs,)]


def test_the_snippets_work_in_an_event_loop_beside_modules_with_our_names(tmp_path):
    for name in ("app", "engine", "sandbox"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('this is not ours')")
    snippets = "".join(text for text in blocks("extending.md", "python") if not file_name(text))
    check = "print(found.verdict, result, [row['task'] for row in result.rows])"
    script = f"""
import asyncio, functools, rulehunt
rulehunt.find = functools.partial(rulehunt.find, effort="quick", fresh_tests=50, sandbox="process")
async def cell(): exec({snippets + check!r}, globals())
asyncio.run(cell())
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": "."},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("solved def solve(x):") and "postage duel: solved" in done.stderr
    assert done.stdout.endswith("solved <Result 'first': finished, 1 of 1 jobs solved> ['007bbfb7']\n")


def test_the_page_names_all_that_is_public():
    page = (ROOT / "docs/extending.md").read_text()
    members = [name for kind in (rulehunt.Hunt, rulehunt.Result) for name in vars(kind) if name[0] != "_"]
    members += [
        each.name for kind in (rulehunt.Job, rulehunt.Program, rulehunt.Example) for each in fields(kind)
    ]
    named = set(re.findall(r"`(?:await |rulehunt\.)?(\w+)", page))
    assert {*rulehunt.__all__, *members} <= named
