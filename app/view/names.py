"""Plain words for what the engine knows by a path or a keyword."""

import re
from collections.abc import Iterable

from app.view.drawing.lines import Line, join, one_line
from engine.events.progress import COUNTEREXAMPLE, PERSON
from engine.settings.model import SEARCH
from engine.state import JobState, RunState

SHORT_NAME, LONGEST_NAME = 9, 32  # cells of a column
_STEPS = {"gen": "round ", "slot": "#", "iteration": "round "}


def candidate_name(path: str) -> str:
    """gen5/slot1 is "round 5 #1"."""

    def step(text: str) -> str:
        numbered = re.fullmatch(r"([a-z]+)(\d+)", text)
        return _STEPS.get(numbered[1], f"{numbered[1]} ") + numbered[2] if numbered else text

    # What an attempt starts from: a person's program, and the best of the attempts before.
    path = path.replace("start/yours", "yours").replace("start/slot", "kept/slot")
    return one_line(" ".join(map(step, path.split("/"))))


def query_source(source: str, job: JobState) -> str:
    """Who chose the input."""
    proposer = "model" if job.model_calls or job.reused.calls else "search"
    return {"agent": proposer, COUNTEREXAMPLE: "failed test", PERSON: "you"}.get(source) or one_line(source)


def steered_model(job: JobState) -> str:
    """The model that a person has given this one job, if any."""
    model = job.changes.get("model", SEARCH)
    return "" if model == SEARCH else str(model)


def uses_model(run: RunState, jobs: Iterable[JobState]) -> bool:
    return run.settings.uses_model or any(map(steered_model, jobs))


def proposer_name(run: RunState, jobs: Iterable[JobState] = ()) -> str:
    own = run.model if run.settings.uses_model else "built-in search"
    return one_line(" + ".join(dict.fromkeys([own, *filter(None, map(steered_model, jobs))])), 40)


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Methods, variants or runs, without the words that all of them share."""
    words = {name: name.split() for name in names}
    shared = set.intersection(*map(set, words.values())) if len(words) > 1 else set()
    return {
        name: one_line(" ".join(w for w in own if w not in shared) or name) for name, own in words.items()
    }


def name_widths(names: Iterable[str], least: int = 0) -> tuple[int, int]:
    """The width that a column of these names needs, and how much more it can use."""
    longest = min(LONGEST_NAME, max(map(len, names), default=0))
    needed = max(least, min(longest, SHORT_NAME))
    return needed, max(0, longest - needed)


def arm_line(name: str, width: int, tone: str = "") -> Line:
    """Variants differ in their values, so of one that is too long the end stays."""
    return [("…" + name[1 - width :] if "=" in name and len(name) > width > 1 else name, tone)]


def job_name(job: JobState) -> str:
    return one_line(f"{job.task} · {job.label}")


def breadcrumbs(*names: str) -> Line:
    return join([[("rulehunt", "key")], *([(one_line(name), "title")] for name in names)], " › ")
