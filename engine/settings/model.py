"""Which model proposes, and what it may spend. All of these can change on resume."""

from typing import Literal

from pydantic import Field

from engine.settings.base import Options

SEARCH = "search"


class ModelOptions(Options):
    """Model"""

    model: str = Field(SEARCH, description="a model's name, or the built-in search")
    base_url: str | None = Field(None, description="an OpenAI-compatible endpoint")
    wire: Literal["chat", "responses"] = Field("chat", description="the protocol to speak")
    max_output_tokens: int = Field(16_000, ge=1, description="the cap on one reply, reasoning included")
    reasoning_effort: str | None = Field(None, description="passed to the model")

    @property
    def uses_model(self) -> bool:
        return self.model != SEARCH


class BudgetOptions(Options):
    """Budgets"""

    budget_tokens: int | None = Field(None, ge=1, description="tokens for the whole run")
    budget_cost: float | None = Field(None, gt=0, description="US dollars for the whole run")
    job_budget_tokens: int = Field(2_000_000, ge=1, description="tokens for one job")
    job_budget_cost: float | None = Field(None, gt=0, description="US dollars for one job")
