"""How odd an answer is: the patterns that every example keeps, and that it breaks.

If each example only moves its shapes about, an answer that loses a cell is wrong, however short its program.
"""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from engine.search.grids.problem import Problem, size_of
from engine.search.grids.vocabulary import basics, measures, objects
from engine.search.grids.vocabulary.basics import AROUND, Grid, sign
from engine.values import MAX_GRID_SIDE

# Right answers to training tasks break about one firm pattern in a hundred, and one loose one in twenty.
FIRM, LOOSE = 1.0, 0.4
ODD_EXAMPLE = 3.0  # how much odder than the next an example must be to be suspected
FEWEST_COMPARED = 3

# Each pattern has a weight and a value. False says nothing, so examples that agree on it have no pattern.
Patterns = dict[str, tuple[float, Hashable]]
Joints = set[tuple[int, ...]]


def oddness(examples: Sequence[Patterns], answer: Patterns) -> float:
    """The weight of the broken patterns."""
    first, *others = examples
    return sum(
        weight
        for name, (weight, value) in first.items()
        if value is not False
        and answer.get(name) != first[name]
        and all(other.get(name) == first[name] for other in others)
    )


def joints_of(before: Grid, after: Grid) -> Joints:
    """The kinds of 2 by 2 patch in which something changes, such as a line's end, bend or crossing."""
    rows = [tuple(zip(*pair)) for pair in zip(before, after)] if size_of(before) == size_of(after) else []
    rings = {ring for top, bottom in pairwise(rows) for ring in zip(top, top[1:], bottom[1:], bottom)}
    return {_kind(ring) for ring in rings if any(old != new for old, new in ring)}


@lru_cache(4096)
def _kind(ring: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
    """The same for a patch in any colours, and however it is turned or mirrored."""
    forms = [tuple(chain(*each[k:], *each[:k])) for each in (ring, ring[::-1]) for k in range(len(ring))]
    return min(tuple(map(form.index, form)) for form in forms)


def novelty(examples: Sequence[Joints], answer: Joints) -> float:
    """Rises with the joints that only the answer has or lacks, beside those that only one example has."""
    counts = Counter(chain(*examples))
    usual = sum(count == 1 for count in counts.values()) / len(examples)
    strange = len(answer - counts.keys()) + len(set.intersection(*examples) - answer)
    return max(0, math.log((1 + strange) / (1 + usual + math.sqrt(usual))))


def odd_example(problem: Problem) -> int | None:
    """The example that breaks many patterns of the others, and may have been entered wrongly."""
    examples = [patterns_of(*pair, 0) for pair in zip(problem.inputs, problem.outputs)]
    if len(examples) < FEWEST_COMPARED:
        return None
    weights = [oddness(examples[:n] + examples[n + 1 :], each) for n, each in enumerate(examples)]
    *_, second, first = sorted(weights)
    return weights.index(first) if first - second >= ODD_EXAMPLE else None


def patterns_of(before: Grid, after: Grid, ground: int) -> Patterns:
    patterns = _of_colours(before, after)
    before, after = (basics.swap_colours(grid, ground, 0) for grid in (before, after))
    patterns |= _of_shapes(before, after)
    if size_of(before) == size_of(after):
        return patterns | _of_changes(before, after)
    return patterns | {
        "square": (LOOSE, len(after) == len(after[0])),
        "no margin": (LOOSE, any(map(any, after)) and basics.crop(after) == after),
    }


def _of_colours(before: Grid, after: Grid) -> Patterns:
    old, new = Counter(chain(*before)), Counter(chain(*after))
    return {
        "changes something": (2 * FIRM, before != after),
        "of a usual size": (FIRM, max(size_of(after)) <= MAX_GRID_SIDE),
        "keeps every count": (FIRM, old == new),
        "colours lost": (FIRM, frozenset(old.keys() - new.keys())),
        "colours added": (FIRM, frozenset(new.keys() - old.keys())),
        "number of colours gained": (LOOSE, len(new) - len(old)),
        "number of colours": (LOOSE, len(new)),
        "several colours": (LOOSE, len(new) > 1),
    }


def _of_shapes(before: Grid, after: Grid) -> Patterns:
    old, new = objects.loose_pieces(before), objects.loose_pieces(after)
    old_shapes, new_shapes = Counter(map(measures.shape, old)), Counter(map(measures.shape, new))
    mirrors = (after == basics.flip_rows(after)) + (after == basics.flip_columns(after))
    return {
        "mirrored both ways": (FIRM, mirrors == 2),
        "mirrored": (LOOSE, mirrors > 0),
        "the same shapes": (FIRM, old_shapes == new_shapes),
        "no new shape": (LOOSE, new_shapes.keys() <= old_shapes.keys()),
        "no lost shape": (LOOSE, old_shapes.keys() <= new_shapes.keys()),
        "more or fewer shapes": (LOOSE, sign(len(new) - len(old))),
        "number of shapes gained": (LOOSE, len(new) - len(old)),
        "number of shapes": (LOOSE, len(new)),
        "no new specks": (LOOSE, all(len(item) > 1 or item in old for item in new)),
        "only rectangles": (LOOSE, all(map(measures.is_rectangle, new))),
    }


def _of_changes(before: Grid, after: Grid) -> Patterns:
    old, new = Counter(chain(*before)), Counter(chain(*after))
    # A colour is raised by one, so that erased cells form patches too.
    changes = [(r, c, v + 1) for r, c, v in basics.placed(after, 0, 0) if v != before[r][c]]
    sources, results = {before[r][c] for r, c, _ in changes}, {v - 1 for _, _, v in changes}
    near = {(r + dr, c + dc) for r, c, _ in changes for dr, dc in (*AROUND, (0, 0))}
    patches, pieces = objects.connected(changes, AROUND, False), objects.loose_pieces(before)
    return {
        "more or less ink": (FIRM, sign(old[0] - new[0])),
        "colours that keep their count": (FIRM, sum(old[v] == new[v] for v in old)),
        "colours that change": (FIRM, frozenset(sources)),
        "every colour is painted with": (FIRM, results >= old.keys() - {0}),
        "every object is touched": (
            FIRM,
            all(any(cell[:2] in near for cell in item) for item in objects.loose_clumps(before)),
        ),
        "shapes change whole": (
            LOOSE,
            all(len({after[r][c] == v for r, c, v in item}) == 1 for item in pieces),
        ),
        "colours painted with": (LOOSE, frozenset(results)),
        "number of colours painted with": (LOOSE, len(results)),
        "number of colours that change": (LOOSE, len(sources)),
        "number of patches": (LOOSE, len(patches)),
        "patches beyond one for each shape": (LOOSE, len(patches) - len(pieces)),
    }
