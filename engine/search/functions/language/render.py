"""Writes an expression as a standalone Python function, with statements and named steps."""

import builtins
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from engine.search.functions.language.definitions import preamble
from engine.search.functions.language.expressions import (
    BINDING,
    INPUT,
    KEYED,
    LOOPS,
    TRUE,
    Binder,
    Expr,
    cost,
    free_variables,
    substitute,
    var,
    walk,
)
from engine.search.functions.language.inline import inline, loop_header, misfits
from engine.search.functions.language.names import POSITIONAL, fresh_name, reserved_for
from engine.search.functions.language.nouns import CONVERSIONS, ROUNDINGS, noun_of, singular, wishes
from engine.search.functions.language.operations import comparisons
from engine.search.functions.language.primitives import PRIMITIVES

TEST_NAMES = {test.name for test in comparisons.PRIMITIVES}  # these read better repeated than named
ITERATORS = ("zip", "neighbours", "pairs", "triples")  # in a variable, the first loop would use them up
SHORT_CHOICE, OWN_LINE = 45, 70  # characters of an `if`, within an expression and as a whole assignment
LINE_LENGTH = 80  # before indentation

Sink = Callable[[str], str]  # the statement that delivers a value, given its code


def render(
    expr: Expr, name: str = "solve", parameter: str = "", calls: Mapping[str, str] | None = None
) -> str:
    """A module that defines the function `name`, with the user's name for its parameter if there is one.

    `calls` says which variables hold the result of another function of the input, and names that function.
    """
    calls = calls or {}
    writer = _Writer(expr, (*calls, *calls.values()))
    argument = writer.argument(expr, parameter, calls)
    lines, expr = writer.unpack_input(substitute(expr, INPUT, var(argument)), argument)
    lines += [f"{variable} = {function}({argument})" for variable, function in calls.items()]
    lines += writer.block(writer.with_item_names(expr), _returned)
    function = "\n".join([f"def {name}({argument}):", *_indented(lines)]) + "\n"
    errors = sorted({node.text for node in walk(expr) if node.op == "raise"})
    classes = [f"class {error}(Exception):\n    pass\n" for error in errors if not _is_builtin_error(error)]
    return "\n\n".join((*preamble(function), *classes, function))


def _is_builtin_error(name: str) -> bool:
    found = getattr(builtins, name, None)
    return isinstance(found, type) and issubclass(found, BaseException)


def _returned(code: str) -> str:
    return f"return {code}"


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _for_each(each: Expr, body: list[str]) -> list[str]:
    if each.args[2] != TRUE:
        body = [f"if {inline(each.args[2])}:", *_indented(body)]
    return [f"{loop_header(each)}:", *_indented(body)]


def _always_run(expr: Expr) -> list[Expr]:
    """The parts of `expr` that every run of it computes, outermost first. Only these may be moved up."""
    if expr.op == "if":
        test, then, otherwise = map(_always_run, expr.args)
        return [expr, *test, *(part for part in then if part in otherwise)]
    if expr.op == "while":
        return [expr]
    if expr.op == "dict":
        return [expr, *_always_run(expr.args[0].args[0])]
    eager = expr.args[:1] if expr.op in (*BINDING, "and", "or", "previous", "following") else expr.args
    return [expr, *(part for arg in eager for part in _always_run(arg))]


def _uses(expr: Expr) -> Counter[Expr]:
    """How often each part would be written out, not counting the insides of a repeat again."""
    uses: Counter[Expr] = Counter()

    def visit(node: Expr, times: int) -> None:
        known = node in uses
        uses[node] += times
        for position, arg in enumerate(() if known else node.args):
            template = PRIMITIVES[node.op].template if node.op in PRIMITIVES else ""
            visit(arg, max(1, template.count(f"{{{position}}}")))

    visit(expr, 1)
    return uses


def _needs_statements(expr: Expr) -> bool:
    if expr.op == "dict":  # always of a comprehension of pairs
        expr = expr.args[0]
    if expr.op == "each":
        body = expr.args[1]
        ops = [node.op for node in walk(body)]
        return (
            ops.count("if") > 1
            or any(op in LOOPS for op in ops)
            or (cost(body) > 7 and len(inline(expr)) > LINE_LENGTH)
        )
    return expr.op in (*LOOPS, "if")


def _is_short_choice(expr: Expr, length: int = SHORT_CHOICE) -> bool:
    """An `if` that reads well inside another expression."""
    is_simple = not any(node.op in ("if", "raise", *LOOPS) for arg in expr.args for node in walk(arg))
    return expr.op == "if" and is_simple and len(inline(expr)) <= length


def _is_new_list(expr: Expr) -> bool:
    return expr.op == "list" or (expr.op == "const" and isinstance(expr.value, list))


def _are_independent(state: list[str], updates: list[Expr]) -> bool:
    """Whether the variables can be updated one after another, as none reads an earlier one."""
    return not any(free_variables(update) & set(state[:n]) for n, update in enumerate(updates))


