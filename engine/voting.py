"""Which of a job's candidates give the attempts at a grid task."""

from collections.abc import Sequence

from engine.candidates import Candidate, birth_order
from engine.scoring import ATTEMPTS
from engine.values import canonical

_MISFIT = 4


def vote(candidates: Sequence[Candidate], test: int) -> list[Candidate]:
    """The candidates whose outputs are the attempts for one test input."""
    groups: dict[str, list[Candidate]] = {}
    for candidate in sorted(candidates, key=birth_order):
        if test < len(candidate.predictions) and candidate.predictions[test] is not None:
            groups.setdefault(canonical(candidate.predictions[test]), []).append(candidate)
    # A misfit that happens to agree helps its group to be chosen, but not to outrank a better fit.
    chosen = [
        [each for each in group if _merit(each)[0] < _MISFIT] or group
        for group in sorted(groups.values(), key=_standing)[:ATTEMPTS]
    ]
    chosen.sort(key=lambda group: (_standing(group), birth_order(min(group, key=_merit))))
    return [min(group, key=_merit) for group in chosen]


def _merit(candidate: Candidate) -> tuple[int, float]:
    """Programs that fit, then direct answers that got their example right; then the same two where the
    search doubts its own fit; then the rest."""
    if not (candidate.fits or candidate.exceptions):
        return _MISFIT, -candidate.fitness
    doubtful = candidate.recipe is not None and not candidate.convincing
    return 2 * doubtful + (candidate.source is None), -candidate.fitness


def _standing(group: list[Candidate]) -> tuple[float, ...]:
    tier, fitness = min(map(_merit, group))
    return (tier, -len(group)) if tier < _MISFIT else (tier, fitness, -len(group))
