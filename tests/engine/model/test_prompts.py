"""What a prompt shows, and what it must not."""

import pytest

from engine.candidates import Candidate, Helper, Trial
from engine.model.prompts import Prompts
from engine.proposers.requests import AbstractionRequest, InputRequest, ProposalRequest
from engine.puzzle import Comparison, Example, Puzzle
from engine.settings import make_settings
from engine.values import raises
from tests.support.model_bench import GOOD, MIRROR, PUZZLE, bench_for

RIGHT = Trial(passed=True, closeness=1)
ECHO = Candidate(
    id="gen1/slot1",
    source="def transform(grid): return grid  # {{ 7 * 7 }}",
    reasoning="Nothing moves.",
    trials=[
        Trial(passed=False, closeness=0, error="KeyError: 5"),
        Trial(passed=False, closeness=1 / 3, output=[[3, 0, 7]]),
    ],
)
NUMBERS = Puzzle(
    kind="value",
    examples=[Example(input=n, output=raises("ValueError") if n == 1 else [n, None]) for n in range(15)],
    domain={"type": "integer", "minimum": -777, "maximum": 888},
)


def prompts(**settings):
    return Prompts(make_settings(settings), ("numpy",))


def shown(settings=None, **fields):
    return prompts(**settings or {}).proposal(ProposalRequest(**{"puzzle": PUZZLE, **fields})).whole


def test_grid_forms():
    assert "[[3,0,0]]" in shown() and "3 0 0" not in shown()
    assert "3 0 0" in (text := shown({"grid_form": ["text"]})) and "[[3" not in text
    assert "3>0 . 0>3" in (text := shown({"grid_form": ["changes"]})) and "[[3,0,0]]" in text
    assert "[[3" not in (text := shown({"grid_form": ["image"]})) and "3 is green" in text


def test_a_parent_comes_with_its_results_and_stays_text():
    text = shown(parents=[ECHO], advice=["Too long."], library=[Helper(name="f", source="def f(): ...")])
    for part in (
        "{{ 7 * 7 }}",
        "Nothing moves.",
        "0 of 2",
        "KeyError: 5",
        "2 of 3 cells are wrong; its rows are 307",
        "Too long.",
    ):
        assert part in text
    assert "def f(): ..." in text
    assert text.startswith(shown().partition("# Your task")[0])  # so that a provider can cache it


def test_near_misses_are_all_placed_and_of_wild_ones_the_nearest():
    blank = [[0] * 9 for _ in range(14)]  # too large to be shown whole
    puzzle = PUZZLE.model_copy(update={"examples": (Example(input=[[1]], output=blank),) * 3})

    def placed(*wrong_cells):
        grids = [
            [[(r + c) % 4 + 1 if 9 * r + c < n else 0 for c in range(9)] for r in range(14)]
            for n in wrong_cells
        ]
        trials = [Trial(passed=False, closeness=1 - n / 126, output=g) for n, g in zip(wrong_cells, grids)]
        text = shown(puzzle=puzzle, parents=[ECHO.model_copy(update={"trials": trials})])
        assert all(f"{n} of 126 cells" in text for n in wrong_cells)
        return ["should be" in line for line in text.splitlines() if line.startswith("- Example")]

    assert placed(2, 1, 2) == [True, True, True]
    assert placed(80, 40, 60) == [False, True, False]


def test_terse_feeds_back_code_alone():
    text = shown({"terse": True}, parents=[ECHO])
    assert ECHO.source in text
    assert not any(part in text for part in ("Nothing moves.", "KeyError", "[[3, 0, 7]]", "<reasoning>"))


