"""Replies as models really write them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.candidates import Candidate
from engine.model.messages import Reply
from engine.model.reading.code import find_program
from engine.model.reading.grids import find_grids
from engine.model.reading.replies import read_abstraction, read_proposal
from engine.model.reading.thoughts import split_thoughts
from engine.model.reading.values import find_inputs
from engine.proposers.requests import ProposalRequest
from tests.support.model_bench import PUZZLE

CODE = "def solve(x):\n    # Twice.\n    return 2 * x\n"
DRAFT = "def solve(x):\n    return x\n"
seeded = settings(derandomize=True, deadline=None, max_examples=100)


@pytest.mark.parametrize(
    "reply",
    [
        f"```python\n{CODE}```",
        f"Here it is: ```Python\n{CODE}```\nThat is all.",
        f"```\n{CODE.rstrip()}```",
        f"~~~py\n{CODE}~~~",
        f"````python\n{CODE}````",
        f"```python\n{CODE}",
        f"```python\n{CODE}```".replace("\n", "\r\n"),
        "1. Like so:\n   ```python\n   def solve(x):\n       # Twice.\n       return 2 * x\n   ```",
        CODE,
        f"The rule doubles.\n\n{CODE}\nThis isn't hard.",
        f"<code>\n{CODE}</code>",
        f"```python\n{DRAFT}```\nNo, rather:\n```python\n{CODE}```",
        f"```python\n{DRAFT}\n```python\n{CODE}```",
        f"```\n[[1, 2]]\n```\n```python\n{CODE}```\nUse:\n```python\nprint(solve(3))\n```\n```\n6\n```",
        f"```python\n{CODE}```\n<reasoning>\n```python\n{DRAFT}```\n</reasoning>",
        f"<reasoning>\nAn unclosed ```\n</reasoning>\n```python\n{CODE}```",
        f"<reasoning>\nIt doubles.\n```python\n{CODE}```",
        f"<reasoning>\n```python\n{CODE}```\n</reasoning>",
        f"```python\n{CODE}\nx = 3\ny = solve(x)\nfor line in y:\n    print(line)\nassert solve(1) == 3\n```",
        f"```python\n{CODE}\nif __name__ == '__main__':\n    print(solve(int(input())))\n```",
        f"```python\n{CODE}```\nOr:\n```python\ndef solve(x):\n    return (x +",
    ],
)
def test_the_program_is_found(reply):
    assert find_program(reply, "solve") == CODE


@pytest.mark.parametrize(
    "reply",
    [
        "```python\nimport math\nK = 2\ndef twice(x): return K * math.floor(x)\n```\n"
        "```python\ndef solve(x): return twice(x)\n```",
        "```python\ndef solve(x): return twice(x)\n```\nwhere\n```python\ndef twice(x): return 2 * x\n```",
        "```python\ndef solve(x): return T[x]\nT = {}\nfor n in range(9):\n    T[n] = 2 * n\nsolve(99)\n```",
        "```python\ndef solve(x, k=None): return x * K\nBASE = 1\nK = BASE + 1; print(1 / 0)\n```",
        "```python\ndef twice(x): return 2 * x\nsolve = twice\n```",
        "```python\nsolve = lambda x: 2 * x\n```",
        "```python\ndef solve(x): return 2 * x\ndef main(): 1 / 0\nmain()\n```",
        "```python\nimport os\ndef solve(x): return 2 * x\nos.unknown()\n```",
        "```python\ndef solve(x): return [v for v in range(9)][2 * x] * k\nk = 1\n```",
        "import math\n\nK = 2\n\ndef solve(x):\n    return K * math.floor(x)\n\nIt works.",
    ],
)
def test_the_program_keeps_all_that_it_needs(reply):
    namespace = {}
    exec(find_program(reply, "solve"), namespace)
    assert namespace["solve"](3) == 6


def test_another_name_a_syntax_error_and_no_program():
    assert (
        find_program("```python\ndef f(x):\n    return x\nf(1)\n```", "solve") == "def f(x):\n    return x\n"
    )
    assert (
        find_program("```python\ndef solve(x)\n    return x\n```", "solve") == "def solve(x)\n    return x\n"
    )
    assert find_program("I define no function.\n```\n1 2\n```", "solve") is None


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("<think>a</think>\nb", ("b", "a")),
        ("a\n</think>\n\nb", ("b", "a")),
        ("\n<thinking>a", ("", "a")),
        ("x = '<think>' + y", ("x = '<think>' + y", "")),
        ("x = '</think>' + y", ("x = '</think>' + y", "")),
    ],
)
def test_thinking_is_set_apart(text, parts):
    assert split_thoughts(text) == parts


@pytest.mark.parametrize(
    "reply",
    [
        "<output>[[1, 2], [0, 3]]</output>",
        "<output>\n```json\n[\n  [1, 2], # top\n  [0, 3],\n]\n```\n</output>",
        "<output>\n1 2\n0 3\n</output>",
        "<OUTPUT index=1>12\n03</OUTPUT>",
        "<output>\n[1, 2]\n[0, 3]\n",
        "<output>[[9]]</output> No: <output>1,2\r\n0,3</output>",
        "<reasoning>[[9]]</reasoning> From [[8]] comes\n```\n[[1 2]\n [0 3]]\n```",
        "The answer is\n\n12\n03\n\nfor 2 reasons.",
        "\\boxed{[[1,2],[0,3]]}",
    ],
)
def test_the_grid_is_found(reply):
    assert find_grids(reply, 1) == [[[1, 2], [0, 3]]]


def test_a_bad_grid_keeps_its_place_and_missing_ones_are_the_last():
    def answers(text):
        request = ProposalRequest(
            puzzle=PUZZLE.model_copy(update={"test_inputs": [[[0]]] * 2}), want="answer"
        )
        return read_proposal(Reply(text=text), request, "call").answers

    assert answers("<output>[[1], [2, 3]]</output><output>[[4]]</output>") == (None, [[4]])
    assert answers("<output>[[10]]</output><output>[[4]]</output>") == (None, [[4]])
    assert answers("<output>[[3]]\n\n[[4]]</output>") == ([[3]], [[4]])
    assert answers("<output>[[3]]</output>") == ([[3]], None)
    assert answers("<output>unsure</output>") is None


def test_either_takes_what_the_reply_concludes_with():
    def read(text):
        return read_proposal(Reply(text=text), ProposalRequest(puzzle=PUZZLE, want="either"), "call")

    code = "```python\ndef transform(grid): return [[1]]\n```"
    assert read(f"<reasoning>\n{code}\n</reasoning><output>[[2]]</output>").answers == ([[2]],)
    assert read(f"<reasoning>[[2]]</reasoning>\n{code}").source
    assert "no program or grid" in read("Unsure.").problem


@seeded
@given(st.data(), st.integers(1, 6), st.sampled_from([None, "", " ", ", "]), st.booleans())
def test_any_grid_is_read_back_in_any_form(data, width, separator, tagged):
    row = st.lists(st.integers(0, 9), min_size=width, max_size=width)
    grid = data.draw(st.lists(row, min_size=1, max_size=6))
    text = json.dumps(grid) if separator is None else "\n".join(separator.join(map(str, r)) for r in grid)
    assert find_grids(f"<output>{text}</output>" if tagged else f"So:\n{text}\nDone.", 1) == [grid]


@pytest.mark.parametrize(
    ("reply", "inputs"),
    [
        ('{"inputs": [[1, 2], "a]#", null]}', [[1, 2], "a]#", None]),
        ('Not {"inputs": [0]} but\n```json\n{"inputs": [\n1, // it\'s one\n2,\n]}\n```', [1, 2]),
        ("inputs = [(1, 2), True]", [[1, 2], True]),
        ("```\n[3, 3]\n```", [3, 3]),
        ('{"inputs": [1, NaN]}', []),
        ('{"inputs": [1, 2', []),
        ('{"inputs": ' + "[" * 5000 + "]" * 5000 + "}", []),
        ("I would try [1] first.", []),
    ],
    ids=range(8),
)
def test_inputs_are_read_unfiltered(reply, inputs):
    assert find_inputs(reply) == inputs


def test_helpers_carry_their_imports_and_programs_keep_their_ids():
    text = (
        "<helpers>\n```python\nimport math\nimport os\nK = 2\n\ndef scale(x):\n    return K * math.floor(x)\n"
        "\ndef more(x):\n    return scale(x) + 1\n```\n</helpers>\n"
        '<program number="2">\n```python\ndef solve(x):\n    return more(x) * K\n```\n</program>\n'
        f'<program number="3">\n```python\n{CODE}```\n</program>'
    )
    found = read_abstraction(Reply(text=text), [Candidate(id="a"), Candidate(id="b")], "solve")
    assert {helper.name: helper.source for helper in found.helpers} == {
        "scale": "import math\n\nK = 2\n\ndef scale(x):\n    return K * math.floor(x)\n",
        "more": "def more(x):\n    return scale(x) + 1\n",
    }
    assert found.rewritten == {"b": "K = 2\n\ndef solve(x):\n    return more(x) * K\n"}


_PIECES = ["```", "python", "\n", "    ", "def transform(g):", "return g", "<output>", "</output>", "[", "]"]
_PIECES += [
    "1",
    ",",
    "<reasoning>",
    "</reasoning>",
    "inputs:",
    "<program 1>",
    "<helpers>",
    "\0",
    "'",
    ";",
    "\f",
]


@seeded
@given(st.lists(st.sampled_from(_PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_gives_a_proposal_or_a_reason(text):
    proposal = read_proposal(Reply(text=text), ProposalRequest(puzzle=PUZZLE, want="either"), "call")
    assert [bool(proposal.source), bool(proposal.answers), bool(proposal.problem)].count(True) == 1
    assert isinstance(find_inputs(text), list)
    assert set(read_abstraction(Reply(text=text), [Candidate(id="a")], "transform").rewritten) <= {"a"}
