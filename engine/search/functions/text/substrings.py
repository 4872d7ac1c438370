"""The pieces of an output that come from an input text: up to three cuts, and then a change of case."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, product

from engine.search.functions.meter import Meter
from engine.search.functions.text.columns import Column, Link, Step, distinct, link, result_of
from engine.search.functions.text.cuts import Clues, cleanings, cuts, slices, splitters

MAX_TEXT = 400  # characters; a longer text is left to the enumerator
NARROWED = (0, 70, 20)  # how many results of one cut, and of two, are cut again
STEPS_PER_CUT = 1500
FURTHER_CUT_BIAS = -0.5  # a second cut is charged less than the first, which has to find its place
MASK = re.compile(r"([^\w\s]|[Xx_])\1+")
MOST_SHOWN = 10
CASES = (link("lower"), link("upper"), link("capitalize", bias=0.6), link("title", bias=-0.5))
ITEM_CHANGES = tuple(
    Link(op, bias=-1.5, is_mapped=True) for op in ("first", "capitalize", "strip", "reverse")
)


def substrings(source: Column, outputs: list[str], depth: int, meter: Meter) -> Iterator[Column]:
    """Columns whose first value is a stretch of the first output."""
    text = source.values[0]
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        return
    texts = [value for value in source.values if isinstance(value, str)]
    clues = Clues.of(texts, outputs)
    found = [source, *_looped(source, clues)]
    frontier = [source]
    for number in range(1, depth + 1):
        wanted, further = _cut_again(frontier, clues, _worth_cutting(number, depth, clues), meter)
        found += wanted
        if number == 1:
            found += _masks([source, *further], outputs[0])
        further = [column for column in distinct(further) if number == 1 or _holds_outputs(column, outputs)]
        frontier = further[: NARROWED[number]] if number < depth else []
    meter.spend(len(found) * (40 + 4 * len(outputs)))
    for column in found:
        yield from in_each_case(column, outputs[0])


def in_each_case(column: Column, output: str) -> Iterator[Column]:
    text = column.values[0]
    if isinstance(text, str) and text:
        if text in output:
            yield column
        for case in CASES if text.lower() != text.upper() else ():
            if case.of(text) in output and (changed := column.then(case)).values != column.values:
                yield changed


def _worth_cutting(number: int, depth: int, clues: Clues) -> Callable[[str], bool]:
    if number == depth:
        return lambda part: False
    if number == 1:
        return lambda part: len(part) > 1 and any(char in clues.output for char in part.lower())
    return lambda part: clues.output in part.lower()


def _holds_outputs(column: Column, outputs: list[str]) -> bool:
    pairs = zip(column.values, outputs)
    return 2 * sum(isinstance(text, str) and out.lower() in text.lower() for text, out in pairs) > len(
        outputs
    )


def _cut_again(
    frontier: list[Column], clues: Clues, is_promising: Callable[[str], bool], meter: Meter
) -> tuple[list[Column], list[Column]]:
    """The results that are in the output, and those that may lead to it."""

    @cache
    def steps(text: str, is_first: bool, anywhere: bool) -> list[tuple[Step, bool, bool]]:
        meter.spend(STEPS_PER_CUT + 20 * len(text))
        useful = []
        for part, step in chain(
            cuts(text, clues), cleanings(text, clues), slices(text, clues, anywhere=anywhere)
        ):
            if part != part.strip() and part.lower() not in clues.output:
                useful += [((*step, link("strip")), True, False)] * _is_in(part.strip(), clues)
            is_wanted = _is_in(part, clues) and (is_first or len(part) > 1 or len(step) == 1)
            # On other examples the step may do something, but that is too faint a lead to follow twice.
            if (part != text or is_first) and (is_wanted or is_promising(part)):
                useful.append((step, is_wanted, is_promising(part) and step[-1].op != "slice"))
        return useful

    wanted, further = [], []
    for column in frontier:
        is_whole = all(each.op in ("replace", "substitute", "str") for each in column.links)
        if column.links:
            column = column._replace(price=column.price + FURTHER_CUT_BIAS)
        lists: dict[Link, Column] = {}
        for step, is_wanted, leads_on in steps(column.values[0], not column.links, is_whole):
            if step[0] not in lists:
                lists[step[0]] = column.then(step[0])
            result = lists[step[0]].then(*step[1:])
            wanted += [result] * is_wanted
            further += [result] * leads_on
    return wanted, further


def _is_in(part: str, clues: Clues) -> bool:
    return bool(part) and part.lower() in clues.output


def _masks(parts: list[Column], output: str) -> Iterator[Column]:
    """A run of one mark that is as long as a part of the input, or shorter by what is left readable."""
    for run in list(MASK.finditer(output))[:2]:
        for part in parts:
            if 0 <= (shown := len(part.values[0]) - len(run[0])) <= MOST_SHOWN:
                yield part.then(link("masked", run[1], shown))


def _looped(source: Column, clues: Clues) -> Iterator[Column]:
    """All the tokens of a kind, or all but one at an end, each changed alike and joined again."""
    ranges = ((), (link("drop", 1),), (link("take", -1),), (link("reverse"),))
    for splitter in splitters(source.values[0], clues):
        tokens = splitter.of(source.values[0])
        for kept, change in product(ranges if len(tokens) > 1 else (), ((), *zip(ITEM_CHANGES))):
            items = result_of((*kept, *change), tokens)
            for glue in clues.glues if isinstance(items, list) else ():
                if _is_in(glue.join(items), clues):
                    yield source.then(splitter, *kept, *change, link("join", glue))
