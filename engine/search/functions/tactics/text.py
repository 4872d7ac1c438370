"""Builds a text from parts: enumerated texts, fixed wording, formatted numbers and padding."""

import re
from collections.abc import Iterator
from itertools import product

from engine.search.functions.attempt import Attempt
from engine.search.functions.bank import Entry
from engine.search.functions.constants import NUMBER_FORMATS
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import Expr, call, const, cost
from engine.search.functions.language.primitives import PRIMITIVES

MAX_PARTS = 8
BEAM = 12
MAX_CANDIDATES = 400
NUMBER = re.compile(r"(\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,15}(?:\.\d+)?)")

Part = tuple[Expr, list[str]]


def joined(parts: list[Expr]) -> Expr:
    flat = [inner for part in parts for inner in (part.args if part.op == "text" else [part])]
    flat = [part for part in flat if part != const("")] or [const("")]
    return flat[0] if len(flat) == 1 else call("text", *flat)


def shared_start(texts: list[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: next((n for n, (a, b) in enumerate(zip(first, last)) if a != b), len(first))]


def concatenation(attempt: Attempt) -> Iterator[Expr]:
    return concatenations(attempt, attempt.goal, attempt.level)


def concatenations(attempt: Attempt, goal: Goal, level: int) -> Iterator[Expr]:
    """A beam search from left to right, in which every part must be right on all rows at once."""
    parts = _substrings(attempt, goal, attempt.space.entries("text", level))
    leaves = [(leaf.expr, goal.pick(leaf.values)) for leaf in attempt.space.leaves if leaf.kind == "str"]
    beam: list[tuple[list[Expr], list[str], int]] = [([], goal.values, 0)]
    best = attempt.cost_to_beat
    for _ in range(MAX_PARTS):
        following: dict[tuple[str, ...], tuple[list[Expr], list[str], int]] = {}
        for chosen, rests, price in beam:
            attempt.space.meter.spend(200 + 4 * len(parts))
            for expr, texts in _next_parts(rests, parts, leaves):
                left = tuple(rest[len(text) :] for rest, text in zip(rests, texts))
                total = price + cost(expr)
                if total < best and (left not in following or total < following[left][2]):
                    following[left] = ([*chosen, expr], list(left), total)
        if finished := following.pop(("",) * len(goal.rows), None):
            best = finished[2]
            yield joined(finished[0])
        beam = sorted(following.values(), key=lambda s: s[2] + 2 * sum(map(len, s[1])) / len(s[1]))[:BEAM]


def _substrings(attempt: Attempt, goal: Goal, entries: list[Entry]) -> list[Part]:
    attempt.space.meter.spend(3 * len(entries))
    row, longest = max(zip(goal.rows, goal.values), key=lambda pair: len(pair[1]))
    found: dict[tuple[str, ...], Part] = {}
    for entry in entries:
        if isinstance(text := entry.values[row], str) and text in longest:
            texts = goal.pick(entry.values)
            if any(texts) and all(isinstance(t, str) and t in whole for t, whole in zip(texts, goal.values)):
                found.setdefault(tuple(texts), (entry.expr, texts))
    return list(found.values())[:MAX_CANDIDATES]


def _next_parts(rests: list[str], parts: list[Part], leaves: list[Part]) -> Iterator[Part]:
    for expr, texts in parts:
        if rests[0].startswith(texts[0]) and all(map(str.startswith, rests, texts)):
            yield expr, texts
    shared = shared_start(rests)
    for end in dict.fromkeys((len(shared), len(shared) - 1, 1)):
        if 0 < end <= len(shared):
            yield const(shared[:end]), [shared[:end]] * len(rests)
    for expr, texts in leaves:
        if all(isinstance(text, str) for text in texts):
            yield from _slices(expr, texts, rests)


def _slices(expr: Expr, texts: list[str], rests: list[str]) -> Iterator[Part]:
    """Stretches of a text between fixed positions, which may be past the enumerator's constants."""
    for start in range(min(max(map(len, texts)), 16)):
        end = start + max(len(shared_start([text[start:], rest])) for text, rest in zip(texts[:3], rests))
        for stop in range(end, max(start + 1, end - 3), -1):
            cut = [text[start:stop] for text in texts]
            if all(map(str.startswith, rests, cut)):
                yield (
                    (
                        call("slice", expr, const(start), const(stop))
                        if start
                        else call("take", expr, const(stop))
                    ),
                    cut,
                )
                break


def numbers_in_wording(attempt: Attempt) -> Iterator[Expr]:
    """Outputs that differ only in their numbers: each number is a goal of its own."""
    columns = [NUMBER.split(text) for text in attempt.goal.values]
    if len({tuple(column[::2]) for column in columns}) > 1 or not 1 < len(columns[0]) <= 9:
        return
    parts = []
    for position, texts in enumerate(zip(*columns)):
        part = _formatted(attempt, list(texts)) if position % 2 else const(texts[0])
        if part is None:
            return
        parts.append(part)
    yield joined(parts)


def _formatted(attempt: Attempt, texts: list[str]) -> Expr | None:
    values = [(float if "." in text else int)(text.replace(",", "")) for text in texts]
    for spec in ("", *NUMBER_FORMATS, ".3f", ".4f", "06d", "08d"):
        if PRIMITIVES["format"].over(values, [spec] * len(values)) == texts:
            slack = 0.5 * 10.0 ** -int(spec[-2]) if spec.endswith("f") else 0.0
            for number in attempt.solve(Goal(attempt.goal.rows, values).within(slack))[:1]:
                return call("format", number, const(spec)) if spec else call("str", number)
            break
    return None


def affixes(attempt: Attempt) -> Iterator[Expr]:
    """Fixed wording around a text that takes a search of its own."""
    texts = attempt.goal.values
    prefix = shared_start(texts)
    suffix = shared_start([text[len(prefix) :][::-1] for text in texts])[::-1]
    if (prefix or suffix) and len(set(texts)) > 2:
        cores = [text[len(prefix) : len(text) - len(suffix)] for text in texts]
        for core in attempt.solve(attempt.goal.wanting(list(cores))):
            yield joined([const(prefix), core, const(suffix)])


def padding(attempt: Attempt) -> Iterator[Expr]:
    """A run of one character at either end: up to a fixed width, or of a length to be found."""
    texts = attempt.goal.values
    width = min(map(len, texts))
    for op, end, strip in (("pad_left", 0, str.lstrip), ("pad_right", -1, str.rstrip)):
        ends = [text[end] for text in texts if text]
        filler = max(ends, key=ends.count, default="")
        if 3 * ends.count(filler) < len(texts) or filler.isalpha() or not filler:
            continue
        cores = [strip(text, filler) for text in texts]
        runs = [len(text) - len(core) for text, core in zip(texts, cores)]
        if max(runs) < 2:
            continue
        for core in attempt.solve(attempt.goal.wanting(cores))[:1]:
            yield call(op, core, const(width), const(filler))
            for length in attempt.solve(attempt.goal.wanting(runs))[:1]:
                run = call("repeat", const(filler), length)
                yield joined([run, core] if end == 0 else [core, run])


def masking(attempt: Attempt) -> Iterator[Expr]:
    """A run of one mark, of varying length, inside the text. Outputs without the mark are left to `cases`."""
    goal = attempt.goal
    for mark in attempt.space.literals.glues[: 2 if attempt.level and attempt.depth <= 1 else 0]:
        pattern = re.compile(f"((?:{re.escape(mark)})+)")
        splits = {n: parts for n, text in enumerate(goal.values) if len(parts := pattern.split(text)) == 3}
        lengths = [len(run) // len(mark) for _, run, _ in splits.values()]
        if len(set(lengths)) > 2:
            heads, _, tails = map(list, zip(*splits.values()))
            masked = goal.only(splits)
            fits = [attempt.solve(masked.wanting(part))[:1] for part in (heads, lengths, tails)]
            for head, length, tail in product(*fits):
                yield joined([head, call("repeat", const(mark), length), tail])
