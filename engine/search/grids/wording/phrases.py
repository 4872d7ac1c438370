"""Fills in the declared phrases. A field names a parameter, and may say how to word it.

| field                     | wording                                                         |
| `{grid}`                  | its own phrase, a colour's name or a direction                  |
| `{grid:? in }`            | these words and its phrase; nothing if that goes without saying |
| `{turns:+, turned}`       | these words if it is over 1                                     |
| `{order:|least|greatest}` | the word at this index                                          |
| `{way:side}`              | one of the forms in `Phrases._FORMS`                            |

A measure's phrase may add its superlatives: "size|largest|smallest".
"""

import re
from collections.abc import Callable
from string import Formatter
from typing import Any

from engine.search.grids.declarations import DECLARED, Kind
from engine.search.grids.terms import GRID, Routine, Term
from engine.search.grids.vocabulary import painting
from engine.search.grids.vocabulary.basics import (
    AROUND,
    DIAGONAL,
    OUTSIDE,
    STRAIGHT,
    Way,
    only_colour,
    swap_colours,
)
from engine.search.grids.vocabulary.lines import beyond, neighbour
from engine.search.grids.vocabulary.measures import anything
from engine.search.grids.vocabulary.relations import ranked
from engine.values import COLOURS

COLOUR_NAMES = (*COLOURS, "outside the grid")
_PICTURE_PARAMETERS = (
    "grid",
    "part",
    "patch",
    "table",
    "tile",
    "plan",
    "magnet",
    "anchor",
    "pivot",
    "mirror",
)
_COLOUR_PARAMETERS = ("colour", "colours", "hole", "lines", "value")
_WAY_SETS: dict[tuple[Way, ...], tuple[str, str]] = {  # as directions, and as neighbours
    STRAIGHT: ("up, down, left and right", "beside it"),
    DIAGONAL: ("along the diagonals", "at its corners"),
    AROUND: ("in all eight directions", "around it"),
    ((0, -1), (0, 1)): ("along the rows", "left and right of it"),
    ((-1, 0), (1, 0)): ("along the columns", "above and below it"),
}


def kind_of(value: Any) -> Kind:
    """What the values of a term or a measure mean."""
    declared = DECLARED.get(value.function if isinstance(value, Term) else value)
    if declared is None:
        return Kind.COLOUR
    if not isinstance(value, Term) or (declared.kind and not declared.like):
        return declared.kind or Kind.COLOUR
    return kind_of(value.args[declared.parameters.index(declared.like) if declared.like else 0])


def is_colour(call: Term, parameter: str) -> bool:
    """Whether a number given for this parameter stands for a colour."""
    named = dict(zip(DECLARED[call.function].parameters, call.args))
    compared = named.get("values", named.get("other"))
    return parameter in _COLOUR_PARAMETERS and (compared is None or kind_of(compared).paints)


def exchanges(term: Any) -> list[Any]:
    """The backgrounds that stand exchanged with black in a term's value, the earliest first."""
    if not isinstance(term, Term) or term is GRID:
        return []
    earlier = exchanges(next(term.children(), None))
    if term.function is not swap_colours:
        return earlier
    return earlier[:-1] if earlier[-1:] == [term.args[1]] else [*earlier, term.args[1]]


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def way_words(way: Way, words: tuple[str, str], joint: str) -> str:
    vertical, horizontal = ("", *words[::-1])[_sign(way[0])], ("", "right", "left")[_sign(way[1])]
    return joint.join(filter(None, (vertical, horizontal)))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)


