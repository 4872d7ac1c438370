"""Builds a text from parts: pieces of the input, fixed wording, formatted numbers and padding."""

from collections.abc import Iterator
from string import digits

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.goal import Goal
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import Expr, call, const
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.text.assembly import joined, programs
from engine.search.functions.text.clues import shared_end, shared_start
from engine.search.functions.text.columns import Column, link

MAX_SOURCES = 6
MAX_OUTPUT = 300  # characters
WORKING_ROWS = 8  # the deduction sees only these; the attempt checks the rest
MAX_ROUNDS = 6
MAX_BARREN = 2  # anchors that lead to nothing
MAX_STEPS = 1_500_000  # after these no round begins: the rule is likelier to be of another kind
MAX_PARTS = 9
PADDINGS = (("pad_left", 0, str.lstrip), ("pad_right", -1, str.rstrip), ("center", -1, str.strip))


def concatenation(attempt: Attempt) -> Iterator[Expr]:
    """A rule for one example and those like it, then one for an example that is left, and so on."""
    sources, outputs = _sources(attempt), attempt.goal.values
    depth = 3 if attempt.depth == 0 else 2 if attempt.depth <= 2 else 1
    usable = [n for n, output in enumerate(outputs) if 0 < len(output) <= MAX_OUTPUT]
    anchors = by_length = sorted(usable, key=lambda n: -len(outputs[n])) if sources else []
    unexplained, surprises, barren = list(range(len(outputs))), list[int](), 0
    floor = attempt.space.meter.left - MAX_STEPS
    for _ in range(MAX_ROUNDS if attempt.depth == 0 else 2):
        if not anchors or barren == MAX_BARREN or attempt.space.meter.left < floor:
            return
        rows = list(dict.fromkeys((anchors[0], *surprises, *_spread(unexplained), *_spread(usable))))
        rows = rows[: WORKING_ROWS + len(surprises)]
        is_rare = len(unexplained) <= 2 < len(outputs) - len(unexplained)
        given = [source._replace(values=[source.values[n] for n in rows]) for source in sources]
        least_rows = 1 if is_rare else min(2, len(rows))
        found = list(programs(given, [outputs[n] for n in rows], depth, least_rows, attempt.space.meter))
        yield from found
        hits = max((attempt.hits[expr] for expr in found), key=sum, default=[False] * len(outputs))
        if all(hits):
            return
        barren += not found
        missed = [n for n, hit in enumerate(hits) if not hit]
        unexplained = [n for n in unexplained if not hits[n]]
        if all(hits[n] for n in rows):
            # The rule may only be too simple, so what it misses is in every later round.
            surprises += missed[:2]
            yield from _empty_fields(sources[0], [n for n in missed[:2] if not outputs[n]])
            anchors = [n for n in by_length if not hits[n]] or anchors
        else:
            anchors = [n for n in anchors[1:] if not hits[n]]


def _empty_fields(source: Column, rows: list[int]) -> Iterator[Expr]:
    """An empty output has no stretch to look for, but it may be a field of its input."""
    for text in (text for n in rows if isinstance(text := source.values[n], str)):
        marks = list(dict.fromkeys(char for char in text if not char.isalnum()))[:MAX_PARTS]
        for field in (link("field_or_whole", mark, 1) for mark in marks):
            yield from [field.on(source.expr)] * (not field.of(text))


