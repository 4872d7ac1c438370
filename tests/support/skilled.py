"""Grid tasks that one short program solves, and scripted models that find it with a known chance."""

import json
import random

from tests.support.model_server import program
from tests.support.runs import grid_task

RIGHT = "def transform(grid):\n    return [row[::-1] for row in grid]"
WRONG = "def transform(grid):\n    return grid"
PRICES = {"input_price": 10_000, "output_price": 0}  # a scripted call reads 100 tokens, so it costs $1
ONE_CALL = {"methods": ["sample"], "generations": 1, "population": 1}


def mirror_tasks(count):
    """The first row of every grid spells the task's number, so that a script can tell them apart."""

    def grids(number):
        return [[[*map(int, f"{number:02}"), 0], [n, 8, 9], [7, n, n + 1]] for n in range(1, 5)]

    return [grid_task(lambda g: [row[::-1] for row in g], grids(n), id=f"t{n}") for n in range(count)]


def task_number(call):
    return next(
        n for n in range(100) if json.dumps([*map(int, f"{n:02}"), 0], separators=(",", ":")) in call.prompt
    )


def dealing(chances, tries):
    """Of each `tries` calls on a task, a model is right in exactly its share, in a shuffled order."""
    decks = {}

    def script(call):
        key = call.body["model"], task_number(call)
        if not decks.get(key):
            right = round(tries * chances[key[0]](key[1]))
            decks[key] = random.Random(str(key)).sample([RIGHT] * right + [WRONG] * (tries - right), tries)
        return program(decks[key].pop())

    return script
