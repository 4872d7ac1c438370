"""Times the function search's inner loop against a baseline that calls a function for each row.

python -m benchmarks.function_enumeration
"""

import gc
import time
from random import Random
from unittest.mock import patch

from engine.search.functions.constants import Literals
from engine.search.functions.language.expressions import INPUT
from engine.search.functions.language.primitives import Primitive
from engine.search.functions.meter import Meter
from engine.search.functions.space import Space
from engine.search.functions.variables import unpack
from engine.values import Json

ROWS = 30
CANDIDATES = 12_000
REPEATS = 3


def row_by_row(primitive: Primitive, *columns: list[Json]) -> list[Json]:
    return [primitive.apply_safely(row) for row in zip(*columns)]


def candidates_per_second(inputs: list[Json]) -> float:
    seconds = []
    for _ in range(REPEATS):
        rows = [{"x": value} for value in inputs]
        space = Space(rows, list(unpack(INPUT, inputs)), Literals.of(inputs, inputs), Meter(10**12))
        start = time.process_time()
        space.bank.grow(CANDIDATES)
        seconds.append(time.process_time() - start)
    return CANDIDATES / min(seconds)


def main() -> None:
    rng = Random(0)
    kinds: dict[str, list[Json]] = {
        "two integers": [{"a": rng.randint(1, 99), "b": rng.randint(1, 99)} for _ in range(ROWS)],
        "a list": [rng.choices(range(-20, 21), k=rng.randint(1, 9)) for _ in range(ROWS)],
        "a text": ["".join(rng.choices("abcde ", k=rng.randint(1, 12))) for _ in range(ROWS)],
    }
    gc.disable()  # as in a search
    print("| input | a call for each row | inlined |\n|---|---|---|")
    for name, inputs in kinds.items():
        with patch.object(Primitive, "over", row_by_row):
            baseline = candidates_per_second(inputs)
        print(f"| {name} | {baseline:,.0f} | {candidates_per_second(inputs):,.0f} |")


if __name__ == "__main__":
    main()
