"""The user's Python function, in a file or in a module that can be imported."""

from typing import Literal

from engine.oracles.box import Box
from engine.oracles.process import RunnerProcess
from engine.values import Json


class FunctionBox(Box):
    kind: Literal["python"] = "python"
    path: str = ""  # the file that defines it
    module: str = ""  # or, in place of a path, the module
    function: str
    python: str | None = None  # the interpreter, if not ours
    folder: str = ""  # the working directory, so that a resume from elsewhere finds the same modules

    def connect(self) -> RunnerProcess:
        arguments = [self.path, self.module, self.function]
        return RunnerProcess(self, "functions.Function", arguments, python=self.python, folder=self.folder)

    def files(self) -> list[str]:
        return [self.path or f"{self.folder}/{self.module.replace('.', '/')}.py"]

    async def inspect(self) -> Json:
        """What the function's signature and type hints say."""
        return await self._report("inspect")

    async def literals(self) -> list[Json]:
        return list(await self._report("literals"))

    async def _report(self, subject: str) -> Json:
        process = self.connect()
        try:
            return await process.result_of(subject, [])
        finally:
            await process.close()
