"""A hidden function of the `functions` suite."""

from typing import ClassVar, Literal

from engine.oracles import hidden_functions
from engine.oracles.box import Box
from engine.oracles.process import RunnerProcess


class BuiltInBox(Box):
    from_user: ClassVar[bool] = False

    kind: Literal["builtin"] = "builtin"
    function: str

    def connect(self) -> RunnerProcess:
        # In a process like any other, because a query from outside the domain may never end.
        return RunnerProcess(self, "functions.Function", [hidden_functions.__file__, "", self.function])
