"""Measures programs on all of a puzzle's examples, by the puzzle's own rule for what counts as right."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import median_low

import numpy as np

from engine.puzzle import Comparison, Example, Puzzle
from engine.search.functions.constants import Literals, scalars
from engine.search.functions.doubts import disputing, doubt_about
from engine.search.functions.goal import Goal, allowed_mistakes
from engine.search.functions.kinds import NUMBERS, is_sequence
from engine.search.functions.language.columns import Columns
from engine.search.functions.language.evaluate import Variables, with_errors
from engine.search.functions.language.expressions import INPUT, Expr, cost, free_variables, var
from engine.search.functions.language.phrases import in_words
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.measure import PATCHWORK, Description, Measure, edit_cost
from engine.search.functions.meter import Meter, OutOfSteps
from engine.search.functions.pruning import has_cases
from engine.search.functions.regions import Region, region_of
from engine.search.functions.sampling import first_sample
from engine.search.functions.space import Space, column
from engine.search.functions.tactics.lookup import constant_for
from engine.search.functions.variables import as_lists, input_variables
from engine.values import Json, canonical

MAX_MISSES_SHOWN = 30  # to the search for a pattern among them
REGION_STEPS = 2_000_000
CLOSE = 2  # a rule that is at most this much longer than the best is a serious rival
AMPLE_SAVING = 20  # an exact rule must save this or its own cost; one with misses, twice its cost
LEAST_FOR_MISTAKES = 30  # with fewer examples, one that is missed may as well show a rare case


@dataclass(frozen=True)
class Finding:
    """A program and its standing. Rows are indices into the puzzle's examples."""

    expr: Expr
    length: float
    wrong: tuple[int, ...]
    lone: tuple[int, ...]
    is_rule: bool  # otherwise it is only the nearest miss
    convincing: bool
    region: Expr | None = None  # a test for the rows that it gets right, if the others have a pattern
    doubt: str | Expr = ""  # a sentence on what the examples leave open, or a rival rule


def goal_for(examples: Sequence[Example], puzzle: Puzzle) -> Goal:
    """An oracle makes no mistakes, but a table may."""
    goal = Goal(tuple(range(len(examples))), [example.output for example in examples])
    goal = replace(goal, slack=_slack(goal, puzzle.comparison))
    is_measured = goal.kind == "float" and (bool(goal.slack) or not puzzle.has_oracle)
    spare = 0 if puzzle.has_oracle else allowed_mistakes(len(examples))
    return replace(goal, spare=spare, is_noisy=is_measured)


def _slack(goal: Goal, comparison: Comparison) -> tuple[float, ...]:
    tolerance = comparison.tolerance
    has_floats = any(isinstance(value, float) for value in scalars(goal.values))
    if tolerance <= Comparison().tolerance or not (has_floats or goal.kind == "int"):
        return ()
    if goal.kind == "int" and tolerance < 1:
        return ()
    is_relative = comparison.rule == "standard"
    return tuple(
        tolerance * max(1, abs(value)) if is_relative and isinstance(value, float) else tolerance
        for value in goal.values
    )


def space_for(
    puzzle: Puzzle, rows: list[Variables], goal: Goal, meter: Meter, *, only_lists: bool = False
) -> Space:
    inputs = [row["x"] for row in rows]
    given = [column(var(name), [row[name] for row in rows]) for name in rows[0] if name != "x"]
    leaves = given + input_variables(puzzle, inputs)
    return Space(rows, as_lists(leaves) if only_lists else leaves, Literals.of(inputs, goal.values), meter)


