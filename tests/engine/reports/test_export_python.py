"""The programs here are the tests' own, so they may be run outside the sandbox."""

import copy
import dataclasses
import datetime
import decimal
import enum
import os
import re
import runpy
import subprocess
import sys

import pytest

from engine.errors import UserError
from engine.events.lifecycle import Miss
from engine.events.progress import OracleQueried
from engine.puzzle import Comparison
from engine.reports.exports import export_run
from engine.reports.exports.names import module_name
from engine.tasks.task import Signature
from engine.values import raises
from tests.support.results import judged, small_grid_task, store_run, value_task

NAN = {"$float": "nan"}
BY_NAME = [({"a": 7, "b": 2}, 5), ({"a": 1, "b": 4}, -3)]
BY_PLACE = [([7, 2], 5), ([1, 4], -3)]


def job(name, program, cases, written=None, **puzzle):
    """`written` is the original's header, such as "f(a, b)"."""
    function, _, parameters = (written or "").rstrip(")").partition("(")
    signature = written and Signature(name=function, parameters=parameters.split(", "))
    task = value_task(name, cases, signature, **puzzle)
    return task, "duel", judged(task, program=program)


RIGHT = [
    job(
        "unpacked",
        'def solve(x):\n    """Doc."""\n    a, b = x["a"], x["b"]\n    return a - b',
        BY_NAME,
        "f(a, b)",
    ),
    job("swapped", 'def solve(x):\n    b, a = x["a"], x["b"]\n    return b - a', BY_NAME, "f(a, b)"),
    job(
        "rebound",
        'def solve(x):\n    a = x["a"]\n    a = 0\n    return x["a"] - x["b"] + a',
        BY_NAME,
        "f(a, b)",
    ),
    job("global", 'a = 0\ndef solve(x):\n    return x["a"] - x["b"] + a', BY_NAME, "f(a, b)"),
    job(
        "inner", 'def solve(x):\n    return sum(x["a"] for x in [{"a": x["a"]}]) - x["b"]', BY_NAME, "f(a, b)"
    ),
    job("accents", 'def solve(x):\r\n\treturn len("é") * x["a"] - x["b"]\r\n', BY_NAME, "f(a, /, *, b=1)"),
    job("one-line", 'def solve(x): return x["a"] - x["b"]', BY_NAME, "solve(a, b)"),
    job("f-string", 'def solve(x):\n    return int(f"{x[0]}") - x[1]', BY_PLACE, "f(a, b, unused=None)"),
    job("by-place", "def solve(x):\n    a, b = x\n    return a - b", BY_PLACE, "f(a, b)"),
    job(
        "left-out",
        'def solve(x):\n    return x.get("b", [5])[0]',
        [({"a": 1}, 5), ({"a": 1, "b": [2]}, 2)],
        "f(a, b=None)",
    ),
    job("builtin", "def solve(x):\n    return sum(x)", [([1, 2], 3), ([], 0)], "sum(items)"),
    job("imported", "from math import *\ndef solve(x):\n    return gcd(*x)", [([4, 6], 2)] * 2, "gcd(a, b)"),
    job("shadowing", "def solve(x):\n    return max(x, 0)", [(-1, 0), (2, 2)], "f(*, max)"),
    job("recursive", "def solve(x):\n    return x and x + solve(x - 1)", [(3, 6), (0, 0)], "f(n)"),
    job("other-name", "def double(n):\n    return 2 * n", [(3, 6), (0, 0)]),
    job("json", "def solve(x):\n    return {1: (x, {2, 1})}", [('"\\\n', {"1": ['"\\\n', [1, 2]]})] * 2),
    job("floats", "def solve(x):\n    return x * 1.0000001", [(1e9, 1e9), (0.0, 0), (NAN, NAN)]),
    job("raising", "def solve(x):\n    return 1 // x", [(1, 1), (0, raises("ZeroDivisionError"))]),
    job(
        '"""\ncoding: nonsense',
        "def solve(x):\n    return x > 0",
        [(1, 1), (0, 0)],
        comparison=Comparison(rule="io2code"),
    ),
]
WRONG = [
    job("off_by_one", "def solve(x):\n    return x + 1", [(10**9, 10**9)] * 2),
    job("too_far", "def solve(x):\n    return x + 0.001", [(1.0, 1.0)] * 2),
    job("finite", "def solve(x):\n    return 1.0", [(1, {"$float": "inf"})] * 2),
    job("boolean", "def solve(x):\n    return True", [(1, 1)] * 2),
    job("other_error", "def solve(x):\n    raise KeyError", [(1, raises("LookupError"))] * 2),
    job("no_error", "def solve(x):\n    return x", [(1, raises("ValueError"))] * 2),
    job("a_tuple", "def solve(x):\n    return (x,)", [(1, [1])] * 2, comparison=Comparison(rule="io2code")),
]