def test_a_direct_answer_learns_only_right_or_wrong():
    puzzle = PUZZLE.model_copy(update={"test_inputs": ([[4, 5]], [[6, 7]])})

    def after(trials, **settings):
        parent = Candidate(id="a", answers=[[[8, 8]], [[7, 6]]], trials=trials)
        return shown({"grid_form": ["changes"], **settings}, puzzle=puzzle, want="answer", parents=[parent])

    near, far = (Trial(passed=False, closeness=closeness, output=[[7, 6]]) for closeness in (0.5, 0))
    assert after([near]) == after([far])
    assert "input 2 was wrong:\n[[7,6]]" in after([near])
    assert "input 2 was right" in after([RIGHT]) and "[[7,6]]" not in after([RIGHT])
    assert "input 1 was right" in after([RIGHT, far], peek=True)


def test_a_trial_beyond_the_examples_on_show_is_left_out():
    hidden = Trial(passed=False, closeness=0.5, output=[[9, 9]], error="secret")
    longer = ECHO.model_copy(update={"trials": (*ECHO.trials, hidden)})
    assert shown(parents=[longer]) == shown(parents=[ECHO])


def test_values_are_shown_as_python_with_at_most_ten_failures():
    parent = Candidate(id="a", source="x", trials=[Trial(passed=False, closeness=0, output="z" * 9000)] * 15)
    text = shown(puzzle=NUMBERS, parents=[parent])
    assert "0 -> [0, None]" in text and "1 -> raises ValueError" in text and "`solve(x)`" in text
    assert text.count("expected") == text.count("(cut short") == 10


def test_a_users_domain_is_shown_whole_and_the_benchmarks_without_its_range():
    assert "-777" in shown(puzzle=NUMBERS)
    assert "777" not in shown(puzzle=NUMBERS.model_copy(update={"comparison": Comparison(rule="io2code")}))


def test_a_parent_that_passes_is_not_said_to_go_wrong():
    passing = ECHO.model_copy(update={"trials": (RIGHT, RIGHT)})
    assert "goes wrong" in shown(parents=[ECHO], rivals=True)
    assert "give the program again" in shown(parents=[passing])
    assert "heed the remarks" in shown(parents=[passing], advice=["Too long."])


def test_terse_sends_no_picture_of_a_test_input_that_it_leaves_out():
    for want, pictures in [("program", 4), ("answer", 5)]:
        request = ProposalRequest(puzzle=PUZZLE, want=want)
        assert len(prompts(terse=True, grid_form=["image"]).proposal(request).pictures) == pictures


async def test_each_rival_is_asked_for_another_rule():
    async with bench_for([GOOD]) as bench:
        await bench.propose(count=3, rivals=True)
    assert len({call.prompt for call in bench.server.calls}) == 3


def test_the_range_of_inputs_is_shown_only_if_it_may_be():
    def asking(**fields):
        return (
            prompts()
            .inputs(InputRequest(puzzle=NUMBERS, count=4, used=[-5, 14], wanted=["a zero"], **fields))
            .text
        )

    assert "-777" in asking() and "777" not in asking(reveal_range=False)
    assert asking().count(" -> ") == 12 and "\n14\n" not in asking()
    assert all(part in asking(programs=[ECHO]) for part in ("exactly 4", "\n-5\n", "a zero", ECHO.source))


async def test_inputs_and_helpers_come_from_one_call_each():
    helpers = "<helpers>\ndef same(g): return g\n</helpers><program 1>\ndef transform(g): return same(g)"
    async with bench_for(['{"inputs": [1, 1, "x"]}', helpers]) as bench:
        inputs = await bench.proposer.choose_inputs("batch1", InputRequest(puzzle=NUMBERS, count=2))
        found = await bench.proposer.abstract("gen1", AbstractionRequest(puzzle=PUZZLE, programs=[ECHO]))
    assert inputs == [1, 1, "x"]
    assert ECHO.source in bench.server.calls[1].prompt
    assert [helper.name for helper in found.helpers] == ["same"]
    assert found.rewritten == {ECHO.id: "def transform(g): return same(g)\n"}


