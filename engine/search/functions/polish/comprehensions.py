"""Rewrites comprehensions."""

from engine.search.functions.language.expressions import (
    BINDING,
    TRUE,
    Binder,
    Expr,
    call,
    const,
    negation,
    var,
    walk,
)
from engine.search.functions.language.primitives import PRIMITIVES

ONE = const(1)


def first_match(expr: Expr) -> Expr:
    """A look for a match and then another for where or what it is, as one `next` with a default."""
    for found, default in (expr.args[1:], expr.args[:0:-1]) if expr.op == "if" else ():
        if default.op != "const" or not any(node.op in BINDING for node in walk(expr.args[0])):
            continue
        match found:
            case Expr("first" | "first_or", (Expr("each") as matching, *_)):
                return call("first_or", matching, default)
            case Expr("length", (Expr("take_while", (source, test)) as run,)):
                position = var(Binder.of(run).counter)
                return call("first_or", Expr("each", (source, position, negation(test)), run.text), default)
    return expr


def plain_comprehension(expr: Expr) -> Expr:
    match expr:
        case Expr("sum", (Expr("each", (source, Expr("int", (test,)), keep)) as each,)) if keep == TRUE:
            if test.op in PRIMITIVES and not any(node.op == "parse" for node in walk(test)):
                return call("length", each._replace(args=(source, ONE, test)))
        case Expr("each", (source, body, keep)) if keep == TRUE and body == var(Binder.of(expr).items[0]):
            return source  # refused later if the source is not a list
        case Expr("each", (Expr("each", (source, item, test)) as inner, body, keep)) if keep == TRUE:
            if Binder.of(inner).items == Binder.of(expr).items == (item.text,) and item.op == "var":
                return expr._replace(args=(source, body, test))
        case Expr("not", (Expr("not", (test,)),)):
            return test
        case Expr("take_last", (items, count)) if count == ONE:
            return call("drop", items, const(-1))
        case Expr("join", (Expr("each", (source, body, keep)) as each, glue)) if keep == TRUE:
            if body == var(Binder.of(each).items[0]) and source.op != "zip":
                return call("join", source, glue)
    return expr
