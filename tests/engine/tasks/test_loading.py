import pytest

from engine import domain
from engine.errors import UserError
from engine.oracles.oracle import Oracle
from engine.tasks.loading import list_suites, list_tasks
from engine.tasks.task import Task
from engine.values import canonical


def test_suites_are_listed_with_their_sizes(monkeypatch):
    monkeypatch.delenv("IO2CODE_ROOT", raising=False)
    suites = {suite.name: suite for suite in list_suites()}
    assert [suites[name].count for name in ("arc1/train", "arc1/eval", "arc2/train", "arc2/eval")] == [
        400,
        400,
        1000,
        120,
    ]
    assert suites["io2code"].count is None and "git clone" in suites["io2code"].unavailable
    assert suites["functions"].count == len(list_tasks("functions")) >= 20


def test_arc_tasks_equal_arckits_own(load):
    import arckit

    ours = load("arc1/eval:1d398264")[0]
    theirs = arckit.load_single("1d398264", "arcagi")
    assert [[e.input, e.output] for e in ours.puzzle.examples] == [
        [i.tolist(), o.tolist()] for i, o in theirs.train
    ]
    assert list(ours.held_out_outputs) == [output.tolist() for _, output in theirs.test]
    assert ours.puzzle.test_inputs == ours.held_out_inputs and len(ours.held_out_inputs) == 2


def test_a_sample_depends_on_the_seed_alone(load):
    first, again, other = ([t.id for t in load("arc1/eval", sample=5, seed=seed)] for seed in (1, 1, 2))
    assert len(first) == 5 and first == again != other


def test_ids_are_unique_within_a_run(load):
    tasks = load("arc1/train:007bbfb7, 00d62c1b", "arc1/train:007bbfb7", "arc2/train:007bbfb7")
    assert [task.id for task in tasks] == ["007bbfb7", "00d62c1b", "007bbfb7-2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("arc1/trian", "did you mean arc1/train"),
        ("arc1/train:007bbfb8", "has no task '007bbfb8' .did you mean 007bbfb7"),
        ("functions:", "nothing follows the colon"),
        ("absent.json", "absent.json: no such file"),
        ("absent.py:f", "absent.py: no such file"),
        ("", "unknown suite or file"),
    ],
)
def test_an_unknown_name_gets_one_line(load, text, message):
    with pytest.raises(UserError, match=message) as caught:
        load(text)
    assert "\n" not in str(caught.value)


def test_every_built_in_function_has_sound_cases(load):
    for task in load("functions"):
        visible = [example.input for example in task.puzzle.examples]
        every = visible + list(task.held_out_inputs)
        assert len(set(map(canonical, every))) == len(every) == 72
        assert all(domain.contains(task.puzzle.domain, value) for value in every)
        assert task.id not in task.puzzle.model_dump_json() and not task.warnings
        assert Task.model_validate_json(task.model_dump_json()) == task


async def test_a_built_in_oracle_agrees_with_its_tests(load):
    [task] = load("functions:runner_up")
    async with Oracle(task.oracle) as oracle:
        answers = [(await oracle.ask(value)).output for value in task.held_out_inputs]
    assert answers == list(task.held_out_outputs) and {"$raises": "IndexError"} in answers
