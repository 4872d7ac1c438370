"""Lines of text whose parts have a tone. They are never parsed, so no text can pass for markup."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from rich.cells import cell_len, set_cell_size

# A tone is a name that the theme gives a colour, or "#rrggbb on #rrggbb" for the cells of a grid.
Span = tuple[str, str]
Line = list[Span]
Align = Literal["left", "right"]

LINE_LIMIT = 20_000  # characters
TEXT_LIMIT = 200_000

# Control characters, lone surrogates, and the marks that reorder or break a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """`text` with a visible stand-in for each character that a terminal would act on."""
    return _UNSAFE.sub(lambda found: repr(found[0])[1:-1], text)


def masked(text: str) -> str:
    """As `harmless`, but one character for one, and tabs stay."""
    return _UNSAFE.sub(lambda found: "\t" if found[0] == "\t" else "�", text)


def one_line(text: str, limit: int = 500) -> str:
    shown = harmless(re.sub(r"\s*[\r\n]\s*|\t", " ", text[:limit].strip()))
    return shown + "…" if len(text) > limit else shown


def text_lines(text: str) -> list[str]:
    """The lines of any text, harmless and of bounded size. What is left out is counted."""
    lines = []
    for line in text[:TEXT_LIMIT].rstrip().split("\n"):
        shown = harmless(line[:LINE_LIMIT].removesuffix("\r").expandtabs(4))
        lines.append(shown + _left_out(len(line) - LINE_LIMIT))
    if len(text) > TEXT_LIMIT:
        lines.append(_left_out(len(text) - TEXT_LIMIT).lstrip())
    return lines


def _left_out(count: int) -> str:
    return f" … {count:,} more characters" if count > 0 else ""


def paragraph(text: str, tone: str = "") -> list[Line]:
    return [[(line, tone)] for line in text_lines(text)]


def plain(line: Iterable[Span]) -> str:
    return "".join(text for text, _ in line)


def width_of(line: Iterable[Span]) -> int:
    width = 0
    for text, _ in line:
        width += len(text) if text.isascii() else cell_len(text)
    return width


def clip(line: Line, width: int) -> Line:
    """At most `width` cells, ending in an ellipsis if something was cut."""
    if width_of(line) <= width:
        return line
    kept: Line = []
    for text, tone in line if width > 0 else ():
        if cell_len(text) >= width:
            return [*kept, (set_cell_size(text, width - 1) + "…", tone)]
        kept.append((text, tone))
        width -= cell_len(text)
    return kept


def fit(line: Line, width: int, align: Align = "left") -> Line:
    """Exactly `width` cells."""
    if (spare := width - width_of(line)) <= 0:
        return clip(line, width)
    return [*line, (" " * spare, "")] if align == "left" else [(" " * spare, ""), *line]


def join(parts: Iterable[Line], separator: str = "  ") -> Line:
    line: Line = []
    for part in filter(None, parts):
        line += [(separator, "muted"), *part] if line else part
    return line


def spread(left: Line, right: Line, width: int) -> Line:
    """One part at each end. The left one gives way."""
    right = clip(right, width)
    return [*fit(clip(left, width - width_of(right) - 2), width - width_of(right)), *right]


def first_that_fits(choices: Sequence[Line], width: int) -> Line:
    return next((line for line in choices if width_of(line) <= width), choices[-1])


def wrap(line: Line, width: int, indent: int = 0) -> list[Line]:
    """Break at spaces where there are any. Later lines start after `indent` cells."""
    if width < 2 or width_of(line) <= width:
        return [line]
    indent = indent if indent < width // 2 else 0
    rows: list[Line] = [[]]
    used = 0
    for text, tone in line:
        for word in re.findall(r" +|[^ ]+", text):
            size = cell_len(word)
            for piece in word if size > width - indent else [word]:
                size = cell_len(piece)
                if used + size > width:
                    rows.append([(" " * indent, "")] if indent else [])
                    used = indent
                    if piece.isspace():
                        continue
                row = rows[-1]
                if row and row[-1][1] == tone:
                    row[-1] = (row[-1][0] + piece, tone)
                else:
                    row.append((piece, tone))
                used += size
    return rows


def wrap_all(lines: Iterable[Line], width: int, indent: int = 0) -> list[Line]:
    return [row for line in lines for row in wrap(line, width, indent)]


def side_by_side(blocks: Sequence[Sequence[Line]], width: int, gap: int = 2) -> list[Line]:
    """Blocks from left to right, going on underneath when the width is used up."""
    bands: list[list[tuple[Sequence[Line], int]]] = []
    used = 0
    for block in blocks:
        size = max(map(width_of, block), default=0)
        if not bands or used + size > width:
            bands.append([])
            used = 0
        bands[-1].append((block, size))
        used += size + gap
    lines: list[Line] = []
    for band in bands:
        lines += [[]] if lines else []
        for row in range(max(len(block) for block, _ in band)):
            lines.append(join((fit(b[row] if row < len(b) else [], size) for b, size in band), " " * gap))
    return lines


def heading(title: str, width: int, note: Line | None = None) -> Line:
    line = clip(join([[(title, "title")], note or []]), width)
    rest = width - width_of(line) - 1
    return [*line, (" " + "─" * rest, "faint")] if rest > 0 else line
