"""How a run was made, and how to make it again."""

import shlex
from dataclasses import dataclass
from datetime import UTC, datetime

from engine.events.lifecycle import EngineStarted, RunCreated, SettingsChanged
from engine.settings import Settings, as_arguments, flag
from engine.state import RunState
from engine.store.reading import Reader
from engine.values import Json


@dataclass(frozen=True)
class RunRecord:
    created: str
    version: str
    resumed_with: tuple[str, ...]  # other versions that worked on it
    seed: int
    settings: dict[str, Json]  # as they stand now
    changes: tuple[dict[str, Json], ...]  # made on resume: the setting, from what, to what
    data_versions: dict[str, str]
    sandboxes: tuple[str, ...]
    directory: str
    command: str

    def lines(self) -> list[tuple[str, str]]:
        data = (f"{suite} {version}".strip() for suite, version in self.data_versions.items())
        changes = (
            f"{flag(each['setting'])} from {_shown(each['from'])} to {_shown(each['to'])}"
            for each in self.changes
        )
        settings = Settings.model_validate(self.settings)
        lines = [
            ("created", self.created),
            ("version", ", then ".join((self.version, *self.resumed_with))),
            ("model", settings.models if settings.uses_model else "none: the built-in search"),
            ("seed", str(self.seed)),
            ("data", ", ".join(data)),
            ("sandbox", ", ".join(self.sandboxes)),
            ("changed", ", ".join(changes)),
            ("folder", self.directory),
            ("run again", self.command),
        ]
        return [(name, text) for name, text in lines if text]


async def run_record(store: Reader, run: RunState) -> RunRecord:
    versions = {run.version: None}
    settings: dict[str, Json] = {}
    changes = []
    for record in await store.events(run.id, types=[RunCreated, SettingsChanged, EngineStarted]):
        match record.event:
            case RunCreated() as created:
                settings = created.settings.model_dump(mode="json")
            case EngineStarted(version=version):
                versions[version] = None
            case SettingsChanged(changes=changed):
                changes += [
                    {"setting": key, "from": settings.get(key), "to": to} for key, to in changed.items()
                ]
                settings |= changed
    return RunRecord(
        created=timestamp(run.created_at),
        version=run.version,
        resumed_with=tuple(versions)[1:],
        seed=run.settings.seed,
        settings=run.settings.model_dump(mode="json"),
        changes=tuple(changes),
        data_versions=run.data_versions,
        sandboxes=run.sandbox_kinds,
        directory=run.directory,
        command=command_to_repeat(run),
    )


def command_to_repeat(run: RunState) -> str:
    """Without the name, which is taken."""
    return shlex.join(["rulehunt", "run", *as_arguments(run.settings.model_copy(update={"name": None}))])


def timestamp(at: float, precision: str = "seconds") -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec=precision)


def _shown(setting: object) -> str:
    return "unset" if setting is None else str(setting)
