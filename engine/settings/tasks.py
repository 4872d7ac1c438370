"""Which tasks a run has, and how those made from a user's files are built."""

from pydantic import Field

from engine.puzzle import Comparison
from engine.settings.base import Options


class TaskOptions(Options):
    """Tasks"""

    tasks: tuple[str, ...] = Field((), description="suites, files, folders or FILE.py:FUNCTION")
    sample: int | None = Field(None, ge=1, description="run a seeded sample of this many tasks")
    seed: int = Field(0, description="the source of all randomness in the run")
    python: str | None = Field(None, description="the interpreter that your function runs under")
    inputs: str | None = Field(None, description="a file of sample inputs for your function")
    range: tuple[str, ...] = Field(
        (),
        description="bounds for an input of your box, such as year=1600..2400, or for its length",
    )
    held_out: int = Field(100, ge=1, le=10_000, description="held-out tests to draw for a black box")
    tolerance: float = Field(1e-6, ge=0, description="how far a float may be off, relative or absolute")
    abs_tolerance: float | None = Field(
        None, ge=0, description="how far a number may be off, with no relative part; replaces --tolerance"
    )
    fresh_tests: int | None = Field(
        None,
        ge=0,
        le=100_000,
        description="fresh inputs on which a program is tested against your box (default: by its speed)",
    )
    oracle_timeout: float = Field(5.0, gt=0, description="seconds for one oracle query")
    output_column: str | None = Field(None, description="the column of a table that is the output")
    ignore_column: tuple[str, ...] = Field((), description="a column to leave out; repeatable")
    text_column: tuple[str, ...] = Field((), description="a column to read as text, as written; repeatable")
    encoding: str | None = Field(None, description="the encoding of files of examples, such as cp1251")
    skip_bad_files: bool = Field(False, description="run the other tasks when some files cannot be read")

    @property
    def comparison(self) -> Comparison:
        if self.abs_tolerance is None:
            return Comparison(tolerance=self.tolerance)
        return Comparison(rule="absolute", tolerance=self.abs_tolerance)

    @property
    def key_variables(self) -> tuple[str, ...]:
        """Where the models' keys are. The settings of a whole run know."""
        return ()
