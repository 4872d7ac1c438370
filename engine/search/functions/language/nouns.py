"""What to call the variable that holds a step of a program."""

from engine.search.functions.language.expressions import TRUE, Expr, walk
from engine.search.functions.language.operations import sequences, text
from engine.search.functions.language.patterns import pattern_noun
from engine.search.functions.language.primitives import PRIMITIVES

TEXT_AND_LISTS = {each.name for family in (sequences, text) for each in family.PRIMITIVES}
NOUNS = {
    "each": "items",
    "if": "amount",
    "scan": "result",
    "fold": "result",
    "while": "result",
    "const": "rates",
    "text": "text",
}


def noun_of(step: Expr) -> str:
    picked = step.args[0] if step.op in ("first", "last", "at") else step
    if picked.op in ("matched_number", "strftime") or (picked.op == "find_all" and picked is not step):
        return pattern_noun(picked.args[1].text) or ("match" if picked is not step else "text")
    if step.op == "each" and (body := step.args[1]).op == "field":
        return f"{body.text}_values" if body.text.endswith(("s", "y")) else f"{body.text}s"
    if step.op == "each" and (body := step.args[1]).op == "part":
        return f"column{body.text.partition('/')[0]}"
    if step.op == "each" and step.args[2] != TRUE:
        return "kept"
    if step.op == "if" and (result := step.args[1]).op == "const" and isinstance(result.value, str):
        return "label"
    if step.op == "if" and (results := [arg for arg in step.args[1:] if arg.op in (*TEXT_AND_LISTS, "if")]):
        return noun_of(results[0])
    return PRIMITIVES[step.op].noun if step.op in PRIMITIVES else NOUNS.get(step.op, "chosen")


def wishes(step: Expr) -> list[str]:
    """Names for a step, best first: what it is, and then what it is of."""
    noun, bound = noun_of(step), {node.args[0] for node in walk(step) if node.op == "field"}
    subjects = [node.text for node in walk(step) if node.op in ("var", "field") and node not in bound]
    return [noun, *(f"{subject}_{noun}" for subject in subjects if len(subject) > 1 and noun not in subject)]


def added_tables(expr: Expr) -> set[Expr]:
    """The tables whose values are added to something, and not multiplied by it."""
    terms = [arg for node in walk(expr) if node.op == "add" for arg in node.args]
    terms = [term.args[0] if term.op == "decimal" else term for term in terms]
    return {term.args[0] for term in terms if term.op == "look_up"}
