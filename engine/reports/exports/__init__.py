"""A run as files to take away."""

import os
import pkgutil
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import UserError
from engine.reports.exports.files import is_stream, whole_file, whole_folder
from engine.reports.exports.names import file_name
from engine.reports.exports.source import AddFile, Source, Write
from engine.reports.figures import figures
from engine.reports.findings import run_caveats
from engine.reports.formats import FORMATS
from engine.reports.wording import count
from engine.state import JobState, RunState
from engine.store.reading import Reader


@dataclass(frozen=True)
class Exported:
    path: Path
    summary: str  # what was written where; empty for a stream, which must carry nothing else
    notes: tuple[str, ...]  # what the user should know before passing it on


async def export_run(
    store: Reader, run: RunState, format: str, out: Path | str | None = None, method: str | None = None
) -> Exported:
    """Writes everything or, raising UserError, nothing."""
    if format not in FORMATS:
        raise UserError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")
    source = _choose(store, run, await store.jobs(run), format, method)
    out = _target(run, format, out)
    try:
        summary = await (_write_file if FORMATS[format].suffix else _write_folder)(source, format, out)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"cannot write {out}: {error.strerror or error}") from None
    return Exported(out, summary, (*run_caveats(run, figures(source.jobs)), *source.notes))


def _target(run: RunState, format: str, out: Path | str | None) -> Path:
    if not out:
        return default_path(run, format)
    path = Path(os.path.expanduser(out))
    names_folder = str(out).endswith(os.sep) or os.path.isdir(path)
    return path / default_path(run, format) if names_folder and FORMATS[format].suffix else path


def default_path(run: RunState, format: str) -> Path:
    stem = "submission" if format == "kaggle" else file_name(run.name)
    return Path(stem + ("-peeked" if run.settings.peek else "") + (FORMATS[format].suffix or f"-{format}"))


def formats_for(jobs: Sequence[JobState]) -> list[str]:
    kinds = {"", *(job.kind for job in jobs)}
    return [name for name, format in FORMATS.items() if format.kind in kinds]


def _choose(store: Reader, run: RunState, jobs: list[JobState], format: str, method: str | None) -> Source:
    arms = ", ".join(dict.fromkeys(job.arm for job in jobs))
    jobs = [job for job in jobs if method in (None, job.method, job.arm, job.label)]
    if not jobs:
        raise UserError(f"the run {run.name!r} has no method {method!r}; it has {arms}")
    suited = [job for job in jobs if FORMATS[format].kind in ("", job.kind)]
    if not suited:
        raise UserError(f"{format} holds grid tasks, and there are none; try {', '.join(formats_for(jobs))}")
    others = len(jobs) - len(suited)
    return Source(store, run, suited, [f"Left out: {count(others, 'job')} not on grids."] if others else [])


def _writer(format: str) -> Callable[[Source, Write | AddFile], Awaitable[None]]:
    writer: Callable[..., Awaitable[None]] = pkgutil.resolve_name(f"{__name__}.{FORMATS[format].writer}")
    return writer


async def _write_file(source: Source, format: str, out: Path) -> str:
    if format == "kaggle" and source.run.settings.peek and "peeked" not in out.name.lower():
        raise UserError(
            "this run peeked, and a submission has no place to say so but its name: "
            f"use one such as {default_path(source.run, format)}"
        )
    verb = "Replaced" if out.exists() else "Wrote"
    with whole_file(out, FORMATS[format].opening) as file:
        await _writer(format)(source, file.write)
    return "" if is_stream(out) else f"{verb} {out}"


async def _write_folder(source: Source, format: str, out: Path) -> str:
    with whole_folder(out, owner=f"{format} of {source.run.name}") as folder:
        await _writer(format)(source, folder.add)
    return f"Wrote {count(len(folder.hashes), 'file')} in {out}"
