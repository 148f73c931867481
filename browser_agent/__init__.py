"""A vision agent that browses real Chrome and returns answers that a program can act on."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from browser_agent.agent.progress import Progress
    from browser_agent.api import BrowserAgent, routine, run, verify
    from browser_agent.core.clock import Cancellation
    from browser_agent.errors import ActionFailed, SetupError
    from browser_agent.integrations.toolkit import Toolkit
    from browser_agent.model.spending import Spending
    from browser_agent.results import Result, Step
    from browser_agent.settings import Settings

__all__ = [
    "ActionFailed",
    "BrowserAgent",
    "Cancellation",
    "Progress",
    "Result",
    "Settings",
    "SetupError",
    "Spending",
    "Step",
    "Toolkit",
    "routine",
    "run",
    "verify",
]

_HOMES = {
    "ActionFailed": "errors",
    "Cancellation": "core.clock",
    "Progress": "agent.progress",
    "Result": "results",
    "Settings": "settings",
    "SetupError": "errors",
    "Spending": "model.spending",
    "Step": "results",
    "Toolkit": "integrations.toolkit",
}


def __getattr__(name: str) -> Any:
    # Lazy, because pytest imports this package for its plugin in every test run.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'api')}"), name)
