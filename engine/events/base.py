"""What every event has in common."""

from dataclasses import dataclass
from typing import Any, ClassVar

from engine.values import Frozen


class Event(Frozen):
    """An immutable fact about a run. Its class name and fields are part of the format of runs.db."""

    types: ClassVar[dict[str, type["Event"]]] = {}

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        Event.types[cls.__name__] = cls


@dataclass(frozen=True, slots=True)
class Record:
    """An event as it was stored."""

    seq: int  # counts from 1 within the run, without gaps
    at: float  # Unix time
    job: int | None  # the job's index in the run, or None for the run as a whole
    attempt: int
    event: Event
