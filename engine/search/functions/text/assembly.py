"""Finds the pieces for a few examples, and turns the best ways to join them into programs."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from engine.search.functions.language.expressions import Expr, call, const, cost, pattern
from engine.search.functions.meter import Meter
from engine.search.functions.text.columns import Column, link, result_of
from engine.search.functions.text.concatenation import DROPPED, Path, concatenations
from engine.search.functions.text.moments import (
    changed_moments,
    date_fields,
    fiscal_moments,
    moments_in_numbers,
    moments_in_text,
)
from engine.search.functions.text.numerals import (
    numbers_in_other_notations,
    numbers_in_text,
    recounted,
    written_numbers,
)
from engine.search.functions.text.substrings import CASES, Substrings, by_argument
from engine.values import Json

MAX_NUMBERS = 8
MAX_PARTIAL = 3
MAX_RIVALS = 8
PLAIN_PRICE = 6.5  # about that of one cut; nothing that takes more can be cheaper
STEPS_PER_NUMBER, STEPS_PER_MOMENT = 12_000, 6000
NOTHING = const("")

Spellings = dict[tuple[Json, ...], list[Column]]  # the pieces that give the same texts


def joined(parts: list[Expr]) -> Expr:
    flat = [inner for part in parts for inner in (part.args if part.op == "text" else [part])]
    flat = [part for part in flat if part != NOTHING] or [NOTHING]
    return flat[0] if len(flat) == 1 else call("text", *flat)


def programs(
    sources: list[Column], outputs: list[str], depth: int, least_rows: int, meter: Meter
) -> Iterator[Expr]:
    """Programs that give the first output and as many others as they can, the likeliest first."""
    inputs = [" ".join(map(str, row)) for row in zip(*(source.values for source in sources))]
    texts = [source for source in sources if isinstance(source.values[0], str)]
    numbers = [source for source in sources if type(source.values[0]) in (int, float)]
    cutters = [
        Substrings(text, outputs, meter) for text in (*texts, *(n.then(link("str", bias=1)) for n in numbers))
    ]
    spellings: Spellings = defaultdict(list)
    paths: list[Path] = []
    limit = math.inf
    # Each round brings dearer pieces, so a rule that is already cheap needs no further round.
    for stage in ("cut", "parse", "cut", "cut")[: depth + 1]:
        if stage == "parse":
            pieces = list(_formatted(texts, numbers, outputs, meter))
            cutters = cutters[: len(texts)]
        else:
            pieces = [piece for cutter in cutters for piece in cutter.cut_again(limit)]
        for piece in pieces:
            spellings[_key(piece)].append(piece)
        if pieces or not paths:
            paths = concatenations(
                _likeliest(spellings, outputs, least_rows), inputs, outputs, least_rows, meter
            )
        limit = min((path.price for path in paths if DROPPED not in path.places), default=math.inf)
        if limit <= (PLAIN_PRICE if texts else 0) or (
            limit < math.inf and any(cutter.cuts_made > 1 for cutter in cutters)
        ):
            break
    for path in paths[:MAX_PARTIAL]:
        yield (best := _program(path.pieces))
        if DROPPED not in path.places:
            rivals = map(_program, _rival_readings(path.pieces, spellings, sources))
            # One that costs less would be ranked first, though the biases have spoken against it.
            yield from [rival for rival in rivals if cost(rival) >= cost(best)][:MAX_RIVALS]
            return


def _key(piece: Column) -> tuple[Json, ...]:
    return piece.root if piece.setup else None, *piece.values


def _likeliest(spellings: Spellings, outputs: list[str], least_rows: int) -> list[Column]:
    """The cheapest spelling of each piece; first those that the most outputs have."""
    ranked = []
    for group in spellings.values():
        group.sort(key=lambda piece: piece.price)
        shown = sum(
            isinstance(text, str) and text in output for text, output in zip(group[0].values, outputs)
        )
        ranked += [(-shown, group[0].price + group[0].setup / 2, group[0])] * (shown >= least_rows)
    return [piece for *_, piece in sorted(ranked, key=lambda entry: entry[:2])]


def _formatted(
    texts: list[Column], numbers: list[Column], outputs: list[str], meter: Meter
) -> Iterator[Column]:
    """The pieces that take a number, or that come of reading a date or a number and writing it anew."""
    counts = [number for number in numbers if type(number.values[0]) is int]
    yield from (piece for text in texts for piece in by_argument(text, counts, outputs[0]))
    yield from (piece for text in texts for piece in recounted(text, outputs[0]))
    moments = [moment for source in texts for moment in moments_in_text(source)]
    parsed = [number for source in texts for number in numbers_in_text(source)]
    moments += moments_in_numbers(numbers or parsed[: 0 if moments else 1])
    for moment in moments:
        moved = (*changed_moments(moment, numbers[:3], outputs), *fiscal_moments(moment, outputs))
        for each in (moment, *moved):
            meter.spend(STEPS_PER_MOMENT)
            yield from date_fields(each, outputs)
    parsed = parsed[:MAX_NUMBERS] + [number for text in texts for number in numbers_in_other_notations(text)]
    meter.spend(STEPS_PER_NUMBER * len(numbers + parsed))
    yield from written_numbers([*numbers, *(number.shared() for number in parsed)], outputs)


def _rival_readings(
    pieces: tuple[Column, ...], spellings: Spellings, sources: list[Column]
) -> Iterator[tuple[Column, ...]]:
    """The same program with one piece spelt otherwise, where that would matter on a less regular input."""
    given = {source.root: source.values[0] for source in sources}
    for position, piece in enumerate(pieces):
        others = spellings.get(_key(piece), [])[1:]
        seen = {_behaviour(piece, given)}
        for other in others:
            if (behaviour := _behaviour(other, given)) not in seen and len(seen) <= MAX_RIVALS // len(
                pieces
            ) + 1:
                seen.add(behaviour)
                yield (*pieces[:position], other, *pieces[position + 1 :])


def _behaviour(piece: Column, given: dict[Expr, Json]) -> tuple[Json, ...]:
    """What a piece gives where its part of the input is doubled."""
    text, part = given.get(piece.root), piece.values[0]
    if not isinstance(text, str):
        return (piece.expr,)
    trials = (text.replace(part, f"{part}{glue}{part[::-1].capitalize()}") for glue in ("", " "))
    return (piece.root, *(result_of(piece.links, trial) for trial in trials))


def _program(pieces: tuple[Column, ...]) -> Expr:
    """A change of case that suits all the pieces is made once, to the whole."""
    for case in CASES[:2]:
        changed = [piece.links[-1:] == (case,) for piece in pieces]
        is_suited = all(is_changed or _is_caseless(piece) for piece, is_changed in zip(pieces, changed))
        if any(changed) and is_suited and len(pieces) > 1:
            return case.on(_merged([p.expr.args[0] if own else p.expr for p, own in zip(pieces, changed)]))
    return _merged([piece.expr for piece in pieces])


def _is_caseless(piece: Column) -> bool:
    is_known = piece.root.op == "const" or piece.expr.op in ("strftime", "str")
    return is_known and all(str(text).lower() == str(text).upper() for text in piece.values)


def _merged(parts: list[Expr]) -> Expr:
    """Neighbouring fields of one date, with the wording between them, become one format."""
    owners = [part.args[0] if part.op == "strftime" else None for part in parts]
    for n, part in enumerate(parts[1:-1], 1):
        if part.op == "const" and owners[n - 1] == owners[n + 1] and not re.search("[%{}]", part.value):
            owners[n] = owners[n - 1]
    merged = []
    for owner, run in groupby(zip(owners, parts), key=lambda pair: pair[0]):
        members = [part for _, part in run]
        if owner:
            layout = "".join(part.value if part.op == "const" else part.args[1].text for part in members)
            members = [call("strftime", owner, pattern(layout))]
        merged += members
    return joined(merged)
