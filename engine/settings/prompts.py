"""How a puzzle is put to a model. These change what a run's results mean, so a resume keeps them."""

from typing import Literal

from pydantic import Field

from engine.settings.base import Options

GridForm = Literal["lists", "text", "image", "changes"]


class PromptOptions(Options):
    """Prompts"""

    grid_form: tuple[GridForm, ...] = Field(
        ("lists",),
        min_length=1,
        description="show grids as lists, text, an image, or with changes marked; repeat it for several",
    )
    terse: bool = Field(False, description="ask for code alone, and feed back no results")
