"""A download's name as it will be on another day."""

import re

from browser_agent.browser.run_files import NUMBERED, RunFiles
from browser_agent.routines.learning.templates import Templates

DATE = r"(?:20\d\d[-_.]?[01]\d[-_.]?[0-3]\d|[0-3]?\d[-_.][0-3]?\d[-_.]20\d\d)"
TIME = r"(?:[T _-]+\d\d(?:[-_.:]?\d\d){1,2}Z?)"
TIMESTAMP, RANDOM = r"1\d{9}(?:\d{3})?", r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}"
CHANGING = re.compile(rf"(?<!\d)(?:{RANDOM}|{DATE}{TIME}?|{TIMESTAMP})(?!\d)")


def lasting_name(name: str, files: RunFiles, templates: Templates) -> str | None:
    """With `*` for a date or a random part. None if it has none, or another download would then fit as well."""
    file = files.named(name)
    if "*" in name or not file or file.origin != "downloaded":
        return None

    def general(match: re.Match[str]) -> str:
        is_asked_for = templates.is_in_task(match[0]) or match[0] in templates.inputs.values()
        return match[0] if is_asked_for else "*"

    def pattern_of(own: str) -> str:
        return CHANGING.sub(general, NUMBERED.sub("", own))

    pattern = pattern_of(file.name)
    others = {NUMBERED.sub("", each.name) for each in files.of_this_run if pattern_of(each.name) == pattern}
    return templates.of_typed(pattern) if "*" in pattern and len(others) == 1 else None
