import json
import os
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from engine import domain
from engine.errors import UserError
from engine.oracles.oracle import Oracle
from engine.tasks.loading import list_tasks

real = pytest.mark.skipif(
    not (os.environ.get("IO2CODE_ROOT") and os.environ.get("RULEHUNT_TEST_DATA")),
    reason="IO2CODE_ROOT and RULEHUNT_TEST_DATA are not both set",
)


@pytest.fixture
def checkout(write, tmp_path, monkeypatch):
    """A made-up checkout of the real one's shape."""
    write(
        "io2code_tasks/io2code_tasks.py",
        """
        def doubles(xs):
            return [2 * x for x in xs]
        def share(pair):
            if not pair[1]:
                raise ValueError("cannot share among nobody")
            return pair[0] // pair[1]
        TASK_REGISTRY = {"Doubles": (doubles, "int", (-4, 4))}
        EXTRA_TASK_REGISTRY = {"Extra_Share": {"func": share, "type": "pair", "range": (0, 9)}}
        """,
    )
    write(
        "DIO-Agent-experiments/adapter.py",
        """
        import pathlib, random, sys
        sys.path.append(str(pathlib.Path(__file__).parent.parent / "io2code_tasks"))
        import io2code_tasks as tasks
        class TaskAdapter:
            def __init__(self, name):
                self.task_info = tasks.EXTRA_TASK_REGISTRY.get(name)
                self.is_extra, self.func = bool(self.task_info), tasks.doubles
            def get_input_output_examples(self, count):
                return [((random.randrange(10), random.randrange(10)), 0) for _ in range(count)] + [([], 0)]
        """,
    )
    cases = {
        "Doubles": ("[1, 2, 3]", "[2, 4, 6]"),
        "Extra_Share": ("(9, 2)", "4"),
        "multimodal_task1": ("1", "1"),
    }
    for name, (value, output) in cases.items():
        folder = f"DIO-Agent-experiments/tasks/{name}"
        write(
            f"{folder}/config.yaml", f"prompt: |\n  Example 1:\n    Input:  {value}\n    Output: {output}\n"
        )
        write(
            f"{folder}/evaluator.py", f"import absent\ndef evaluate():\n test_cases = [({value}, {output})]"
        )
    monkeypatch.setenv("IO2CODE_ROOT", str(tmp_path))
    return tmp_path


def test_a_checkout_loads_without_running_any_of_it(checkout, load):
    doubles, share = load("io2code")
    assert (doubles.group, share.group) == ("Base", "Algorithm")
    assert domain.describe(doubles.puzzle.domain) == "a list of 3 to 10 integers from -4 to 4"
    assert (share.held_out_inputs, share.held_out_outputs) == (([9, 2],), (4,))
    assert share.puzzle.comparison.matches(1, True)
    assert list_tasks("io2code")[-1].note.startswith("not supported")
    with pytest.raises(UserError, match="multimodal_task1 is not supported"):
        load("io2code:multimodal_task1")


async def test_the_oracle_tells_only_an_errors_type_and_draws_by_seed(checkout, load):
    [task] = load("io2code:Extra_Share")
    async with Oracle(task.oracle) as oracle:
        assert (await oracle.ask([1, 0])).failure == "ValueError"
        assert (await oracle.ask([8, 2])).output == 4
        first, again, other = [await oracle.draw(task.puzzle.domain, 6, Random(seed)) for seed in (1, 1, 2)]
    assert len(first) == 6 and first == again != other
    assert not list(checkout.rglob("__pycache__"))


def test_a_wrong_or_damaged_checkout_is_named(checkout, load, monkeypatch):
    (checkout / "DIO-Agent-experiments/tasks/Doubles/evaluator.py").write_text("(")
    with pytest.raises(UserError, match="not laid out like IO2Code"):
        load("io2code")
    monkeypatch.setenv("IO2CODE_ROOT", str(checkout / "io2code_tasks"))
    with pytest.raises(UserError, match=r"no IO2Code checkout.*git clone.*ef15827"):
        load("io2code")


@real
def test_all_115_real_tasks_agree_with_the_reference(load):
    lines = (Path(os.environ["RULEHUNT_TEST_DATA"]) / "io2code-tasks.jsonl").read_text().splitlines()
    reference = {row["name"]: row for row in map(json.loads, lines)}
    tasks = load("io2code")
    assert Counter(task.group for task in tasks) == {"Base": 62, "Algorithm": 35, "Geometry": 18}
    assert sum(bool(entry.note) for entry in list_tasks("io2code")) == 10
    for task in tasks:
        visible = [[example.input, example.output] for example in task.puzzle.examples]
        tests = [list(pair) for pair in zip(task.held_out_inputs, task.held_out_outputs)]
        row = reference[task.id]
        assert json.dumps([task.group, visible, tests]) == json.dumps(
            [row["group"], row["visible"], row["held_out"]]
        )
        assert all(domain.contains(task.puzzle.domain, value) for value, _ in visible + tests)
        assert task.data_version == "ef15827"


@real
async def test_a_real_oracle_of_each_input_type_gives_the_tests_and_draws_inside_its_domain(load):
    for task in {domain.describe(t.puzzle.domain, ranges=False): t for t in load("io2code")}.values():
        async with Oracle(task.oracle) as oracle:
            assert [(await oracle.ask(x)).output for x in task.held_out_inputs] == list(task.held_out_outputs)
            drawn = await oracle.draw(task.puzzle.domain, 60, Random(999))
        assert drawn[:15] != list(task.held_out_inputs)
        assert len(drawn) == 60  # those outside the domain are dropped
