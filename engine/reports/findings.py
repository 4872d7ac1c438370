"""What a comparison shows and what it does not, in sentences."""

from collections.abc import Sequence

from engine.reports.comparison import Comparison, Pair
from engine.reports.figures import Figures, figures
from engine.reports.significance import FEWEST_DISAGREEMENTS
from engine.reports.wording import cost, count, p_value, status, tokens
from engine.state import RunState


def caveats(comparison: Comparison) -> list[str]:
    """What a reader must know before quoting any figure."""
    lines = []
    for run in comparison.runs:
        jobs = [job for arm in comparison.arms if arm.run.id == run.id for job in arm.jobs.values()]
        prefix = f"{run.name}: " if len(comparison.runs) > 1 else ""
        lines += [prefix + line for line in run_caveats(run, figures(jobs))]
    if len(comparison.runs) > 1:
        lines += _data_caveats(comparison.runs)
        if len({frozenset(arm.jobs) for arm in comparison.arms}) > 1:
            paired = "go by the paired tests" if comparison.pairs else "they share no scored task"
            lines.append(
                f"The rates are over different tasks and cannot be set against each other: {paired}."
            )
    return lines


def run_caveats(run: RunState, total: Figures) -> list[str]:
    lines = []
    counted = ", counted as not solved" if total.solved.total else ""
    if run.settings.peek:
        lines.append("Peeked: methods could consult held-out data, so these are not results on unseen tests.")
    if total.open:
        lines.append(
            f"Unfinished ({run.status}): {total.open} of {count(total.jobs, 'job')} still open{counted}."
        )
    if total.unjudged:
        ended = ", ".join(f"{number} {status(name)}" for name, number in total.unjudged.items())
        lines.append(f"Ended without a verdict{counted}: {ended}.")
    if total.unscored:
        lines.append(
            f"Unscored: {count(total.unscored, 'job')} with no known answers, left out of every rate."
        )
    if total.spend.cost is None:
        lines.append("The cost is unknown: some calls were to a model with no known price.")
    if total.incomplete_replies:
        lines.append(
            f"{count(total.incomplete_replies, 'reply', 'replies')} came back cut off, empty or refused, "
            "or the prompt was too long; see --max-output-tokens."
        )
    if total.failed_tokens:
        lines.append(
            f"Calls that broke off may have been billed too: about {tokens(total.failed_tokens)} tokens "
            f"(cost {cost(total.failed_cost)}) beyond the spend shown."
        )
    return lines


def tally(pair: Pair) -> str:
    neither = pair.shared - pair.both - len(pair.only_first) - len(pair.only_second)
    left_out = f" ({pair.left_out} more left out, lacking a verdict)" if pair.left_out else ""
    return (
        f"{count(pair.shared, 'shared task')}{left_out}: both solved {pair.both}, "
        f"only the first {len(pair.only_first)}, only the second {len(pair.only_second)}, neither {neither}."
    )


def conclusion(pair: Pair) -> str:
    disagreements = len(pair.only_first) + len(pair.only_second)
    test = f"exact McNemar {p_value(pair.p_value)}"
    if p_value(pair.adjusted_p_value) != p_value(pair.p_value):
        test += f"; {p_value(pair.adjusted_p_value)} allowing for the other pairs"
    if pair.winner:
        return f"{pair.winner.label} solves more, by more than chance explains ({test})."
    if disagreements < FEWEST_DISAGREEMENTS:
        return (
            f"This proves nothing either way: they differ on {count(disagreements, 'task')}, "
            f"and it takes at least {FEWEST_DISAGREEMENTS} to tell two methods apart ({test})."
        )
    return f"This proves nothing either way: chance could well give such a split ({test})."


def _data_caveats(runs: Sequence[RunState]) -> list[str]:
    versions: dict[str, set[str]] = {}
    for run in runs:
        for suite, version in run.data_versions.items():
            versions.setdefault(suite, set()).add(version or "unknown")
    return [
        f"The data of {suite} differs ({', '.join(sorted(found))}), so tasks of one name may differ too."
        for suite, found in versions.items()
        if len(found) > 1
    ]
