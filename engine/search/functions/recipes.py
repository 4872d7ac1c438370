"""What the search hands itself from one request to the next, in a proposal's recipe."""

from typing import NamedTuple

from engine.candidates import Helper, Proposal
from engine.search.functions.language.expressions import Expr, from_json, to_json
from engine.values import Json


class Recipe(NamedTuple):
    program: Expr | None = None
    search: str = ""  # a digest of the search that it came from
    others: tuple[Expr, ...] = ()  # the next best fits of that search
    effort: str = ""
    exhausted_at: int = (
        0  # how many examples there were when a search with all that effort last came to nothing
    )

    def to_json(self) -> Json:
        program = self.program and to_json(self.program)
        return self._asdict() | {"program": program, "others": list(map(to_json, self.others))}

    @staticmethod
    def of(holder: Proposal | Helper) -> "Recipe":
        """An empty one for a program from elsewhere."""
        data = holder.recipe if isinstance(holder.recipe, dict) else {}
        others = tuple(filter(None, map(from_json, data.get("others", ()))))
        plain = {name: data[name] for name in ("search", "effort", "exhausted_at") if name in data}
        return Recipe(from_json(data.get("program")), others=others, **plain)


def expression_of(holder: Proposal | Helper) -> Expr | None:
    return Recipe.of(holder).program
