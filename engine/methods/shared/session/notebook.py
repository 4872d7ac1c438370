"""The tools of `agent`: a session whose functions can be checked as they stand, and the built-in search."""

import ast
import textwrap

from engine import scoring
from engine.candidates import Candidate
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.session.cells import Session, helpers_described
from engine.methods.shared.tools import CODE, Workbench, is_plain, taking_code
from engine.proposers.requests import ProposalRequest, Tool
from engine.proposers.showing import shortened, size
from engine.puzzle import Example
from engine.syntax import spans
from engine.values import Json, is_grid

FRESH_INPUTS = 20  # drawn for a program that passes every known example
MOST_PAIRS = 2000
MOST_SEARCHES = 10  # in one conversation, since each may take a core for some seconds
LONGEST_FOUND = 1500  # characters of the search's program that a model reads


class Notebook(Workbench):
    def __init__(self, evidence: Evidence, turn: int) -> None:
        super().__init__(evidence, turn)
        self._on_grids = self._job.puzzle.kind == "grid"
        self._session = Session(evidence, with_grid_helpers=self._on_grids)
        self._searches = 0

    def tools(self, *, oracle: bool) -> list[Tool]:
        entry = self._job.puzzle.entry
        helpers = " Example 1 is at index 0. `test_inputs` holds the test grids. Ready for use:\n"
        check = (
            f"Run `code` in the session, if any, then try `{entry}` on the known examples and see where "
            "it is wrong. The functions, imports and constants that it uses are taken from the session."
        )
        if oracle:
            check += f" One that passes is then tried on {FRESH_INPUTS} random inputs, which use up queries."
        search = (
            "Give pairs to a program search that knows many simple rules. `code` must end in an "
            "expression for a list of (input, output) pairs: a part of the problem, or the examples "
            "reshaped. What it finds becomes a function of the session."
        )
        return [
            self._python_tool(helpers + helpers_described() if self._on_grids else ""),
            Tool("check_candidate", check, {**CODE, "required": []}, self._in_turn(self._check_candidate)),
            Tool("search", search, CODE, self._in_turn(taking_code(self._search))),
            *([self._oracle_tool()] if oracle else []),
        ]

    async def best(self) -> Candidate | None:
        """Of those that were checked, on all the evidence. The later wins a tie."""
        programs = await self._evidence.recheck_all(self.checked[::-1])
        return max(programs, key=lambda each: (each.fitness, not each.test_error), default=None)

    async def take(self, path: str, source: str) -> None:
        """A program in the last reply, which may use what the session has."""
        ran = await self._session.run(f"{path}/cell", source, want=self._job.puzzle.entry)
        whole = ran.value if isinstance(ran.value, str) and not ran.failed else source
        if whole not in [each.source for each in self.checked[-1:]]:
            await tried_on_fresh_inputs(self._evidence, path, await self._check(path, whole))

    async def _check_session(self, path: str, code: str) -> str:
        ran = await self._session.run(f"{path}/cell", code, want=self._job.puzzle.entry)
        if ran.failed or not isinstance(ran.value, str):
            return ran.said or "Not checked."
        program = await self._check(path, ran.value)
        known = len(self._evidence.examples)
        program = await tried_on_fresh_inputs(self._evidence, path, program)
        if fresh := len(self._evidence.examples) - known:
            said = f"It passed all {known} known examples, so {fresh} fresh ones were added to `examples`."
        else:
            said = ""
        return "\n".join(filter(None, [ran.said, said, self._report(program), _predictions(program)]))

    async def _check_candidate(self, path: str, arguments: dict[str, Json]) -> str:
        return await taking_code(self._check_session)(path, {"code": arguments.get("code") or ""})

    async def _query_oracle(self, path: str, arguments: dict[str, Json]) -> str:
        """A model seldom notices by itself that an answer refutes its program."""
        fits = [each for each in await self._evidence.recheck_all(self.checked[-1:]) if each.fits]
        said = await super()._query_oracle(path, arguments)
        refuted = [each for each in await self._evidence.recheck_all(fits) if not each.fits]
        notes = (f"That refutes the program that you last checked. {self._report(each)}" for each in refuted)
        return "\n".join([said, *notes])

    async def _search(self, path: str, code: str) -> str:
        if self._searches == MOST_SEARCHES:
            return f"Error: a conversation may search {MOST_SEARCHES} times."
        ran = await self._session.run(f"{path}/cell", code, want="value")
        if ran.failed:
            return ran.said
        if not _are_pairs(ran.value):
            return f"Error: `code` must end in an expression for 1 to {MOST_PAIRS:,} (input, output) pairs."
        self._searches += 1
        return "\n".join(filter(None, [ran.said, await self._find(path, ran.value)]))

    async def _find(self, path: str, pairs: list[Json]) -> str:
        job, examples = self._job, tuple(Example(input=given, output=made) for given, made in pairs)
        kind = "grid" if self._on_grids and all(is_grid(side) for pair in pairs for side in pair) else "value"
        reshaped = {"kind": kind, "examples": examples, "test_inputs": (), "domain": None}
        puzzle = job.puzzle.model_copy(update={**reshaped, "input_name": "", "output_name": ""})
        found = await job.search.propose(path, ProposalRequest(puzzle=puzzle, seed=job.seed_for(path)))
        if not found or (source := found[0].source) is None:
            return "The search found nothing."
        run = await job.execute(f"{path}/run", source, [each.input for each in examples], puzzle.entry)
        passed = sum(scoring.trial(puzzle, e.output, got).passed for e, got in zip(examples, run.outcomes))
        if not found[0].convincing:  # a table of the pairs would cost tokens and mislead
            return f"The search found no convincing rule. Its best fits {passed} of {len(pairs)} pairs."
        name = f"found{self._searches}"
        body = textwrap.indent(f"{source}\nreturn {puzzle.entry}", "    ")
        self._session.add(f"def make_{name}():\n{body}\n\n{name} = make_{name}()")
        rule = found[0].explanation or f"\n{_definition(source, puzzle.entry)}"
        return f"`{name}(x)` is now in the session. It fits {passed} of {len(pairs)} pairs: {rule}"


async def tried_on_fresh_inputs(evidence: Evidence, path: str, program: Candidate) -> Candidate:
    """The program on all the evidence, after an oracle has had its chance to refute a fit."""
    if evidence.job.puzzle.has_oracle and (program.fits or not program.trials):
        await evidence.learn_at_random(path, FRESH_INPUTS)
        program = await evidence.recheck(program)
        if program.fits:
            await evidence.withstands(path, program)
    return await evidence.recheck(program)


def _definition(source: str, entry: str) -> str:
    """Without the helpers, whose names say enough."""
    own = (text for node, text in spans(source) if isinstance(node, ast.FunctionDef) and node.name == entry)
    return shortened(next(own, source).strip(), LONGEST_FOUND)


def _predictions(program: Candidate) -> str:
    """A model can often tell a wrong answer when it sees it."""
    return "\n".join(
        f"For test input {number} it gives {size(grid)}:\n"
        + "\n".join("".join(map(str, row)) for row in grid)
        for number, grid in enumerate(program.predictions, 1)
        if program.fits and grid
    )


def _are_pairs(value: Json) -> bool:
    return (
        isinstance(value, list)
        and 0 < len(value) <= MOST_PAIRS
        and all(isinstance(pair, list) and len(pair) == 2 for pair in value)
        and is_plain(value)
    )
