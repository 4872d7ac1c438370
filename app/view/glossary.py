"""The words that the screens use, for the help."""

from engine.methods import METHODS

WORDS = {
    "task": "Examples of inputs with their outputs, whose rule is sought.",
    "job": "One method's try at one task.",
    "oracle": "The function or command being explained. It can be asked about any input; a table cannot.",
    "held-out": "Tests that are kept from the search, and opened once to judge its program.",
    "score": "Half for the examples that are exactly right, half for how near the answers come. "
    "100% fits them all. Exports call it fitness, from 0 to 2.",
    "round": "A generation of programs, or one turn of a method.",
    "solved": "✓ Right on every held-out test.",
    "overfitted": "▲ Right on the examples, and wrong on a held-out test.",
    "inconclusive": "≈ The tests cannot tell this program from a wrong one.",
    "assisted": "✎ A person steered the job, so it is counted apart.",
}
METHOD_WORDS = {name: f"{method.summary}." for name, method in METHODS.items()}
