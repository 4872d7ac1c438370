"""Numbers: reading them from a text, scaling or rounding them, and writing them as the outputs do."""

import re
from collections.abc import Iterator
from itertools import product

from engine.search.functions.language import patterns
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.text.columns import (
    Column,
    Link,
    Pattern,
    Step,
    combined,
    distinct,
    link,
    result_of,
)
from engine.search.functions.text.substrings import in_each_case

MAX_NUMBERS = 4  # of one kind in a text
MAX_UNITS = 5
MAX_PLACES = 8
SCALES = (10, 100, 1000, 10**6, 10**9, 1024, 1024**2, 1024**3, 60, 3600)
UNITS = (7, 10, 12, 24, 60, 100, 1000, 1024, 1440, 3600, 86400)
NESTED_UNITS = ((60, 60), (3600, 24), (60, 24), (1000, 60), (1000, 1000))
BANDS = (5, 10, 20, 25, 50, 100, 500, 1000)
CLOCK_BIAS = -2.5  # minutes and seconds are padded, though no example may show it
LOOSE_BIAS = 2.5  # for as many decimals as a number has, where every output has the same count
UNIT = re.compile(r"(?<![\d.])\d+( ?)([A-Za-z]+)")


def numbers_in_text(source: Column) -> list[Column]:
    """The decimal numbers of a text, by their order or by the unit that follows them."""
    texts = [text for text in source.values if isinstance(text, str)]
    found = list(_by_unit(source, texts))
    for regex, parse in _notations("\n".join(texts)):
        if all(re.fullmatch(regex, text) for text in texts[:3]):
            found.append(source.then(*parse))
            continue
        tokens = source.then(link("find_all", Pattern(regex)))
        count = len(tokens.values[0]) if isinstance(tokens.values[0], list) else 0
        picks = [link("first"), link("last"), *(link("at", n) for n in range(1, min(count, MAX_NUMBERS)))]
        found += [tokens.then(pick, *parse) for pick in picks]
    return distinct(number for number in found if number.values[0] is not FAILED)


def _notations(text: str) -> Iterator[tuple[str, Step]]:
    parse = link("parse_float" if re.search(r"\d\.\d", text) else "parse")
    if re.search(r"\d,\d{3}(?!\d)", text):
        yield patterns.GROUPED, (link("ungrouped"), parse)
    elif re.search(r"\d\.\d", text):
        yield patterns.DECIMAL, (parse,)
    elif re.search(r"(?<!\w)-\d", text):
        yield patterns.INTEGER, (parse,)
    if re.search(r"\d,\d\d?(?!\d)", text):
        yield r"-?[\d.]+,?\d*", (link("replace", ".", ""), link("replace", ",", "."), link("parse_float"))
    yield patterns.DIGITS, (link("parse", bias=0.1),)


def _by_unit(source: Column, texts: list[str]) -> Iterator[Column]:
    """`2 hours 5 minutes`, where any part may be missing. `hour` also stands for `hours`."""
    labels = dict.fromkeys(space + word for text in texts for space, word in UNIT.findall(text))
    stems = [label for label in labels if not (label.endswith("s") and label[:-1] in labels)]
    for stem in stems if 2 <= len(stems) <= MAX_UNITS and all(map(UNIT.search, texts)) else ():
        singular = stem.removesuffix("s") if len(stem.strip()) > 3 else stem
        is_start_of_other = any(other != stem and other.startswith(singular) for other in stems)
        regex = rf"(\d+){singular}" + r"\b" * is_start_of_other
        yield source.then(link("matched_number", Pattern(regex), bias=-len(singular) / 2))


def numbers_in_other_notations(source: Column) -> list[Column]:
    """A text that is wholly a hex, binary, octal or Roman number, a spreadsheet column or a colour."""
    steps: list[Step] = [(link("parse_in_base", base, bias=1),) for base in (16, 2, 8)]
    steps += [(link("from_roman"),), (link("column_number"),)]
    if re.fullmatch("#[0-9A-Fa-f]{6}", str(source.values[0])):
        steps += [(link("slice", start, start + 2), link("parse_in_base", 16)) for start in (1, 3, 5)]
    return [number for step in steps if FAILED not in (number := source.then(*step)).values]


def styles(outputs: list[str]) -> list[Step]:
    """The ways to write a number of which the outputs show some sign."""
    text = "\n".join(outputs)
    places = sorted({len(digits) for digits in re.findall(r"\d[.,](\d+)", text) if len(digits) <= MAX_PLACES})
    precisions = [f".{n}f" for n in (*places[:3], 0)]
    signs = ["", "+"] if re.search(r"\+\d", text) else [""]
    groups = ["", ","] if re.search(r"\d[,. '_]\d{3}(?!\d)", text) else [""]
    specs = ["".join(parts) for parts in product(signs, groups, ("", *precisions))]
    for padded in sorted(set(re.findall(r"(?<![\d.,])0\d+(?:\.\d+)?", text)))[:8]:
        specs += [f"0{len(padded.partition('.')[0])}d"]
        specs += [f"0{len(padded)}.{len(padded.partition('.')[2])}f"] * ("." in padded)
    specs += [f"{sign}.{n}%" for sign in signs for n in (*places, 0) if "%" in text]
    specs += [f".{n}{letter}" for n in places for letter in "eE" if re.search(rf"\d{letter}[-+]\d", text)]
    found: list[Step] = [(link("format", spec) if spec else link("str"),) for spec in dict.fromkeys(specs)]
    if len(places) > 1:  # trailing zeros may have been left off
        trimmed = (link("rstrip", "0", bias=-1), link("rstrip", ".", bias=-1))
        found += [(link("format", f"{group}.{places[-1]}f"), *trimmed) for group in groups]
    found += [(link("format", "02d"),)] * ("02d" not in specs)
    return found + [(*style, swap) for swap in _separator_swaps(text) for style in found]


