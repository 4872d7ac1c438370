"""What a method may see of a task. It has no name and no held-out output."""

import math
from typing import Literal

from engine.values import Frozen, Json


class Example(Frozen):
    input: Json
    output: Json


class Comparison(Frozen):
    """When an answer counts as the expected one."""

    # standard: booleans are not numbers, and floats match within a relative or absolute tolerance.
    # io2code: booleans are integers, the tolerance is absolute, and a tuple is not a list.
    # absolute: as standard, but any two numbers match within the tolerance, which has no relative part.
    rule: Literal["standard", "io2code", "absolute"] = "standard"
    tolerance: float = 1e-6

    def matches(self, expected: Json, actual: Json) -> bool:
        if isinstance(expected, list) and isinstance(actual, list):
            return len(expected) == len(actual) and all(map(self.matches, expected, actual))
        if isinstance(expected, dict) and isinstance(actual, dict):
            return expected.keys() == actual.keys() and all(
                self.matches(expected[k], actual[k]) for k in expected
            )
        if isinstance(expected, int | float) and isinstance(actual, int | float):
            return self._numbers_match(expected, actual)
        return bool(expected == actual)

    def _numbers_match(self, expected: float, actual: float) -> bool:
        if self.rule != "io2code" and isinstance(expected, bool) != isinstance(actual, bool):
            return False
        if expected == actual:
            return True
        try:
            if self.rule == "io2code":
                return abs(expected - actual) < self.tolerance
            if self.rule == "absolute":  # in floats, 0.31 - 0.30 is a hair more than 0.01
                rounding = 2 * math.ulp(expected) if isinstance(expected, float) else 0
                return abs(expected - actual) <= self.tolerance * (1 + 1e-9) + rounding
            # An expected integer is exact: a relative tolerance would forgive being off by one in millions.
            relative = self.tolerance if isinstance(expected, float) else 0.0
            return math.isclose(
                expected - actual, 0, abs_tol=max(self.tolerance, relative * abs(expected))
            ) and (isinstance(expected, float) or isinstance(actual, float))
        except OverflowError:
            return False


class Puzzle(Frozen):
    kind: Literal["grid", "value"]
    examples: tuple[Example, ...]
    test_inputs: tuple[Json, ...] = ()  # grids only: a function's held-out inputs are sealed as well
    comparison: Comparison = Comparison()
    domain: dict[str, Json] | None = None  # JSON Schema of the input; present exactly when there is an oracle
    input_name: str = ""  # the user's name for a lone input; several inputs are an object, keyed by name
    output_name: str = ""

    @property
    def entry(self) -> str:
        """The function that a program must define."""
        return "transform" if self.kind == "grid" else "solve"

    @property
    def has_oracle(self) -> bool:
        return self.domain is not None
