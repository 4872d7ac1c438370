import json
import venv

import pytest

from engine import domain
from engine.errors import UserError
from engine.settings import make_settings
from engine.settings.tasks import TaskOptions
from engine.tasks.loading import load_tasks
from engine.tasks.readers.samples import read_samples
from engine.values import canonical, raises


def cases(task):
    return [(e.input, e.output) for e in task.puzzle.examples] + list(
        zip(task.held_out_inputs, task.held_out_outputs)
    )


def test_hints_give_the_domain_and_arguments_are_rebuilt(write, load):
    write(
        "shop.py",
        """
        from __future__ import annotations
        import datetime, enum
        from dataclasses import dataclass
        from decimal import Decimal
        from typing import Annotated, Literal, NamedTuple, NotRequired, Optional, TypedDict
        from annotated_types import Gt, Interval, Le, Len

        class Zone(enum.Enum):
            HOME = "home"
            ABROAD = "abroad"
        class Size(NamedTuple):
            width: Annotated[int, 1, 9]
            unit: Literal["cm", "in"]
        class Extras(TypedDict):
            gift: bool
            tip: NotRequired[Annotated[Decimal, Interval(ge=0, le=5)]]
        @dataclass
        class Parcel:
            kilos: Annotated[float, Gt(0), Le(30)]
            size: Size

        def quote(parcels: Annotated[list[Parcel], Len(1, 2)], /, extras: Extras, day: datetime.date,
                  zone: Zone = Zone.HOME, *, cap: Optional[Annotated[int, range(10)]] = None, log=None):
            assert type(extras.get("tip", Decimal(0))) is Decimal and log is None
            return [parcels[0].size.unit, zone.name, zone, day + datetime.timedelta(0), parcels[-1], cap]
        """,
    )
    [task] = load("shop.py:quote")
    assert domain.describe(task.puzzle.domain) == (
        'an object with "parcels" (a list of 1 to 2 objects with '
        '"kilos" (a real number from 0 to 30 (never 0)), '
        '"size" (a list of 2 items: (an integer from 1 to 9) and ("cm" or "in"))), '
        '"extras" (an object with "gift" (a boolean), "tip" '
        "(optional: a number from 0.0 to 5.0 in steps of 0.01)), "
        '"day" (a date written "YYYY-MM-DD"), "zone" ("home" or "abroad"), '
        '"cap" (an integer from 0 to 9, or null)'
    )
    for x, output in cases(task):
        parcels = x["parcels"]
        assert output == [
            parcels[0]["size"][1],
            x["zone"].upper(),
            x["zone"],
            x["day"],
            parcels[-1],
            x["cap"],
        ]
    assert (
        ", ".join(task.signature.parameters) == "parcels, /, extras, day, zone='home', *, cap=None, log=None"
    )
    assert task.warnings == ("the parameter log has no type hint, so it always keeps its default",)
    assert (task.id, len(task.held_out_inputs)) == ("quote", 100)


def test_pydantic_fields_and_models(write, load):
    write(
        "api.py",
        """
        from typing import Annotated
        from pydantic import BaseModel, Field
        class Item(BaseModel):
            code: str = Field(pattern="^[A-Z]{2}$", alias="Code")
            count: Annotated[int, Field(ge=1, lt=5)]
        async def label(item: Item):
            return item.code * item.count
        """,
    )
    [task] = load("api.py:label")
    assert domain.size(task.puzzle.domain) == 26 * 26 * 4
    assert all(output == x["code"] * x["count"] for x, output in cases(task))


def test_tests_are_seeded_sealed_and_reach_the_edges_and_every_magnitude(write, load):
    write("f.py", "from typing import Annotated\ndef f(n: Annotated[int, (0, 10**6)]): return 100 // n")
    [task], [again], [other] = (load("f.py:f", seed=seed) for seed in (1, 1, 2))
    assert task == again and task.held_out_inputs != other.held_out_inputs
    assert len({canonical(x) for x, _ in cases(task)}) == len(cases(task)) == 112
    assert (0, raises("ZeroDivisionError")) in cases(task)[12:] and 10**6 in task.held_out_inputs
    assert {len(str(n)) for n in task.held_out_inputs} == set(range(1, 8))
    assert task.puzzle.test_inputs == ()


@pytest.mark.parametrize(
    ("hint", "tests"), [("int, range(30)", 10), ("str, {'pattern': '^(a|b|c)[0-2]$'}", 3)]
)
def test_at_most_a_third_of_a_finite_domain_is_held_out(write, load, hint, tests):
    write("f.py", f"from typing import Annotated\ndef f(x: Annotated[{hint}]): return x")
    [task] = load("f.py:f")
    assert len(task.held_out_inputs) == tests and task.puzzle.examples
    assert not {e.input for e in task.puzzle.examples} & set(task.held_out_inputs)