def _separator_swaps(text: str) -> Iterator[Link]:
    marks = [mark for mark in " .'_" if re.search(rf"\d[{mark}]\d{{3}}(?!\d)", text)]
    yield from (link("replace", ",", mark) for mark in marks)
    if re.search(r"\d,\d", text):
        yield link("replace", ".", ",")
        yield from (link("transliterate", ",.", f"{mark},", bias=-2) for mark in marks)


def _changes(places: list[int]) -> Iterator[Step]:
    yield from ((link(op),) for op in ("abs", "int", "ceil", "negate"))
    yield from ((link(op, 1, bias=1),) for op in ("add", "subtract"))
    yield from ((link(op, scale),) for op in ("divide", "multiply") for scale in SCALES)
    yield from ((link(op, unit),) for op in ("floor_divide", "modulo") for unit in UNITS)
    yield from ((link("floor_divide", unit), link("modulo", whole)) for unit, whole in NESTED_UNITS)
    yield from ((link("quantize", f"{10**-n:.{n}f}"),) for n in places)
    yield from ((link("round_to", n),) for n in places if n)
    for band in BANDS:
        yield from ((link(op, band),) for op in ("floor_to", "ceil_to", "nearest_to"))
        yield from ((link("floor_to", band), link("add", extra, bias=-3)) for extra in (band - 1, band))
        yield link("ceil_to", band), link("subtract", band - 1, bias=-1)


def written_numbers(numbers: list[Column], outputs: list[str]) -> Iterator[Column]:
    """Each number, changed and written so that the first output has it."""
    output, ways = outputs[0], styles(outputs)
    places = sorted({0, *(len(digits) for digits in re.findall(r"\d\.(\d{1,8})", output))})
    has_fixed_places = len(set(map(len, re.findall(r"\d\.(\d+)", "\n".join(outputs))))) == 1
    changes = [(), *_changes(places)] if re.search(r"\d", output) else []
    for number in numbers:
        for change in changes:
            value = result_of(change, number.values[0])
            is_idle = change and value == number.values[0] and number.then(*change).values == number.values
            for style in ways if value is not FAILED and not is_idle else ():
                text = result_of(style, value)
                if text is not FAILED and text in output and (not change or _stands_alone(text, output)):
                    is_on_clock = style[0].args == ("02d",) and f":{text}" in output
                    written = number.then(*change, *style)
                    is_loose = isinstance(value, float) and "." not in str(style[0].args)
                    bias = CLOCK_BIAS * is_on_clock + LOOSE_BIAS * (is_loose and has_fixed_places)
                    yield written._replace(price=written.price + bias)
        for style in _other_notations(output) if type(number.values[0]) is int else ():
            if (text := result_of(style, number.values[0])) is not FAILED and text.lower() in output.lower():
                yield from in_each_case(number.then(*style), output)


def recounted(source: Column, output: str) -> Iterator[Column]:
    """A serial number that is counted up or down, and keeps the width that it had."""
    runs = source.then(link("find_all", Pattern(patterns.DIGITS)))
    for digits, op in product((runs.then(link("first")), runs.then(link("last"))), ("add", "subtract")):
        if any(text is not FAILED and text.startswith("0") for text in digits.values):
            digits = digits.shared()
            counted = digits.then(link("parse"), link(op, 1), link("str"))
            piece = combined("zfill", counted, digits.then(link("length")))
            if piece.values[0] is not FAILED and piece.values[0] in output:
                yield piece._replace(price=piece.price - digits.setup + CLOCK_BIAS)


def _stands_alone(text: str, output: str) -> bool:
    return bool(re.search(rf"(?<!\d){re.escape(text)}(?!\d)", output))


def _other_notations(output: str) -> Iterator[Step]:
    widths = sorted({2, *map(len, re.findall("(?<=0[xb])[0-9A-Fa-f]+|[0-9A-Fa-f]{3,}", output))})[:4]
    for letter in "xXbo":
        yield (link("format", letter, bias=2),)
        yield from ((link("format", f"0{width}{letter}", bias=0.5),) for width in widths)
    yield from ((link("in_base", base),) for base in (3, 4, 5, 6, 7, 9, 12, 36))
    yield from ((link(op),) for op in ("ordinal_suffix", "roman_numeral", "column_letters"))