class Phrases:
    """The wording of one program. `tell` words a routine, given the exchanges of colours around it."""

    def __init__(self, outer: list[Any], tell: Callable[[Term, list[Any]], str]) -> None:
        self.names: dict[Term, str] = {GRID: "the input"}  # pictures that need no describing
        self.at_hand = GRID
        self.hides_ways = False  # so that rules which differ only in direction read alike
        self._outer = outer
        self._tell = tell

    def of(self, term: Term) -> str:
        while term.function is swap_colours:
            term = term.args[0]
        if term in self.names:
            return self.names[term]
        phrase = ""
        for text, name, form, _ in Formatter().parse(DECLARED[term.function].phrase):
            words = self.field(term, name, form or "") if name else ""
            # In "the left part of the input, mirrored", nobody could tell what is mirrored.
            is_unclear = name in _PICTURE_PARAMETERS and bool(phrase + text) and ", " in words
            lead = form[1:] if form and form.startswith("?") else ""
            phrase += text + (f"{lead}({words.removeprefix(lead)})" if is_unclear else words)
        return phrase

    def is_at_hand(self, value: Any) -> bool:
        while isinstance(value, Term) and value.function is swap_colours:
            value = value.args[0]
        return value is self.at_hand

    def colour(self, number: int, within: Term) -> str:
        """The true colour behind a number, in a term that may see another background as black."""
        for ground in reversed([*self._outer, *exchanges(within)]):
            if isinstance(ground, Term) and number == 0:
                return "the background colour"
            number = {0: ground, ground: 0}.get(number, number)
        return COLOUR_NAMES[number]

    def clause(self, test: Term) -> tuple[str, str]:
        """A test as it is said of cells, "that are red", and of an object, "is red"."""
        values, operand = test.args
        holds = test.function in (painting.equals, painting.matches)
        no = "" if holds else "not "
        if self.is_at_hand(values):
            colour = self.colour(operand, test) if isinstance(operand, int) else f"of {self.of(operand)}"
            return f"that are {no}{colour}", f"is {no}{colour}"
        if self.is_at_hand(operand):
            verbs = ("match", "matches") if holds else ("differ from", "differs from")
            return f"that {verbs[0]} {self.of(values)}", f"{verbs[1]} {self.of(values)}"
        place = self.of(test).removeprefix("the cells ")
        if (
            test.function is painting.differs
            and values.function in (neighbour, beyond)
            and operand != OUTSIDE
        ):
            place += " or is outside the grid"
        elif operand == 0 and kind_of(values) in (Kind.LAYER, Kind.MASK):
            place = f"{'outside' if holds else 'in'} {self.of(values)}"
        elif (
            operand == 1
            and values.function is ranked
            and test.function in (painting.equals, painting.differs)
        ):
            _, objects, measure, order = values.args
            place = f"{'in' if holds else 'outside'} {self._extreme(objects, measure, order < 0)}"
        return place, f"lies {place}"

    def _extreme(self, objects: Term, measure: Any, is_most: bool) -> str:
        name, *superlatives = DECLARED[measure].phrase.split("|")
        if superlatives:
            return f"the {superlatives[not is_most]} of {self.of(objects)}"
        words = (
            ("without", "with") if kind_of(measure) is Kind.MASK else ("with the least", "with the greatest")
        )
        return f"the one of {self.of(objects)} {words[is_most]} {name}"

    def _holds(self, call: Term, test: Term) -> str:
        """Of all of an object's cells, unless the call asks only for some."""
        of_cells, of_object = self.clause(test)
        return f"has cells {of_cells}" if call.args[2:] == (0,) else of_object

    def field(self, call: Term, name: str, form: str = "") -> str:
        place = DECLARED[call.function].parameters.index(name)
        value: Any = call.args[place] if place < len(call.args) else (0, 0) if name == "side" else 0
        if "|" in form:
            return form.split("|")[int(value)]
        if form.startswith("?"):
            is_understood = value is anything or self.is_at_hand(value)
            return "" if is_understood else form[1:] + self._plain(call, value, name)
        if form.startswith("+"):
            return form[1:] if value > 1 else ""
        if self.hides_ways and name in ("way", "ways"):
            return "some way"
        if form:
            return self._FORMS[form](self, call, value)
        if name == "maps":
            maps = call.args[place:]
            return listed(["its old colour" if self.is_at_hand(each) else self.of(each) for each in maps])
        if name in ("values", "first", "second") and self.is_at_hand(value):
            return "its own colour"
        if isinstance(value, int) and is_colour(call, name):
            return self.colour(value, call)
        return self._plain(call, value, name)

    def _plain(self, call: Term, value: Any, name: str) -> str:
        if isinstance(value, Term):
            return self.of(value)
        if isinstance(value, Routine):
            return f"({self._tell(value.term, [*self._outer, *exchanges(call)])})"
        if callable(value):
            return (
                DECLARED[value]
                .phrase.partition("|")[0]
                .replace("{grid}", "itself")
                .replace("itself, ", "itself ")
            )
        if name == "way":
            return (
                way_words(value, ("upward", "downward"), " and ")
                .replace("left", "to the left")
                .replace("right", "to the right")
            )
        return _WAY_SETS[value][0] if name == "ways" else str(value)

    def _cells(self, _: Term, part: Term) -> str:
        return "the coloured cells" if self.is_at_hand(part) else self.of(part)

    def _bare(self, call: Term, part: Term) -> str:
        words = self._cells(call, part)
        is_plural = self.is_at_hand(part) or part.function is only_colour
        return words.removeprefix("the ") if is_plural else f"cells of {words}"

    def _several(self, _: Term, objects: Term) -> str:
        return self.of(objects).removeprefix("the ")

    def _coloured(self, call: Term, colour: Term | int) -> str:
        if isinstance(colour, Term):
            return f"the cells of {self.of(colour)}"
        return f"the {self.colour(colour, call).removeprefix('the ').removesuffix(' colour')} cells"

    def _own(self, _: Term, objects: Term) -> str:
        """The one that holds the cell: "the areas of background" gives "its area of background"."""
        return re.sub(r"^the (.*?)(?:(?<=x)e)?s\b", r"its \1", self.of(objects))

    def _formula(self, call: Term, value: Term) -> str:
        times, plus, over = call.args[1:]
        text = f"{times} times " * (times != 1) + self.of(value)
        text += f" {'plus' if plus > 0 else 'minus'} {abs(plus)}" * (plus != 0)
        return text if over == 1 else f"1/{over} of {f'({text})' if plus else text}"

    def _side(self, _: Term, way: Way) -> str:
        return way_words(way, ("top", "bottom"), " ") or "centre"

    def _line(self, _: Term, way: Way) -> str:
        return (
            ("rising diagonal", "falling diagonal")[way[0] == way[1]]
            if all(way)
            else ("row", "column")[bool(way[0])]
        )

    def _steps(self, call: Term, way: Way) -> str:
        steps = max(map(abs, way))
        return f"{'one step' if steps == 1 else f'{steps} steps'} {self._plain(call, way, 'way')}"

    def _near(self, _: Term, ways: tuple[Way, ...]) -> str:
        return _WAY_SETS[ways][1]

    def _metric(self, _: Term, ways: tuple[Way, ...]) -> str:
        return " in straight steps" * (ways == STRAIGHT)

    def _changes(self, call: Term, changes: tuple[tuple[int, int], ...]) -> str:
        pairs = [f"{self.colour(old, call)} turned {self.colour(new, call)}" for old, new in changes]
        return listed(pairs) or "its colours unchanged"

    def _layout(self, call: Term, layout: tuple[tuple[Any, ...], ...]) -> str:
        return "; below that, ".join(
            ", then ".join(self._plain(call, step, "") for step in row) for row in layout
        )

    _FORMS: dict[str, Callable[..., str]] = {
        "first": lambda self, _, pairs: self.of(pairs).partition(" paired with ")[0],
        "second": lambda self, _, pairs: self.of(pairs).partition(" paired with ")[2],
        "most": lambda self, call, measure: self._extreme(call.args[0], measure, True),
        "least": lambda self, call, measure: self._extreme(call.args[0], measure, False),
        "holds": _holds,
        "corner": lambda self, call, way: f", from its {self._side(call, way)} corner" * any(way),
        "heading": lambda self, call, way: self._plain(call, way, "way") or "onward, or in from the edge,",
        "cells": _cells,
        "bare": _bare,
        "several": _several,
        "coloured": _coloured,
        "own": _own,
        "formula": _formula,
        "side": _side,
        "line": _line,
        "steps": _steps,
        "near": _near,
        "metric": _metric,
        "changes": _changes,
        "layout": _layout,
    }