def test_assumed_bounds_and_lopsided_tests_are_warned_of(write, load):
    write("f.py", "def f(xs: list[int]): return sum(xs) == 777")
    [task] = load("f.py:f")
    assert domain.describe(task.puzzle.domain) == "a list of 0 to 10 integers from -1000 to 1000"
    assumed, lopsided = task.warnings
    assert "input[] (minimum -1000, maximum 1000)" in assumed and "same output, false" in lopsided


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("calls.json", '[[2, "ab"], {"times": 90, "word": "xyz"}]'),
        ("calls.jsonl", '[2, "ab"]\n[90, "xyz"]\n'),
        ("calls.csv", "Times;Word\n2;ab\n90;xyz\n"),
    ],
)
def test_samples_fill_in_what_hints_leave_open(write, load, name, text):
    write("f.py", "def f(times: int, word): return len(word) * times")
    [task] = load("f.py:f", inputs=write(name, text))
    assert domain.describe(task.puzzle.domain) == (
        'an object with "times" (an integer from 2 to 90), "word" (a string of 2 to 3 lowercase letters)'
    )
    assert cases(task)[:2] == [({"times": 2, "word": "ab"}, 4), ({"times": 90, "word": "xyz"}, 270)]
    assert not task.warnings


def test_a_sample_that_cannot_be_rebuilt_is_warned_of(write, load):
    write("f.py", "import fractions\ndef f(x: fractions.Fraction): return x * 2")
    [task] = load("f.py:f", inputs=write("samples.json", "[1, 30]"))
    assert "the type Fraction" in task.warnings[0] and "gets plain JSON" in task.warnings[0]


def test_a_key_in_a_variable_of_the_users_choice_is_withheld(write, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "made-up")
    write("f.py", "import os\ndef f(x: int): return os.environ.get('OTHER_KEY')")
    [task] = load_tasks(make_settings({"tasks": ["f.py:f"], "api_key_env": "OTHER_KEY"}))
    assert set(task.held_out_outputs) == {None}


def test_a_project_with_its_own_app_and_environment(write, load, tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    site = next((tmp_path / "env").glob("lib/*/site-packages"))
    (site / "only_here.py").write_text("FEE = 1")
    write("shop/app/__init__.py", "RATE = 2")
    write("shop/app/base.py", "BASE = 30")
    write("shop/sandbox.py", "TAX = 400")
    write(
        "shop/app/pricing.py",
        """
        import app, only_here, sandbox
        from .base import BASE
        def cost(n: int): return app.RATE * n + BASE + sandbox.TAX + only_here.FEE
        """,
    )
    with pytest.raises(UserError, match=r"No module named 'only_here'.*--python"):
        load("shop/app/pricing.py:cost")
    [task] = load("shop/app/pricing.py:cost", python="env")
    assert all(output == 2 * n + 431 for n, output in cases(task))
    assert not list((tmp_path / "shop").rglob("__pycache__"))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (
            "def f(a: int, b, c: list): pass",
            "b has no type hint; the parameter c has a type hint that does not say",
        ),
        ("def f(x: complex): pass", "x has the type complex.*--inputs"),
        ("def f(): pass", "nothing to vary"),
        ("def f(x: bool): pass", "a boolean, has too few inputs"),
        ("def fee(x): pass", "no function 'f'; it defines fee"),
        ("def f(:", "importing it failed: SyntaxError.*line 1"),
        ("def f(x: int): return object()", "too few answers.*no JSON form"),
        ("import random\ndef f(x: int): return random.random()", "answered the same input differently"),
        (
            "seen = []\ndef f(x: int): return seen.append(x) or len(seen)",
            "answered the same input differently",
        ),
    ],
)
def test_what_is_missing_is_said(write, load, source, message):
    with pytest.raises(UserError, match=rf"^f\.py:f: .*{message}"):
        load(write("f.py", source) + ":f")


def test_a_black_box_file_spreads_its_input_and_finds_paths_from_itself(write, load):
    write("box/area.py", "def area(w, h): return w * h + int(open('offset').read())")
    write("box/offset", "7")
    write(
        "box/floor.toml",
        """
        oracle = "area.py:area"
        [input]
        type = "array"
        prefixItems = [
            { "$ref" = "#/$defs/side" },
            { allOf = [{ "$ref" = "#/$defs/side" }, { maximum = 9 }] },
        ]
        "$defs".side = { type = "integer", minimum = 1, maximum = 50, description = "metres" }
        """,
    )
    [task] = load("box/floor.toml", held_out=40, tolerance=0.5)
    assert (task.id, task.signature.name, domain.size(task.puzzle.domain)) == ("floor", "area", 450)
    assert all(output == w * h + 7 for (w, h), output in cases(task))
    assert (len(task.held_out_inputs), task.puzzle.comparison.tolerance) == (40, 0.5)


