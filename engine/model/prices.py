"""What a call costs: by the user's prices, or by the list that genai-prices keeps."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import genai_prices
from genai_prices.types import ModelInfo, ModelPrice

from engine.model.messages import Usage
from engine.settings import Settings


@dataclass(frozen=True)
class Price:
    listed: ModelInfo | None  # None where the user gave the price
    rates: tuple[ModelPrice, ...]  # all that apply in the course of a day

    def cost(self, usage: Usage, at: datetime) -> float:
        if self.listed is None:
            return _cost(self.rates[0], usage)
        return _cost(self.listed.get_prices(at), usage) if usage.billed is None else usage.billed

    def most(self, input_tokens: int, output_tokens: int) -> float:
        """At the dearest time of day, and with whatever the cache does at its dearest."""
        plain = Usage(input_tokens=input_tokens, output_tokens=output_tokens)
        parts = ("cached_tokens", "cache_write_tokens")
        cases = [plain, *(plain.model_copy(update={part: input_tokens}) for part in parts)]
        return max(_cost(rate, usage) for rate in self.rates for usage in cases)


def find_price(settings: Settings, url: str) -> Price | None:
    if settings.input_price is not None:
        cached = settings.input_price if settings.cached_price is None else settings.cached_price
        given = ModelPrice(
            input_mtok=Decimal(str(settings.input_price)),
            output_mtok=Decimal(str(settings.output_price)),
            cache_read_mtok=Decimal(str(cached)),
        )
        return Price(None, (given,))
    try:
        # The address matters: a model on a server of one's own does not cost what its maker charges.
        nothing = genai_prices.Usage(input_tokens=0, output_tokens=0)
        listed = genai_prices.calc_price(nothing, settings.model, provider_api_url=url).model
    except LookupError:
        return None
    now = datetime.now(UTC)
    day = [listed.get_prices(now + timedelta(minutes=30 * step)) for step in range(49)]
    price = Price(listed, tuple({id(rate): rate for rate in day}.values()))
    # The list has entries without figures, for routers among others, and they are not free.
    return price if price.most(1000, 1000) or settings.model.endswith(":free") else None


def _cost(rate: ModelPrice, usage: Usage) -> float:
    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
    )
    return float(rate.calc_price(counts)["total_price"])
