"""A case is a function and a way to draw each of its arguments."""

import csv
import importlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import Any

Draw = Callable[[Random], Any]
Row = list[Any]  # the inputs, then the output

SPLIT_SEED = 15
DRAWS_PER_ROW = 20  # a small domain ends its table early


@dataclass(frozen=True)
class Case:
    rule: Callable[..., Any]
    columns: dict[str, Draw]

    @property
    def name(self) -> str:
        return self.rule.__name__

    def rows(self, count: int) -> list[Row]:
        """Rows with different inputs. The rule gets only the columns that it names; the rest are clutter."""
        rng, code = Random(self.name), self.rule.__code__
        found: dict[str, Row] = {}
        for _ in range(DRAWS_PER_ROW * count):
            inputs = {name: draw(rng) for name, draw in self.columns.items()}
            output = self.rule(*(inputs[name] for name in code.co_varnames[: code.co_argcount]))
            found[repr(inputs)] = [*inputs.values(), output]
            if len(found) == count:
                break
        return list(found.values())

    def write_typed(self, folder: Path, rows: list[Row], visible: int) -> Path:
        """As JSON Lines, for codes such as "007" that a table's reader would have to ask about."""
        names, path = ["split", *self.columns, "output"], folder / f"{self.name}.jsonl"
        records = (dict(zip(names, ["train" if n < visible else "test", *row])) for n, row in enumerate(rows))
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    def write(self, folder: Path, rows: list[Row], visible: int) -> Path:
        path = folder / f"{self.name}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(["split", *self.columns, "output"])
            writer.writerows(["train" if n < visible else "test", *row] for n, row in enumerate(rows))
        return path


def case(**columns: Draw) -> Callable[[Callable[..., Any]], Case]:
    return lambda rule: Case(rule, columns)


def cases_of(name: str, *, set_aside: bool) -> list[Case]:
    """One part of the set in the module `name`. Adding a case reshuffles the split."""
    module = importlib.import_module(f"{__package__}.{name}")
    cases = [value for value in vars(module).values() if isinstance(value, Case)]
    aside = Random(SPLIT_SEED).sample(cases, round(len(cases) * getattr(module, "SET_ASIDE", 1 / 3)))
    return [each for each in cases if (each in aside) == set_aside]


def whole(low: int, high: int) -> Draw:
    return lambda rng: rng.randint(low, high)


def one_of(*values: Any) -> Draw:
    return lambda rng: rng.choice(values)


def flag(share: float = 0.4) -> Draw:
    return lambda rng: rng.random() < share


def amount(low: float, high: float, step: str = "0.01") -> Draw:
    """A decimal that is a multiple of `step`."""
    unit = Decimal(step)
    return lambda rng: unit * rng.randint(round(low / float(unit)), round(high / float(unit)))


def characters(alphabet: str, shortest: int, longest: int = 0) -> Draw:
    return lambda rng: "".join(rng.choices(alphabet, k=rng.randint(shortest, longest or shortest)))
