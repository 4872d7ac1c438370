"""Everyday functions for measuring the function search, split by seed into two parts.

The search is tuned on the development part only. Adding a function reshuffles its family's split.
"""

import importlib
import inspect
from pathlib import Path
from random import Random
from typing import Literal

FAMILIES = ("arithmetic", "business", "lists", "texts")
SPLIT_SEED = 7
SET_ASIDE_SHARE = 0.4


def targets(part: Literal["development", "set-aside"]) -> dict[str, str]:
    """The family of each function in `part`, by the `FILE.py:FUNCTION` that names it."""
    found = {}
    for family in FAMILIES:
        module = importlib.import_module(f"{__name__}.{family}")
        functions = inspect.getmembers(module, inspect.isfunction)
        names = [name for name, function in functions if function.__module__ == module.__name__]
        set_aside = Random(SPLIT_SEED).sample(names, round(SET_ASIDE_SHARE * len(names)))
        for name in names:
            if (name in set_aside) == (part == "set-aside"):
                found[f"{Path(__file__).with_name(family)}.py:{name}"] = family
    return found
