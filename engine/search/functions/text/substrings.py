"""The pieces of an output that come from an input text: up to three cuts, and then a change of case."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, product

from engine.search.functions.meter import Meter
from engine.search.functions.text.clues import Clues
from engine.search.functions.text.columns import (
    Column,
    Link,
    Pattern,
    Step,
    combined,
    distinct,
    link,
    price_of,
    result_of,
)
from engine.search.functions.text.cuts import cleanings, cuts, splitters
from engine.search.functions.text.positions import slices
from engine.values import Json

MAX_TEXT = 400  # characters; a longer text is left to the enumerator
FRONTIERS = (50, 20, 0)  # how many results of one cut, and of two, are cut again
SPELLINGS = 8  # of one column; all but the first can only be rivals
CHEAPEST_CUT = 0.5
LONGEST_SCRAP = 3
POSITIONAL = ("first", "last", "take", "take_last", "drop", "slice")
STEPS_PER_CUT, STEPS_PER_CHARACTER = 2500, 50
FURTHER_CUT_BIAS = -0.5  # a second cut is charged less than the first, which has to find its place
MASK = re.compile(r"([^\w\s]|[Xx_])\1+")
MOST_SHOWN = 10
CASES = (link("lower"), link("upper"), link("capitalize", bias=0.6), link("title", bias=-0.5))
ITEM_CHANGES = tuple(
    Link(op, bias=-1.5, is_mapped=True) for op in ("first", "capitalize", "strip", "reverse")
)


class Substrings:
    """Columns whose first value is a stretch of the first output, a cut at a time."""

    def __init__(self, source: Column, outputs: list[str], meter: Meter) -> None:
        self.source, self.outputs, self.meter = source, outputs, meter
        self.clues = Clues.of([text for text in source.values if isinstance(text, str)], outputs)
        self.cuts_made = 0
        self._frontier = [source] if len(source.values[0]) <= MAX_TEXT else []
        self._steps: dict[tuple[str, bool], list[tuple[Step, bool, bool]]] = {}

    def cut_again(self, limit: float) -> Iterator[Column]:
        """The pieces that take one more cut than the last call's, and cost less than `limit`."""
        self.cuts_made += 1
        self._steps.clear()
        wanted, further = [], []
        for column in (column for column in self._frontier if column.price + CHEAPEST_CUT < limit):
            for result, is_wanted, leads_on in self._results(column, limit):
                wanted += [result] * is_wanted
                further += [result] * leads_on
        if self.cuts_made == 1 and self._frontier:
            wanted += [self.source, *_looped(self.source, self.clues), *_regrouped(self.source, self.clues)]
            wanted += _masks([self.source, *further], self.outputs[0])
        else:
            further = [column for column in further if _holds_outputs(column, self.outputs)]
        self._frontier = distinct(further)[: FRONTIERS[self.cuts_made - 1]]
        self.meter.spend(len(wanted) * (80 + 8 * len(self.outputs)))
        for column in _few_spellings(wanted):
            yield from in_each_case(column, self.outputs[0])

    def _results(self, column: Column, limit: float) -> Iterator[tuple[Column, bool, bool]]:
        is_whole = all(each.op in ("replace", "substitute", "str") for each in column.links)
        key = (column.values[0], is_whole)
        if key not in self._steps:
            self._steps[key] = list(self._useful_steps(*key))
        if self.cuts_made > 1:
            column = column._replace(price=column.price + FURTHER_CUT_BIAS)
        split: dict[Link, Column] = {}
        for step, is_wanted, leads_on in self._steps[key]:
            if column.price + sum(map(price_of, step)) < limit:
                if step[0] not in split:
                    split[step[0]] = column.then(step[0])
                yield split[step[0]].then(*step[1:]), is_wanted, leads_on

    def _useful_steps(self, text: str, is_whole: bool) -> Iterator[tuple[Step, bool, bool]]:
        """Each with whether its result is in the output, and whether it may lead there."""
        self.meter.spend(STEPS_PER_CUT + STEPS_PER_CHARACTER * len(text))
        clues, verdicts = self.clues, dict[str, tuple[bool, bool]]()
        for part, step in chain(
            cuts(text, clues), cleanings(text, clues), slices(text, clues, anywhere=is_whole)
        ):
            if part not in verdicts:
                # A step that leaves the anchor alone may change another example, but is a faint lead.
                is_idle = part == text and self.cuts_made > 1
                verdicts[part] = (
                    (False, False) if is_idle else (self._is_wanted(part), self._may_lead_on(part))
                )
            is_wanted, leads_on = verdicts[part]
            is_slice = len(step) == 1 and step[0].op in POSITIONAL
            is_wanted = is_wanted or (is_slice and part != text and (is_whole or step[0].op == "first"))
            if is_wanted or leads_on:
                yield step, is_wanted, leads_on and not (is_slice and step[0].op == "slice")
            if not is_wanted and part != part.strip() and self._is_wanted(part.strip()):
                yield (*step, link("strip")), True, False

    def _is_wanted(self, part: str) -> bool:
        """After the first cut, a scrap of a word or a number is in the output only by chance."""
        if not _is_in(part, self.clues):
            return False
        if self.cuts_made == 1 or len(part) > LONGEST_SCRAP:
            return True
        return part.lower() in self.clues.tokens or (len(part) > 1 and part in self.outputs[0][: len(part)])

    def _may_lead_on(self, part: str) -> bool:
        if self.cuts_made == 1:
            return len(part) > 1 and any(char in self.clues.output for char in part.lower())
        return self.cuts_made == 2 and self.clues.output in part.lower() != self.clues.output


