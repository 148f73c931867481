"""What every part of the browser shares with the run that is using it."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from browser_agent.browser.journal import Journal
from browser_agent.browser.run_files import RunFiles
from browser_agent.browser.snapshots import Snapshots
from browser_agent.browser.witness import Witness
from browser_agent.core.clock import Cancellation, Clock
from browser_agent.core.rules import CURRENT_RULES, Rules
from browser_agent.core.screen import DEFAULT_VIEWPORT, Size, Units
from browser_agent.net.exchanges import Tape
from browser_agent.net.route import Route
from browser_agent.safety.logins import Logins
from browser_agent.safety.policy import HostPolicy
from browser_agent.safety.redaction import Secrets


@dataclass
class RunContext:
    clock: Clock
    policy: HostPolicy
    secrets: Secrets
    route: Route = field(default_factory=Route)
    logins: Logins = field(default_factory=Logins)
    viewport: Size = DEFAULT_VIEWPORT
    extent: Size | None = None
    """How far the running code counts across and down the page. None for pixels."""
    tape: Tape | None = None
    downloads: Path | None = None
    files: RunFiles = field(default_factory=RunFiles)
    keeps_text: bool = False
    """Whether each page's whole text is kept, for checking evidence."""
    snapshots: Snapshots = field(default_factory=Snapshots)
    rows_read: set[int] = field(default_factory=set)
    """The hashes of those that this step has read. Only new ones earn it more time."""
    notify: Callable[[str], None] = lambda _: None
    """Tells the user, where the journal tells the model."""
    rules: Rules = CURRENT_RULES
    """Those of the step that is running."""
    is_in_run: bool = False
    """False while plain Python drives the page."""
    is_exact: bool = False
    """Whether a target must be the only one with its whole label, as in a routine."""
    is_reading: bool = False
    """Whether a routine has begun to read the page since its last action."""
    inputs: Collection[str] = ()
    """The values of a routine's inputs. Each names one thing, and never the start of another."""
    witness: Witness = field(default_factory=Witness)
    journal: Journal = field(init=False)

    def __post_init__(self) -> None:
        self.journal = Journal(lambda text: self.secrets.redact(text))

    @property
    def units(self) -> Units:
        return Units(self.viewport, self.extent or self.viewport)

    def wait_for_code(self, seconds: float) -> None:
        self.notify(f"Waiting {seconds:.0f} s for the next one-time code.")
        with self.clock.outside_step():
            self.clock.sleep(seconds)

    @contextmanager
    def during_run(
        self, timeout: float | None, cancellation: Cancellation, notify: Callable[[str], None]
    ) -> Iterator[None]:
        self.clock.restart(timeout, cancellation)
        self.files.begin_run()
        self.snapshots = Snapshots()
        idle_notify, self.notify, self.is_in_run = self.notify, notify, True
        try:
            yield
        finally:
            self.clock.restart(None)
            self.notify, self.is_in_run, self.keeps_text, self.rules = idle_notify, False, False, CURRENT_RULES
            self.is_exact, self.is_reading, self.inputs, self.witness = False, False, (), Witness()
            self.extent, self.snapshots = None, Snapshots()

    def take_journal(self) -> Journal:
        self.rows_read.clear()
        journal, self.journal = self.journal, Journal(self.journal.redact)
        return journal
