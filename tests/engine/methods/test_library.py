import asyncio
import re

import pytest

from engine.candidates import Helper
from engine.events.progress import LibraryExtended, LibraryInherited
from engine.methods.shared.linking import link
from engine.proposers.requests import Abstraction
from tests.support.model_server import ModelServer, program
from tests.support.runs import events_of, grid_task, plan_of, run_plan
from tests.support.scripted import Scripted, run, transform

TASK = grid_task(lambda grid: [row[::-1] for row in grid[::-1]], [[[n, 0, 9], [0, 8, 0]] for n in (1, 2, 3)])
NEAR = transform("grid[::-1]")
FLIP = Helper(name="flip", source="def flip(items):\n    return items[::-1]\n")
TURN = Helper(name="turn", source="def turn(grid):\n    return flip([flip(row) for row in grid])\n")


def offering(helpers, rewritten):
    return lambda request: Abstraction(helpers=helpers, rewritten={request.programs[0].id: rewritten})


def call(source, entry, value):
    namespace = {}
    exec(source, namespace)
    return namespace[entry](value)


async def test_a_helper_is_offered_to_the_next_generation_and_the_program_stands_alone():
    later = transform("flip([flip(row) for row in grid])")
    proposer = Scripted([[NEAR], [later]], abstraction=offering([FLIP], transform("flip(grid)")))
    result = await run("library", TASK, proposer)
    second = proposer.asked_for()[1]
    assert second.library == (FLIP,)
    assert "return flip(grid)" in second.parents[0].source
    assert [event.helpers for event in result.of(LibraryExtended)] == [(FLIP,)]
    assert result.verdict.solved
    assert call(result.program, "transform", [[1, 2]]) == [[2, 1]]


@pytest.mark.parametrize(
    ("rewritten", "reason"),
    [
        (transform("flip(flip(grid))"), "behaves differently"),
        (
            transform("flip(grid) if grid[0][0] < 3 else grid"),
            "behaves differently",
        ),  # on the test input alone
        (NEAR, "no rewritten program calls it"),
        ("def transform(:", "no rewritten program calls it"),
    ],
)
async def test_a_helper_is_kept_only_if_the_rewritten_programs_behave_the_same(rewritten, reason):
    proposer = Scripted([[NEAR]], abstraction=offering([FLIP], rewritten))
    result = await run("library", TASK, proposer, generations=2)
    assert not result.of(LibraryExtended)
    assert reason in result.decisions("helper")[0].reason
    second = proposer.asked_for()[1]
    assert (second.library, second.parents[0].source) == ((), NEAR)


async def test_a_new_helper_carries_those_that_it_calls():
    solved = transform("[row[::-1] for row in grid[::-1]]")
    proposer = Scripted([[solved]], abstraction=offering([TURN], transform("turn(grid)")))
    result = await run("library", TASK, proposer, helpers=[FLIP])
    ((helper,),) = (event.helpers for event in result.of(LibraryExtended))
    assert call(helper.source, "turn", [[1, 2]]) == [[2, 1]]


async def test_the_first_to_take_a_name_keeps_it_and_the_oldest_give_way():
    other, rival = (Helper(name=name, source=f"def {name}(x): pass") for name in ("other", "flip"))
    proposer = Scripted([NEAR])
    await run("library", TASK, proposer, helpers=[other, FLIP, rival, TURN], library_size=2, generations=1)
    assert proposer.requests[0].library == (FLIP, TURN)


@pytest.mark.parametrize(
    "source",
    [
        "from __future__ import annotations\nimport math; SIGN = 1\n" + transform("turn(grid)"),
        "import functools\n# Why.\n@functools.partial\n" + transform("turn(grid)"),
        "def rotate(grid):\n    return turn(grid)",
        "def transform(grid):\r\n    text = '\x0c\u2028'\r\n    return (lambda: turn(grid))()\r\n",
        FLIP.source + transform("turn(grid)"),
    ],
)
def test_linking_gives_a_program_that_runs_and_defines_nothing_twice(source):
    linked = link(source, [TURN, FLIP], "transform")
    assert call(linked, "transform", [[1, 2], [3, 4]]) == [[4, 3], [2, 1]]
    assert linked.count("def flip") == 1
    assert ("# Why." in linked) is ("# Why." in source)


@pytest.mark.parametrize(
    "source",
    [NEAR, "def transform(flip): return flip", "def flip(g): return g\ntransform = flip", "flip(", "\0"],
)
def test_linking_leaves_alone_what_needs_no_helper(source):
    assert link(source, [TURN, FLIP], "transform") == source


async def test_timing_and_concurrency_change_nothing(tmp_path):
    tasks = [grid_task(lambda grid, n=n: [[n]], [[[0]], [[9]], [[8]]], id=f"t{n}") for n in range(1, 7)]

    async def outcome(name, concurrency, delay):
        async def reply(call):
            if drawn_from := re.search(r"# Program 1.*?return \[\[(\d)\]\]", call.prompt, re.S):
                n = int(drawn_from[1])
                await asyncio.sleep(delay(n))
                helper = f"def only_{n % 4}():\n    return [[{n}]]"  # some tasks compete for a name
                caller = transform(f"only_{n % 4}()")
                body = f'<program number="1">\n```python\n{caller}```\n</program>'
                return f"<helpers>\n```python\n{helper}\n```\n</helpers>\n{body}"
            colour = re.search(r"\[([1-6])\]", call.prompt)[1]
            return program(transform(f"[[{colour}]]"))

        settings = {"name": name, "concurrency": concurrency, "population": 1, "wave_size": 2}
        with ModelServer(reply) as server:
            plan = plan_of(tasks, methods=["library"], model="scripted", base_url=server.url, **settings)
            document = await run_plan(tmp_path / "runs.db", plan)
        inherited = await events_of(tmp_path / "runs.db", name, types=[LibraryInherited])
        return (
            [(job["solved"], job["programs"]) for job in document["jobs"]],
            {record.job: record.event.helpers for record in inherited},
            sorted(call.prompt for call in server.calls),
        )

    one_by_one = await outcome("a", 1, lambda n: 0)
    assert await outcome("b", 6, lambda n: 0.04 * (6 - n)) == one_by_one
    assert sorted(map(len, one_by_one[1].values()))[:4] == [0, 0, 2, 2]


async def test_only_a_job_with_heirs_pays_for_a_last_abstraction(tmp_path):
    tasks = [TASK.model_copy(update={"id": name}) for name in "ab"]
    with ModelServer([program(NEAR)]) as server:
        shape = {"generations": 2, "population": 1, "wave_size": 1}
        document = await run_plan(
            tmp_path / "runs.db", plan_of(tasks, methods=["library"], **shape, **server.settings)
        )
    assert sorted(job["model_calls"] for job in document["jobs"]) == [3, 4]
