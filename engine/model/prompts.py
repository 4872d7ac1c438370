"""Requests put into words. The words are in templates/; what they may draw on is chosen here."""

from engine import domain
from engine.model import parents
from engine.model.messages import Picture, Prompt
from engine.model.templating import templates
from engine.proposers import showing
from engine.proposers.briefing import hides_range
from engine.proposers.requests import AbstractionRequest, InputRequest, ProposalRequest
from engine.puzzle import Puzzle
from engine.settings import Settings
from engine.values import raised_type

LATEST_EXAMPLES = 12  # for choosing inputs
LATEST_INPUTS = 200


class Prompts:
    def __init__(self, settings: Settings, modules: tuple[str, ...]) -> None:
        forms = set(settings.grid_form)
        self._templates = templates(tuple(settings.prompts.texts.items()) if settings.prompts else ())
        self._peek, self._terse, self._draws = settings.peek, settings.terse, "image" in forms
        self._shared = {
            "forms": forms | {"lists"} if forms == {"changes"} else forms,
            "terse": settings.terse,
            "modules": sorted(modules),
            "seconds": f"{settings.timeout:g}",
        }
        self._latest_puzzle: tuple[Puzzle, bool, str] | None = None

    def proposal(self, request: ProposalRequest, *, with_tools: bool = False, slot: int = 1) -> Prompt:
        puzzle = request.puzzle
        shows_tests = not self._terse or request.want != "program"
        statement = self._statement(puzzle, shows_tests)
        text = self._render(
            "proposal",
            request=request,
            puzzle=puzzle,
            statement=statement,
            library=parents.library_code(request.library),
            reports=parents.reports(request.parents, puzzle, request.library, peek=self._peek),
            tried=parents.tried(request.tried, request.parents),
            with_tools=with_tools,
            slot=slot,
        )
        return Prompt(
            text=text,
            pictures=_pictures(puzzle, shows_tests) if self._draws and puzzle.kind == "grid" else (),
            aside="" if request.want == "answer" else self._render("modules"),
            shared=text.find(statement) + len(statement)
            if request.generations > 1 and statement in text
            else 0,
            entry="" if request.want == "answer" else puzzle.entry,
        )

    def inputs(self, request: InputRequest) -> Prompt:
        latest = request.puzzle.examples[-LATEST_EXAMPLES:]
        shown = [example.input for example in latest]
        others = [value for value in request.used[-LATEST_INPUTS:] if value not in shown]
        text = self._render(
            "inputs",
            request=request,
            hint=_domain(request.puzzle, ranges=request.reveal_range) or "a JSON value",
            examples=showing.example_lines(latest, showing.as_json),
            used=showing.bounded([*map(showing.as_json, others)]),
            programs=[parents.own_code(each.source, ()) for each in request.programs if each.source],
        )
        return Prompt(text=text)

    def abstraction(self, request: AbstractionRequest) -> Prompt:
        text = self._render(
            "abstraction",
            puzzle=request.puzzle,
            library=parents.library_code(request.library),
            programs=[parents.own_code(each.source or "", request.library) for each in request.programs],
        )
        return Prompt(text=text)

    def last_step(self) -> Prompt:
        return Prompt(text=self._render("last_step"))

    def _statement(self, puzzle: Puzzle, shows_tests: bool) -> str:
        """The puzzle in words, which most of a job's prompts have in common."""
        if self._latest_puzzle is None or self._latest_puzzle[:2] != (puzzle, shows_tests):
            text = self._render(
                f"{puzzle.kind}_puzzle",
                puzzle=puzzle,
                shows_tests=shows_tests,
                hint=_domain(puzzle, ranges=not hides_range(puzzle)),
                examples=showing.example_lines(puzzle.examples) if puzzle.kind == "value" else [],
                raises=any(raised_type(example.output) for example in puzzle.examples),
            )
            self._latest_puzzle = puzzle, shows_tests, text
        return self._latest_puzzle[2]

    def _render(self, name: str, **values: object) -> str:
        return self._templates.render(f"{name}.jinja", self._shared | values)


def _domain(puzzle: Puzzle, *, ranges: bool) -> str:
    return "" if puzzle.domain is None else showing.shortened(domain.describe(puzzle.domain, ranges=ranges))


def _pictures(puzzle: Puzzle, with_tests: bool) -> tuple[Picture, ...]:
    shown = [
        Picture(caption=f"Example {number} {side}", grid=grid)
        for number, example in enumerate(puzzle.examples, 1)
        for side, grid in (("input", example.input), ("output", example.output))
    ]
    tests = [Picture(caption=f"Test input {n}", grid=grid) for n, grid in enumerate(puzzle.test_inputs, 1)]
    return (*shown, *(tests if with_tests else ()))
