"""Cuts at fixed positions, counted from either end."""

from collections.abc import Iterator
from itertools import accumulate

from engine.search.functions.text.clues import RUNS, Clues
from engine.search.functions.text.columns import Link, Step, link

MAX_FIXED = 24  # characters in a text of fixed width, which may be cut anywhere
POSITION_BIAS = 1.5  # a position holds on a few examples by chance far more often than a delimiter does
FAR_BIAS = 0.25  # for each character between a cut and the nearer end, in texts of different lengths


def slices(text: str, clues: Clues, *, anywhere: bool) -> Iterator[tuple[str, Step]]:
    """The stretches of `text` that the output has too, by their positions from either end."""
    size, lowered = len(text), text.lower()
    if len(lowered) != size:
        return
    edges = {0, size, *accumulate(map(len, RUNS.findall(text)))}
    is_short = anywhere and size <= MAX_FIXED
    for start in range(size) if anywhere else dict.fromkeys((0, 1, *range(max(0, size - 4), size))):
        stop = start
        while stop < size and lowered[start : stop + 1] in clues.output:
            stop += 1
        is_leftmost = start in edges or lowered[start - 1 : stop] not in clues.output
        for end in range(start + 1, stop + 1) if is_short or is_leftmost or stop == size else ():
            if is_short or end == stop or (end in edges and anywhere) or (start == 0 and end <= 4):
                # Where a delimiter or a token explains a cut, its position is probably an accident.
                is_explained = any(1 < cut < size - 1 and cut in edges for cut in (start, end))
                bias = POSITION_BIAS * (is_explained or (end == 1 and text[0].isdigit()))
                bias += (
                    0
                    if clues.is_fixed_width
                    else FAR_BIAS * max(min(cut, size - cut) for cut in (start, end))
                )
                yield from ((text[start:end], (each,)) for each in _positions(start, end, size, bias))


def _positions(start: int, end: int, size: int, bias: float) -> list[Link]:
    """From the start, and from the end."""
    one_sided = bias + POSITION_BIAS / 2
    if start == 0:
        head = link("first", bias=bias) if end == 1 else link("take", end, bias=one_sided)
        return [head, *([link("take", end - size, bias=one_sided)] if end < size else [])]
    if end == size:
        tail = (
            link("last", bias=one_sided)
            if start == size - 1
            else link("take_last", size - start, bias=bias + 0.5)
        )
        return [link("drop", start, bias=one_sided), tail]
    bounds = ((start, end), (start, end - size), (start - size, end - size))
    return [link("slice", low, high, bias=bias + POSITION_BIAS) for low, high in bounds]
