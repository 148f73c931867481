"""What model calls have used and cost. A batch's workers share one, and with it a budget and a rate limit."""

import threading
import time

from browser_agent.errors import SetupError
from browser_agent.model.endpoint import Endpoint
from browser_agent.model.prices import is_priced, price_of
from browser_agent.results import Usage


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

    def check_can_price(self, endpoints: list[Endpoint]) -> None:
        if self._whole:
            self._whole.check_can_price(endpoints)
        for endpoint in endpoints:
            if self.max_cost is not None and not endpoint.has_price:
                self.check_enforceable(endpoint.name)

    def add(self, model: str, usage: Usage, cost: float | None = None) -> None:
        """Without a `cost`, the model's list price counts."""
        if cost is None:
            cost = (usage.total and price_of(model, usage)) or 0
        with self._lock:
            self.tokens += usage.total
            self.cost += cost
        if self._whole:
            self._whole.add(model, usage, cost)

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
