"""Each set as tasks in the JSON form that `rulehunt run` reads."""

import inspect
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from benchmarks.rules.cases import SPLIT_SEED
from benchmarks.texts import formats
from engine.values import Json

VISIBLE, HELD_OUT = 8, 40  # examples of each format
PUBLIC = {"playgol": "playgol.jsonl", "sygus": "sygus-strings.jsonl"}


def public_tasks(name: str) -> dict[str, Json]:
    folder = os.environ.get("RULEHUNT_TEST_DATA")
    if not folder or not (path := Path(folder, PUBLIC[name])).is_file():
        sys.exit(f"set RULEHUNT_TEST_DATA to the folder that holds {PUBLIC[name]}")
    tasks = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return {task["id"]: {"train": task["train"], "test": task["test"]} for task in tasks}


def format_tasks(*, set_aside: bool, visible: int = VISIBLE) -> dict[str, Json]:
    """A seeded third of the formats, or the rest. Adding a format reshuffles the split."""
    members = inspect.getmembers(formats, inspect.isfunction)
    draws = {name: draw for name, draw in members if draw.__module__ == formats.__name__ and name[0] != "_"}
    third = Random(SPLIT_SEED).sample(list(draws), round(len(draws) / 3))
    return {name: _task(draw, visible) for name, draw in draws.items() if (name in third) == set_aside}


def _task(draw: Callable[[Random], formats.Pair], visible: int) -> Json:
    rng = Random(draw.__name__)
    pairs = {repr(given): (given, output) for given, output in (draw(rng) for _ in range(visible + HELD_OUT))}
    examples = [{"input": given, "output": output} for given, output in pairs.values()]
    return {"train": examples[:visible], "test": examples[visible:]}
