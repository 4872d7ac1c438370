"""The kinds of black box that a task can have."""

from typing import Annotated, TypeAlias

from pydantic import Field

from engine.oracles.built_in import BuiltInBox
from engine.oracles.command import CommandBox
from engine.oracles.function import FunctionBox
from engine.oracles.http import HttpBox
from engine.oracles.io2code import Io2CodeBox

OracleSpec: TypeAlias = Annotated[
    FunctionBox | CommandBox | HttpBox | Io2CodeBox | BuiltInBox, Field(discriminator="kind")
]
