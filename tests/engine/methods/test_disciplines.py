"""For each discipline, a wrong program that gets through without it and is caught with it."""

import itertools

import pytest

from engine.events.progress import Decided, OracleQueried
from engine.methods.shared.coverage import Coverage
from engine.proposers.requests import InputRequest
from engine.tasks.suites.schemas import integers, lists, strings
from tests.support.scripted import Scripted, fresh_inputs, function_task, run, solve

NUMBERS, LISTS = integers(-500, 500), lists(integers(-9, 9), 0, 9)
HELD_OUT_LISTS = [[9, -9, 4, 4, 1], [-3, 8, 8, 7]]


def counting(start=1):
    """Inputs that follow one another, and so confirm whatever was guessed from the first."""
    numbers = itertools.count(start)
    return lambda request: list(
        itertools.islice((n for n in numbers if n not in request.used), request.count)
    )


def simplest_that_fits(*expressions):
    def choose(request):
        examples = request.puzzle.examples
        fitting = (
            e for e in expressions if all(eval(e, {"x": each.input}) == each.output for each in examples)
        )
        return solve(next(fitting, None) or f"{ {e.input: e.output for e in examples} }.get(x)")

    return choose


def lookup_table(request):
    return solve(f"{ {tuple(each.input): each.output for each in request.puzzle.examples} }.get(tuple(x))")


def sprawling(request):
    """Right on all that is known, through more branches than any rule has, and with no input in it."""
    known = {hash(tuple(each.input)): each.output for each in request.puzzle.examples}
    branches = [f"    if key == {key}:\n        return {output}\n" for key, output in known.items()]
    padding = ["    if key is None:\n        return 0\n"] * 27
    return f"def solve(x):\n    key = hash(tuple(x))\n{''.join(branches + padding)}"


def unless_told_off(cheat):
    """Cheats until a gate objects, and keeps to the rule from then on."""
    objections = []

    def choose(request):
        objections.extend(request.advice)
        return solve("sum(x)") if objections else cheat(request)

    return choose


async def both_ways(discipline, function, task, make_proposer):
    plain = await run("paper-active", task, make_proposer(), oracle=function)
    disciplined = await run("paper-active", task, make_proposer(), oracle=function, **discipline)
    assert (plain.verdict.stop_reason, plain.verdict.fitted, plain.verdict.solved) == (
        "early_stop",
        True,
        False,
    )
    assert (disciplined.verdict.stop_reason, disciplined.verdict.solved) == ("early_stop", True)
    return disciplined


async def test_the_random_share_brings_inputs_that_the_proposer_would_not_choose():
    task = function_task(abs, NUMBERS, held_out=[-77, 77])
    result = await both_ways(
        {"random_share": 0.5}, abs, task, lambda: Scripted(simplest_that_fits("x", "abs(x)"), counting())
    )
    sources = "".join(query.source[0] for query in result.of(OracleQueried))
    assert sources == "".join("r" * n + "a" * n for n in (1, 2, 3, 4, 5))


async def test_the_coverage_gate_asks_for_the_kinds_that_are_missing():
    def proposer():
        habit = counting()
        asked = []

        def inputs(request):
            asked.append(request)
            obliging = len(asked) == 3 and "a negative number" in request.wanted
            return [-5, 0, 50, 150, 151, 152] if obliging else habit(request)

        return Scripted(simplest_that_fits("x", "abs(x)"), inputs)

    result = await both_ways(
        {"coverage_gate": True}, abs, function_task(abs, NUMBERS, held_out=[-77]), proposer
    )
    assert result.streaks == [0, 0, 1, 2, 3, 4, 5]
    assert result.decisions("coverage")[0].missing == (
        "a negative number",
        "a number from 10 to 99",
        "a number of 100 or more",
        "a zero",
    )


async def test_the_domain_check_keeps_junk_out_of_the_evidence():
    def junk_beyond_range(x):
        return 2 * x if x <= 500 else 7

    def proposer():
        habit = counting()
        return Scripted(simplest_that_fits("2 * x"), [[1000, 2000], habit])

    task = function_task(junk_beyond_range, NUMBERS, held_out=[400])
    result = await both_ways({"domain_check": True}, junk_beyond_range, task, proposer)
    assert result.decisions("proposal")[0].reason == "1000 is outside the range"


async def test_the_memorisation_gate_turns_down_a_lookup_table():
    task = function_task(sum, LISTS, held_out=HELD_OUT_LISTS)
    result = await both_ways(
        {"memorisation_gate": True}, sum, task, lambda: Scripted(unless_told_off(lookup_table))
    )
    assert [each.accepted for each in result.decisions("memorisation")][:3] == [True, False, True]


async def test_the_complexity_gate_turns_down_a_sprawl():
    task = function_task(sum, LISTS, held_out=HELD_OUT_LISTS)
    result = await both_ways(
        {"complexity_gate": True}, sum, task, lambda: Scripted(unless_told_off(sprawling))
    )
    assert result.streaks == [0, 1, 2, 3, 4, 5]


