"""Our two themes, and the colour that any theme gives each tone."""

from collections.abc import Mapping

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip
from textual.theme import Theme
from textual.widget import Widget

from app.view.drawing.lines import Line

DARK = Theme(
    name="rulehunt-dark",
    primary="#5ea8f0",
    secondary="#b392f0",
    accent="#4fd0c5",
    success="#5bc873",
    warning="#e5b454",
    error="#f2706a",
    foreground="#d9dee7",
    background="#14181f",
    surface="#1b212b",
    panel="#252d3a",
)
LIGHT = Theme(
    name="rulehunt-light",
    primary="#1c68c4",
    secondary="#7a48cc",
    accent="#0b7a72",
    success="#1a7a36",
    warning="#966100",
    error="#c62b2b",
    foreground="#222933",
    background="#fbfaf7",
    surface="#f0efea",
    panel="#e3e3de",
    dark=False,
)

_COLOURED = {
    "primary": "primary",
    "keyword": "secondary",
    "accent": "accent",
    "good": "success",
    "warn": "warning",
    "bad": "error",
}
_INK = {"", "title", "key", "muted", "faint", "dim", *_COLOURED}  # tones that leave a space blank
_palettes: dict[str, dict[str, Style]] = {}  # by theme


def palette_of(widget: Widget) -> Mapping[str, Style]:
    app = widget.app
    if app.theme not in _palettes:
        _palettes[app.theme] = _palette(app.get_css_variables(), own=app.theme in (DARK.name, LIGHT.name))
    return _palettes[app.theme]


def paint(widget: Widget, line: Line, width: int, background: str = "") -> Strip:
    """The one place where a line becomes output. `background` is a tone, for a row under a cursor."""
    palette = palette_of(widget)
    base = widget.visual_style.rich_style + palette[background]
    segments = [
        Segment(text, base + (Style.parse(tone) if "#" in tone else palette[tone]))
        for text, tone in _fewer(line)
    ]
    return Strip(segments).adjust_cell_length(width, base)


def _fewer(line: Line) -> Line:
    """Gaps join the text before them where that looks the same, since drawing costs by the span."""
    spans: Line = []
    for text, tone in line:
        if spans and (tone == (last := spans[-1][1]) or (tone in _INK and last in _INK and not text.strip())):
            spans[-1] = spans[-1][0] + text, last
        elif text:
            spans.append((text, tone))
    return spans


def _palette(variables: Mapping[str, str], own: bool) -> dict[str, Style]:
    paper, ink, primary = (Color.parse(variables[name]) for name in ("background", "foreground", "primary"))
    # Other themes' colours are made for backgrounds, and have variants for text.
    palette = {
        tone: Style(color=Color.parse(variables[name if own else f"text-{name}"]).rich_color)
        for tone, name in _COLOURED.items()
    }
    palette |= {"": Style(), "title": Style(bold=True), "key": palette["primary"] + Style(bold=True)}
    palette["chosen"] = palette["key"] + Style(reverse=True)
    palette["alarm"] = palette["warn"] + Style(bold=True, reverse=True)
    if paper.ansi is not None:  # the terminal's own colours, which cannot be blended
        faded = Style(dim=True)
        return palette | {
            "muted": faded,
            "faint": faded,
            "dim": faded,
            "cursor": Style(bold=True),
            "resting": Style(),
        }
    return palette | {
        "muted": Style(color=paper.blend(ink, 0.66).rich_color),
        "faint": Style(color=paper.blend(ink, 0.28).rich_color),
        "dim": Style(color=paper.blend(ink, 0.42).rich_color),
        "cursor": Style(bgcolor=paper.blend(primary, 0.2).rich_color, bold=True),
        "resting": Style(bgcolor=paper.blend(ink, 0.08).rich_color),
    }
