"""Requests put into words. The words are in templates/; what they may draw on is chosen here."""

from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine import domain
from engine.candidates import Candidate, Trial
from engine.model.messages import Picture, Prompt
from engine.proposers import showing
from engine.proposers.briefing import hides_range
from engine.proposers.requests import AbstractionRequest, InputRequest, ProposalRequest
from engine.puzzle import Example, Puzzle
from engine.settings import Settings
from engine.values import COLOURS, Json, raised_type, storable

FAILURES_SHOWN = 10
LATEST_EXAMPLES = 12  # for choosing inputs
EXAMPLES_SHOWN = 200  # of a long table; feedback brings up the others where a program gets them wrong


@dataclass(frozen=True)
class Report:
    """A parent, and as much of how it did as a model may know."""

    candidate: Candidate
    tried: int
    failures: list[tuple[int, Example, Trial]]  # by the example's number
    answers: list[tuple[Json, bool | None]]  # for each test input: the grid, and whether it was right

    @property
    def passes(self) -> bool:
        return bool(self.tried) and not self.failures


class Prompts:
    def __init__(self, settings: Settings, modules: tuple[str, ...]) -> None:
        forms = set(settings.grid_form)
        self._peek = settings.peek
        self._shared = {
            "forms": forms | {"lists"} if forms == {"changes"} else forms,
            "terse": settings.terse,
            "modules": sorted(modules),
        }
        self._draws = "image" in forms

    def proposal(self, request: ProposalRequest, *, with_tools: bool = False, slot: int = 1) -> Prompt:
        puzzle = request.puzzle
        shows_tests = not self._shared["terse"] or request.want != "program"
        text = self._render(
            "proposal",
            request=request,
            puzzle=puzzle,
            reports=[self._report(parent, puzzle) for parent in request.parents],
            with_tools=with_tools,
            slot=slot,
            shows_tests=shows_tests,
            hint=domain.describe(puzzle.domain, ranges=not hides_range(puzzle)) if puzzle.domain else "",
            raises=any(raised_type(example.output) for example in puzzle.examples),
        )
        return Prompt(
            text=text,
            pictures=_pictures(puzzle, shows_tests) if self._draws and puzzle.kind == "grid" else (),
            aside="" if request.want == "answer" else self._render("modules"),
        )

    def inputs(self, request: InputRequest) -> Prompt:
        schema = request.puzzle.domain
        hint = domain.describe(schema, ranges=request.reveal_range) if schema is not None else "a JSON value"
        examples = request.puzzle.examples[-LATEST_EXAMPLES:]
        return Prompt(text=self._render("inputs", request=request, hint=hint, examples=examples))

    def abstraction(self, request: AbstractionRequest) -> Prompt:
        return Prompt(text=self._render("abstraction", request=request, puzzle=request.puzzle))

    def last_step(self) -> Prompt:
        return Prompt(text=self._render("last_step"))

    def _report(self, parent: Candidate, puzzle: Puzzle) -> Report:
        if parent.source is not None:
            tried = list(zip(puzzle.examples, parent.trials))
            failures = [
                (n, example, trial) for n, (example, trial) in enumerate(tried, 1) if not trial.passed
            ]
            return Report(parent, len(tried), failures, [])
        verdicts: list[bool | None] = [trial.passed for trial in parent.trials]
        unmarked: list[bool | None] = [None] * (len(puzzle.test_inputs) - len(verdicts))
        verdicts = verdicts + unmarked if self._peek else unmarked + verdicts  # a withheld example is last
        # A right answer is the hidden output itself, so it is not repeated.
        answers = [(None if right else grid, right) for grid, right in zip(parent.answers or (), verdicts)]
        return Report(parent, 0, [], answers)

    def _render(self, name: str, **values: object) -> str:
        return storable(_templates().get_template(f"{name}.jinja").render(**self._shared, **values).strip())


def _pictures(puzzle: Puzzle, with_tests: bool) -> tuple[Picture, ...]:
    shown = [
        Picture(caption=f"Example {number} {side}", grid=grid)
        for number, example in enumerate(puzzle.examples, 1)
        for side, grid in (("input", example.input), ("output", example.output))
    ]
    tests = [Picture(caption=f"Test input {n}", grid=grid) for n, grid in enumerate(puzzle.test_inputs, 1)]
    return (*shown, *(tests if with_tests else ()))


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {
        "show": showing,
        "colours": list(COLOURS),
        "failures_shown": FAILURES_SHOWN,
        "examples_shown": EXAMPLES_SHOWN,
    }
    return environment
