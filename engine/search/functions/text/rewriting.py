"""Outputs that are the input with some things replaced: a beam search over chains of substitutions."""

from collections.abc import Iterator

from engine.search.functions.meter import Meter
from engine.search.functions.text.columns import Column, Link, Pattern, distinct, link
from engine.search.functions.text.distance import Targets
from engine.search.functions.text.edits import edits, substitutions, with_exceptions

MAX_SUBSTITUTIONS = 5
BEAM = 2
TELLING_ROWS = 3  # the differences of this many examples suggest the next substitution
MAX_SPARED = 4  # replacements that are also tried with an exception
LEAST_KEPT = 0.6  # of the shorter of input and output, the share that must be in the other
PRICE_PER_CHARACTER = 2.5  # of what is still wrong
PLAIN_PRICE = 6
WHOLE_TEXT = tuple(map(link, ("strip", "title", "capitalize", "without_accents")))


def rewritings(source: Column, outputs: list[str], limit: float, meter: Meter) -> Iterator[Column]:
    """Ever longer chains that cost less than `limit`, each nearer to the outputs than the last."""
    targets = Targets(outputs)
    case = _final_case(source.values, outputs)
    size = sum(map(len, source.values))
    meter.spend(3 * size)

    def remaining(column: Column) -> int:
        return targets.total(column.then(*case).values)

    lowered = Targets([output.lower() for output in outputs]).total([text.lower() for text in source.values])
    kept = (size + sum(map(len, outputs)) - lowered) / 2
    if kept < LEAST_KEPT * sum(min(len(text), len(output)) for text, output in zip(source.values, outputs)):
        return
    beam = [(remaining(source), source)]
    for _ in range(MAX_SUBSTITUTIONS):
        following = []
        for distance, column in beam:
            options = [column.then(each) for each in _next_links(column, case, outputs)]
            options = [option for option in distinct(options) if option.price < limit]
            options = [option for option in options if _is_supported(option, column)]
            meter.spend(10_000 + len(options) * (300 + 2 * size))
            following += [(left, option) for option in options if (left := remaining(option)) < distance]
        following.sort(key=lambda entry: (entry[0] > 0, PRICE_PER_CHARACTER * entry[0] + entry[1].price))
        beam = following[:BEAM]
        yield from (column.then(*case) for _, column in beam)
        if not beam or beam[0][0] == 0:
            return


def _is_supported(after: Column, before: Column) -> bool:
    """Any example can be mended by replacing its own words, so that takes a second example."""
    changed = sum(old != new for old, new in zip(before.values, after.values))
    literal = "".join(arg for arg in after.links[-1].args[:1] if not isinstance(arg, Pattern))
    return changed > 1 or (
        len(literal) <= 1 and not literal.isalnum() and after.price - before.price <= PLAIN_PRICE
    )


def _final_case(texts: list[str], outputs: list[str]) -> tuple[Link, ...]:
    """It comes last, for a substitution may depend on the case of the input."""
    for case in (link("lower"), link("upper")):
        if (
            case.over(outputs) == outputs
            and case.over(texts) != texts
            and any(map(str.isalpha, "".join(outputs)))
        ):
            changed = Targets(outputs)
            if changed.total(case.over(texts)) < changed.total(texts):
                return (case,)
    return ()


def _next_links(column: Column, case: tuple[Link, ...], outputs: list[str]) -> list[Link]:
    rows = zip(column.values, column.then(*case).values, outputs)
    wrong = [
        row for row in rows if row[1] != row[2] and isinstance(row[0], str) and len(row[0]) == len(row[1])
    ]
    wrong.sort(key=lambda row: len(row[0]))
    found = [each for row in wrong[:TELLING_ROWS] for edit in edits(*row) for each in substitutions(edit)]
    plain = [each for each in found if each.op == "replace"][:MAX_SPARED]
    found += [each for replacement in plain for each in with_exceptions(replacement, column.values, outputs)]
    return list(dict.fromkeys((*WHOLE_TEXT, *found)))
