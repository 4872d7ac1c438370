"""Texts that are an input with parts of it replaced: by a standard encoding, a table, or substitutions."""

from collections.abc import Iterator

from engine.search.functions.attempt import Attempt
from engine.search.functions.language.expressions import Expr, call, cost
from engine.search.functions.language.operations.encodings import ENCODINGS
from engine.search.functions.text.columns import Column, link
from engine.search.functions.text.replacements import character_tables, word_tables
from engine.search.functions.text.rewriting import rewritings

MAX_TEXTS = 2
MAX_CHARACTERS = 4000  # in all the examples that substitutions are deduced from
LONGEST = 300


def _texts(attempt: Attempt) -> list[Column]:
    goal = attempt.goal
    found = [Column(leaf.expr, goal.pick(leaf.values)) for leaf in attempt.space.leaves if leaf.cost == 1]
    texts = [column for column in found if all(isinstance(text, str) for text in column.values)]
    return [column for column in texts if max(map(len, column.values)) > 1][:MAX_TEXTS]


def encoded(attempt: Attempt) -> Iterator[Expr]:
    """A standard encoding, or a shift of the alphabet by an argument."""
    goal = attempt.goal
    shifts = [leaf for leaf in attempt.space.leaves if leaf.kind == "int" and leaf.cost == 1][:MAX_TEXTS]
    for source in _texts(attempt):
        attempt.space.meter.spend(100 * len(ENCODINGS))
        changed = [pair for pair in zip(source.values, goal.values) if pair[0] != pair[1]][:3]
        for encoding in (link(each.name) for each in ENCODINGS):
            if any(encoding.of(text) == output for text, output in changed):
                yield encoding.on(source.root)
        if all(len(text) == len(output) for text, output in changed):
            for text in (source.root, call("upper", source.root), call("lower", source.root)):
                for places in (leaf.expr for leaf in shifts):
                    yield from (call("shift_letters", text, n) for n in (places, call("negate", places)))


def replaced(attempt: Attempt) -> Iterator[Expr]:
    for source in _texts(attempt) if not attempt.space.nesting else ():
        source, outputs = _affordable(source, attempt.goal.values)
        tables = (*character_tables(source, outputs, attempt.space.meter), *word_tables(source, outputs))
        yield from (source._replace(links=table).expr for table in tables)


def substituted(attempt: Attempt) -> Iterator[Expr]:
    """Substitutions in an input, or in the result of a rule that is right on most examples."""
    if attempt.space.nesting or attempt.depth > 1:
        return
    sources = _texts(attempt)
    for miss in attempt.near_misses[: 0 if attempt.fits else 1]:
        results = attempt.space.evaluate(miss, attempt.goal.rows)
        if 2 * sum(attempt.hits[miss]) >= len(results) and all(isinstance(text, str) for text in results):
            sources += [Column(miss, results, cost(miss))] * all(miss != each.root for each in sources)
    for source in sources:
        source, outputs = _affordable(source, attempt.goal.values)
        yield from (c.expr for c in rewritings(source, outputs, attempt.cost_to_beat, attempt.space.meter))


def _affordable(source: Column, outputs: list[str]) -> tuple[Column, list[str]]:
    """The examples that there is room for, those that show a change first."""
    pairs = sorted(zip(source.values, outputs), key=lambda pair: (pair[0] == pair[1], len(pair[0])))
    kept, room = [], MAX_CHARACTERS
    for text, output in pairs:
        if max(len(text), len(output)) <= LONGEST and (room := room - len(text) - len(output)) >= 0:
            kept.append((text, output))
    return source._replace(values=[text for text, _ in kept]), [output for _, output in kept]
