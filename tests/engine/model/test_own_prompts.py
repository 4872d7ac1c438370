"""--prompts DIR, and the command that writes the templates out."""

import shutil

import pytest

from app.cli.main import main
from engine.errors import UserError
from engine.model.prompts import Prompts
from engine.proposers.requests import ProposalRequest
from engine.settings import as_arguments, make_settings
from tests.support.model_bench import GOOD, PUZZLE
from tests.support.model_server import ModelServer, error
from tests.support.runs import grid_task, plan_of, resume_run, run_plan

TASK = grid_task(lambda grid: [row[::-1] for row in grid], [[[1, 2]], [[3, 4]], [[5, 6]]])


def folder_with(tmp_path, **texts):
    (tmp_path / "mine").mkdir()
    for name, text in texts.items():
        (tmp_path / "mine" / f"{name}.jinja").write_text(text)
    return "mine"


def test_the_written_templates_give_the_built_in_prompts_and_an_edit_is_not_overwritten(tmp_path, capsys):
    assert main(["prompts", "mine"]) == main(["prompts", "mine"]) == 0
    own, plain = (
        Prompts(plan_of([TASK], model="m", prompts=folder).settings, ()).proposal(
            ProposalRequest(puzzle=PUZZLE)
        )
        for folder in ("mine", None)
    )
    assert own == plain
    (tmp_path / "mine/task.jinja").write_text("Mine.")
    assert main(["prompts", "mine"]) == 2
    assert "task.jinja" in capsys.readouterr().err and (tmp_path / "mine/task.jinja").read_text() == "Mine."


async def test_a_run_keeps_the_text_of_its_templates(tmp_path):
    folder = folder_with(tmp_path, task='{% include "mood.jinja" %}', mood="Be bold, {{ puzzle.entry }}.")
    with ModelServer([error(401), GOOD]) as server:
        plan = plan_of([TASK], name="r", population=1, prompts=folder, **server.settings)
        await run_plan(tmp_path / "runs.db", plan)
        shutil.rmtree(tmp_path / folder)
        assert (await resume_run(tmp_path / "runs.db", "r"))["jobs"][0]["solved"]
    assert all("Be bold, transform." in call.prompt and "[[1,2]]" in call.prompt for call in server.calls)
    assert "--prompts mine" in " ".join(as_arguments(plan.settings))


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ({}, "not 0"),
        ({"tsak": "Hm."}, "nothing includes tsak.jinja"),
        ({"task": "One.\n{% if %}"}, "task.jinja, line 2"),
        ({"parents": "One.\n{{ parnets }}"}, "parents.jinja, line 2: 'parnets' is undefined"),
        ({"task": '{% include "../../.env" %}'}, "no template"),
        ({"task": "{{ puzzle.__class__.__mro__ }}"}, "unsafe"),
        ({"task": "{{ puzzle.parse_file('notes.txt') }}"}, "unsafe"),
        ({"task": "{{ show.json }}"}, "no attribute"),
        ({"task": "{{ puzzle.examples[0].input.clear() }}"}, "unsafe"),
        ({"task": "{{ 'x' * 10**10 }}"}, "too large"),
        ({"task": "{% for n in range(99999) %}{{ 'x' * 99 }}{% endfor %}"}, "more than 4,000,000"),
    ],
)
def test_a_bad_template_is_refused_before_anything_is_spent(tmp_path, texts, cause):
    with pytest.raises(UserError, match=cause):
        plan_of([TASK], model="m", prompts=folder_with(tmp_path, **texts))


def test_a_missing_folder_is_named():
    with pytest.raises(UserError, match="no folder nowhere"):
        make_settings({"prompts": "nowhere"})
