"""Tasks, methods, proposers, the store and the runner. Nothing here knows about terminals."""

__version__ = "0.1.0"