async def export(store, *jobs):
    run = await store_run(store, "run", jobs)
    return (await export_run(store, run, "python", store.path.parent / "out")).path


def run_tests(folder):
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "--tb=line", "--assert=plain"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True).stdout


async def test_the_tests_of_right_programs_pass(store):
    grid = small_grid_task("007bbfb7")
    as_tuples = judged(grid, program="def transform(grid):\n    return tuple(map(tuple, grid))")
    printed = run_tests(await export(store, *RIGHT, (grid, "evolve", as_tuples)))
    cases = sum(1 + len(task.held_out_inputs) for task, *_ in RIGHT) + 2
    assert re.search(rf"^{cases} passed in", printed, re.MULTILINE), printed


async def test_every_module_stands_alone_and_defines_solve(store):
    jobs = [each for each in RIGHT if each[0].id not in ("one-line", "json", "floats", "raising")]
    out = await export(store, *jobs)
    assert len(list(out.glob("*.py"))) == 2 * len(jobs)
    for task, *_ in jobs:
        example = task.puzzle.examples[0]
        given = copy.deepcopy(example.input)
        assert runpy.run_path(out / f"{module_name(task.id)}.py")["solve"](given) == example.output
        assert given == example.input


@pytest.mark.parametrize(
    ("header", "body", "written"),
    [
        ("Amount,Fee", "return 2 * x", "def fee(amount):\n    return 2 * amount\n"),
        ("amount,fee", "fee = 2 * x\n    return fee", "def fee(amount):\n    fee = 2 * amount\n"),
        ("amount,output", "return 2 * x", "def prices(amount):"),
        ("input,x", "return 2 * x", "def x(x):"),
        ("input,output", "return 2 * x", "def solve(x):\n    return 2 * x\n"),
        (
            "Unit price ($),2024,Größe",
            'return x["unit price ($)"] + x["2024"]',
            "def größe(unit_price, column_2024):\n    return unit_price + column_2024\n",
        ),
        ("a b,a-b,sum", 'return sum([x["a b"], x["a-b"]])', "def sum_(a_b, a_b_):"),
        ("class,max,solve", 'return 2 * max(x["class"], x["max"])', "def solve_(class_, max):"),
        ("a'\\,b,c", "return sum(x.values())", "def c(a, b):"),
    ],
)
async def test_a_tables_columns_name_the_function(store, write, load, header, body, written):
    width = header.count(",")
    [task] = load(
        write("prices.csv", f"{header}\n" + "".join(f"{n}," * width + f"{2 * n}\n" for n in range(5)))
    )
    out = await export(store, (task, "evolve", judged(task, program=f"def solve(x):\n    {body}")))
    assert written in (out / "prices.py").read_text()
    defined, example = runpy.run_path(out / "prices.py"), task.puzzle.examples[0]
    assert defined[written[4 : written.index("(")]](*[21] * width) == 42
    assert defined["solve"](example.input) == example.output


async def test_the_tests_of_wrong_programs_fail(store):
    printed = run_tests(await export(store, *WRONG))
    assert re.search(rf"^{2 * len(WRONG)} failed in", printed, re.MULTILINE), printed


