"""Plain text for screens and the command line. The wording is the engine's, since exports use it too."""

from engine.reports.wording import (
    cost,
    count,
    duration,
    grounds,
    interval,
    moment,
    one_line,
    outcome,
    percent,
    printable,
    rate,
    status,
    tokens,
    verdict,
)

__all__ = [
    "cost",
    "count",
    "duration",
    "grounds",
    "interval",
    "moment",
    "one_line",
    "outcome",
    "percent",
    "printable",
    "rate",
    "status",
    "tokens",
    "verdict",
]
