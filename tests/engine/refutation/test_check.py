import json

import pytest

from app.cli.main import main
from tests.support.runs import rulehunt

HEAD = "import datetime, decimal, enum, html, math\nfrom typing import Annotated\n"
TABLE = "Unit price,count,total\n" + "".join(
    f"{n}.25,{n % 5 + 1},{(n + 0.25) * (n % 5 + 1)}\n" for n in range(30)
)


@pytest.fixture
def check(write, capsys):
    def check(program, task, *flags, name="mine.py"):
        write("mine.py", HEAD + program)
        code = main(["check", name, task, "--json", "--sandbox", "process", *flags])
        out, error = capsys.readouterr()
        return code, json.loads(out) if out else error

    return check


@pytest.mark.parametrize(
    ("parameters", "right", "wrong", "smallest"),
    [
        ("s: Annotated[str, 0, 30]", "html.escape(s)", "html.escape(s).replace('&#x27;', chr(39))", "'"),
        ("s: Annotated[str, 0, 30]", "s.strip()", r"s.strip(' \t\n\r')", None),
        ("x: Annotated[float, -9, 9]", "math.copysign(1, x)", "-1 if x < 0 else 1", None),
        ("n: Annotated[int, 0, 10**9]", "n + (n == 48_611)", "n", 48_611),
        ("d: datetime.date", "d == datetime.date(2026, 4, 17)", "False", "2026-04-17"),
        (
            "w: Annotated[int, 0, 10**6], h: Annotated[int, 0, 10**6]",
            "3 * w - h > 71",
            "3 * w - h >= 71",
            None,
        ),
    ],
    ids=[
        "a character",
        "an unusual one",
        "negative zero",
        "a value that only the box names",
        "a date that its numbers spell",
        "a threshold on neither input",
    ],
)
def test_a_rare_difference_is_found_and_shrunk(check, write, parameters, right, wrong, smallest):
    write("box.py", f"{HEAD}def f({parameters}):\n    return {right}\n")
    code, report = check(f"def f({parameters}):\n    return {wrong}\n", "box.py:f")
    assert (code, report["agrees"]) == (1, False)
    first = report["failures"][0]
    assert first["expected"] != first["got"]
    assert smallest in (None, first["input"])


def test_a_holiday_in_the_box_s_table_is_tried(check, write):
    closed = "OFF = {{datetime.date(2031, 6, 9), {}}}\n"
    closed += "def f(at: datetime.datetime):\n    return at.date() in OFF\n"
    write("box.py", HEAD + closed.format("datetime.date(2027, 10, 14)"))
    code, report = check(closed.format(""), "box.py:f")
    assert (code, report["failures"][0]["input"][:10]) == (1, "2027-10-14")


def test_a_box_agrees_with_itself_whatever_its_types(check):
    program = (
        "class Tier(enum.Enum):\n    LOW = 'low'\n    HIGH = ('high', 2)\n"
        "def due(day: datetime.date, tier: Tier, owed: Annotated[decimal.Decimal, 0, 99], tags: set[bool]):\n"
        "    return day + datetime.timedelta(len(tags | {True})), tier, owed * decimal.Decimal('1.1')\n"
    )
    code, report = check(program, "mine.py:due", "--fresh-tests", "300")
    assert (code, report["passed"], report["failures"]) == (0, report["tests"], [])
    assert report["tests"] >= 300


def test_times_and_durations_reach_both_sides_as_themselves(check, write):
    late = (
        "def late(at: datetime.datetime, close: datetime.time, grace: datetime.timedelta):\n"
        "    return grace * (at.time() > close or at.time() {} datetime.time(17))\n"
    )
    write("box.py", HEAD + late.format(">="))
    assert check(late.format(">="), "box.py:late", "--fresh-tests", "200")[0] == 0
    code, report = check(late.format(">").replace("(17)", "(17, 59, 59)"), "box.py:late")
    first = report["failures"][0]
    assert (code, first["input"]["at"][10:14], first["expected"]) == (1, "T17:", first["input"]["grace"])


def test_a_small_domain_is_tested_whole(check):
    code, report = check("def f(n: Annotated[int, 1, 700]):\n    return n == 0\n", "mine.py:f")
    assert (code, report["inconclusive"]) == (0, "")
    assert "whole domain, 700 inputs" in report["rests_on"]


def test_a_table_is_checked_on_every_row_by_its_columns_names(check, write):
    write("t.csv", TABLE)
    assert check("def total(count, unit_price):\n    return count * unit_price\n", "t.csv")[0] == 0
    code, report = check(
        "def total(count, unit_price):\n    return count * unit_price + 0.01 * (count == 5)\n", "t.csv"
    )
    assert (code, report["tests"]) == (1, 30)
    assert [miss["line"] for miss in report["failures"]] == [6, 11, 16, 21, 26, 31]
    assert report["pattern"] == "Every miss is one cent too high and has count = 5."


def test_an_absolute_tolerance_has_no_relative_part_and_the_largest_error_is_given(check, write):
    write("t.csv", TABLE)
    program = "def total(count, unit_price):\n    return count * unit_price + 0.02\n"
    assert check(program, "t.csv", "--abs-tolerance", "0.01")[0] == 1
    code, report = check(program, "t.csv", "--abs-tolerance", "0.02")
    assert (code, round(report["largest_error"], 6)) == (0, 0.02)


@pytest.mark.parametrize(
    ("program", "name", "cause"),
    [
        ("def f(:\n", "mine.py", "line 3 is not Python"),
        (
            "def f(x): pass\ndef g(x): pass\n",
            "mine.py",
            "name one of its functions after a colon; it defines f, g",
        ),
        ("def f(x): pass\n", "mine.py:g", "has no function 'g'"),
        ("def f(count, cost): pass\n", "mine.py", "parameter cost is none of the input's fields"),
        ("import our_billing\ndef f(x): pass\n", "mine.py", "No module named 'our_billing'"),
        ("", "absent.py", "absent.py: cannot be read"),
    ],
)
def test_a_program_that_cannot_be_tested_is_bad_input_and_no_difference(check, write, program, name, cause):
    write("t.csv", TABLE)
    code, message = check(program, "t.csv", name=name)
    assert code == 2 and cause in message


def test_it_takes_our_own_export_as_it_is(write, tmp_path):
    write("box.py", f"{HEAD}def fee(n: Annotated[int, 0, 300], rush: bool):\n    return 2 * n + 7 * rush\n")
    for arguments in (
        ["run", "box.py:fee", "--name", "r", "--effort", "quick", "--sandbox", "process"],
        ["export", "r", "--format", "python", "--out", "out"],
        ["check", "out/fee.py:solve", "box.py:fee", "--sandbox", "process"],
        ["check", "out/fee.py", "box.py:fee", "--sandbox", "process"],
    ):
        done = rulehunt(tmp_path, *arguments)
        assert done.returncode == 0, done.stderr
    assert "out/fee.py agrees with box.py:fee" in done.stdout
