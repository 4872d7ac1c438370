"""A session's state is its list of cells, which each step runs again in a fresh sandbox.

So no process waits while a model thinks, a cell that crashes or hangs harms nothing, and a resumed job
rebuilds the state from its recorded replies alone.
"""

import inspect
from dataclasses import dataclass
from functools import cache

from engine.methods.shared.evidence import Evidence
from engine.methods.shared.session import grid_helpers, runtime
from engine.proposers.showing import shortened
from engine.values import Json, storable
from sandbox.limits import MAX_PRINTED

KEPT_TIME_LIMITS = 4  # what all the cells that are kept may take, in units of --timeout
REPLAY_MARGIN = 3  # for a slower machine after a resume
SPARE_SECONDS = 2

_source_of = cache(inspect.getsource)
_LOST = "Nothing that this cell did is kept, but all from before it is."


@dataclass(frozen=True)
class Ran:
    said: str  # what it printed, and what went wrong
    value: Json = None
    failed: bool = False


class Session:
    def __init__(self, evidence: Evidence, *, with_grid_helpers: bool = False) -> None:
        self._evidence = evidence
        self._cells = [(_source_of(grid_helpers) if with_grid_helpers else "", 0)]
        self._seconds = 0.0

    def add(self, code: str) -> None:
        """A cell of our own, which only defines things."""
        self._cells.append((code, len(self._evidence.examples)))

    async def run(self, path: str, code: str, want: str = "print") -> Ran:
        """`want` is "print" or "value", for its last expression; or a function to get as a whole program."""
        job, examples = self._evidence.job, self._evidence.examples
        limit, cells = job.settings.timeout, [*self._cells, (storable(code), len(examples))]
        # The cells go in the source, where the sandbox looks for the modules to have loaded and seeded.
        source = f"{_source_of(runtime)}\n\ndef main(given):\n    return step({cells!r}, given)\n"
        given = {
            "examples": [[each.input, each.output] for each in examples],
            "test_inputs": job.puzzle.test_inputs,
            "seconds": limit,
            "want": want,
        }
        seconds = limit + SPARE_SECONDS + REPLAY_MARGIN * self._seconds
        run = await job.execute(path, source, [given], "main", seconds=seconds)
        [outcome], printed = run.outcomes, run.printed.rstrip()
        if len(run.printed) >= MAX_PRINTED:
            printed += f"\n(Only the first {MAX_PRINTED:,} characters are shown.)"
        if not _is_report(outcome.value):
            cause = f"it took more than {limit:g} seconds" if outcome.status == "timeout" else outcome.message
            return Ran(_lines(printed, f"Stopped: {cause or 'it broke the session'}. {_LOST}"), failed=True)
        error, took, note = shortened(outcome.value["error"]), outcome.value["seconds"], ""
        if self._seconds + took <= KEPT_TIME_LIMITS * limit:
            self._cells, self._seconds = cells, self._seconds + took
        else:
            note = f"The session has no time left to keep slow cells. {_LOST}"
        return Ran(_lines(printed, error, note), outcome.value["value"], failed=bool(error))


def helpers_described() -> str:
    lines = []
    for name, helper in vars(grid_helpers).items():
        if inspect.isfunction(helper):
            bare = [
                each.replace(annotation=each.empty) for each in inspect.signature(helper).parameters.values()
            ]
            lines.append(f"- {name}({', '.join(map(str, bare))}): {helper.__doc__}")
    return "\n".join(lines)


def _is_report(value: Json) -> bool:
    """A cell runs in the runtime's own process, and can make it return anything."""
    return (
        isinstance(value, dict)
        and "value" in value
        and isinstance(value.get("error"), str)
        and isinstance(value.get("seconds"), float)
        and value["seconds"] >= 0
    )


def _lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
