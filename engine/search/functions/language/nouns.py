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
    "const": "table",
    "text": "text",
}
CONVERSIONS = ("decimal", "as_decimal", "as_float", "as_int")
ROUNDINGS = ("cents_", "quantize_", "round_to", "significant")  # how their names start
ROLES = {
    "multiply": "rate",
    "add": "fee",
    "subtract": "deduction",
    "divide": "divisor",
    "excess": "allowance",
}
PAIRINGS = {
    "multiply": "{0}_times_{1}",
    "divide": "{0}_per_{1}",
    "subtract": "{0}_less_{1}",
    "excess": "{0}_over_{1}",
    "square": "{0}_squared",
}
LONGEST_PAIRING = 24
PLURALS = {  # the first ending that matches counts
    **{ending: ending for ending in ("ss", "us", "is")},
    "people": "person",
    "children": "child",
    "ies": "y",
    "sses": "ss",
    "xes": "x",
    "tches": "tch",
    "s": "",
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


def wishes(step: Expr, whole: Expr) -> list[str]:
    """Names for a step of `whole`, best first: what it is for, what it is, and then what it is of."""
    noun, bound = noun_of(step), {node.args[0] for node in walk(step) if node.op == "field"}
    subjects = [node.text for node in walk(step) if node.op in ("var", "field") and node not in bound]
    qualified = [f"{subject}_{noun}" for subject in subjects if len(subject) > 1 and noun not in subject]
    return [*_by_role(step, whole), *_by_operands(step), noun, *qualified]


def _user(step: Expr, whole: Expr) -> Expr:
    """The operation that takes `step`, past any change of type."""
    user = next((node for node in walk(whole) if step in node.args), whole)
    return _user(user, whole) if user.op in CONVERSIONS and user != whole else user


def _by_role(step: Expr, whole: Expr) -> list[str]:
    user = _user(step, whole)
    if step.op == "const" and user.op in ("look_up", "get_or"):
        key = next((node.text for node in walk(user.args[1]) if node.op == "var"), "")
        is_text = any(isinstance(value, str) for value in step.value.values())
        noun = "label" if is_text else ROLES.get(_user(user, whole).op, "value")
        return [f"{noun}_by_{key}" if len(key) > 1 else f"{noun}s"]
    if step.op == "if" and _bare(step.args[1]).op == "const" and user.op in ROLES:
        return [ROLES[user.op]]
    if step.op.startswith("cents_"):
        return ["charge" if user.op in ("add", "subtract") else "rounded"]
    if user.op.startswith(ROUNDINGS) and step.op != "if":
        return ["amount" if user.op.startswith("cents_") else "unrounded", "subtotal"]
    return []


def _by_operands(step: Expr) -> list[str]:
    """Such as `hours_over_40` or `cost_per_unit`."""
    operands = [_bare(arg) for arg in step.args]
    is_plain = all(len(each.text) > 1 and each.op in ("var", "const") for each in operands)
    if step.op not in PAIRINGS or not is_plain or operands[0].op != "var":
        return []
    name = PAIRINGS[step.op].format(*(each.text for each in operands))
    return [name] if name.isidentifier() and len(name) <= LONGEST_PAIRING else []


def _bare(expr: Expr) -> Expr:
    return _bare(expr.args[0]) if expr.op in CONVERSIONS else expr


def singular(name: str) -> str:
    """What to call an item of the list `name`; nothing if that is no plural."""
    endings = ((plural, one) for plural, one in PLURALS.items() if name.endswith(plural))
    plural, one = next(endings, (name, ""))
    item = name.removesuffix(plural) + one
    return item if len(item) > 2 and item != name else ""
