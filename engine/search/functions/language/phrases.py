"""Puts an expression into words, from the phrases that its primitives declare."""

import json
import re
from collections import Counter
from typing import NamedTuple

from engine.search.functions.language.expressions import (
    INPUT,
    KEYED,
    LOOPS,
    TRUE,
    Binder,
    Expr,
    const,
    cost,
    free_variables,
    negation,
    substitute,
    var,
    walk,
)
from engine.search.functions.language.inline import literal
from engine.search.functions.language.names import POSITIONAL, fresh_name
from engine.search.functions.language.operations import comparisons
from engine.search.functions.language.patterns import match_phrase, pattern_phrase
from engine.search.functions.language.primitives import PRIMITIVES

# How tightly a phrase holds together. One that is looser than its place needs brackets.
CLAUSE, WORDS, SUM, PRODUCT, POWER, ATOM = range(6)
SYMBOLS = {"+": SUM, "-": SUM, "×": PRODUCT, "/": PRODUCT, "mod": PRODUCT, "^": POWER, "²": POWER}
NAMED_COST = 4  # a repeated part that costs this much is spelt out once, under a name
KEYED_PHRASES = {
    "sort_by": "{source}, with each {item} sorted by {key}",
    "sort_down_by": "{source}, with each {item} sorted by {key}, greatest first",
    "max_by": "the {item} in {source} for which {key} is greatest",
    "min_by": "the {item} in {source} for which {key} is least",
    "take_while": "each {item} of {source} for as long as {key}",
}
SLICES = {  # with a count from the front, and from the back
    "take": ("the first {1} of {0}", "all but the last {1} of {0}"),
    "drop": ("all but the first {1} of {0}", "the last {1} of {0}"),
}
EXTREMES = {"larger": "largest", "smaller": "smallest"}
FIXED_WORDINGS = (
    ("round_to", "1", "{0}, rounded to 1 place"),
    ("format", r'"0(\d+)d"', r"{0} as \1 digits"),
    ("format", r'"0(\d+)[xX]"', r"{0} as \1 hex digits"),
    ("format", r'"\.([2-9])f"', r"{0} with \1 decimals"),
    ("format", r'",\.([2-9])f"', r"{0} with commas and \1 decimals"),
    ("matched_number", r"\(\\d\+\) ?(\w+)", r'the number before "\1" in {0}, or 0'),
)
TESTS = {"and", "or", "any", "all", *(test.name for test in comparisons.PRIMITIVES)}
_SLOT = re.compile(r"\{(\d)\}")


class Phrase(NamedTuple):
    text: str
    binding: int

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def in_words(expr: Expr, input_name: str = "") -> str:
    """A noun phrase for a value, or a clause for a test."""
    speaker = _Speaker(input_name or "x")
    named: list[tuple[str, Expr]] = []
    while part := _repeated(expr):
        noun = PRIMITIVES[part.op].noun if part.op in PRIMITIVES else "value"
        name = "the " + fresh_name(noun, [name.removeprefix("the ") for name, _ in named]).replace("_", " ")
        named.append((name, part))
        expr = substitute(expr, part, var(name))
    meanings = [f"{name} is {speaker.phrase(part).text}" for name, part in named]
    return speaker.phrase(expr).text + (f", where {_listed(meanings)}" if named else "")


def _repeated(expr: Expr) -> Expr | None:
    counts = Counter(walk(expr))
    parts = [part for part, count in counts.items() if count > 1 and cost(part) >= NAMED_COST and part.args]
    parts = [part for part in parts if part.op not in TESTS]
    return max((part for part in parts if free_variables(part) == {"x"}), key=cost, default=None)


def _listed(texts: list[str], last: str = " and ") -> str:
    return ", ".join(texts[:-1]) + last * (len(texts) > 1) + texts[-1] if texts else "nothing"


