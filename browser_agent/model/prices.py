"""What one call used and cost, from whatever its server says of that."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from browser_agent.core.imports import preload
from browser_agent.results import Usage

# LiteLLM's prefixes for those who sell others' models at prices of their own, and genai-prices' names for them.
SELLERS = {"openrouter": "openrouter", "bedrock": "aws", "azure": "azure", "groq": "groq"}


@dataclass(frozen=True)
class Charge:
    usage: Usage = field(default_factory=Usage)
    cost: float | None = None

    def __add__(self, other: "Charge") -> "Charge":
        costs = [cost for cost in (self.cost, other.cost) if cost is not None]
        return Charge(self.usage + other.usage, sum(costs) if costs else None)


def charge_for(reported: Mapping[str, Any], models: list[str], base_url: str | None) -> Charge:
    """`reported` is a chat completion's `usage`. The first of `models` that has a known price gives it."""
    details = reported.get("prompt_tokens_details") or {}
    sent = _number(reported, "prompt_tokens")
    read = _number(details, "cached_tokens") or _number(reported, "cache_read_input_tokens", "prompt_cache_hit_tokens")
    written = _number(details, "cache_write_tokens") or _number(reported, "cache_creation_input_tokens")
    if read + written > sent:  # Anthropic's way of counting, which some gateways pass on.
        sent += read + written
    # Gemini counts its thinking in the total alone.
    received = max(_number(reported, "completion_tokens"), _number(reported, "total_tokens") - sent)
    usage = Usage(input_tokens=sent, output_tokens=received, cached_tokens=read)
    if isinstance(stated := reported.get("cost", reported.get("estimated_cost")), int | float):
        # With the user's own key, OpenRouter's `cost` is its fee alone.
        upstream = (reported.get("cost_details") or {}).get("upstream_inference_cost") if reported.get("is_byok") else 0
        return Charge(usage, stated + (upstream or 0))
    costs = (price_of(model, usage, base_url, written) for model in models if usage.total)
    return Charge(usage, next((cost for cost in costs if cost is not None), None))


def price_of(model: str, usage: Usage, base_url: str | None = None, cache_writes: int = 0) -> float | None:
    preload("genai_prices")
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=cache_writes,
    )
    name = model.rpartition("|")[2]
    prefix, _, rest = name.partition("/")
    ways: list[tuple[str, dict[str, Any]]] = [(name, {"provider_api_url": base_url})] if base_url else []
    if prefix in SELLERS:
        ways.append((rest.removeprefix("converse/"), {"provider_id": SELLERS[prefix]}))
    for listed, seller in [*ways, (name.rpartition("/")[2], {})]:
        with suppress(LookupError):
            return float(genai_prices.calc_price(counts, listed, **seller).total_price)
    return None


def is_priced(model: str, base_url: str | None = None) -> bool:
    return price_of(model, Usage(), base_url) is not None


def _number(counts: Mapping[str, Any], *names: str) -> int:
    return next((int(count) for name in names if isinstance(count := counts.get(name), int | float) and count > 0), 0)
