"""A program with one part left out, which shows how many rows that part serves."""

import re
from collections.abc import Iterator

from engine.search.functions.language.expressions import TRUE, Expr, const, cost, is_plain, substitute, walk
from engine.search.functions.language.primitives import PRIMITIVES

FREE_BRANCH = 3  # a part that costs no more than naming a row cannot have been made to measure
MAX_ENTRIES = 40
CLASSES = re.compile(r"\\.|\w-\w")  # in a pattern, these name no particular letter or digit
ROUND = re.compile(r"-?[0.]*[1-9]\.?5?[0.]*")
BRANCHING = ("if", "and", "or")
TABLES = ("look_up", "get_or")  # whose entries are counted by their keys, which is quicker


def has_cases(expr: Expr) -> bool:
    return any(node.op in (*BRANCHING, *TABLES) or _is_mapping(node) for node in walk(expr))


def prunings(expr: Expr) -> Iterator[tuple[Expr, bool]]:
    """`expr` without one branch, test, term, step or entry, and whether that was only a usual guard."""
    for node in dict.fromkeys(walk(expr)):
        is_edge = node.op == "if" and _is_edge_test(node.args[0])
        for part in _lesser(node):
            is_cheap = cost(node) - cost(part) <= FREE_BRANCH and _particulars(node) <= _particulars(part)
            yield substitute(expr, node, part), is_edge or is_cheap or _is_round_limit(node, part)


def _is_round_limit(node: Expr, kept: Expr) -> bool:
    """Whether `node` is `kept` with a cap or a minimum such as 20 or 25, which no slip would have made."""
    limits = [arg for arg in node.args if arg != kept and arg.op == "const"]
    return node.op in ("larger", "smaller") and any(ROUND.fullmatch(limit.text) for limit in limits)


def _particulars(expr: Expr) -> set[Expr]:
    """The constants that could have been taken from a row, unlike 0, 1, None or a punctuation mark."""
    nodes = set(walk(expr))
    constants = {node for node in nodes if node.op == "const" and node.value not in (0, 1, None, [])}
    texts = {node: node.value for node in constants if isinstance(node.value, str)}
    texts |= {node: CLASSES.sub("", node.text) for node in nodes if node.op == "pattern"}
    return (constants - texts.keys()) | {node for node, text in texts.items() if any(map(str.isalnum, text))}


def _lesser(node: Expr) -> Iterator[Expr]:
    if node.op in (*BRANCHING, "add", "larger", "smaller"):
        yield from node.args[-2:]
    elif node.op == "each" and node.args[2] != TRUE:
        yield node._replace(args=(*node.args[:2], TRUE))
    elif node.op in PRIMITIVES and node.op not in TABLES and len(node.args) > 1:
        operands = [arg for arg in node.args if arg.op not in ("const", "pattern")]
        if node.op == "subtract" or len(operands) == 1:
            yield from operands[:1]
        for table in filter(_is_mapping, node.args):
            for key in list(table.value)[:MAX_ENTRIES]:
                yield substitute(node, table, const({k: v for k, v in table.value.items() if k != key}))


def _is_mapping(node: Expr) -> bool:
    return node.op == "const" and node.text.startswith('{"')


def _is_edge_test(test: Expr) -> bool:
    """Whether it asks if a variable is missing, empty, too short, zero or negative."""
    test = test.args[0] if test.op == "not" else test
    if len(test.args) == 2 and is_plain(test.args[0]) and test.args[1].op == "const":
        return test.args[1].value in ((0, 1, 2) if test.args[0].op == "length" else (0,))
    return test.op in ("empty", "missing", "present") and is_plain(test.args[0])
