"""One model at its server, and what has been learnt of the two. It outlasts a run."""

from functools import cached_property
from typing import Any

from browser_agent.model import families, providers
from browser_agent.model.calling import Completion
from browser_agent.model.prices import Charge, charge_for, is_priced
from browser_agent.model.sight import Sight
from browser_agent.model.small_context import ContextWatch
from browser_agent.net.route import Route
from browser_agent.settings import Settings

SOME_PROVIDER = "https://provider.invalid"


class Endpoint:
    def __init__(self, name: str, settings: Settings, route: Route, given: Any = None) -> None:
        """`given` is the user's own smolagents model, which has its own client."""
        self.name, self._settings, self._route, self._given = name, settings, route, given
        self.base_url = settings.base_url if given is None else None
        self.marker = families.cache_marker(name)
        self.sight = Sight(name, settings.coordinates)
        is_local = bool(self.base_url or given is not None or name.startswith(("ollama", "lm_studio")))
        self.context = ContextWatch(self.sight, self.base_url, route, is_local and not families.is_hosted(name))

    @cached_property
    def model(self) -> Any:
        return providers.build_model(self.name, self._settings, self._route) if self._given is None else self._given

    @property
    def through(self) -> str:
        return self._route.through(self.base_url or SOME_PROVIDER) if self._given is None else ""

    @property
    def has_price(self) -> bool:
        """OpenRouter states the cost of every call."""
        return "openrouter" in f"{self.base_url} {self.name}" or is_priced(self.name, self.base_url)

    def charge_for(self, completion: Completion) -> Charge:
        return charge_for(completion.usage, list(filter(None, [self.name, completion.model])), self.base_url)


def endpoints_of(settings: Settings, route: Route, given: Any = None) -> list[Endpoint]:
    """The model, then its fallback."""
    first = Endpoint(providers.model_name(settings, given), settings, route, given)
    if not settings.fallback_model:
        return [first]
    return [first, Endpoint(settings.fallback_model, providers.settings_for_fallback(settings), route)]
