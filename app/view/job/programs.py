"""Saving one candidate's program."""

import re
from itertools import count
from pathlib import Path

from engine.state import JobState, RunState


def save_program(run: RunState, job: JobState, candidate: str, source: str) -> Path:
    """Into the working directory, under a name that no file has yet."""
    parts = [job.task[:80], job.method, candidate[:80], *(["peeked"] if run.settings.peek else [])]
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", "-".join(parts)).strip("-")
    names = (Path(f"{stem}.py" if number == 1 else f"{stem}-{number}.py") for number in count(1))
    path = next(name for name in names if not name.exists()).absolute()
    with path.open("x", encoding="utf-8") as file:
        file.write(source if source.endswith("\n") else source + "\n")
    return path
