"""How a puzzle is put to a model. These change what a run's results mean, so a resume keeps them."""

from pathlib import Path
from typing import Literal

from pydantic import Field, field_validator

from engine.settings.base import Options
from engine.settings.prompt_files import PromptFiles, read_prompt_files

GridForm = Literal["lists", "text", "image", "changes"]


class PromptOptions(Options):
    """Prompts"""

    grid_form: tuple[GridForm, ...] = Field(
        ("lists",),
        min_length=1,
        description="show grids as lists, text, an image, or with changes marked; repeat it for several",
    )
    terse: bool = Field(False, description="ask for code alone, and feed back no results")
    prompts: PromptFiles | None = Field(
        None, description="a folder of templates to use in place of the built-in ones; see `rulehunt prompts`"
    )

    @field_validator("prompts", mode="before")
    @classmethod
    def _read_prompts(cls, given: object) -> object:
        return read_prompt_files(str(given)) if isinstance(given, str | Path) else given
