"""When passing the tests proves nothing."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from engine.puzzle import Comparison, Puzzle
from engine.quoting import brief
from engine.refutation.cases import Case
from engine.refutation.places import is_number, parts
from engine.values import Json, canonical, raised_type

NEARLY_ALL = 0.95
TELLING_TESTS = 30  # so many that a trivial program fails are enough, whatever their share
FEW_TESTS = 5  # fewer may all be alike by chance, so the examples count too
NEARLY_A_CENT = 0.009
_EXACT = Comparison()


def trivial_doubt(puzzle: Puzzle, tests: Sequence[Case]) -> str:
    """For tests that were all passed: whether a constant, or the input itself, would have done as well."""
    if not tests:
        return "no test is left that it had not seen; widen the domain, or raise --fresh-tests"
    pairs = [(case.input, case.expected) for case in tests]
    examples = [(example.input, example.output) for example in puzzle.examples]
    is_exact = all(
        _EXACT.matches(case.expected, case.outcome.value) for case in tests if not case.outcome.error_type
    )
    counted = pairs if len(pairs) >= FEW_TESTS else pairs + examples
    more = "narrow the domain, or give --inputs" if puzzle.has_oracle else "add examples"
    for name, trivial in _trivial_programs([output for _, output in pairs + examples]):
        if passed := _nearly_all(trivial, counted, _EXACT):
            where = "tests" if counted is pairs else "tests and examples"
            return f"{name} passes {passed:,} of the {len(counted):,} {where}; {more} on which that is wrong"
        if not is_exact and (passed := _nearly_all(trivial, counted, puzzle.comparison)):
            return (
                f"the tolerance of {puzzle.comparison.tolerance:g} lets even {name} pass {passed:,} of "
                f"{len(counted):,} tests; lower it, or give --abs-tolerance, which is not relative"
            )
    return ""


def cents_doubt(puzzle: Puzzle, cases: Sequence[Case]) -> str:
    """The default tolerance is relative, so it forgives a cent from 10,000 up. Nobody asked for that."""
    amounts = [part for case in cases for _, part in parts(case.expected) if type(part) is float]
    in_cents = all(round(amount, 2) == amount for amount in amounts) and any(amount % 1 for amount in amounts)
    if not (puzzle.comparison == _EXACT and in_cents and (error := largest_error(cases)) > NEARLY_A_CENT):
        return ""
    return (
        f"the outputs are in cents, and only the default tolerance, which is relative, forgives an error of "
        f"{error:.3g}; give --abs-tolerance 0.005 to count it, or a larger one to accept it"
    )


def largest_error(cases: Sequence[Case]) -> float:
    """Among the answers that passed. What floating point alone explains counts as none."""
    passed = (case for case in cases if case.passed and case.expected != case.outcome.value)
    return max(
        (error for case in passed for error in _errors(case.expected, case.outcome.value)), default=0.0
    )


def _trivial_programs(outputs: Sequence[Json]) -> list[tuple[str, Callable[[Json], Json]]]:
    keys = list(map(canonical, outputs))
    usual = outputs[keys.index(Counter(keys).most_common(1)[0][0])]
    name = f"always raising {raised_type(usual)}" if raised_type(usual) else f"the constant {brief(usual)}"
    return [("returning the input", lambda value: value), (name, lambda _: usual)]


def _nearly_all(program: Callable[[Json], Json], pairs: Sequence[tuple[Json, Json]], by: Comparison) -> int:
    """How many it passes, if that is nearly all."""
    failed = 0
    for value, expected in pairs:
        failed += not by.matches(expected, program(value))
        if failed >= TELLING_TESTS:
            return 0
    return len(pairs) - failed if len(pairs) - failed >= NEARLY_ALL * len(pairs) else 0


def _errors(expected: Json, got: Json) -> Iterator[float]:
    if is_number(expected) and is_number(got):
        if (error := abs(expected - got)) > 1e-9 * max(1, abs(expected)):
            yield float(error)
    elif isinstance(expected, dict) and isinstance(got, dict):
        yield from (error for key in expected for error in _errors(expected[key], got.get(key)))
    elif isinstance(expected, list) and isinstance(got, list):
        yield from (error for pair in zip(expected, got) for error in _errors(*pair))
