"""Finding the program in a reply."""

import ast
import re
import textwrap

from engine.model.reading.statements import (
    bound_names,
    free_names,
    statements,
    without_demonstrations,
)
from engine.model.reading.thoughts import conclusion
from engine.syntax import parse

_OPENING = re.compile(r"(```+|~~~+)[ \t]*[\w+.-]*[ \t]*$|```(?:python3?|py)[ \t]+(?=def |import |from )")
_CODE_TAG = re.compile(r"^[ \t]*</?(?:code|python|program)>[ \t]*$", re.MULTILINE)
_CODE_START = re.compile(
    r"^[ \t]*(def \w+\(|import \w|from [\w.]+ import |class \w+[(:]|@[\w.]*cache|[A-Z_]+ = )"
)
_FUNCTION = re.compile(r"^[ \t]*def \w+[ \t]*\(", re.MULTILINE)
# For code without fences, so that a model stuck in a loop cannot stall the engine.
_MOST_TRIES, _MOST_LINES = 50, 1000


def find_program(text: str, entry: str) -> str | None:
    """The last program that defines `entry`, or failing that some function, made fit to load."""
    for part in (conclusion(text), text):
        blocks = fenced_blocks(part)
        source = _choose(blocks, entry) or _choose(unfenced_blocks(part), entry)
        if source:
            return source
    return None


def fenced_blocks(text: str) -> list[str]:
    """The last may be unclosed."""
    blocks: list[list[str]] = []
    fence = ""
    for line in re.split(r"\r\n|\r|\n", text):
        if not fence:
            if opening := _OPENING.search(line):
                fence = opening[1] or "```"
                blocks.append([line[opening.end() :]])
        elif line.strip() == fence + "python":  # the one before was never closed
            blocks.append([])
        elif line.strip().startswith(fence):
            fence = ""
        else:
            blocks[-1].append(line.rstrip().removesuffix(fence) if line.rstrip().endswith(fence) else line)
            fence = "" if line.rstrip().endswith(fence) else fence
    return [textwrap.dedent("\n".join(lines)).strip("\n") for lines in blocks]


def unfenced_blocks(text: str) -> list[str]:
    """Each stretch that starts like Python, as far as it parses."""
    lines = re.split(r"\r\n|\r|\n", _CODE_TAG.sub("\n.", text))
    blocks: list[str] = []
    start = 0
    while start < len(lines) and len(blocks) < _MOST_TRIES:
        if _CODE_START.match(lines[start]):
            code = _longest_code(lines[start : start + _MOST_LINES])
            blocks.append(textwrap.dedent("\n".join(code)).strip("\n"))
            start += len(code)
        else:
            start += 1
    return blocks


def _longest_code(lines: list[str]) -> list[str]:
    """Up to the first line of prose, which starts no deeper than the code does and spoils the parse."""
    depth = len(lines[0]) - len(lines[0].lstrip())
    outermost = [n for n, line in enumerate(lines) if n and line[: depth + 1].strip()]
    ends = [*outermost[:_MOST_TRIES], len(lines)]
    parsing = (end for end in reversed(ends) if parse(textwrap.dedent("\n".join(lines[:end]))))
    return lines[: next(parsing, ends[0])]


def _choose(blocks: list[str], entry: str) -> str | None:
    trees = [(place, tree) for place, block in enumerate(blocks) if (tree := parse(block))]
    named = [place for place, tree in trees if any(entry in bound_names(node) for node in tree.body)]
    if named:
        return _completed(blocks, named[-1], entry)
    # A broken program is still the model's answer, and its error is feedback.
    if broken := [block for block in blocks if re.search(rf"^[ \t]*def {entry}\b", block, re.MULTILINE)]:
        return broken[-1].rstrip() + "\n"
    for place, tree in reversed(trees):
        if functions := [node.name for node in tree.body if isinstance(node, ast.FunctionDef)]:
            return _completed(blocks, place, functions[-1])
    return next((block.rstrip() + "\n" for block in reversed(blocks) if _FUNCTION.search(block)), None)


def _completed(blocks: list[str], chosen: int, entry: str) -> str:
    """The chosen block, after the imports and helpers that it needs from the others."""
    source = without_demonstrations(blocks[chosen], entry)
    others = [*blocks[chosen + 1 :], *blocks[:chosen]]
    return with_needs(source, [each for block in others for each in statements(block)])


def with_needs(source: str, offered: list[tuple[ast.stmt, str]]) -> str:
    """`source` after the `offered` statements that it depends on. Of two definitions, the later counts."""
    own = [node for node, _ in statements(source)] if offered else []
    have = {name for node in own for name in bound_names(node)}
    providers = {name: place for place, (node, _) in enumerate(offered) for name in bound_names(node)}
    taken: set[int] = set()
    for node in own:  # which grows as it is read
        needed = {providers[name] for name in free_names(node) - have if name in providers} - taken
        taken |= needed
        own += [offered[place][0] for place in needed]
    imports_first = sorted(
        taken, key=lambda n: (not isinstance(offered[n][0], ast.Import | ast.ImportFrom), n)
    )
    return "\n\n".join([*(offered[place][1] for place in imports_first), source.strip("\n")]) + "\n"