class _Writer:
    def __init__(self, expr: Expr, taken: Sequence[str]) -> None:
        self.taken = {name for node in walk(expr) if node.op in BINDING for name in Binder.of(node).names}
        self.taken.update(taken)
        self._reserved = reserved_for(node.op for node in walk(expr))
        self._items: dict[tuple[str, str], str] = {}  # by the name of the list, and the search's for its item

    def name(self, *wishes: str) -> str:
        free = (wish for wish in wishes if fresh_name(wish, (), self._reserved) not in self.taken)
        name = fresh_name(next(free, wishes[0]), self.taken, self._reserved)
        self.taken.add(name)
        return name

    def argument(self, expr: Expr, parameter: str, calls: Mapping[str, str]) -> str:
        """The parameter's name. A field that is called `x` has the better right to that one."""
        if Expr("field", (INPUT,), INPUT.text) in walk(expr) and free_variables(expr) <= {INPUT.text, *calls}:
            self._reserved -= {INPUT.text}
            return self.name("inputs")
        return self.name(parameter) if parameter and parameter != INPUT.text else INPUT.text

    def with_item_names(self, expr: Expr) -> Expr:
        """`for line in lines`, where the search named the item after its type."""
        source = expr.args[0] if expr.op in ("each", *KEYED) else expr
        if source is not expr and source.op == "var" and singular(source.text):
            binder = Binder.of(expr)
            if len(binder.items) == 1 and binder.items[0] not in ("char", singular(source.text)):
                if (key := (source.text, binder.items[0])) not in self._items:
                    self._items[key] = self.name(singular(source.text))
                inside = (substitute(arg, var(key[1]), var(self._items[key])) for arg in expr.args[1:])
                renamed = binder._replace(items=(self._items[key],))
                expr = Expr(expr.op, (source, *inside), renamed.text)
        return expr._replace(args=tuple(map(self.with_item_names, expr.args)))

    def unpack_input(self, expr: Expr, argument: str) -> tuple[list[str], Expr]:
        """Gives the input's fields names of their own."""
        whole = var(argument)
        parts = list(dict.fromkeys(n for n in walk(expr) if n.op in ("field", "part") and n.args == (whole,)))
        lines = []
        exact = Expr("decimal", (whole,))
        if list(walk(expr)).count(exact) > 1 and whole not in walk(substitute(expr, exact, TRUE)):
            lines.append(f"{argument} = {inline(exact)}")
            expr = substitute(expr, exact, whole)
        for part in parts:
            if part.op == "field":
                name, value = self.name(part.text), part
                if part not in walk(substitute(expr, exact := Expr("decimal", (part,)), TRUE)):
                    part, value = exact, Expr("decimal", (value,))
                lines.append(f"{name} = {inline(value)}")
                expr = substitute(expr, part, var(name))
        if positional := {int(p.text.partition("/")[0]): p for p in parts if p.op == "part"}:
            names = ["_"] * int(next(iter(positional.values())).text.partition("/")[2])
            for position, part in sorted(positional.items()):
                names[position] = self.name(POSITIONAL[position])
                expr = substitute(expr, part, var(names[position]))
            lines.append(f"{', '.join(names)} = {argument}" if names[1:] else f"{names[0]} = {argument}[0]")
        return lines, expr

    def block(self, expr: Expr, sink: Sink) -> list[str]:
        """Statements that compute `expr` and hand it to `sink`."""
        lines, expr = self._name_steps(expr)
        if expr.op == "raise":
            return [f"raise {expr.text}"]
        if not _needs_statements(expr) or (sink is not _returned and _is_short_choice(expr, OWN_LINE)):
            return [*lines, sink(inline(expr))]
        if expr.op == "if":
            return lines + self._branches(expr, sink)
        loop, result = self._loop(expr, "result")
        return lines + loop + self.block(result, sink)

    def _name_steps(self, expr: Expr) -> tuple[list[str], Expr]:
        lines: list[str] = []
        while step := self._next_step(expr):
            assignment, name = self._assign(step, expr)
            lines += assignment
            expr = substitute(expr, step, name)
        return lines, expr

    def _next_step(self, expr: Expr) -> Expr | None:
        """A part that deserves a variable: it is repeated, needs statements, or makes the line too long."""
        parts = [
            part for part in _always_run(expr)[1:] if part.op not in ("var", "raise", "pattern", *ITERATORS)
        ]
        uses = _uses(expr)
        repeated = [
            part
            for part in parts
            if uses[part] > 1 and part.args and cost(part) > 1 and part.op not in TEST_NAMES
        ]
        if repeated:
            return min(repeated, key=cost)
        line = expr.args[0] if _needs_statements(expr) else expr
        line = line.args[0] if expr.op == "dict" and line is not expr else line
        on_line = [part for part in parts if part in _always_run(line)]
        for part in on_line:
            if (_needs_statements(part) and not _is_short_choice(part)) or (
                part.op == "const" and part.text.startswith('{"')
            ):
                return part
        unnamed = [part for text in (line, *on_line) if text.op == "text" for part in misfits(text)]
        if step := next((part for part in unnamed if part in on_line), None):
            return step
        if line.op == "raise" or len(inline(line)) <= LINE_LENGTH:
            return None
        last = line.args[0] if line.op in CONVERSIONS else line
        if last.op.startswith(ROUNDINGS) and last.args[0] in on_line:
            return last.args[0]
        if charge := next((part for part in on_line if part.op.startswith("cents_")), None):
            return charge
        long = [part for part in on_line if part != line and 20 < len(inline(part)) <= LINE_LENGTH]
        return max(long, key=lambda part: len(inline(part)), default=None)

    def _assign(self, step: Expr, whole: Expr) -> tuple[list[str], Expr]:
        noun = noun_of(step)
        if step.op != "if" and _needs_statements(step):
            lines, step = self._name_steps(step)
            loop, result = self._loop(step, noun)
            if not result.args:
                return lines + loop, result
            # Left as a formula in the loop's state, it could be mistaken for one in another loop's.
            name = self.name(noun)
            return [*lines, *loop, *self.block(result, lambda code: f"{name} = {code}")], var(name)
        name = self.name(*wishes(step, whole))
        return self.block(step, lambda code: f"{name} = {code}"), var(name)

    def _branches(self, expr: Expr, sink: Sink) -> list[str]:
        test, then, otherwise = expr.args
        lines = [f"if {inline(test)}:", *_indented(self.block(then, sink))]
        is_chain = _is_short_choice(otherwise, OWN_LINE) and not self._next_step(otherwise)
        rest = self._branches(otherwise, sink) if is_chain else self.block(otherwise, sink)
        if sink is _returned or then.op == "raise":
            return lines + rest
        if rest[0].startswith("if ") and all(line.startswith((" ", "elif ", "else:")) for line in rest[1:]):
            return [*lines, f"el{rest[0]}", *rest[1:]]
        return [*lines, "else:", *_indented(rest)]

    def _loop(self, expr: Expr, noun: str) -> tuple[list[str], Expr]:
        """A `for` statement, and the expression that holds its result afterwards."""
        if expr.op == "dict":
            name, (key, value) = self.name(noun), expr.args[0].args[1].args
            body = self.block(value, lambda code: f"{name}[{inline(key)}] = {code}")
            return [f"{name} = {{}}", *_for_each(expr.args[0], body)], var(name)
        if expr.op == "each":
            name = self.name(noun)
            body = self.block(expr.args[1], lambda code: f"{name}.append({code})")
            return [f"{name} = []", *_for_each(expr, body)], var(name)
        expr, state = self._own_state(expr)
        _, result, *rest = expr.args
        starts, updates = rest[: len(state)], rest[len(state) :]
        lines = [f"{', '.join(state)} = {', '.join(map(inline, starts))}"]
        is_own_list = len(state) == 1 and _is_new_list(starts[0])
        body = self._in_place(var(state[0]), updates[0]) if is_own_list else self._update(state, updates)
        if expr.op == "scan":
            name = self.name(noun)
            lines.insert(0, f"{name} = []")
            body += self.block(result, lambda code: f"{name}.append({code})")
            result = var(name)
        return [*lines, f"{loop_header(expr)}:", *_indented(body or ["pass"])], result

    def _own_state(self, loop: Expr) -> tuple[Expr, list[str]]:
        """Renames a loop's state if an earlier loop used the same names, whose result may still be needed."""
        state = []
        for name in Binder.of(loop).state:
            claim = f"state:{name}"
            state.append(self.name(name) if claim in self.taken else name)
            self.taken.add(claim)
            loop = substitute(loop, var(name), var(state[-1]))
        return loop, state

    def _in_place(self, items: Expr, update: Expr) -> list[str]:
        """The update of a stack or a table, which the loop made and so may change."""
        match update:
            case Expr("if", (test, then, otherwise)):
                lines = [f"if {inline(test)}:", *_indented(self._in_place(items, then) or ["pass"])]
                rest = self._in_place(items, otherwise)
                if otherwise.op == "if":
                    return [*lines, f"el{rest[0]}", *rest[1:]]
                return [*lines, "else:", *_indented(rest)] if rest else lines
            case Expr("push", (stack, item)) if stack == items:
                return self.block(item, lambda code: f"{items.text}.append({code})")
            case Expr("push", (Expr("take", (stack, end)), item)) if stack == items:
                return self.block(item, lambda code: f"{items.text}[{inline(end)}:] = [{code}]")
            case Expr("pop", (stack,)) if stack == items:
                return [f"{items.text}.pop()"]
        return [] if update == items else self.block(update, lambda code: f"{items.text} = {code}")

    def _update(self, state: list[str], updates: list[Expr]) -> list[str]:
        if len(state) > 1 and _are_independent(state, updates):
            return [line for name, update in zip(state, updates) for line in self._update([name], [update])]
        if len(state) > 1:
            return [f"{', '.join(state)} = {', '.join(map(inline, updates))}"]
        name, update = state[0], updates[0]
        symbol = {"add": "+", "subtract": "-", "multiply": "*", "floor_divide": "//"}.get(update.op)
        if symbol and update.args[0] == var(name) and name not in free_variables(update.args[1]):
            return [f"{name} {symbol}= {inline(update.args[1])}"]
        return self.block(update, lambda code: f"{name} = {code}")
