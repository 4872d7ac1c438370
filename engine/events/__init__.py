"""The typed facts that a run consists of."""

# Importing a module registers its events, so that any stored event can be read back.
from engine.events import calls, lifecycle, progress
from engine.events.base import Event, Record

__all__ = ["Event", "Record", "calls", "lifecycle", "progress"]
