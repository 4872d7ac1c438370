"""Tries a user's templates on made-up requests, so that a slip in one is met before anything is spent."""

from itertools import product

from engine.candidates import Candidate, Helper, Trial
from engine.model.prompts import Prompts
from engine.proposers.requests import AbstractionRequest, InputRequest, ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.settings import Settings

_GRID = Puzzle(kind="grid", examples=(Example(input=[[1]], output=[[2]]),), test_inputs=([[3]],))
_FUNCTION = Puzzle(kind="value", examples=(Example(input=1, output=2),), domain={"type": "integer"})
_WRONG, _RIGHT = Trial(passed=False, closeness=0, output=[[0]]), Trial(passed=True, closeness=1)
_PROGRAMS = (
    Candidate(id="wrong", source="pass", explanation="A rule.", trials=(_WRONG,)),
    Candidate(id="right", source="...", trials=(_RIGHT,)),
)
_ANSWER = Candidate(id="answer", answers=([[0]],), trials=(_WRONG,))
_LIBRARY = (Helper(name="helper", source="def helper(): pass"),)


def rehearse(settings: Settings, kinds: set[str]) -> None:
    """Raises UserError. A template need only work on the `kinds` of task that the run has."""
    prompts = Prompts(settings, ("numpy",))
    prompts.last_step()
    for puzzle in (each for each in (_GRID, _FUNCTION) if each.kind in kinds):
        on_grids = puzzle.kind == "grid"
        earlier = (*_PROGRAMS, _ANSWER) if on_grids else _PROGRAMS
        later = {"tried": earlier, "library": _LIBRARY, "advice": ("A remark.",), "rivals": True}
        stages: list[dict[str, object]] = [
            {},
            {"session": True},
            {"parents": earlier, **later},
            {"parents": _PROGRAMS[1:]},
        ]
        for want, stage in product(("program", "answer", "either") if on_grids else ("program",), stages):
            request = ProposalRequest.model_validate({"puzzle": puzzle, "want": want, **stage})
            prompts.proposal(request)
            prompts.proposal(request, with_tools=True, slot=2)
        prompts.abstraction(AbstractionRequest(puzzle=puzzle, programs=_PROGRAMS, library=_LIBRARY))
    if _FUNCTION.kind in kinds:
        notes = ("A remark.",)
        prompts.inputs(
            InputRequest(puzzle=_FUNCTION, count=2, programs=_PROGRAMS, used=(1,), wanted=notes, advice=notes)
        )
