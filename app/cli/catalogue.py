"""`tasks`, `methods` and `doctor`: what there is to run, and what it can run on."""

import textwrap
from pathlib import Path

from engine.methods import METHODS
from engine.reports.wording import printable
from engine.settings import flag
from engine.tasks.loading import list_suites, list_tasks


def tasks(suite: str | None) -> int:
    if suite is not None:
        entries = list_tasks(suite)
        width = max((len(entry.id) for entry in entries), default=0)
        for entry in entries:
            print(printable(f"{entry.id:<{width}}  {entry.group}  {entry.note}".rstrip()))
        return 0
    for listing in list_suites():
        print(
            f"{listing.name:<11} {'-' if listing.count is None else listing.count:>5}  {listing.description}"
        )
        _print_remedy(listing.unavailable)
    print("\nYour own tasks: a file or a folder of examples, a black-box TOML file, or FILE.py:FUNCTION.")
    return 0


def methods() -> int:
    for name, method in METHODS.items():
        scope = " (grids)" if method.grids_only else " (needs an oracle)" if method.needs_oracle else ""
        print(f"{name:<13} {method.summary}{scope}")
        options = textwrap.fill(" ".join(map(flag, method.options)), 66, break_on_hyphens=False)
        print(textwrap.indent(options, " " * 14))
    print("\nYour own method: -m FILE.py:FUNCTION.")
    return 0


async def doctor(database: Path) -> int:
    from engine.doctor import examine  # it loads the Docker SDK

    for finding in await examine(database):
        print(printable(f"{'ok' if finding.ok else 'no':<3} {finding.name:<14} {finding.detail}"))
        _print_remedy(finding.remedy)
    return 0


def _print_remedy(text: str) -> None:
    """On one line, since it may hold a command to paste."""
    if text:
        print(" " * 19 + printable(text))