def test_one_huge_value_is_cut_wherever_it_would_stand():
    huge = "x" * 100_000
    examples = (*NUMBERS.examples[:5], Example(input=huge, output=huge))
    puzzle = NUMBERS.model_copy(update={"examples": examples})
    parent = Candidate(
        id="a", source="x", trials=[*[RIGHT] * 5, Trial(passed=False, closeness=0, error=huge)]
    )
    assert len(shown(puzzle=puzzle, parents=[parent])) < len(shown(puzzle=NUMBERS)) + 2500
    assert len(prompts().inputs(InputRequest(puzzle=puzzle, count=1, used=[1, 2, huge])).text) < 2500


def test_long_values_that_are_the_rule_stay_whole_and_fewer_are_shown():
    examples = [Example(input=f"{n:04}" * 500, output=n) for n in range(300)]
    text = shown(puzzle=Puzzle(kind="value", examples=examples))
    assert "cut short" not in text and len(text) < 60_000 and "more are not shown" in text
    assert "'0000" in text and "'02" in text


def test_nothing_is_printed_twice():
    flip = Helper(name="flip", source="def flip(g):\n    return g[::-1]\n")
    turn = Helper(name="turn", source=flip.source + "\n\ndef turn(g):\n    return flip(g)\n")
    parent = ECHO.model_copy(update={"source": flip.source + "\n\ndef transform(g):\n    return flip(g)\n"})
    text = shown(parents=[parent, parent, ECHO], library=[flip, turn])
    assert [text.count(part) for part in ("def flip", "return flip(g)", "KeyError", "## Attempt")] == [
        1,
        2,
        1,
        2,
    ]


def test_a_stuck_line_never_gets_the_same_prompt_twice():
    texts = [shown(parents=[ECHO], tried=[ECHO] * times) for times in (2, 3)]
    assert texts[0] != texts[1] and "3 times: the very results that are shown above" in texts[1]


def test_a_stuck_line_is_told_the_other_ideas_and_its_parents_only_once():
    other = ECHO.model_copy(update={"explanation": "Turn it.", "trials": (RIGHT, ECHO.trials[1])})
    text = shown(parents=[ECHO], tried=[other, other, ECHO])
    assert "2 times, passing 1: Turn it." in text and text.count("Nothing moves.") == 1


def test_a_models_comments_are_left_out_unless_an_error_counts_lines():
    source = 'def transform(grid):\n    # Keep it.\n\n    return grid or """\n\n# text\n"""  # as it is\n'
    crashed = ECHO.model_copy(update={"source": source, "call": "gen1/slot1/call1"})
    wrong = crashed.model_copy(update={"trials": (RIGHT, ECHO.trials[1])})
    assert source.replace("    # Keep it.\n\n", "") in shown(parents=[wrong])
    assert source in shown(parents=[crashed])
    assert source in shown(parents=[wrong.model_copy(update={"call": None})])


def test_a_prompt_states_the_time_limit_and_a_persons_hint():
    for want in ("program", "answer", "either"):
        assert "Mind the corners." in shown(want=want, advice=["Mind the corners."], session=True)
    assert "within 0.01" in shown(
        puzzle=NUMBERS.model_copy(update={"comparison": Comparison(tolerance=0.01)})
    )
    assert "2.5 seconds" in shown({"timeout": 2.5})


async def test_a_reply_without_reasoning_is_fed_back_by_its_rule():
    async with bench_for([f"<rule>Mirror\nit.</rule>\n```python\n{MIRROR}```"]) as bench:
        [proposal] = await bench.propose()
    assert "Its idea: Mirror it." in shown(parents=[Candidate(**dict(proposal), id="a")])


@pytest.mark.parametrize("model", ["claude-x", "gpt-6"])
async def test_the_puzzle_alone_is_marked_for_caching_and_only_if_it_comes_again(wire, model):
    async with bench_for([GOOD], wire=wire, model=model) as bench:
        await bench.propose(generations=2)
        await bench.propose("gen2", generations=2, parents=[ECHO])
        await bench.propose("alone")
    (first, rest), (second, _), alone = (call.items[0]["content"] for call in bench.server.calls)
    assert first == second and first["text"].endswith("[[4,5]]") and len(first) == 3 > len(rest)
    assert first["text"] + rest["text"] == alone
