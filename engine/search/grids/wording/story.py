"""A program as a series of steps from picture to picture, and the sentences that tell them."""

from itertools import groupby
from typing import Any, NamedTuple

from engine.search.grids.declarations import DECLARED, Kind
from engine.search.grids.terms import GRID, Term
from engine.search.grids.vocabulary import arithmetic, basics, painting, resizing
from engine.search.grids.wording.phrases import COLOUR_NAMES, Phrases, kind_of, listed

_PICTURE_PARAMETERS = ("grid", "canvas")
_MOVED_PICTURES = (
    *basics.TURNS,
    basics.swap_colours,
    basics.swap_main_colours,
    resizing.half,
    resizing.scale_to,
)


class Step(NamedTuple):
    term: Term
    sentence: str
    gist: str  # the same for neighbouring steps that differ only in direction


def steps_of(program: Term, outer: list[Any] | None = None) -> list[Step]:
    """Each picture on the way to the output. A change of background is no step to a reader."""
    phrases = Phrases(outer or [], _inner_rule)
    steps = []
    for term in _pictures(program):
        sentence = _sentence(phrases, term)
        phrases.hides_ways = True
        steps.append(Step(term, sentence, _sentence(phrases, term)))
        phrases.hides_ways = False
        phrases.names[term] = "the result"
        if term.function not in (painting.paint, resizing.emptied):
            phrases.at_hand = term
    return steps


def rule_of(program: Term, outer: list[Any] | None = None) -> str:
    """The whole rule, in a sentence or a few."""
    sentences = [] if outer is not None else _background(program)
    for _, group in groupby(steps_of(program, outer), lambda step: step.gist):
        first, *others = group
        sentence = first.sentence
        if others and first.term.function is painting.paint:
            more = "one other direction" if len(others) == 1 else f"{len(others)} other directions"
            sentence, others = f"{sentence[:-1]}, and likewise in {more}.", []
        for each in [sentence, *(other.sentence for other in others)]:
            if each.startswith("Take the result,") and sentences and sentences[-1].startswith("Take "):
                sentences[-1] = sentences[-1][:-1] + each.removeprefix("Take the result")
            else:
                sentences.append(each)
    return " ".join(sentences) or "Leave the input as it is."


def _inner_rule(program: Term, outer: list[Any]) -> str:
    return rule_of(program, outer).removesuffix(".")


def _background(program: Term) -> list[str]:
    for part in program.parts():
        if part.function is basics.swap_colours and part.args[0] is GRID and part is not program:
            ground = part.args[1]
            name = COLOUR_NAMES[ground] if isinstance(ground, int) else "the commonest colour"
            return [f"The background is {name}."]
    return []


def _pictures(term: Term) -> list[Term]:
    if term is GRID:
        return []
    builds_on_a_picture = DECLARED[term.function].parameters[0] in _PICTURE_PARAMETERS
    earlier = _pictures(term.args[0]) if builds_on_a_picture else []
    return earlier if term.function is basics.swap_colours else [*earlier, term]


def _sentence(phrases: Phrases, term: Term) -> str:
    if term.function is resizing.emptied:
        return "Start from an empty grid."
    if term.function is arithmetic.everywhere:
        return f"Fill the grid with {phrases.of(term)}."
    if term.function is not painting.paint:
        return f"Take {phrases.of(term)}."
    _, paint, *tests = term.args
    if isinstance(paint, int):
        colour = phrases.colour(paint, term)
        return f"Paint {'in ' * colour.startswith('the ')}{colour} {_cells(phrases, tests)}."
    inked = Term(painting.differs, paint, 0)
    cells = _cells(phrases, [test for test in tests if test is not inked])
    if kind_of(paint) is Kind.COLOUR and paint is not GRID and paint.function not in _MOVED_PICTURES:
        return f"Give {phrases.of(paint)}{', if any,' * (inked in tests)} to {cells}."
    verb = "Draw" if inked in tests else "Copy"
    return f"{verb} {phrases.of(paint)}{'' if cells == 'the cells' else f', onto {cells}'}."


def _cells(phrases: Phrases, tests: list[Term]) -> str:
    """The cells that pass these tests: "the black cells in the enclosed areas where ..."."""
    colour, clauses = "", []
    for test in tests:
        values, operand = test.args
        if phrases.is_at_hand(values) and test.function is painting.equals:
            colour = phrases.colour(operand, test).replace("the background colour", "background") + " "
        elif phrases.is_at_hand(values) and operand == 0:
            colour = colour or "coloured "
        else:
            clauses.append(phrases.clause(test)[0])
    if any(clause.startswith("that") for clause in clauses):
        clauses = [clause if clause.startswith("that") else f"that lie {clause}" for clause in clauses]
    clauses.sort(key=lambda clause: clause.removeprefix("that lie ").startswith("where"))
    return f"the {colour}cells {listed(clauses)}".strip()
