"""Numbers and truth values that are read straight off the input: from a text, a date or the calendar."""

from collections.abc import Iterator
from itertools import permutations

from engine.search.functions.attempt import Attempt
from engine.search.functions.goal import Goal
from engine.search.functions.language.expressions import Expr, call
from engine.search.functions.language.patterns import any_of
from engine.search.functions.text.columns import Column, Pattern, combined, link, result_of
from engine.search.functions.text.cuts import TOKEN_LISTS
from engine.search.functions.text.moments import COUNTS, YEARS, moments_in_numbers, moments_in_text
from engine.search.functions.text.numerals import numbers_in_other_notations

MAX_VARIABLES = 4
TRIAL_ROWS = 4
LONGEST_COUNTED = 5  # characters in a text whose occurrences are counted
MAX_SEARCHED = 60
LEAST_DIGITS = 4


def _variables(attempt: Attempt, kind: str) -> list[Column]:
    """On the first few rows only: the attempt checks the rest."""
    leaves = [leaf for leaf in attempt.space.leaves if leaf.kind == kind and leaf.cost == 1]
    columns = [Column(leaf.expr, attempt.goal.pick(leaf.values)[:TRIAL_ROWS]) for leaf in leaves]
    return [each for each in columns if not {None, ...} & set(each.values)][:MAX_VARIABLES]


def _nearly_right(attempt: Attempt, columns: list[Column]) -> Iterator[Expr]:
    attempt.space.meter.spend(40 * len(columns))
    for column in columns:
        hits = [value == wanted for value, wanted in zip(column.values, attempt.goal.values)]
        if 4 * sum(hits) >= 3 * len(hits):
            yield column.expr


def calendar_facts(attempt: Attempt) -> Iterator[Expr]:
    """The week, quarter or weekday of a date, the length of its month, or whether its year is a leap year."""
    numbers = _variables(attempt, "int")
    moments = [moment for text in _variables(attempt, "str") for moment in moments_in_text(text)[:2]]
    moments += moments_in_numbers(numbers)
    months = [(moment.then(link("year_of")), moment.then(link("month_of"))) for moment in moments]
    months += [pair for pair in permutations(numbers, 2) if pair[0].values[0] in YEARS]
    years = [year for year, _ in months] + [year for year in numbers if year.values[0] in YEARS]
    if attempt.goal.kind == "bool":
        return _nearly_right(attempt, [year.then(link("is_leap_year")) for year in years])
    facts = [combined("month_length", year, month) for year, month in months]
    facts += [moment.then(link(op)) for moment in moments for op in COUNTS]
    return _nearly_right(attempt, facts)


def written_number(attempt: Attempt) -> Iterator[Expr]:
    """A number in another notation, or one that is cut out of the input as any other text would be."""
    goal = attempt.goal
    texts = [str(value).removesuffix(".0") for value in goal.values]
    for source in _variables(attempt, "str"):
        yield from _nearly_right(attempt, numbers_in_other_notations(source))
        if all(text in given for text, given in zip(texts, source.values)) and len(set(texts)) > 1:
            for found in attempt.solve(Goal(goal.rows, list(texts)), level=0):
                yield call("parse" if goal.kind == "int" else "parse_float", found)


def occurrences(attempt: Attempt) -> Iterator[Expr]:
    """How often a text has some fixed wording, a token of some class, or a character of some set."""
    goal = attempt.goal
    for leaf in [leaf for leaf in attempt.space.leaves if leaf.kind == "str" and leaf.cost == 1][
        :MAX_VARIABLES
    ]:
        rows = [
            (text, count) for text, count in zip(goal.pick(leaf.values), goal.values) if isinstance(text, str)
        ]
        if not all(0 <= count <= len(text) for text, count in rows) or not any(count for _, count in rows):
            continue
        shortest = min((text for text, count in rows if count), key=len)[:MAX_SEARCHED]
        parts = (
            shortest[n : n + size] for size in range(1, LONGEST_COUNTED + 1) for n in range(len(shortest))
        )
        attempt.space.meter.spend(10 * LONGEST_COUNTED * len(shortest))
        for part in dict.fromkeys(parts):
            if all(text.count(part) == count for text, count in rows):
                yield link("count", part).on(leaf.expr)
        for tokens in (*TOKEN_LISTS, link("find_all", Pattern(r"[^\w\s]"))):
            if tokens.op == "find_all" and all(len(tokens.of(text)) == count for text, count in rows):
                yield call("length", tokens.on(leaf.expr))
        for view in ((), (link("lower"),), (link("every_other"),)):
            attempt.space.meter.spend(10 * sum(len(text) for text, _ in rows))
            if chars := _counted_characters([(result_of(view, text), count) for text, count in rows]):
                counting = (*view, link("find_all", Pattern(any_of(chars))), link("length"))
                yield Column(leaf.expr, [], links=counting).expr


def _counted_characters(rows: list[tuple[str, int]]) -> str:
    """The set whose members are counted. A text decides more once its count is met, or needs all of it."""
    is_counted: dict[str, bool] = {}
    decided = -1
    while decided < len(is_counted):
        decided = len(is_counted)
        for text, count in rows:
            missing = count - sum(is_counted.get(char, False) for char in text)
            undecided = [char for char in text if char not in is_counted]
            if not 0 <= missing <= len(undecided):
                return ""
            if missing in (0, len(undecided)):
                is_counted |= dict.fromkeys(undecided, missing > 0)
    return "".join(sorted(char for char in is_counted if is_counted[char]))


def digit_by_digit(attempt: Attempt) -> Iterator[Expr]:
    """A number with as many digits as the input: the list of them is the simpler goal."""
    goal = attempt.goal
    for leaf in (
        attempt.space.leaves[:1] if attempt.level and not attempt.depth and min(goal.values) >= 0 else ()
    ):
        lengths = [
            (len(str(given)), len(str(value))) for given, value in zip(goal.pick(leaf.values), goal.values)
        ]
        if leaf.kind == "int" and max(lengths)[0] >= LEAST_DIGITS and all(a == b for a, b in lengths):
            digits = goal.wanting([list(map(int, str(value))) for value in goal.values])
            yield from (call("from_digits", found) for found in attempt.solve(digits))
