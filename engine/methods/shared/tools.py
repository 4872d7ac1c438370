"""What a model may call while it writes a program. Nothing here reaches a held-out test."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence

from engine.candidates import Candidate, Proposal
from engine.methods.shared.evidence import Evidence
from engine.methods.shared.session.cells import Session
from engine.proposers import feedback
from engine.proposers.requests import Tool
from engine.proposers.showing import LONGEST_QUOTE, as_json, as_python, bounded, shortened
from engine.values import Json, storable

MISMATCHES_SHOWN = 5
INPUTS_PER_QUERY = 20
LONGEST_ANSWER = 1000  # characters; `examples` has the whole

CODE = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
_INPUTS = {"type": "object", "properties": {"inputs": {"type": "array", "items": {}}}, "required": ["inputs"]}

Run = Callable[[str, dict[str, Json]], Awaitable[str]]


class Workbench:
    """The tools of one conversation. A resumed job calls them again, and the journal answers."""

    def __init__(
        self, evidence: Evidence, turn: int, parents: Sequence[str] = (), *, ends_at_a_pass: bool = False
    ) -> None:
        self._job, self._evidence = evidence.job, evidence
        self._turn = turn
        self._parents = tuple(parents)
        self._ends_at_a_pass = ends_at_a_pass
        self._session = Session(evidence)
        self._in_order = asyncio.Lock()  # what a call sees must not depend on how fast the others are
        self.checked: list[Candidate] = []

    def is_done(self) -> bool:
        """Whether another call would only buy the same program again."""
        return self._ends_at_a_pass and bool(self.checked) and self.checked[-1].fits

    def tools(self, *, oracle: bool) -> list[Tool]:
        entry = self._job.puzzle.entry
        about = (
            f"Run a whole program that defines `{entry}` on the known examples, and see where it is wrong."
        )
        about += " One that passes is your answer, so state its rule first." if self._ends_at_a_pass else ""
        check = Tool(
            "check_candidate", about, CODE, self._in_turn(taking_code(self._check_whole)), self.is_done
        )
        return [check, self._python_tool(), *([self._oracle_tool()] if oracle else [])]

    def _python_tool(self, extras: str = "") -> Tool:
        about = (
            f"Run Python for up to {self._job.settings.timeout:g} seconds, and see what it prints and its "
            "last expression. Variables are kept. "
            "`examples` holds the known (input, output) pairs."
        )
        return Tool("run_python", about + extras, CODE, self._in_turn(taking_code(self._run_python)))

    def _oracle_tool(self) -> Tool:
        about = (
            f"Ask the hidden function for its outputs on up to {INPUTS_PER_QUERY} inputs, which join "
            "`examples`. Each input uses up one query, even if it is a repeat or fails. "
            "Where it raises an error, your function must raise one of the same type."
        )
        return Tool("query_oracle", about, _INPUTS, self._in_turn(self._query_oracle))

    def _in_turn(self, run: Run) -> Run:
        async def locked(path: str, arguments: dict[str, Json]) -> str:
            async with self._in_order:
                return await run(path, arguments)

        return locked

    async def _check_whole(self, path: str, code: str) -> str:
        return self._report(await self._check(path, code))

    async def _check(self, path: str, source: str) -> Candidate:
        parents = (self.checked[-1].id,) if self.checked else self._parents
        program = await self._evidence.score(path, Proposal(source=source, parents=parents), self._turn)
        self.checked.append(program)
        return program

    def _report(self, program: Candidate) -> str:
        tried = list(enumerate(zip(self._evidence.examples, program.trials), 1))
        wrong = [(number, example, trial) for number, (example, trial) in tried if not trial.passed]
        count = f"Passes {len(tried) - len(wrong)} of {len(tried)} known examples."
        if self._job.puzzle.kind == "value":
            return "\n".join([count, *(feedback.value_failure(e, t) for _, e, t in wrong[:MISMATCHES_SHOWN])])
        if not wrong:
            return f"{count} {shortened(program.test_error, LONGEST_QUOTE)}".strip()
        faults = [feedback.grid_failure(*failure) for failure in wrong[:MISMATCHES_SHOWN]]
        return "\n".join([f"{count} {feedback.COORDINATES}", *faults])

    async def _run_python(self, path: str, code: str) -> str:
        return (await self._session.run(f"{path}/run", code)).said or "(nothing was printed)"

    async def _query_oracle(self, path: str, arguments: dict[str, Json]) -> str:
        inputs, evidence = arguments.get("inputs"), self._evidence
        if not isinstance(inputs, list) or not all(map(is_plain, inputs)):
            return "Error: `inputs` must be a list of JSON values, one for each query."
        granted, answers = min(len(inputs), INPUTS_PER_QUERY, evidence.queries_left), []
        for value in inputs[:granted]:
            query = await evidence.ask(value, "agent", again=True)
            evidence.admit([query])
            answers.append(
                f"no answer ({failure_kind(query.failure)})" if query.failure else as_python(query.output)
            )
        lines = [
            f"{shown(value)} -> {answer}" for value, answer in zip(inputs, bounded(answers, LONGEST_ANSWER))
        ]
        if granted < len(inputs):
            lines.append(f"Only the first {granted} of these {len(inputs)} inputs were asked.")
        return "\n".join([*lines, f"Queries left: {evidence.queries_left}."])


def taking_code(run: Callable[[str, str], Awaitable[str]]) -> Run:
    async def checked(path: str, arguments: dict[str, Json]) -> str:
        if not isinstance(code := arguments.get("code"), str):
            return "Error: `code` must be a string."
        return await run(path, storable(code))

    return checked


def is_plain(value: Json) -> bool:
    """Whether `value` is strict JSON that can be stored: no NaN, no lone surrogate, no deep nesting."""
    try:
        text = json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError, RecursionError):
        return False
    return len(text) <= 1_000_000 and _depth_within(value, 32)


def _depth_within(value: Json, depth: int) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return depth > 0 and all(_depth_within(part, depth - 1) for part in parts)


def failure_kind(failure: str) -> str:
    """An error's type without its message, which may quote the hidden function."""
    return failure.partition(":")[0].removeprefix("no answer ")  # which stands before it already


def shown(value: Json) -> str:
    """An input as the model wrote it."""
    return shortened(as_json(value), LONGEST_QUOTE)
