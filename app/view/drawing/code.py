"""Programs, highlighted, and the difference between two of them."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from app.view.drawing.lines import Line, plain, text_lines, wrap

_TONES = (
    (Comment, "muted"),
    (String.Doc, "muted"),
    (String, "good"),
    (Number, "warn"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (Name.Function, "key"),
    (Name.Class, "key"),
    (Name.Builtin, "accent"),
)
LONGEST_HIGHLIGHTED = 30_000  # characters; the lexer would hold up the screen
LONGEST_DIFFED = 2_000  # lines
CONTEXT = 3


def highlighted(source: str) -> list[Line]:
    texts = text_lines(source)
    text = "\n".join(texts)
    if len(text) > LONGEST_HIGHLIGHTED:
        return [[(line, "")] for line in texts]
    lines: list[Line] = [[]]
    for _, kind, token in PythonLexer().get_tokens_unprocessed(text + "\n"):
        tone = _tone(kind)
        first, *rest = token.split("\n")
        lines[-1].append((first, tone))
        lines += [[(part, tone)] for part in rest]
    return lines[:-1]


def tones(line: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and tone of each part of one line, for an editor."""
    for start, kind, token in PythonLexer().get_tokens_unprocessed(line[:LONGEST_HIGHLIGHTED] + "\n"):
        if tone := _tone(kind):
            yield start, start + len(token), tone


def _tone(kind: Any) -> str:
    return next((tone for family, tone in _TONES if is_token_subtype(kind, family)), "")


def listing(source: str, width: int, dense: bool = False) -> list[Line]:
    """A `dense` one leaves out blank lines."""
    lines = highlighted(source)
    digits = len(str(len(lines)))
    return [
        row
        for number, line in enumerate(lines, 1)
        if not dense or plain(line).strip()
        for row in _beside(f"{number:>{digits}} ", "dim", line, width)
    ]


def definition(source: str, name: str) -> str:
    """The top-level function of that name, or else all of `source`."""
    found = re.search(
        rf"^def {re.escape(name)}\b.*?(?=^(?:def |class |@)|\Z)", source, re.MULTILINE | re.DOTALL
    )
    return found[0] if found else source


def returns_its_argument(source: str, name: str) -> bool:
    """Whether the function of that name does nothing else, comments and a docstring aside."""
    body = re.sub(r'(?s)""".*?"""|#[^\n]*', "", definition(source[:LONGEST_HIGHLIGHTED], name))
    return bool(re.fullmatch(r"def \w+\((\w+)\b[^()]*\)[^:]*:\s+return \1\s*", body))


def diff(old: str, new: str, width: int) -> list[Line]:
    """Empty if they are the same."""
    before, after = text_lines(old), text_lines(new)
    lines: list[Line] = []
    matcher = SequenceMatcher(None, before, after, autojunk=max(len(before), len(after)) > LONGEST_DIFFED)
    for hunk in matcher.get_grouped_opcodes(CONTEXT):
        lines.append([(f"@@ line {hunk[0][3] + 1}", "accent")])
        for change, start, end, new_start, new_end in hunk:
            parts = [("- ", "bad", before[start:end]), ("+ ", "good", after[new_start:new_end])]
            for sign, tone, texts in [("  ", "muted", before[start:end])] if change == "equal" else parts:
                lines += [row for text in texts for row in _beside(sign, tone, [(text, tone)], width)]
    return lines


def _beside(margin: str, tone: str, line: Line, width: int) -> list[Line]:
    """What is wrapped goes further in than its line, or it would read as the end of a block."""
    room, text = width - len(margin), plain(line)
    first, *rest = wrap(line, room, min(len(text) - len(text.lstrip()) + 2, room // 2 - 1))
    return [[(margin, tone), *first], *([(" " * len(margin), ""), *row] for row in rest)]
