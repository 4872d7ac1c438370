"""An oracle that is a task of an IO2Code checkout."""

from __future__ import annotations

import importlib
import os
import random
import sys
from typing import Any

from .replies import Failure, as_json


class Benchmark:
    """An error's text could give the rule away, so only its type is told."""

    def __init__(self, checkout: str, name: str) -> None:
        sys.path.insert(0, os.path.join(checkout, "DIO-Agent-experiments"))
        self.adapter = importlib.import_module("adapter").TaskAdapter(name)
        self.function = self.adapter.task_info["func"] if self.adapter.is_extra else self.adapter.func

    def ask(self, value: Any) -> Any:
        try:
            result = self.function(value)
        except Exception as error:
            raise Failure(type(error).__name__) from None
        return as_json(result)

    def draw(self, count: int, seed: int) -> Any:
        random.seed(f"draw {seed}")  # the integers 42 and 999 would replay the benchmark's own cases
        inputs = [value for value, _ in self.adapter.get_input_output_examples(count)]
        # Once a small domain is used up, the generator pads with inputs of another type.
        return as_json([value for value in inputs if type(value) is type(inputs[0])])
