"""Where a run's code and pages come from, and what a divergence does. What the flags mean is decided here."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from browser_agent.net.exchanges import Traffic
from browser_agent.replay.recording import is_bare_har
from browser_agent.settings import Settings


@dataclass(frozen=True)
class Mode:
    code_from: Literal["model", "recording", "routine"]
    pages_from: Path | None
    """A recording or a HAR file. None for the live site."""
    on_divergence: Literal["stop", "go live"]
    record_to: Path | None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        if settings.live_site:  # The recording's steps are run as a routine.
            return cls(code_from="routine", pages_from=None, on_divergence="stop", record_to=None)
        has_replies = settings.replay is not None and not is_bare_har(settings.replay)
        return cls(
            code_from="recording" if has_replies and not settings.live_model else "model",
            pages_from=settings.replay,
            on_divergence="go live" if settings.heal else "stop",
            record_to=settings.record,
        )

    @property
    def may_ask_model(self) -> bool:
        return self.code_from == "model" or self.on_divergence == "go live"

    @property
    def traffic(self) -> Traffic:
        if self.pages_from and self.on_divergence == "stop":
            return "offline"
        return "taped" if self.pages_from or self.record_to else "live"
