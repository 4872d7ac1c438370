from app.view.job.steps import step_lines
from engine.candidates import Candidate
from engine.proposers.requests import ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.search.grids import propose


def shown(pairs):
    puzzle = Puzzle(kind="grid", examples=[Example(input=a, output=b) for a, b in pairs])
    best = Candidate(**dict(propose(ProposalRequest(puzzle=puzzle, generations=5), "quick")[0]), id="best")
    return ["".join(text for text, _ in line) for line in step_lines(puzzle, best, 100, 30, True)]


def test_a_program_of_two_steps_shows_the_picture_between_them():
    lines = shown([([[1, 2, 0]], [[0, 2, 4]]), ([[0, 1, 1, 2]], [[2, 4, 4, 0]]), ([[2, 0, 1]], [[4, 0, 2]])])
    assert any(line.split() == [*"120", *"021", *"024"] for line in lines)
    assert "2. Take the result, with blue turned yellow." in lines


def test_a_single_step_needs_no_pictures():
    assert shown([([[1, 2, 0]], [[0, 2, 1]]), ([[0, 1, 3, 2]], [[2, 3, 1, 0]])]) == []
