"""What an empty database shows."""

from app.view.drawing.grids import draw
from app.view.drawing.lines import Line, fit, width_of, wrap_all

_SHAPE = [[0, 0, 0, 0, 0, 0], [0, 1, 1, 0, 0, 0], [0, 1, 0, 0, 2, 0], [0, 1, 4, 0, 2, 0], [0, 0, 0, 0, 0, 0]]
_WIDEST = 62


def welcome(width: int) -> list[Line]:
    before, after = draw(_SHAPE, "wide", False), draw([row[::-1] for row in _SHAPE], "wide", False)
    arrows: list[Line] = [[], [], [("  ─ ", "muted"), ("f(x)", "key"), (" → ", "muted")], [], []]
    picture = [[*left, *fit(arrow, 12), *right] for left, arrow, right in zip(before, arrows, after)]
    offers: list[Line] = [
        [
            ("enter  ", "key"),
            ("Watch the demo. ", "title"),
            (
                "It is free, needs no key or network, and solves real ARC puzzles and hidden functions.",
                "muted",
            ),
        ],
        [("    n  ", "key"), ("Explain a table or a function of your own.", "title")],
        [("    ?  ", "key"), ("See every key.", "title")],
    ]
    blocks = [
        picture,
        [[("Find the program behind input/output examples.", "title")]],
        wrap_all(offers, min(width, _WIDEST), 7),
    ]
    lines: list[Line] = []
    for block in blocks:
        margin = " " * ((width - max(map(width_of, block))) // 2)
        lines += [*([(margin, ""), *line] for line in block), []]
    return lines