def _spread(rows: list[int]) -> list[int]:
    return rows[:: max(1, len(rows) // (WORKING_ROWS - 2))][: WORKING_ROWS - 2]


def _sources(attempt: Attempt) -> list[Column]:
    """The texts and numbers among the variables; of many, those that have most in common with the outputs."""
    leaves = [leaf for leaf in attempt.space.leaves if leaf.cost == 1 and leaf.expr.op != "parse"]
    found = [source for leaf in leaves for source in _columns(leaf, attempt.goal)]
    outputs = [output.lower() for output in attempt.goal.values[:WORKING_ROWS]]

    def overlap(source: Column) -> int:
        texts = (str(value).lower()[:MAX_OUTPUT] for value in source.values)
        return sum(text[n : n + 2] in out for text, out in zip(texts, outputs) for n in range(len(text) - 1))

    return found if len(found) <= MAX_SOURCES else sorted(found, key=overlap, reverse=True)[:MAX_SOURCES]


def _columns(leaf: Entry, goal: Goal) -> list[Column]:
    whole = Column(leaf.expr, goal.pick(leaf.values))
    if leaf.kind in ("str", *NUMBERS):
        return [whole]
    widths = {len(value) if isinstance(value, list) else 0 for value in whole.values}
    if leaf.kind == "[str]" and len(widths) == 1:  # too few examples to be sure that it is a tuple
        return [whole.then(link("at", n, bias=-2)) for n in range(min(widths.pop(), MAX_SOURCES))]
    if leaf.kind == "[str]":  # as in "a, b and c"
        listed = [(*kept, link("join", ", ")) for kept in ((), (link("take", -1),))]
        return [whole.then(*step) for step in (*listed, (link("first"),), (link("last"),), (link("length"),))]
    return []


def other_base(attempt: Attempt) -> Iterator[Expr]:
    """Outputs that are all binary, octal or hex numerals: the number is a goal of its own."""
    texts = attempt.goal.values
    for letter, base in (("b", 2), ("o", 8), ("x", 16), ("X", 16)):
        numbers = link("parse_in_base", base).over(texts)
        if FAILED not in numbers and len(set(texts)) > 3:
            for spec in (letter, f"#{letter}", f"0{min(map(len, texts))}{letter}"):
                if link("format", spec).over(numbers) == texts:
                    found = attempt.solve(attempt.goal.wanting(numbers))
                    yield from map(link("format", spec).on, found[:1])
                    return


def affixes(attempt: Attempt) -> Iterator[Expr]:
    """Fixed wording around a text that takes a search of its own."""
    texts = attempt.goal.values
    # Digits that the outputs share are more likely the start or end of a number than wording.
    prefix = shared_start(texts).rstrip(digits)
    suffix = shared_end([text[len(prefix) :] for text in texts]).lstrip(digits)
    if (prefix or suffix) and len(set(texts)) > 2:
        cores = [text[len(prefix) : len(text) - len(suffix)] for text in texts]
        for core in attempt.solve(attempt.goal.wanting(list(cores))):
            yield joined([const(prefix), core, const(suffix)])


def fields(attempt: Attempt) -> Iterator[Expr]:
    """Outputs with the same separators throughout: what stands between them is a goal of its own."""
    goal = attempt.goal
    for glue in attempt.space.literals.glues[: 2 if attempt.level and not attempt.depth else 0]:
        rows = [text.split(glue) for text in goal.values]
        if len(set(map(len, rows))) == 1 and 1 < len(rows[0]) <= MAX_PARTS // 2:
            parts: list[Expr] = []
            for texts in zip(*rows):
                if not (found := attempt.solve(goal.wanting(list(texts)), level=attempt.level - 1)):
                    break
                parts += [const(glue), found[0]]
            else:
                yield joined(parts[1:])


def padding(attempt: Attempt) -> Iterator[Expr]:
    """A run of one character at either end or both: up to a fixed width, or of a length to be found."""
    texts = attempt.goal.values
    width = min(map(len, texts))
    for op, end, strip in PADDINGS:
        ends = [text[end] for text in texts if text]
        filler = max(ends, key=ends.count, default="")
        if 3 * ends.count(filler) < len(texts) or not filler or (filler.isalnum() and filler != "0"):
            continue
        cores = [strip(text, filler) for text in texts]
        runs = [len(text) - len(core) for text, core in zip(texts, cores)]
        if max(runs) < 2 or (op == "center" and not any(text.startswith(filler) for text in texts)):
            continue
        for core in attempt.solve(attempt.goal.wanting(cores))[:1]:
            yield call(op, core, const(width), const(filler))
            for length in attempt.solve(attempt.goal.wanting(runs))[:1] if op != "center" else ():
                run = call("repeat", const(filler), length)
                yield joined([run, core] if end == 0 else [core, run])
