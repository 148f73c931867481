"""What a finished run has to say beside its result, for hosts that show no progress."""

from pathlib import Path

from browser_agent.errors import SetupError
from browser_agent.results import Result
from browser_agent.storage.folder import StoredRun


def notes_on(result: Result) -> list[str]:
    """Its warnings, and the repair of a routine that it healed."""
    try:
        info = StoredRun(Path(result.run_dir)).info if result.run_dir else None
    except SetupError:  # The result is still worth having if its folder has been pruned.
        return []
    if not info:
        return []
    notes = [f"Warning: {warning}" for warning in info.warnings]
    return [*notes, f"The repair of {info.routine}:\n{info.repair}"] if info.repair else notes
