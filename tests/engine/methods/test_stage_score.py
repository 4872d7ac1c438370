import pytest

from engine.candidates import Candidate, Trial
from engine.methods.shared.stage_score import complexity, embedded_inputs, hard_coding, stage_score
from engine.puzzle import Example

EXAMPLES = [Example(input=[7, 8], output=15), Example(input="ab", output=1), Example(input=[9], output=9)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def f(x): return [y for y in map(lambda z: z, x) if y]", 0.0),
        ("def f(x):\n if x: return 1\n elif x: return 2 if x else 3", 0.09),
        ("def f(x):\n for y in x:\n  while y: pass\ndef g(): pass", 0.10),
        ("#" * 1200, 0.5),
        ("#" * 9000, 1.0),
        ("def f(:", 1.0),
        ("\0", 1.0),
    ],
)
def test_complexity(source, expected):
    assert complexity(source) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("f = [0, 1, 2, True, None]", 0.0),
        ("f = 15", 0.25),
        ("f = [15, 7, 8, 'ab', 100]", 0.8),
        (f"f = 0x{'f' * 5000}", 0.0),
        ("def f(:", 1.0),
    ],
    ids=["trivial", "one", "most", "huge", "unparsable"],
)
def test_hard_coding(source, expected):
    assert hard_coding(source, EXAMPLES) == pytest.approx(expected)


def test_the_stage_score_is_accuracy_less_a_tenth_of_each_and_never_negative():
    trials = [Trial(passed=True, closeness=1), Trial(passed=False, closeness=0.9)]
    program = Candidate(id="p", source="def f(x): return 15 if x else 0", trials=trials)
    assert stage_score(program, EXAMPLES) == pytest.approx(0.5 - 0.003 - 0.025)
    assert stage_score(program.model_copy(update={"trials": trials[1:]}), EXAMPLES) == 0


@pytest.mark.parametrize(
    ("source", "count"),
    [("f = {(7, 8): 15, 'ab': 1, (9,): 9}", 2), ("f = {7, 8}", 1), ("f = [7, x], b'ab', {(1,): 2}", 0)],
)
def test_embedded_inputs(source, count):
    assert embedded_inputs(source, EXAMPLES) == count