def test_inputs_on_which_a_command_fails_are_left_out_and_counted(write, load):
    write("box.sh", 'read n; [ "$n" -lt 25 ] && echo "$n"')
    write("box.toml", 'command = "sh box.sh"\ninput = { type = "integer", minimum = 0, maximum = 29 }')
    [task] = load("box.toml")
    assert all(n == output < 25 for n, output in cases(task))
    assert "failed on 5 of 30 inputs" in task.warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("command = [", "not valid TOML"),
        ('oracel = "f.py:f"', "unknown key 'oracel'"),
        ('[input]\ncommand = ["cat"]', r"above \[input\]"),
        ('oracle = "absent.py:f"', "absent.py does not exist"),
        ('command = ["./absent"]\ninput.type = "integer"', "not an executable program"),
        ('command = ["cat"]', r"needs an \[input\] table"),
        ('command = ["cat"]\ninput.type = "int"', "'int' is no type"),
        ('command = ["cat"]\ninput = { type = "integer", minimun = 1 }', "did you mean minimum"),
        ('command = ["cat"]\ninput = { type = "array", maxLength = 1 }', "applies to strings"),
        ('command = ["cat"]\ninput = { type = "number", maximum = inf }', "JSON cannot"),
        ('command = ["cat"]\ninput = { items = { "$ref" = "#" } }', "refers to itself"),
        ('command = ["cat"]\ninput = { type = "string", minLength = 10_000_000 }', "more than 20,000"),
    ],
)
def test_a_broken_black_box_file_is_named(write, load, text, message):
    with pytest.raises(UserError, match=rf"^box\.toml: .*{message}"):
        load(write("box.toml", text))


def test_samples_outside_the_domain_are_refused(write, load):
    write("box.toml", 'command = ["cat"]\ninput = { type = "integer", minimum = 0, maximum = 29 }')
    with pytest.raises(UserError, match="sample input 30 is not an integer from 0 to 29"):
        load("box.toml", inputs=write("samples.json", json.dumps([1, 30])))


def test_a_default_of_none_reaches_the_function_whatever_the_hint(write, load):
    write("f.py", "def f(rate: float = None, xs: list[int] = None):\n    return [rate, xs]\n")
    [task] = load("f.py:f", held_out=20)
    assert all(output == [x["rate"], x["xs"]] for x, output in cases(task))
    assert any(None in output for _, output in cases(task)) and len(task.held_out_inputs) == 20


@pytest.mark.parametrize(
    ("key", "kind"),
    [("int", "int"), ("Annotated[int, range(3, 9)]", "int"), ("Tier", "Tier"), ("bool", "bool")],
)
def test_keys_that_are_not_strings_travel_as_text(write, load, key, kind):
    write(
        "f.py",
        f"""
        import enum
        from typing import Annotated
        Tier = enum.IntEnum("Tier", "LOW HIGH")
        def f(stock: dict[{key}, bool]):
            assert all(type(key) is {kind} for key in stock)
            return list(stock)
        """,
    )
    [task] = load("f.py:f", held_out=2)
    assert all(output == list(map(json.loads, x)) for x, output in cases(task))
    assert any(x for x, _ in cases(task))


def test_a_range_of_dates_is_refused_rather_than_ignored(write, load):
    write(
        "f.py",
        """
        from datetime import date
        from typing import Annotated
        def f(day: Annotated[date, (date(2020, 1, 1), date(2021, 1, 1))]): ...
        """,
    )
    with pytest.raises(UserError, match=r"has a range of dates.*takes plainer values"):
        load("f.py:f")


def test_a_function_that_only_prints_is_told_why_that_is_not_enough(write, load):
    [task] = load(write("f.py", "def f(n: int):\n    print(n)\n") + ":f", held_out=5)
    assert "not what it prints" in task.warnings[-1]


def test_a_schema_is_narrowed_by_its_own_bounds_and_by_the_signature(write, load):
    write("f.py", "def f(n, unit='kg'):\n    return n\n")
    fields = "n = { enum = [1, 2, 3, 4], maximum = 3 }, unit = { enum = ['kg', 'lb'] }"
    [task] = load(write("f.toml", f"oracle = 'f.py:f'\ninput.properties = {{ {fields} }}"))
    assert domain.describe(task.puzzle.domain) == (
        'an object with "n" (1, 2 or 3), "unit" (optional: "kg" or "lb")'
    )


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("input.kilos = { type = 'integer' }", "goes under `properties`"),
        ("input.items = [{ type = 'integer' }]", "is called prefixItems"),
        ("tolerance = 0.1", "--tolerance goes on the command line"),
    ],
)
def test_a_common_slip_in_a_black_box_file_gets_its_remedy(write, load, text, advice):
    with pytest.raises(UserError, match=advice):
        load(write("f.toml", f"command = 'cat'\n{text}"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.csv", "n,Expected\n1,0\n9,0"),
        ("s.json", '[{"input": 1, "expected": 0}, {"input": 9, "expected": 0}]'),
        ("s.json", '{"train": [{"input": 1, "output": 0}], "test": [{"input": 9, "output": 0}]}'),
    ],
)
def test_a_file_of_examples_gives_sample_inputs(write, name, content):
    assert read_samples(TaskOptions(inputs=write(name, content))) == ([1, 9], [])


def test_samples_that_fill_the_domain_are_divided_into_examples_and_tests(write, load):
    write("f.py", "def f(n: int): return n * n")
    [task] = load("f.py:f", inputs=write("samples.json", json.dumps([*range(1, 11), 3])))
    shown = {example.input for example in task.puzzle.examples}
    assert len(task.held_out_inputs) == 3
    assert shown == set(range(1, 11)) - set(task.held_out_inputs)
