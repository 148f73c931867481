"""Whether an action met a server error or a refusal. Nothing has to be written in a routine for these checks."""

import re
from collections.abc import Collection, Iterable
from urllib.parse import urlsplit

from browser_agent.browser.witness import Asked
from browser_agent.core.text import one_line
from browser_agent.routines.deeds import Deed, Trouble
from browser_agent.routines.glance import Message

GONE = (404, 410)
# For a notice whose looks say nothing.
COMPLAINT = re.compile(
    r"\b(error|invalid|incorrect|wrong|failed|denied|refused|rejected|is required|must|cannot|can[’']t|unable"
    r"|could(n[’']t| not)|not (be )?(saved|valid|allowed)|already (exists|taken|in use))\b",
    re.IGNORECASE,
)
QUOTED = re.compile(r'“[^”]*”|"[^"]*"|‘[^’]*’|„[^“]*“|«[^»]*»')


def is_same_site(url: str, other: str) -> bool:
    """Close enough to tell an app's own API from an advertiser's."""
    hosts = [urlsplit(address).hostname or "" for address in (url, other)]
    ours, theirs = (host if re.fullmatch(r"[\d.]+", host) else host.split(".")[-2:] for host in hosts)
    return ours == theirs


def of_requests(requests: Iterable[Asked], may_be_refused: bool) -> Trouble | None:
    """The gravest. A page's background requests often meet a 4xx that means nothing."""
    found = []
    for asked in requests:
        what = f"{asked.method} {one_line(asked.url, 200)}"
        background = None if asked.is_for_tab or (asked.sends and asked.is_for_document) else asked.url
        if asked.status >= 500:
            found.append(Trouble("server error", f"HTTP {asked.status} from {what}.", background, asked.sends))
        elif asked.failure and not asked.status and (asked.is_for_tab or "BLOCKED" not in asked.failure):
            found.append(Trouble("server error", f"{asked.failure} for {what}.", background, asked.sends))
        elif asked.status >= 400 and (asked.is_for_tab or (asked.sends and may_be_refused)):
            is_missing = asked.status in GONE and not asked.sends
            found.append(
                Trouble(
                    "missing page" if is_missing else "refused",
                    f"HTTP {asked.status} from {what}.",
                    background,
                    asked.sends,
                )
            )
    return min(
        found,
        key=lambda trouble: (trouble.url is not None and not trouble.was_sent, trouble.kind != "server error"),
        default=None,
    )


def of_form(deed: Deed, earlier_complaints: Collection[str], typed: Collection[str]) -> Trouble | None:
    """`earlier_complaints` count even if they were already on the page. `typed` words are not the site's own."""
    before, after = deed.before, deed.after
    if not (deed.sent or deed.submission.submits):
        return None
    if after.stops > before.stops and not (deed.sent or deed.left_the_page):
        return Trouble("refused", f'the form stopped by Chrome: "{one_line(after.stopped_for, 200)}"')
    is_form_back = deed.submission.form in after.forms if deed.submission.form else not deed.left_the_page
    is_answered_in_place = any(asked.sends and asked.is_for_tab and asked.status < 300 for asked in deed.requests)
    new = [
        message for message in after.messages if message not in before.messages or message.text in earlier_complaints
    ]
    # A dialog that opens before anything is sent is a question.
    new += after.passed if deed.sent or after.dialog is None else []
    complaints = [
        message.text
        for message in new
        if is_complaint(message, typed)
        and (
            is_form_back
            or after.dialog
            or (message.tone == "bad" and deed.sent and (message.is_notice or is_answered_in_place))
        )
    ]
    is_praised = any(message.tone == "good" for message in new)
    if not complaints or is_praised:
        return None
    said = " ".join(f'"{one_line(text, 200)}"' for text in list(dict.fromkeys(complaints))[:4])
    return Trouble("refused", f"the form refused: {said}")


def is_complaint(message: Message, typed: Collection[str] = ()) -> bool:
    if message.tone != "plain":
        return message.tone == "bad"
    own_words = QUOTED.sub("", message.text)
    for text in filter(None, typed):
        own_words = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", "", own_words)
    return bool(COMPLAINT.search(own_words))