async def test_a_simple_program_reads_like_the_original(store):
    program = 'def solve(x: dict) -> int:\n    a = x["a"]\n    # the difference\n    return a - x["b"]\n'
    domain = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "number"}}}
    task, method, verdict = job("gap", program, BY_NAME, "gap(a, b={'$float': 'inf'})", domain=domain)
    query = OracleQueried(input={"a": 9, "b": 9}, output=0, source="agent")
    out = await export(store, (task, method, query, query, verdict))
    assert (
        (out / "gap.py")
        .read_text()
        .endswith(
            '\n\ndef gap(a, b=float("inf")):\n    # the difference\n    return a - b\n\n\ndef solve(x):\n'
            '    """The same, for an input given as one JSON value."""\n    return gap(**x)\n'
        )
    )
    assert 'QUERIES = [\n    ({"a": 9, "b": 9}, 0),\n]' in (out / "test_gap.py").read_text()


async def test_callers_may_pass_their_own_types(store):
    fields = {
        "zone": {"enum": ["home"]},
        "day": {"type": "string", "format": "date"},
        "sizes": {"type": "array", "items": {"type": "integer"}},
        "parcel": {"type": "object"},
        "at": {"type": "string", "format": "local-time"},
        "wait": {"type": "integer", "format": "seconds"},
    }
    plain = {"zone": "home", "day": "2024-02-29", "sizes": [1], "parcel": {"price": 1.5, "zones": ["home"]}}
    plain |= {"at": "09:30:00", "wait": 120}
    domain = {"type": "object", "properties": fields}
    echo = job(
        "echo",
        "def solve(x):\n    return x",
        [(plain, plain)] * 2,
        f"echo({', '.join(fields)})",
        domain=domain,
    )
    function = runpy.run_path(await export(store, echo) / "echo.py")["echo"]
    home = enum.Enum("Zone", {"HOME": "home"}).HOME
    parcel = dataclasses.make_dataclass("Parcel", ["price", "zones"])(decimal.Decimal("1.50"), {home})
    times = datetime.time(9, 30), datetime.timedelta(minutes=2)
    assert function(home, datetime.date(2024, 2, 29), (1,), parcel, *times) == plain


async def test_callers_may_pass_a_dict_with_integer_keys(store):
    lookup = job("f", 'def solve(x):\n    return x["7"]', [({"7": 1}, 1)] * 2, "f(stock)")
    assert runpy.run_path(await export(store, lookup) / "f.py")["f"]({7: 3}) == 3


async def test_exporting_runs_nothing(store, tmp_path):
    program = f"open({str(tmp_path / 'ran')!r}, 'w')\ndef solve(x):\n    return x"
    out = await export(store, job("f", program, [(1, 1)] * 2, "f(n)"))
    assert (out / "f.py").exists() and not (tmp_path / "ran").exists()


async def test_methods_that_share_a_task_get_a_module_each(store):
    task = value_task("f")
    out = await export(store, (task, "duel", judged(task)), (task, "paper-active", judged(task)))
    assert sorted(file.name for file in out.glob("f*.py")) == ["f_duel.py", "f_paper_active.py"]


async def test_a_run_without_programs_says_so(store):
    with pytest.raises(UserError, match="no job has submitted a program"):
        await export(store, job("broken", "def solve(", [(1, 1)] * 2), job("none", "", [(1, 1)] * 2))
    assert not (store.path.parent / "out").exists()


@pytest.mark.parametrize(("convincing", "counts"), [(True, "passed, 1 xfailed"), (False, "1 failed")])
async def test_an_example_that_the_rule_excuses_is_an_expected_failure(store, convincing, counts):
    task, method, judgement = job("double", "def solve(x):\n    return 2 * x", [(1, 99), (2, 4), (3, 6)])
    verdict = judgement.verdict.model_copy(update={"fitted": False, "convincing": convincing})
    failures = (Miss(input=1, expected=99, got=2),)
    judgement = judgement.model_copy(update={"verdict": verdict, "failures": failures})
    assert counts in run_tests(await export(store, (task, method, judgement)))
