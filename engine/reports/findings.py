"""What a comparison shows and what it does not, in sentences."""

from collections import Counter
from collections.abc import Sequence
from math import comb

from engine.reports.comparison import Arm, Comparison, Pair
from engine.reports.figures import Figures, figures
from engine.reports.significance import FEWEST_DISAGREEMENTS, LEVEL_GAP
from engine.reports.wording import cost, count, p_value, status, tokens
from engine.state import RunState

MOST_TASKS_NAMED = 5


def caveats(comparison: Comparison) -> list[str]:
    """What a reader must know before quoting any figure."""
    lines = []
    for run in comparison.runs:
        jobs = [job for arm in comparison.arms if arm.run.id == run.id for job in arm.jobs.values()]
        prefix = f"{run.name}: " if len(comparison.runs) > 1 else ""
        lines += [prefix + line for line in run_caveats(run, figures(jobs))]
    if len(comparison.runs) > 1:
        lines += _data_caveats(comparison.changed)
        if len({arm.tasks for arm in comparison.arms}) > 1:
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
    if (reused := total.reused).calls:
        lines.append(
            f"Reused: {count(reused.calls, 'reply', 'replies')} of an earlier run, which paid for "
            f"{tokens(reused.tokens)} tokens (cost {cost(reused.cost)}). "
            "That is in the figures per solve, and in no total."
        )
    return lines


def tally(pair: Pair) -> str:
    first, second = len(pair.only_first), len(pair.only_second)
    neither = pair.shared - pair.both - first - second
    left_out = f" ({pair.left_out} more left out, lacking a verdict)" if pair.left_out else ""
    tasks = f"{count(pair.shared, 'shared task')}{left_out}"
    if pair.repeated:
        return (
            f"{tasks}: both solved {pair.both} as often, the first solved {first} more often, "
            f"the second {second}, and neither solved {neither}."
        )
    return (
        f"{tasks}: both solved {pair.both}, "
        f"only the first {first}, only the second {second}, neither {neither}."
    )


def lead_title(pair: Pair, arm: Arm) -> str:
    """What to call the tasks on which `arm` did better."""
    return f"More often {arm.label}" if pair.repeated else f"Only {arm.label}"


def conclusion(pair: Pair) -> str:
    disagreements = len(pair.only_first) + len(pair.only_second)
    test = f"exact {'sign-flip' if pair.repeated else 'McNemar'} {p_value(pair.p_value)}"
    if p_value(pair.adjusted_p_value) != p_value(pair.p_value):
        test += f"; {p_value(pair.adjusted_p_value)} allowing for the other pairs"
    if pair.winner:
        return f"{pair.winner.label} solves more, by more than chance explains ({test})."
    why = "chance could well give such a split"
    if disagreements < FEWEST_DISAGREEMENTS:
        tasks = count(disagreements, "task")
        why = f"they differ on {tasks}, where a proof takes at least {FEWEST_DISAGREEMENTS}"
    return f"This proves nothing either way: {why} ({test}){_outlook(pair)}."


def overall(comparison: Comparison) -> str:
    """Which is best, or what it would take to tell. Empty unless every two have been tested."""
    arms, pairs = comparison.arms, [pair for pair in comparison.pairs if pair.shared]
    if not pairs or len(pairs) < comb(len(arms), 2):
        return ""
    if len(pairs) == 1:
        return conclusion(pairs[0])
    leads = Counter(ahead.label for pair in pairs if (ahead := pair.ahead))
    best = max(arms, key=lambda arm: leads[arm.label])
    open_pairs = [p for p in pairs if p.winner is not best and (p.first is best or p.second is best)]
    if not open_pairs:
        return (
            f"{best.label} solves more than each of the other {len(arms) - 1}, by more than chance explains."
        )
    closest = max(open_pairs, key=lambda pair: (pair.p_value, pair.more_tasks or 0))
    rival = closest.second if closest.first is best else closest.first
    return f"None is shown to be best: {best.label} cannot be told from {rival.label}{_outlook(closest)}."


def _outlook(pair: Pair) -> str:
    if pair.more_tasks is None:
        return ""
    more = count(max(1, pair.more_tasks), "more task")
    if pair.ahead:
        return f"; if {pair.ahead.label} keeps its lead, it would take about {more} to tell"
    gap = f"a gap of {LEVEL_GAP * 100:.0f} points"
    if pair.more_tasks:
        return f"; they are level, and it would take about {more} to see {gap}"
    return f"; they are level, on enough tasks for {gap} to have shown"


def _data_caveats(changed: Sequence[str]) -> list[str]:
    more = f" and {len(changed) - MOST_TASKS_NAMED:,} more" * (len(changed) > MOST_TASKS_NAMED)
    named = ", ".join(changed[:MOST_TASKS_NAMED]) + more
    return (
        [f"The data of {named} differs between these runs, though the name is the same."] if changed else []
    )
