"""The list of runs, and what is said of the one under the cursor."""

from collections.abc import Collection, Sequence
from functools import partial

from app.view.drawing.charts import meter
from app.view.drawing.columns import Column
from app.view.drawing.lines import Line, one_line
from app.view.filtering import filtered
from app.view.names import proposer_name
from app.view.states import ASSISTED, badge, run_state
from engine.reports import wording as words
from engine.store.reading import RunListing

SHORTEST_BAR = 4


def matching_runs(listings: Sequence[RunListing], query: str) -> list[RunListing]:
    return filtered(listings, query, lambda listing, word: word in _searchable(listing))


def _searchable(listing: RunListing) -> str:
    run, settings = listing.run, listing.run.settings
    flags = {"peeked": settings.peek, "failed": listing.failed, "assisted": listing.assisted}
    facts = [
        run.name,
        run.status,
        run.model,
        words.moment(run.created_at),
        *settings.methods,
        *settings.tasks,
    ]
    return " ".join([*facts, *(flag for flag, holds in flags.items() if holds)]).lower()


def run_columns(listings: Sequence[RunListing], marked: Collection[int]) -> list[Column[RunListing]]:
    def name(each: RunListing, _: int) -> Line:
        return [("◆ " if each.run.id in marked else "  ", "accent"), (one_line(each.run.name), "")]

    def muted(text: str) -> Line:
        return [(one_line(text), "muted")]

    longest = max((len(each.run.name) for each in listings), default=0) + 2
    peeked = any(each.run.settings.peek for each in listings)
    least = min(max(longest, 6), 23 if peeked else 30)  # names differ in their last characters
    failures = any(each.failed for each in listings)
    digits = len(str(max((each.jobs for each in listings), default=0)))
    return [
        Column("  run", least, name, min(max(longest - least, 0), 40), order=lambda each: each.run.name),
        Column("status", 13, lambda each, _: badge(run_state(each.run)), order=lambda each: each.run.status),
        Column("ended", 2 * digits + 2 + SHORTEST_BAR, partial(_ended, 2 * digits + 1), grow=6),
        Column(
            "solved",
            8 + 7 * peeked + 3 * any(each.assisted for each in listings),
            _solved,
            align="right",
            order=lambda each: each.solved,
            descending=True,
        ),
        Column(
            "failed",
            6,
            _failed,
            spare=1 if failures else 7,
            align="right",
            order=lambda each: each.failed,
            descending=True,
        ),
        Column("tokens", 7, lambda each, _: muted(words.tokens(each.tokens)), spare=4, align="right"),
        Column("cost", 8, lambda each, _: [(words.cost(each.cost), "")], 0, 0, "right", _cost, True),
        Column(
            "started",
            16,
            lambda e, _: muted(words.moment(e.run.created_at)),
            spare=2,
            order=lambda e: e.run.id,
        ),
        Column("model", 16, lambda each, _: muted(_proposer(each)), grow=10, spare=3),
        Column("methods", 14, lambda each, _: muted(" ".join(each.run.settings.methods) or "default"), 22, 5),
        Column("tasks", 14, lambda each, _: muted(" ".join(each.run.settings.tasks)), grow=100, spare=6),
    ]


def _ended(digits: int, each: RunListing, width: int) -> Line:
    bar = meter(each.ended, each.jobs, width - digits - 1, "primary")
    return [*bar, (f" {f'{each.ended}/{each.jobs}':>{digits}}", "")]


def _solved(each: RunListing, _: int) -> Line:
    if each.unscored == each.jobs:
        return [("unscored", "muted")]
    count: Line = [(f"✓ {each.solved}", "good" if each.solved else "muted")]
    if each.assisted:
        count = [*ASSISTED, (f"{each.assisted} ", "keyword"), *count]
    return [("peeked ", "warn"), *count] if each.run.settings.peek else count


def _proposer(each: RunListing) -> str:
    steered = each.tokens and not each.run.settings.uses_model
    return "search + a model" if steered else proposer_name(each.run)


def _failed(each: RunListing, _: int) -> Line:
    return badge("crashed", str(each.failed)) if each.failed else []


def _cost(each: RunListing) -> float:
    return float("inf") if each.cost is None else each.cost
