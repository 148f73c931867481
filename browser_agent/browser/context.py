"""What every part of the browser shares with the run that is using it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from browser_agent.browser.journal import Journal
from browser_agent.core.clock import Clock
from browser_agent.net.exchanges import Tape
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets


@dataclass
class RunContext:
    clock: Clock
    policy: HostPolicy
    secrets: Secrets
    tape: Tape | None = None
    downloads: Path | None = None
    keeps_text: bool = False
    """Whether each page's whole text is kept, for checking evidence."""
    notify: Callable[[str], None] = lambda _: None
    """Tells the user, where the journal tells the model."""
    journal: Journal = field(init=False)

    def __post_init__(self) -> None:
        self.journal = Journal(lambda text: self.secrets.redact(text))

    def take_journal(self) -> Journal:
        journal, self.journal = self.journal, Journal(self.journal.redact)
        return journal
