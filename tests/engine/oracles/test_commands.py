import pytest

from engine.oracles.command import CommandBox
from engine.oracles.oracle import Oracle
from engine.oracles.templates import Unsendable
from engine.values import raises

SHOW = ("sh", "-c", 'printf "[%s]" "$@"; cat', "sh")


async def ask(command, value, **fields):
    async with Oracle(CommandBox(command=command, path=".", timeout=60, **fields)) as oracle:
        return await oracle.ask(value)


@pytest.mark.parametrize(
    ("words", "value", "printed"),
    [
        (["{input}"], "a b; $(c) '{input}'", "[a b; $(c) '{input}']"),
        (["{input}"], [1, -2.5e-7, "x y"], "[1][-0.00000025][x y]"),
        (["--", "{input}"], "-n", "[--][-n]"),
        (["-f{n}", "{word}", "{print}"], {"n": 2, "word": ""}, "[-f2][][{print}]"),
        (["{1}:{0}"], [True, "é"], "[é:true]"),
    ],
)
async def test_an_input_becomes_arguments_and_nothing_else(words, value, printed):
    names = ("input", "n", "word", "0", "1")
    reply = await ask((*SHOW, *words), value, send="arguments", reply="text", placeholders=names)
    assert reply.output == printed


@pytest.mark.parametrize(("value", "cause"), [("--help", 'put "--" before it'), ("a\0", "NUL")])
def test_what_cannot_be_an_argument_is_reported(value, cause):
    box = CommandBox(command=("echo", "{input}"), path=".", send="arguments", placeholders=["input"])
    with pytest.raises(Unsendable, match=cause):
        box.invocation(value)


@pytest.mark.parametrize(
    ("reply", "printed", "value"),
    [
        ("text", " 007\n\n", " 007\n"),
        ("text", "a\r\n", "a"),
        ("text", "", ""),
        ("number", "      12\n", 12),
        ("number", "-.5e1", -5.0),
        ("number", "1_000", None),
        ("number", "1,5", None),
        ("number", "nan", None),
        ("json", '{"a": [1]}\n', {"a": [1]}),
    ],
)
def test_a_reply_is_read_as_declared_or_not_at_all(reply, printed, value):
    read = CommandBox(command=("x",), path=".", reply=reply).read(printed, "it printed")
    assert (read.output, type(read.output), bool(read.failure)) == (value, type(value), value is None)


@pytest.mark.parametrize(
    ("declared", "output"),
    [
        ({"reply": "number"}, None),
        ({"reply": "number", "ok_statuses": [1]}, 0),
        ({"error_statuses": [1]}, raises("ExitStatus1")),
        ({"reply": "status"}, 1),
    ],
)
async def test_an_exit_status_is_behaviour_only_if_declared(declared, output):
    reply = await ask(("grep", "-c", '"'), "no quotes", send="text", **declared)
    assert (reply.output, bool(reply.failure)) == (output, output is None)