async def test_the_gates_rule_in_order_and_each_gives_way_in_the_end():
    rows = ([n // 9 + 1, n % 9 + 1] for n in itertools.count())  # never empty, long, zero or negative

    def guilty_of_everything(request):
        return f"{sprawling(request)}\nKNOWN = {[each.input for each in request.puzzle.examples] * 2}\n"

    proposer = Scripted(guilty_of_everything, lambda request: list(itertools.islice(rows, request.count)))
    task = function_task(sum, LISTS, held_out=HELD_OUT_LISTS)
    gates = {"memorisation_gate": True, "complexity_gate": True, "coverage_gate": True}
    result = await run("paper-active", task, proposer, oracle=sum, iterations=19, **gates)
    objections = [e.subject[:3] for e in result.of(Decided) if not e.accepted and e.subject != "promotion"]
    # Two examples are too few to count as memorised, so the first round goes straight to complexity.
    assert objections == ["com", *["mem", "mem", "com"] * 2, *["mem", "mem", "cov"] * 3, "mem", "mem"]
    assert result.streaks == [0] * 18 + [1]
    sizes = [len(request.puzzle.examples) for request in proposer.asked_for()]
    assert sizes[:8] == [2, 6, 6, 6, 12, 12, 12, 20]  # a demand for a rewrite earns no batch


async def test_kinds_that_never_come_hold_back_three_promotions():
    task = function_task(abs, NUMBERS, held_out=[77])
    result = await run(
        "paper-active", task, Scripted([solve("x")], counting(100)), oracle=abs, coverage_gate=True
    )
    assert result.streaks == [0, 0, 0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(("share", "first_counts"), [(0.0, [1, 2, 3]), (0.25, [2, 3, 4])])
async def test_rea_is_all_five(share, first_counts):
    proposer = Scripted([solve("abs(x)")], [[9999] * (1 + bool(share)), fresh_inputs])
    task = function_task(abs, NUMBERS, held_out=[77])
    result = await run("paper-active", task, proposer, oracle=abs, rea=True, random_share=share)
    assert {each.subject for each in result.of(Decided)} >= {"memorisation", "complexity", "coverage"}
    assert not result.decisions("proposal")[0].accepted
    assert [request.count for request in proposer.asked_for(InputRequest)][1:4] == first_counts


async def test_on_the_benchmark_only_the_domain_check_reveals_the_range_and_any_length_will_do():
    task = function_task(sum, lists(integers(0, 9), 3, 10), held_out=[[1, 2, 3]], rule="io2code")
    for checked in (False, True):
        proposer = Scripted([solve("sum(x)")], [[[], [4]]])
        result = await run("paper-active", task, proposer, oracle=sum, iterations=1, domain_check=checked)
        assert proposer.asked_for(InputRequest)[0].reveal_range is checked
        assert result.decisions("proposal")[0].accepted


async def test_the_search_is_handed_the_missing_kinds():
    search = Scripted(simplest_that_fits("x", "abs(x)"), counting())
    task = function_task(abs, NUMBERS, held_out=[-77])
    result = await run("paper-active", task, search, search=search, oracle=abs, coverage_gate=True)
    assert result.verdict.solved
    assert result.decisions("coverage")[1].accepted


POINT = lists(integers(-20, 20), 2, 2)
LENGTHS = ["a list of 1 to 3 items", "a list of 4 to 7 items", "a list of 8 or more items"]


@pytest.mark.parametrize(
    ("schema", "kinds"),
    [
        (integers(0, 20), ["a zero", "a number from 1 to 9", "a number from 10 to 99"]),
        (LISTS, [*LENGTHS, "an empty list", "a repeated value", "a zero", "a negative number"]),
        (lists({"type": "number", "minimum": 0, "maximum": 1}, 3, 10), LENGTHS),
        (lists(lists(integers(0, 1), 3, 10), 2, 2), [*LENGTHS, "a repeated value", "a zero"]),
        (
            lists(integers(2, 9), 2, 2),
            ["two equal numbers", "the first number larger", "the second number larger"],
        ),
        (lists(POINT, 3, 3), ["3 to 5 points", "a repeated point"]),
        (
            strings("a-z", 0, 5),
            ["a string of up to 3 characters", "a string of 4 to 7 characters", "a repeated character"],
        ),
        (
            {
                "type": "object",
                "properties": {"n": integers(0, 0), "z": {"enum": ["a"]}},
                "required": ["n", "z"],
            },
            ["n: a zero", 'z: the value "a"'],
        ),
    ],
)
def test_only_kinds_that_the_domain_holds_are_required(schema, kinds):
    coverage = Coverage(schema)
    assert coverage.missing([]) == tuple(sorted(kinds))
    assert coverage.missing([None, "", {}, [None, [None]], *coverage.witnesses.values()]) == ()


async def test_the_kinds_handed_to_the_search_avoid_held_out_inputs():
    schema = integers(1, 99)
    task = function_task(abs, schema, held_out=[Coverage(schema).witnesses["a number from 10 to 99"]])
    search = Scripted([solve("x")], counting())
    result = await run(
        "paper-active", task, search, search=search, oracle=abs, coverage_gate=True, iterations=1
    )
    assert [query.source for query in result.of(OracleQueried)] == ["coverage"] * 2
    assert result.verdict.held_out_seen == 0
