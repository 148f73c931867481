"""What model calls have used and cost. A batch's workers share one, and with it a budget and a rate limit."""

import threading
import time
from functools import cache

from browser_agent.core.imports import preload
from browser_agent.errors import SetupError
from browser_agent.results import Usage


@cache
def is_priced(model: str) -> bool:
    return _price(model, Usage()) is not None


def _price(model: str, usage: Usage) -> float | None:
    preload("genai_prices")
    import genai_prices

    # A route or provider in front of the name does not change what the model costs.
    name = model.rpartition("|")[2].rpartition("/")[2]
    try:
        return float(genai_prices.calc_price(genai_prices.Usage(**usage.model_dump()), name).total_price)
    except LookupError:
        return None


def cost_of(model: str, usage: Usage) -> float | None:
    return _price(model, usage) if usage.total and is_priced(model) else None


class Spending:
    def __init__(self, max_tokens: int | None = None, max_cost: float | None = None) -> None:
        self.max_tokens, self.max_cost = max_tokens, max_cost
        self.tokens, self.cost = 0, 0.0
        self._calm_at = 0.0
        self._lock = threading.Lock()
        self._whole: Spending | None = None

    def part(self, max_tokens: int | None, max_cost: float | None) -> "Spending":
        """One run's own budget. What it spends also counts here, and it shares the rate limit."""
        part = Spending(max_tokens, max_cost)
        part._whole = self
        return part

    def check_enforceable(self, model: str) -> None:
        if self._whole:
            self._whole.check_enforceable(model)
        if self.max_cost is not None and not is_priced(model):
            raise SetupError(f"--max-cost cannot be kept: the price of {model} is not known. Use --max-tokens.")

    def add(self, model: str, usage: Usage) -> None:
        cost = cost_of(model, usage) or 0
        with self._lock:
            self.tokens += usage.total
            self.cost += cost
        if self._whole:
            self._whole.add(model, usage)

    @property
    def exhausted(self) -> str | None:
        """Why no further model call may be made."""
        if self._whole and (reason := self._whole.exhausted):
            return reason
        if self.max_tokens is not None and self.tokens >= self.max_tokens:
            return f"The budget of {self.max_tokens:,} tokens is used up ({self.tokens:,} used)."
        if self.max_cost is not None and self.cost >= self.max_cost:
            return f"The budget of ${self.max_cost:g} is used up (${self.cost:.4f} spent)."
        return None

    def hold_off(self, seconds: float) -> None:
        if self._whole:
            self._whole.hold_off(seconds)
        with self._lock:
            self._calm_at = max(self._calm_at, time.monotonic() + seconds)

    @property
    def seconds_to_hold_off(self) -> float:
        return self._whole.seconds_to_hold_off if self._whole else max(0, self._calm_at - time.monotonic())
