"""Finding direct answers in a reply."""

import re

from engine.model.reading.thoughts import conclusion
from engine.values import Grid, is_grid

_OUTPUT = re.compile(
    r"<(?:output|answer)(?![a-z])[^<>]{0,40}>(.*?)(?=</?(?:output|answer)(?![a-z])|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_COMMENT = re.compile(r"(#|//).*")
_ROW = r"\[[-\d\s,]*+\]"
_NESTED = rf"\[\s*+(?:{_ROW}[\s,]*+)++\]"
_LINE = r"^[ \t|]*+\[?\d[\d \t,|]*+\]?,?[ \t]*+$"
_GRID = re.compile(rf"(?P<nested>{_NESTED})|{_LINE}(?:\n{_LINE})*", re.MULTILINE | re.ASCII)


def find_grids(text: str, count: int, *, tagged_only: bool = False) -> list[Grid | None]:
    """The last `count` answers, or as many as there are. One that is no valid grid is None."""
    outside = conclusion(text)
    for part in (outside, text):
        if tagged := _OUTPUT.findall(part):
            found = [_grids(each) or [None] for each in tagged]
            if len(found) >= count:  # then each tag stands for one answer
                return [grids[-1] for grids in found][-count:]
            return [grid for grids in found for grid in grids][-count:]
    return [] if tagged_only else _grids(outside)[-count:]


def _grids(text: str) -> list[Grid | None]:
    grids: list[Grid | None] = []
    for found in _GRID.finditer(_COMMENT.sub("", text.replace("\r", ""))):
        rows = re.findall(_ROW, found[0]) if found["nested"] else found[0].split("\n")
        cells = [re.findall(r"-?\d{1,9}", row) for row in rows]
        if not found["nested"] and all(
            len(row) == 1 or "".join(row) == line.strip() for row, line in zip(cells, rows)
        ):
            cells = [re.findall(r"\d", row) for row in rows]  # digits with nothing between them
        grid = [[int(cell) for cell in row] for row in cells]
        grids.append(grid if is_grid(grid) else None)
    return grids
