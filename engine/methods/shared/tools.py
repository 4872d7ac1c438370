"""What a model may call while it writes a program. Nothing here reaches a held-out test."""

import asyncio
import json
from collections.abc import Sequence

from engine.candidates import Candidate, Proposal, Trial
from engine.methods.shared.evidence import Evidence
from engine.proposers.requests import Tool
from engine.proposers.showing import as_json, as_python, shortened
from engine.puzzle import Example
from engine.values import Json, storable

MISMATCHES_SHOWN = 5
INPUTS_PER_QUERY = 20

# It returns its own account of an error, which would otherwise point at this wrapper and not at the script.
SCRATCH = """
import linecache, traceback

def scratch(given):
    code = given["code"]
    linecache.cache["script"] = (len(code), None, code.splitlines(True), "script")
    try:
        exec(compile(code, "script", "exec"), {"__name__": "__main__", "examples": given["examples"]})
    except SystemExit as ending:
        return f"SystemExit: {ending.code}" if ending.code else ""
    except Exception as error:
        return "".join(traceback.format_exception(type(error), error, error.__traceback__.tb_next, -5))
    return ""
"""


class Workbench:
    """The tools of one conversation. A resumed job calls them again, and the journal answers."""

    def __init__(self, evidence: Evidence, turn: int, parents: Sequence[str] = ()) -> None:
        self._evidence = evidence
        self._turn = turn
        self._parents = tuple(parents)
        self._in_order = asyncio.Lock()  # what a call sees must not depend on how fast the others are
        self.checked: list[Candidate] = []

    def tools(self, *, oracle: bool) -> list[Tool]:
        entry = self._evidence.job.puzzle.entry
        check = Tool(
            "check_candidate",
            f"Run a whole program that defines `{entry}` on the known examples, and see where it is wrong.",
            _takes("code", {"type": "string"}),
            self._check_candidate,
        )
        scratch = Tool(
            "run_python",
            "Run a script and see what it prints. `examples` holds the known (input, output) pairs. "
            "Nothing is kept between calls.",
            _takes("code", {"type": "string"}),
            self._run_python,
        )
        query = Tool(
            "query_oracle",
            f"Ask the hidden function for its outputs on up to {INPUTS_PER_QUERY} inputs. "
            "Each input uses up one query, even if it is a repeat or fails.",
            _takes("inputs", {"type": "array", "items": {}}),
            self._query_oracle,
        )
        return [check, scratch, query] if oracle else [check, scratch]

    async def _check_candidate(self, path: str, arguments: dict[str, Json]) -> str:
        if not isinstance(code := arguments.get("code"), str):
            return "Error: `code` must be a string."
        async with self._in_order:
            parents = (self.checked[-1].id,) if self.checked else self._parents
            draft = Proposal(source=storable(code), parents=parents)
            program = await self._evidence.score(path, draft, self._turn)
            self.checked.append(program)
        wrong = [_mismatch(e, t) for e, t in zip(self._evidence.examples, program.trials) if not t.passed]
        total = len(program.trials)
        return "\n".join(
            [f"Passes {total - len(wrong)} of {total} known examples.", *wrong[:MISMATCHES_SHOWN]]
        )

    async def _run_python(self, path: str, arguments: dict[str, Json]) -> str:
        if not isinstance(code := arguments.get("code"), str):
            return "Error: `code` must be a string."
        async with self._in_order:
            given = {
                "code": storable(code),
                "examples": [[e.input, e.output] for e in self._evidence.examples],
            }
            run = await self._evidence.job.execute(f"{path}/run", SCRATCH, [given], "scratch")
        ending = run.outcomes[0]
        problem = shortened(
            str(ending.value) if ending.status == "value" else ending.message or ending.status
        )
        return "\n".join(filter(None, [run.printed.rstrip(), problem])) or "(nothing was printed)"

    async def _query_oracle(self, path: str, arguments: dict[str, Json]) -> str:
        inputs = arguments.get("inputs")
        if not isinstance(inputs, list) or not all(map(is_plain, inputs)):
            return "Error: `inputs` must be a list of JSON values, one for each query."
        evidence, lines = self._evidence, []
        async with self._in_order:
            granted = min(len(inputs), INPUTS_PER_QUERY, evidence.queries_left)
            for value in inputs[:granted]:
                query = await evidence.ask(value, "agent", again=True)
                evidence.admit([query])
                failure = query.failure and f"no answer ({failure_kind(query.failure)})"
                answer = failure or _as_python(query.output)
                lines.append(f"{shown(value)} -> {answer}")
            if granted < len(inputs):
                lines.append(f"Only the first {granted} of these {len(inputs)} inputs were asked.")
            return "\n".join([*lines, f"Queries left: {evidence.queries_left}."])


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
    return failure.partition(":")[0]


def _takes(name: str, schema: Json) -> dict[str, Json]:
    return {"type": "object", "properties": {name: schema}, "required": [name]}


def _mismatch(example: Example, trial: Trial) -> str:
    got = trial.error or _as_python(trial.output)
    return f"input {_as_python(example.input)}: expected {_as_python(example.output)}, got {got}"


def _as_python(value: Json) -> str:
    """As the prompts show it: a model would take a stored error for a dictionary to return."""
    return shortened(as_python(value))


def shown(value: Json) -> str:
    """An input as the model wrote it."""
    return shortened(as_json(value))