class Ranking:
    def __init__(self, puzzle: Puzzle, rows: list[Variables]) -> None:
        self.puzzle, self.rows = puzzle, rows
        goal = goal_for(puzzle.examples, puzzle)
        self.goal = replace(goal, is_noisy=goal.kind in NUMBERS)  # of two misses, the nearer is the better
        columns, raising = Columns(rows), {row: rows[row] for row in goal.raising}
        self.measure = Measure(
            self.goal, lambda expr: with_errors(expr, columns.of(expr), raising), self._check
        )
        self._findings: dict[Expr, Finding] = {}

    @cached_property
    def commonplace(self) -> list[Expr]:
        """The constants that a program has to beat if it is to say anything."""
        values = self.goal.values
        commonest = Counter(map(canonical, values)).most_common(1)[0][0]
        usual = [next(value for value in values if canonical(value) == commonest)]
        return list(map(constant_for, usual + ([median_low(values)] if self.goal.kind in NUMBERS else [])))

    def says_something(self, miss: Expr) -> bool:
        """Whether it is right more often than any constant, or near enough to shorten the outputs."""
        found = self.finding(miss)
        return len(self.rows) - len(found.wrong) > self.goal.commonest or found.length < self.goal.worth

    def ranked(self, exprs: Iterable[Expr]) -> list[Finding]:
        """The rules, shortest first, and then the misses."""
        findings = list(map(self.finding, dict.fromkeys(exprs)))
        nearest = min((each.length for each in findings if not each.is_rule), default=math.inf)
        findings = [
            replace(each, is_rule=False, convincing=False) if self._is_patchwork(each, nearest) else each
            for each in findings
        ]
        return sorted(findings, key=lambda finding: (not finding.is_rule, finding.length))

    def _is_patchwork(self, finding: Finding, nearest: float) -> bool:
        """Whether its cases take more to say than the errors of the nearest miss, which they only mend."""
        limit = nearest if finding.lone else PATCHWORK * nearest
        return finding.length > limit and has_cases(finding.expr) and not self.puzzle.has_oracle

    def finding(self, expr: Expr) -> Finding:
        if expr not in self._findings:
            found = self.measure.describe(expr)
            if len(found.wrong) <= self.goal.spare:
                found, _ = self.measure.examine(expr)
            is_rule = self.measure.is_rule(found) and not self.measure.misrounds(found)
            convincing = is_rule and self._convinces(found)
            self._findings[expr] = Finding(expr, found.length, found.wrong, found.lone, is_rule, convincing)
        return self._findings[expr]

    def _convinces(self, found: Description) -> bool:
        saving = self.measure.saving(found)
        if is_sequence(self.goal.kind) and has_cases(found.expr):
            saving -= self._copied
        needed = 2 * cost(found.expr) if found.wrong else min(cost(found.expr), AMPLE_SAVING)
        if found.wrong and len(self.rows) < LEAST_FOR_MISTAKES:
            needed = max(needed, 3 * AMPLE_SAVING)
        return self.measure.pays(found) and saving >= needed

    @cached_property
    def _copied(self) -> float:
        """What merely copying from the input saves. Cases must pay for themselves without that."""
        inputs = [example.input for example in self.puzzle.examples]
        fields = inputs[0] if all(isinstance(value, dict) for value in inputs) else ()
        columns = [inputs, *([value.get(name) for value in inputs] for name in fields)]
        edits = (np.array(list(map(edit_cost, column, self.goal.values))) for column in columns)
        return max(float(np.maximum(self.goal.prices - each, 0).sum()) for each in edits)

    def judged(self, best: Finding, others: Sequence[Finding] = ()) -> Finding:
        """The finding that is to be reported, after the checks that are too slow to give every one."""
        if len(best.wrong) > 1 and (region := self._region(best)):
            return replace(best, region=region.test, convincing=False)
        if not best.is_rule or self.puzzle.has_oracle or free_variables(best.expr) - {INPUT.text}:
            return best  # an oracle's answers are about to settle any doubt
        close = [each.expr for each in others if each.is_rule and each.length <= best.length + CLOSE]
        words = partial(in_words, input_name=self.puzzle.input_name)
        doubt = disputing(best.expr, close, self.puzzle) or doubt_about(best.expr, self.measure, words)
        return replace(best, doubt=doubt, convincing=False) if doubt else best

    def _region(self, finding: Finding) -> Region | None:
        sample = sorted({*first_sample(self.puzzle.examples), *finding.wrong[:MAX_MISSES_SHOWN]})
        space = space_for(self.puzzle, [self.rows[row] for row in sample], self.goal, Meter(REGION_STEPS))
        hits = self.measure.hits(finding.expr)
        with suppress(OutOfSteps):
            return region_of([hits[row] for row in sample], space, 0)
        return None

    def is_as_good(self, expr: Expr, other: Expr) -> bool:
        """Whether `expr` is right wherever `other` is, and no further off elsewhere."""
        if not all(map(bool.__ge__, self.measure.hits(expr), self.measure.hits(other))):
            return False
        if self.goal.kind not in NUMBERS or (all(self.measure.hits(other)) and not self.goal.slack):
            return True
        ours, theirs = (np.abs(self.measure.errors(each)) for each in (expr, other))
        return bool(np.nansum(ours) <= np.nansum(theirs) * (1 + 1e-6) + self.goal.tolerance.min() * 1e-3)

    def _check(self, results: list[Json]) -> list[bool]:
        matches = self.puzzle.comparison.matches
        return [got is not FAILED and matches(wanted, got) for wanted, got in zip(self.goal.values, results)]
