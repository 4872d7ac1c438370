"""Tasks and a model for runs in which every call matters: no reply ever fits, so no job ends early."""

import json
import random

from engine.values import digest
from tests.support.model_server import program


def write_tasks(folder, count, side=4):
    """A folder of ARC files whose outputs are random."""
    rng = random.Random(0)

    def pairs(number):
        grids = [[[rng.randrange(10) for _ in range(side)] for _ in range(side)] for _ in range(2 * number)]
        return [{"input": given, "output": made} for given, made in zip(grids[::2], grids[1::2])]

    folder.mkdir()
    for index in range(count):
        (folder / f"task{index:04}.json").write_text(json.dumps({"train": pairs(3), "test": pairs(1)}))
    return folder


def wrong_program(call, reasoning="A guess."):
    """It depends on the prompt alone, and makes the next generation's prompt a new one."""
    return program(f"def transform(grid):\n    return grid  # {digest(call.prompt)}", reasoning)
