"""Says what a search found: the rule, or what is known when there is none."""

import numpy as np

from engine.puzzle import Puzzle
from engine.search.functions.kinds import NUMBERS
from engine.search.functions.language.expressions import Expr, free_variables, substitute, var
from engine.search.functions.language.phrases import in_words
from engine.search.functions.measure import DOUBT, MARGIN
from engine.search.functions.ranking import Finding, Ranking
from engine.search.functions.relevance import telling_inputs
from engine.search.functions.starts import START

LONGEST_PHRASE = 600  # in characters; a longer rule is easier to read as a program
CLOSE = 0.3  # an approximation's error is at most this share of the spread of the outputs
MOST_NAMED = 5


def explanation(finding: Finding, ranking: Ranking) -> str:
    puzzle = ranking.puzzle
    total, wrong = len(puzzle.examples), len(finding.wrong)
    rule = _statement(finding.expr, ranking, puzzle)
    if not finding.is_rule or finding.region:
        return " ".join(filter(None, ("No rule found.", _what_is_known(finding, rule, ranking, puzzle))))
    rule = rule[0].upper() + rule[1:] if not puzzle.output_name else rule
    error = _typical_error(finding.expr, ranking) if ranking.goal.slack and not wrong else ""
    sentences = [f"{rule}, with a typical error of {error}." if error else f"{rule}."]
    if wrong:
        others = "the other" if wrong == 1 else f"the other {wrong}"
        verdict = "may be wrong" if finding.convincing else "may be wrong, or a rare case"
        sentences.append(f"That holds for {total - wrong} of the {total} examples; {others} {verdict}.")
    if isinstance(finding.doubt, Expr):
        sentences.append(f"The examples fit this as well: {_statement(finding.doubt, ranking, puzzle)}.")
    elif finding.doubt:
        sentences.append(finding.doubt)
    elif not (finding.convincing or wrong or puzzle.has_oracle):
        sentences.append("The examples leave room for other rules.")
    return " ".join(sentences)


def reasoning(finding: Finding, total: int) -> str:
    passed = total - len(finding.wrong)
    if not finding.is_rule or finding.region:
        return f"No program found fits every example; this near miss gets {passed} of {total} right."
    fitted = f"Fits {passed} of {total} examples" if finding.wrong else f"Fits all {total} examples"
    if finding.convincing:
        return f"{fitted}, and is much shorter than a list of their outputs."
    return f"{fitted}, but they say too little to rule out a coincidence."


def _statement(expr: Expr, ranking: Ranking, puzzle: Puzzle) -> str:
    words = in_words(substitute(expr, START, var("the starting program's result")), puzzle.input_name)
    subject = puzzle.output_name or "the result"
    if len(words) > LONGEST_PHRASE:
        return f"{subject} is what the program computes, which is too long to put in a sentence"
    is_test = ranking.goal.kind == "bool" and expr.op not in ("const", "if", "look_up", "get_or")
    return f"{subject} is true exactly when {words}" if is_test else f"{subject} is {words}"


def _what_is_known(finding: Finding, rule: str, ranking: Ranking, puzzle: Puzzle) -> str:
    total = len(puzzle.examples)
    right = total - len(finding.wrong)
    null = min(ranking.finding(each).length for each in ranking.commonplace)
    is_telling = finding.length + MARGIN <= min(null, ranking.goal.worth + DOUBT) and free_variables(
        finding.expr
    )
    if is_telling and finding.region:
        where = in_words(finding.region, puzzle.input_name)
        return f"For {right} of the {total} examples, mostly those where {where}, {rule}."
    error = _typical_error(finding.expr, ranking) if is_telling else ""
    if error and 2 * right < total:
        return f"Approximately, {rule}, with a typical error of {error}."
    if is_telling and right > 1:
        return f"For {right} of the {total} examples, {rule}{_largest_error(finding, ranking)}."
    names = telling_inputs(puzzle.examples)[:MOST_NAMED]
    return f"The output varies with {', '.join(names)}." if names else ""


def _typical_error(expr: Expr, ranking: Ranking) -> str:
    """The root mean square, relative if the errors grow with the outputs. Nothing if it is nil or large."""
    if ranking.goal.kind not in NUMBERS:
        return ""
    target, errors = ranking.goal.target, np.abs(ranking.measure.errors(expr))
    size = float(np.sqrt(np.mean(errors**2)))
    if not ranking.goal.resolution / 2 < size <= CLOSE * target.std() or size < 1e-9 * np.abs(target).max():
        return ""
    shares = errors / np.abs(target)
    is_relative = np.isfinite(shares).all() and shares.std() / shares.mean() < errors.std() / errors.mean()
    return f"{100 * np.sqrt(np.mean(shares**2)):.2g}%" if is_relative else f"{float(f'{size:.2g}'):g}"


def _largest_error(finding: Finding, ranking: Ranking) -> str:
    if ranking.goal.kind not in NUMBERS:
        return ""
    largest = float(np.abs(ranking.measure.errors(finding.expr)).max())
    return f"; the others are off by at most {float(f'{largest:.3g}'):g}" if np.isfinite(largest) else ""
