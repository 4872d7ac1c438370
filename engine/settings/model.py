"""Which model proposes, and what it may spend. All of these can change on resume."""

import re
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, model_validator

from engine.settings.base import Options
from engine.settings.extra_body import checked_extra_body

SEARCH = "search"


class ModelOptions(Options):
    """Model"""

    model: str = Field(SEARCH, min_length=1, description="a model's name, or the built-in search")
    base_url: str | None = Field(None, description="an OpenAI-compatible endpoint (default: OpenAI's)")
    wire: Literal["chat", "responses"] = Field("chat", description="the protocol to speak")
    api_key_env: str = Field(
        "OPENAI_API_KEY", description="the variable, or line of .env, that holds the key"
    )
    max_output_tokens: int = Field(16_000, ge=1, description="the cap on one reply, reasoning included")
    reasoning_effort: str | None = Field(None, description="passed to the model")
    temperature: float | None = Field(None, ge=0, le=2, description="passed to the model")
    extra_body: str | None = Field(None, description="further fields for each request, as a JSON object")
    max_steps: int = Field(100, ge=1, description="calls in one conversation with tools")
    stream: bool = Field(True, description="receive replies as they are written")
    calls_at_once: int = Field(256, ge=1, le=10_000, description="the most model calls in flight")
    call_timeout: float = Field(900.0, gt=0, le=86_400, description="seconds for one whole call")
    retries: int = Field(5, ge=0, description="further tries of a call that fails")
    retry_wait: float = Field(1.0, ge=0, description="seconds before the first retry; it doubles each time")
    input_price: float | None = Field(None, ge=0, description="US dollars for a million input tokens")
    output_price: float | None = Field(None, ge=0, description="US dollars for a million output tokens")
    cached_price: float | None = Field(None, ge=0, description="US dollars for a million cached input tokens")

    @property
    def uses_model(self) -> bool:
        return self.model != SEARCH

    # Settings are stored, so these checks keep secrets out of them, and never repeat what they refuse.
    @model_validator(mode="before")
    @classmethod
    def _check_extra_body(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("extra_body") is not None:
            return {**values, "extra_body": checked_extra_body(values["extra_body"])}
        return values

    @model_validator(mode="after")
    def _check_endpoint(self) -> Self:
        if self.base_url is not None and (problem := url_problem(self.base_url)):
            raise ValueError(f"--base-url {problem}")
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", self.api_key_env):
            raise ValueError("--api-key-env takes the name of a variable, in capitals, and never the key")
        prices = (self.input_price, self.output_price)
        if None in prices and (*prices, self.cached_price) != (None, None, None):
            raise ValueError("a price needs both --input-price and --output-price")
        return self


class BudgetOptions(Options):
    """Budgets"""

    budget_tokens: int | None = Field(None, ge=1, description="tokens for the whole run")
    budget_cost: float | None = Field(None, gt=0, description="US dollars for the whole run")
    job_budget_tokens: int = Field(2_000_000, ge=1, description="tokens for one job")
    job_budget_cost: float | None = Field(None, gt=0, description="US dollars for one job")


def url_problem(url: str) -> str | None:
    """What is wrong with an endpoint's address, if anything."""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        return "must be an http or https address, such as http://localhost:8000/v1"
    if "@" in parts.netloc or parts.query or parts.fragment:
        return "must hold no user, password or query; the key goes in the environment or in .env"
    if parts.path.rstrip("/").endswith(("/chat/completions", "/responses")):
        return "must end before /chat/completions or /responses; --wire chooses between them"
    return None
