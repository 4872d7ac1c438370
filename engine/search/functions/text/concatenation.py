"""Covers the outputs with pieces and fixed wording, from left to right: a shortest path, by beam search.

A path stands at one place in each output. An example that a piece does not suit is dropped at a price, so
a wrong example, or one in another format, does not hide the rule for the rest.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.search.functions.language.expressions import Expr, const
from engine.search.functions.meter import Meter
from engine.search.functions.text.columns import Column

BEAM = 10
MAX_PIECES = 60  # that start at one place
DROPPED = -1
DROP_PRICE = 14  # besides the length of the output
INSIDE_TOKEN = 1.5  # for ending a piece in the middle of a word or number
NEW_SOURCE = 0.4  # for turning from one input, date or number to another; less after longer wording
ABSENT = 1  # for each example in which a piece is empty: it may only be patching the others
OUT_OF_STEP = 3  # in the beam, for an example whose next character is not like the anchor's
WORDING_PRICE = 0.5
LETTER_PRICE, DIGIT_PRICE, MARK_PRICE = 0.6, 1.5, 0.2
COPIED_WORD = 5  # for spelling out what every input has: it was probably copied from there


class Path(NamedTuple):
    places: tuple[int, ...]
    price: float
    pieces: tuple[Column, ...]


def concatenations(
    pieces: list[Column], inputs: list[str], outputs: list[str], least_rows: int, meter: Meter
) -> list[Path]:
    """The cheapest path for each set of examples that one can explain, best first."""
    anchor = outputs[0]
    starting = _by_start(pieces, anchor)
    reached: list[dict[Hashable, Path]] = [{} for _ in range(len(anchor) + 1)]
    reached[0][()] = Path((0,) * len(outputs), 0, ())
    for place in range(len(anchor)):
        for path in sorted(reached[place].values(), key=lambda path: _promise(path, outputs))[:BEAM]:
            options = [*starting[place][:MAX_PIECES], *_wordings(path, inputs, outputs)]
            meter.spend(len(options) * (30 + 4 * len(outputs)))
            for longer in (_extended(path, piece, outputs) for piece in options):
                if len(outputs) - longer.places.count(DROPPED) >= least_rows:
                    known = reached[longer.places[0]]
                    # Paths that have paid for different values may go on at different prices.
                    key = (longer.places, frozenset(_paid(longer)), _is_wording(longer.pieces[-1]))
                    if key not in known or longer.price < known[key].price:
                        known[key] = longer
    finished = sorted(reached[-1].values(), key=lambda path: path.price) if anchor else []
    return list({path.places: path for path in reversed(finished)}.values())[::-1]


def _by_start(pieces: list[Column], anchor: str) -> dict[int, list[Column]]:
    starting = defaultdict(list)
    for piece in pieces:
        place = anchor.find(piece.values[0])
        while place >= 0:
            starting[place].append(piece)
            place = anchor.find(piece.values[0], place + 1)
    return starting


def _extended(path: Path, piece: Column, outputs: list[str]) -> Path:
    price = path.price + piece.price + (piece.setup if piece.setup and piece.root not in _paid(path) else 0)
    end = path.places[0] + len(piece.values[0])
    is_last = end == len(outputs[0])
    places = []
    for place, text, output in zip(path.places, piece.values, outputs):
        if place == DROPPED:
            places.append(DROPPED)
        elif type(text) is str and (output[place:] == text if is_last else output.startswith(text, place)):
            places.append(place + len(text))
            price += ABSENT * (not text)
        else:
            places.append(DROPPED)
            price += DROP_PRICE + len(output)
    roots = [each.root for each in path.pieces if not _is_wording(each)]
    if roots and not _is_wording(piece) and roots[-1] != piece.root:
        price += NEW_SOURCE / (len(path.pieces[-1].values[0]) if _is_wording(path.pieces[-1]) else 1)
    price += INSIDE_TOKEN * _is_inside_token(outputs[0], end)
    return Path(tuple(places), price, (*path.pieces, piece))


def _paid(path: Path) -> set[Expr]:
    return {piece.root for piece in path.pieces if piece.setup}


def _is_wording(piece: Column) -> bool:
    return piece.root.op == "const"


def _is_inside_token(text: str, place: int) -> bool:
    pair = text[place - 1 : place + 1]
    return len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and pair[1].islower()))


def _promise(path: Path, outputs: list[str]) -> float:
    ahead = [output[place : place + 1] for place, output in zip(path.places, outputs) if place != DROPPED]
    kinds = [char.isalnum() or char for char in ahead]
    invested = max((piece.setup for piece in path.pieces), default=0)  # later pieces may repay it
    return path.price - invested / 2 + OUT_OF_STEP * (len(kinds) - kinds.count(kinds[0]))


def _wordings(path: Path, inputs: list[str], outputs: list[str]) -> Iterator[Column]:
    """What the anchor has next, as far as some other example has it too."""
    if path.pieces and _is_wording(path.pieces[-1]):
        return
    rest, *others = (output[place:] for place, output in zip(path.places, outputs) if place != DROPPED)
    for size in range(1, len(rest) + 1):
        wording = rest[:size]
        sharing = [other for other in others if other.startswith(wording)]
        if others and not sharing:
            return
        is_longest = not all(other.startswith(rest[: size + 1]) for other in sharing)
        if is_longest or not _is_inside_token(rest, size):
            yield Column(const(wording), [wording] * len(outputs), _wording_price(wording, tuple(inputs)))
        others = sharing


@lru_cache(maxsize=1024)
def _wording_price(wording: str, inputs: tuple[str, ...]) -> float:
    chars = (
        DIGIT_PRICE if char.isdigit() else LETTER_PRICE if char.isalpha() else MARK_PRICE for char in wording
    )
    words = re.findall(r"[^\W_]{2,}|[A-Z\d]", wording)
    copied = sum(
        all(re.search(rf"(?<![^\W_]){word}", text, re.IGNORECASE) for text in inputs) for word in words
    )
    copied += bool(re.match(r"(st|nd|rd|th)\b", wording))  # nor is it chance that this follows a number
    return WORDING_PRICE + sum(chars) + COPIED_WORD * copied