class _Speaker:
    def __init__(self, input_name: str) -> None:
        self._input_name = input_name

    def phrase(self, expr: Expr) -> Phrase:
        if expr.op in PRIMITIVES:
            return self._idiom(expr) or self._filled(PRIMITIVES[expr.op].phrase, expr.args)
        if expr.op in KEYED:
            source, key = map(self._words, expr.args)
            return Phrase(KEYED_PHRASES[expr.op].format(source=source, key=key, item=_items(expr)), CLAUSE)
        if expr.op in LOOPS:
            return self._loop(expr)
        if expr.op == "if":
            return self._choice(expr)
        if expr.op == "each":
            return self._each(expr)
        if expr.op in ("and", "or"):
            terms = [self.phrase(arg).within(CLAUSE if arg.op == expr.op else WORDS) for arg in expr.args]
            return Phrase(f" {expr.op} ".join(terms), CLAUSE)
        return self._plain_form(expr)

    def _words(self, expr: Expr) -> str:
        return self.phrase(expr).within(WORDS)

    def _plain_form(self, expr: Expr) -> Phrase:
        args = list(map(self._words, expr.args))
        match expr.op:
            case "const":
                return Phrase(literal(expr.value), ATOM)
            case "pattern":
                return Phrase(pattern_phrase(expr.text), ATOM)
            case "var":
                return Phrase(self._input_name if expr == INPUT else expr.text, ATOM)
            case "field" if expr.args[0].op == "var":
                return Phrase(expr.text, ATOM)
            case "field":
                return Phrase(f"the {expr.text} of {args[0]}", WORDS)
            case "part":
                position = int(expr.text.partition("/")[0])
                if expr.args[0] == INPUT:
                    return Phrase(POSITIONAL[position], ATOM)
                return Phrase(f"item {position + 1} of {args[0]}", WORDS)
            case "raise":
                return Phrase(f"the error {expr.text}", ATOM)
            case "record":
                fields = [f"{key}: {arg}" for key, arg in zip(json.loads(expr.text), args)]
                return Phrase("{" + "; ".join(fields) + "}", ATOM)
            case "text" if any(arg.op == "const" for arg in expr.args):
                parts = [
                    literal(arg.value)[1:-1] if arg.op == "const" else f"{{{self.phrase(_bare(arg)).text}}}"
                    for arg in expr.args
                ]
                return Phrase(f'the text "{"".join(parts)}"', WORDS)
            case "text":
                return Phrase(", then ".join(args), CLAUSE)
        return Phrase(f"[{'; '.join(args)}]", ATOM)

    def _filled(self, template: str, args: tuple[Expr, ...]) -> Phrase:
        if template == "{0}":  # a change of type, which the words need not mention
            return self.phrase(args[0])

        if not _SLOT.search(template):
            return Phrase(template, ATOM)

        def filling(slot: re.Match[str]) -> str:
            before, after = template[: slot.start()], template[slot.end() :]
            return self.phrase(args[int(slot[1])]).within(_needed(before, after))

        symbols = _SLOT.sub(" ", template).replace("π", "").split()
        binding = min((SYMBOLS.get(each, WORDS) for each in symbols), default=WORDS)
        return Phrase(_SLOT.sub(filling, template), CLAUSE if "," in template else binding)

    def _idiom(self, expr: Expr) -> Phrase | None:
        first = expr.args[0]
        if expr.op == "not" and first.op in PRIMITIVES and " is " in PRIMITIVES[first.op].phrase:
            return self._filled(PRIMITIVES[first.op].phrase.replace(" is ", " is not ", 1), first.args)
        if expr.op == "not" and negation(first).op != "not":
            return self.phrase(negation(first))
        if expr.op == "not" and first.op in ("var", "field", "part"):
            return self._filled("{0} is false", expr.args)
        if expr.op in ("first", "last") and first.op == "find_all":
            return Phrase(
                f"{match_phrase(first.args[1].text, expr.op)} in {self._words(first.args[0])}", WORDS
            )
        if expr.op in SLICES and expr.args[1].op == "const" and isinstance(count := expr.args[1].value, int):
            words = SLICES[expr.op][count < 0]
            words = words.replace(" {1}", "") if abs(count) == 1 else words
            return self._filled(words, (first, const(abs(count))))
        if expr.op in EXTREMES and first.op == expr.op:
            return self._filled(
                f"the {EXTREMES[expr.op]} of {{0}}, {{1}} and {{2}}", (*first.args, expr.args[1])
            )
        if len(expr.args) == 2 and (words := _fixed_wording(expr.op, expr.args[1].text)):
            return self._filled(words, expr.args)
        if first.op != "each":
            return None
        source, body, test = first.args
        where = "" if test == TRUE else f" where {self.phrase(test).text}"
        if expr.op in ("any", "all"):
            some = "some" if expr.op == "any" else "every"
            return Phrase(
                f"{self._words(body)} for {some} {_items(first)} in {self._words(source)}{where}", WORDS
            )
        if expr.op == "length":
            return Phrase(f"the number of {_items(first)} in {self._words(source)}{where}", WORDS)
        return None

    def _choice(self, expr: Expr) -> Phrase:
        cases = []
        while expr.op == "if":
            test, then, expr = expr.args
            cases.append(f"{self._words(then)} if {self.phrase(test).text}")
        return Phrase(f"{'; '.join(cases)}; otherwise {self.phrase(expr).text}", CLAUSE)

    def _each(self, expr: Expr) -> Phrase:
        source, body, test = expr.args
        text = f"each {_items(expr)} in {self._words(source)}"
        text += "" if test == TRUE else f" where {self.phrase(test).text}"
        is_item = body.op == "var" and (body.text,) == Binder.of(expr).items
        return Phrase(text if is_item else f"{self._words(body)} for {text}", WORDS)

    def _loop(self, expr: Expr) -> Phrase:
        names = Binder.of(expr).state
        head, result, *rest = map(self._words, expr.args)
        states = [
            f"{name} starts at {start} and becomes {update}"
            for name, start, update in zip(names, rest, rest[len(names) :])
        ]
        steps = f"as long as {head}" if expr.op == "while" else f"for each {_items(expr)} in {head}"
        when = "after each step" if expr.op == "scan" else "at the end"
        return Phrase(f"{result} {when} of a loop in which, {steps}, {_listed(states, ', and ')}", CLAUSE)


def _fixed_wording(op: str, constant: str) -> str:
    """A plainer phrase for an operation whose second argument is this constant."""
    for known, regex, words in FIXED_WORDINGS:
        if op == known and (found := re.fullmatch(regex, constant)):
            return found.expand(words)
    return ""


def _bare(part: Expr) -> Expr:
    return part.args[0] if part.op == "str" else part


def _items(expr: Expr) -> str:
    names = Binder.of(expr).items
    return names[0] if len(names) == 1 else f"({', '.join(names)})"


def _needed(before: str, after: str) -> int:
    """How tightly a phrase must hold together to stand between these parts of a template."""
    left = next((symbol for symbol in SYMBOLS if before.rstrip().endswith(symbol)), "")
    right = next((symbol for symbol in SYMBOLS if after.lstrip().startswith(symbol)), "")
    if left == "-" and not before.strip("- "):
        return POWER
    if left or right:
        is_associative = left in ("", "+") and SYMBOLS.get(right) != POWER
        return max(SYMBOLS.get(left, SUM), SYMBOLS.get(right, SUM)) + (not is_associative)
    return WORDS
