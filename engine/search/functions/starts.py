"""The programs that a search starts from: its own earlier ones, and those of a person or a model.

A foreign program is never run here. It is read as an expression if that gives the results in its trials.
Otherwise those results become a variable, and a program that uses it includes the foreign source.
"""

import io
import tokenize
from collections.abc import Sequence

from engine.candidates import Candidate, Trial
from engine.puzzle import Example, Puzzle
from engine.search.functions.language.evaluate import Variables, outputs
from engine.search.functions.language.expressions import Expr, free_variables, var
from engine.search.functions.language.names import fresh_name
from engine.search.functions.language.primitives import FAILED
from engine.search.functions.language.reading import read_program
from engine.search.functions.language.render import render
from engine.search.functions.recipes import expression_of
from engine.syntax import parse
from engine.values import Json, raised_type

START = var("start")  # the result of the program that could not be read


class Starts:
    def __init__(self, parents: Sequence[Candidate], puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self.programs: dict[Expr, Candidate] = {}
        self.rows: list[Variables] = [{"x": example.input} for example in puzzle.examples]
        for parent in parents:
            if program := expression_of(parent) or self._adopt(parent):
                self.programs.setdefault(program, parent)

    def is_readable(self, expr: Expr) -> bool:
        """Whether the search can run `expr` on any input."""
        return START.text not in free_variables(expr)

    def lineage(self, expr: Expr) -> tuple[str, ...]:
        parent = self.programs.get(expr) or next(iter(self.programs.values()), None)
        return (parent.id,) if parent else ()

    def source(self, expr: Expr) -> str:
        parameter = self._puzzle.input_name
        if self.is_readable(expr):
            return render(expr, parameter=parameter)
        foreign = self.programs[START].source or ""
        if expr == START:
            return foreign
        name = fresh_name("starting_rule", foreign)
        own = render(expr, parameter=parameter, calls={START.text: name})
        return f"{_renamed(foreign, self._puzzle.entry, name).rstrip()}\n\n\n{own}"

    def _adopt(self, parent: Candidate) -> Expr | None:
        examples = self._puzzle.examples
        if parent.source is None or len(parent.trials) != len(examples) or not parse(parent.source):
            return None
        results = list(map(_result, parent.trials, examples))
        if program := read_program(parent.source, self._puzzle.entry):
            believed = outputs(program, [example.input for example in examples])
            if all(map(self._agree, results, believed)):
                return program
        if START in self.programs or all(result is FAILED for result in results):
            return None
        for row, result in zip(self.rows, results):
            row[START.text] = FAILED if raised_type(result) else result
        return START

    def _agree(self, result: Json, believed: Json) -> bool:
        if result is FAILED or raised_type(result):
            return believed is FAILED or raised_type(believed) is not None
        return believed is not FAILED and self._puzzle.comparison.matches(result, believed)


def _result(trial: Trial, example: Example) -> Json:
    return example.output if trial.passed else FAILED if trial.error else trial.output


def _renamed(source: str, old: str, new: str) -> str:
    """Token by token, which keeps the author's comments and layout."""
    lines = io.StringIO(source).readlines()
    tokens = list(tokenize.generate_tokens(iter(lines).__next__))
    for before, token in reversed(list(zip([tokens[-1], *tokens], tokens))):
        if token.type == tokenize.NAME and token.string == old and before.string != ".":
            row, (_, start), (_, end) = token.start[0] - 1, token.start, token.end
            lines[row] = lines[row][:start] + new + lines[row][end:]
    return "".join(lines)
