"""Why a Chrome does not start. Its driver reports only that it exited, so it is run once more on its own."""

import re
import subprocess
import tempfile
from contextlib import suppress

from browser_agent.core.process_group import GroupWithFolder
from browser_agent.core.text import one_line

SECONDS = 10
LOG_PREFIX = re.compile(r"^\[.*?\]\s+")
SANDBOX_REMEDY = (
    "On Ubuntu 23.10 and later only Google Chrome's package and the Chromium snap may use their sandbox, so install "
    "one of them. In a throwaway container, --chrome-arg=--no-sandbox does without."
)


def last_words(chrome: str, flags: list[str], processes: GroupWithFolder) -> str | None:
    """None if it runs well enough on its own."""
    own = [flag for flag in flags if not flag.startswith("--user-data-dir")]
    command = [chrome, *own, f"--user-data-dir={processes.folder / 'trial'}", "--dump-dom", "about:blank"]
    with tempfile.TemporaryFile() as log, suppress(subprocess.TimeoutExpired):
        try:
            status = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                timeout=SECONDS,
                env=processes.environment,
                check=False,
                **processes.popen_options,
            ).returncode
        except OSError as error:
            return error.strerror
        log.seek(0)
        return _reason_in(log.read().decode(errors="replace")) or f"exit status {status}" if status else None
    return None


def _reason_in(log: str) -> str:
    lines = [line for line in log.splitlines() if line.strip()]
    # A stack trace and the crash reporter's own errors come after the reason.
    fatal = [line for line in lines if re.search(r"FATAL|usable sandbox", line)]
    errors = [
        line for line in lines if re.search("error", line, re.IGNORECASE) and not re.search("dbus|crashpad", line)
    ]
    return one_line(LOG_PREFIX.sub("", next(iter(fatal or errors or lines[-1:]), "")), 200)
