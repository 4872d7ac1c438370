"""A job's candidates as a tree, each under its first parent."""

from dataclasses import dataclass

from app.view.drawing.charts import score
from app.view.drawing.columns import Column
from app.view.drawing.lines import Line
from app.view.job.state import JobView
from app.view.names import candidate_name
from engine.candidates import Candidate, birth_order


@dataclass(frozen=True)
class Branch:
    guides: str
    candidate: Candidate


def lineage(view: JobView) -> list[Branch]:
    """An only child is not indented, so that a long chain of revisions stays narrow."""
    children: dict[str | None, list[Candidate]] = {}
    seen: set[str] = set()
    for candidate in sorted(view.lineage.values(), key=lambda each: _order(view, each)):
        parent = next((name for name in candidate.parents if name in seen), None)
        children.setdefault(parent, []).append(candidate)
        seen.add(candidate.id)
    rows: list[Branch] = []
    pending = [("", "", root) for root in reversed(children.get(None, []))]
    while pending:
        guides, below, candidate = pending.pop()
        rows.append(Branch(guides, candidate))
        family = children.get(candidate.id, [])
        if len(family) == 1:
            pending.append((below + "↳", below, family[0]))
        elif family:
            pending.append((below + "└", below + " ", family[-1]))
            pending += [(below + "├", below + "│", child) for child in reversed(family[:-1])]
    return rows


def _order(view: JobView, candidate: Candidate) -> tuple[int, int, str]:
    return view.attempt_of(candidate), *birth_order(candidate)


def short_name(view: JobView, candidate: Candidate) -> str:
    """In the tree, its place and tone say that a candidate is from an earlier attempt."""
    return candidate_name(candidate.id.partition("/")[2] if candidate.id in view.past else candidate.id)


def standing(view: JobView, candidate: Candidate) -> tuple[str, str, str]:
    """A sign, its meaning and a tone."""
    if candidate.id in view.refutations:
        return "✗", "refuted by a query", "bad"
    if candidate.fits:
        return "✓", "fits" if candidate.source is not None else "right when withheld", "good"
    if candidate.problem or (candidate.trials and all(trial.error for trial in candidate.trials)):
        return "!", "no program" if candidate.problem else "fails with errors", "bad"
    if view.only_returns_input(candidate):
        return "=", "only returns its input", "muted"
    return " ", "", "muted"


def lineage_columns(view: JobView) -> list[Column[Branch]]:
    def name(branch: Branch, width: int) -> Line:
        label = short_name(view, branch.candidate)
        room = max(2, width - len(label))
        guides = branch.guides if len(branch.guides) <= room else "…" + branch.guides[1 - room :]
        return [(guides, "dim"), (label, "muted" if branch.candidate.id in view.past else "")]

    def marks(branch: Branch, _: int) -> Line:
        sign, _meaning, tone = standing(view, branch.candidate)
        star = "★" if branch.candidate.id in view.submitted else " "
        return [(score(branch.candidate.fitness).rjust(4), ""), (f" {sign}", tone), (star, "warn")]

    return [Column("candidate", 10, name, grow=60), Column("score", 7, marks)]
