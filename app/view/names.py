"""Plain words for what the engine knows by a path or a keyword."""

import re
from collections.abc import Iterable

from app.view.lines import Line, one_line
from engine.events.progress import COUNTEREXAMPLE, PERSON
from engine.state import JobState, RunState

_STEPS = {"gen": "round ", "slot": "#", "iteration": "round "}


def candidate_name(path: str) -> str:
    """gen5/slot1 is "round 5 #1"."""

    def step(text: str) -> str:
        numbered = re.fullmatch(r"([a-z]+)(\d+)", text)
        return _STEPS.get(numbered[1], f"{numbered[1]} ") + numbered[2] if numbered else text

    return one_line(" ".join(map(step, path.replace("start/yours", "yours").split("/"))))


def query_source(source: str, job: JobState) -> str:
    """Who chose the input."""
    proposer = "model" if job.model_calls or job.reused.calls else "search"
    return {"agent": proposer, COUNTEREXAMPLE: "failed test", PERSON: "you"}.get(source) or one_line(source)


def proposer_name(run: RunState) -> str:
    return one_line(run.model, 40) if run.settings.uses_model else "built-in search"


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Methods, variants or runs, without the words that all of them share."""
    words = {name: name.split() for name in names}
    shared = set.intersection(*map(set, words.values())) if len(words) > 1 else set()
    return {
        name: one_line(" ".join(w for w in own if w not in shared) or name) for name, own in words.items()
    }


def arm_line(name: str, width: int, tone: str = "") -> Line:
    """Variants differ in their values, so of one that is too long the end stays."""
    return [("…" + name[1 - width :] if "=" in name and len(name) > width > 1 else name, tone)]


def job_name(job: JobState) -> str:
    return one_line(f"{job.task} · {job.label}")