def _few_spellings(columns: list[Column]) -> Iterator[Column]:
    counts: Counter[tuple[Json, ...]] = Counter()
    for column in sorted(columns, key=lambda column: column.price):
        counts[key := tuple(column.values)] += 1
        if counts[key] <= SPELLINGS:
            yield column


def in_each_case(column: Column, output: str) -> Iterator[Column]:
    text = column.values[0]
    if isinstance(text, str) and text:
        if text in output:
            yield column
        for case in CASES if text.lower() != text.upper() else ():
            if getattr(text, case.op)() in output and (changed := column.then(case)).values != column.values:
                yield changed


def _holds_outputs(column: Column, outputs: list[str]) -> bool:
    pairs = zip(column.values, outputs)
    return 2 * sum(isinstance(text, str) and out.lower() in text.lower() for text, out in pairs) > len(
        outputs
    )


def _is_in(part: str, clues: Clues) -> bool:
    return bool(part) and part.lower() in clues.output


def by_argument(source: Column, counts: list[Column], output: str) -> Iterator[Column]:
    """So many characters as an argument says, or the word or field that it names."""
    marks = list(dict.fromkeys(char for char in source.values[0] if not char.isalnum() and char != " "))
    lists = [source.then(link("words")), *(source.then(link("split", mark)) for mark in marks[:3])]
    for count in counts:
        found = [combined(op, source, count) for op in ("take", "drop", "take_last")]
        found += [combined("take", source, count.then(link("negate")))]
        indices = (count, count.then(link("subtract", 1)), count.then(link("negate")))
        found += [combined("at", items, index) for items in (source, *lists) for index in indices]
        yield from (piece for column in found for piece in in_each_case(column, output))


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
        for kept, change in product(
            ranges if len(tokens) > 1 and any(tokens) else (), ((), *zip(ITEM_CHANGES))
        ):
            items = result_of((*kept, *change), tokens)
            for glue in clues.glues if isinstance(items, list) else ():
                if _is_in(glue.join(items), clues):
                    yield source.then(splitter, *kept, *change, link("join", glue))


def _regrouped(source: Column, clues: Clues) -> Iterator[Column]:
    """A code in groups of one size, whatever stood between its characters before."""
    for glue in filter(None, clues.glues):
        groups = clues.output.split(glue)
        if len(groups) > 2 and len(set(map(len, groups[:-1]))) == 1:
            bare = link("substitute", Pattern(r"[\W_]"), "", bias=-2)
            step = (bare, link("chunks", len(groups[0]), bias=-2), link("join", glue))
            if _is_in(result_of(step, source.values[0]), clues):
                yield source.then(*step)
