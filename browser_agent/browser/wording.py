"""Events as lines for the model and the user."""

from collections import Counter
from dataclasses import asdict, replace
from itertools import groupby

from browser_agent.browser import events
from browser_agent.browser.events import Event
from browser_agent.core.text import counted, one_line
from browser_agent.safety.redaction import Secrets

# Each kind of event has room of its own, so that no number of others can crowd out a failure.
MOST_ACTIONS, MOST_OF_A_KIND = 40, 12
LONGEST_LINE = 400

ACTIONS: dict[events.Action, str] = {
    "click": "Clicked {target}.",
    "double-click": "Double-clicked {target}.",
    "right-click": "Right-clicked {target}.",
    "hover": "The mouse is over {target}.",
    "drag": "Dragged {what} to {target}.",
    "drop": "Dropped {what} on {target}.",
    "press": "Pressed {what}.",
    "write": "Wrote into {target}.",
    "write in editor": "Typed into an editor. Check that it now shows what you meant.",
    "choose": 'Chose "{what}" in {target}.',
    "choose option": "Chose {target}.",
}
CHANGES = {
    "elsewhere": "Navigated to another address.",
    "reloaded": "The page was loaded again.",
    "nowhere": "No visible change on the page.",
}
OPENERS = {
    ("csv", "tsv", "xlsx"): 'read_table("{name}") gives its rows.',
    ("json", "jsonl", "txt", "md", "log", "xml", "html", "ics"): 'read_file("{name}") gives its text.',
    ("pdf",): 'read_file("{name}") gives its text, and look_at(name, page=1) shows a page.',
    ("png", "jpg", "jpeg", "gif", "webp", "bmp"): 'look_at("{name}") shows it.',
}


def tell(happened: list[Event], secrets: Secrets) -> list[str]:
    """In order. Of a kind that has too many, the first and the last are told, and the rest counted."""
    repeats = _collapsed(_with_rows_added_up(happened))
    totals = Counter(_kind(event) for event, _ in repeats)
    seen: Counter[object] = Counter()
    lines = []
    for event, times in repeats:
        kind, room = _kind(event), MOST_ACTIONS if isinstance(event, events.Did) else MOST_OF_A_KIND
        seen[kind] += 1
        past_first, left_out = seen[kind] - room // 2, totals[kind] - room
        if not 0 < past_first <= left_out:
            lines.append(line_for(event, secrets) + (f" ({times:,} times)" if times > 1 else ""))
        elif past_first == 1:
            what = "actions" if isinstance(event, events.Did) else f"like “{one_line(line_for(event, secrets), 80)}”"
            lines.append(f"({left_out:,} more {what} are not listed.)")
    return lines


def _with_rows_added_up(happened: list[Event]) -> list[Event]:
    """A loop over a table's pages is told once, at its end: only there does it matter whether more follow."""
    totals: dict[str, events.RowsRead] = {}
    last: dict[str, int] = {}
    for place, event in enumerate(happened):
        if isinstance(event, events.RowsRead):
            before = totals.get(event.columns, events.RowsRead("", 0, times=0))
            totals[event.columns] = replace(event, count=before.count + event.count, times=before.times + 1)
            last[event.columns] = place
    return [
        totals[event.columns] if isinstance(event, events.RowsRead) else event
        for place, event in enumerate(happened)
        if not isinstance(event, events.RowsRead) or last[event.columns] == place
    ]


def _collapsed(happened: list[Event]) -> list[tuple[Event, int]]:
    """A note is told once. So is an action that was done several times in a row, with their number."""
    noted: set[Event] = set()
    news = []
    for event in happened:
        if event not in noted:
            news.append(event)
        if not isinstance(event, events.Did):
            noted.add(event)
    return [(event, len(list(run))) for event, run in groupby(news)]


def line_for(event: Event, secrets: Secrets) -> str:
    # Redacted before anything is shortened, which could cut a secret in half.
    sentence = _sentence(replace(event, **secrets.redact_fields(asdict(event), ours={"action", "change"})))
    if isinstance(event, events.NotesShown):
        return sentence
    # A file's name has a limit of its own, and is of use only if it is whole.
    return one_line(sentence, len(sentence) if isinstance(event, events.Downloaded) else LONGEST_LINE)


def _kind(event: Event) -> object:
    is_for_page = isinstance(event, events.RequestFailure) and event.navigation is not None
    return type(event), is_for_page, event.status if isinstance(event, events.HttpError) else None


def _sentence(event: Event) -> str:
    match event:
        case events.Did(action, target, what):
            return ACTIONS[action].format(target=target, what=one_line(what, 70) if action == "choose" else what)
        case events.SeveralFit(text, count):
            advice = "Ref(n), below= or to_right_of= picks a certain one."
            return f'{count or "Many"} elements fit "{one_line(text, 60)}". {advice}'
        case events.ScrolledToEnd(direction):
            return f"Cannot scroll {direction} any further."
        case events.FoundInFramedPdf(url, file, page):
            way = f'look_at("{file}", page={page})' if file else f"go_to {url}"
            return f"The match is in a PDF inside this page. To see it, {way}"
        case events.ReadWhileLoading():
            return "The page was still loading when it was read, so more text may come."
        case events.PageTooLong(limit):
            return f"This page is too long: only its first {limit:,} characters can be read or cited."
        case events.RowsLeftOut(drawn, total, has_read_table):
            advice = "read_table() gives them all." if has_read_table else "Filter, page or scroll it for the rest."
            return f"A table or list here has {total:,} rows, and only the {drawn:,} drawn can be read. {advice}"
        case events.RemarkOnData(remark):
            return remark
        case events.RowsRead(_, count, paging, times):
            calls = f" in {times:,} calls" if times > 1 else ""
            return f"Read {counted(count, 'row')}{calls}. {paging}"
        case events.Saved(name, what):
            return f"Saved {name} ({what})."
        case events.Toggled(toggle, was_checked, is_checked):
            state = "checked" if is_checked else "unchecked"
            return f"The {toggle} is {'still' if was_checked == is_checked else 'now'} {state}."
        case events.SiteAnswered(message):
            return f'The site answered: "{one_line(message, 250)}"'
        case events.Landed(heading):
            return f'It now stands under "{one_line(heading, 80)}".'
        case events.FilesKept(count):
            return f"The field also keeps its {count} earlier file(s). A page that uploads at once has them again."
        case events.NotesShown(source, notes):
            return f"Notes on {source}: {notes}"
        case events.PicturesLeftOut(shown, asked_for):
            return f"Only the last {shown} of the {asked_for} pictures can be shown at once."
        case events.PageWent(change):
            return CHANGES[change]
        case events.MessagePassed(text):
            return f'The page showed this for a moment: "{text}"'
        case events.Failure():
            return _failure(event)
    return _reaction(event)


def _reaction(event: Event) -> str:
    match event:
        case events.OptionsOffered(field, options):
            return f"The {field} offers {options}. Click one, or use select()."
        case events.FieldReformatted(field, value, focus_moved):
            moved = ", and the page moved on to another field" if focus_moved else ""
            return f'The {field} now holds "{one_line(value, 100)}"{moved}.'
        case events.FieldReplaced(field):
            return f"The page replaced the {field} as you typed. Check what it holds now."
        case events.Copied(text):
            return f'Copied "{one_line(text, 200)}" to the clipboard.'
        case events.SecretNotCopied():
            return "Nothing was copied: the clipboard takes no password or secret. Use write() for that."
        case events.NothingToPaste():
            return "Nothing was pasted: the clipboard holds only what you have copied. Use write() to type text."
        case events.DialogAnswered(message, accepted):
            return f'{"Accepted" if accepted else "Dismissed"} the dialog "{one_line(message, 80)}".'
        case events.FileRequested():
            return "The page asks for a file. Choose one with attach_file(path)."
        case events.FileAttached(name):
            return f"Attached {name}."
        case events.TabOpened():
            return "A new tab opened, and you are now in it. go_back() closes it."
        case events.TabClosed(is_another_open):
            return f"The tab closed{'; you are back in the one before' if is_another_open else ''}."
        case events.Downloaded(name, size, path, can_be_opened):
            return f"Downloaded {name} ({size:,} bytes) to {path}. {_how_to_open(name) if can_be_opened else ''}"
        case events.PdfKept(name):
            return f'The PDF is also kept as a file. look_at("{name}", page=1) shows a whole page of it.'
        case events.StillDownloading(name, received, total):
            return f"The download of {name} is still under way: {_how_much(received, total)}."
        case events.StillAsking(url, received):
            return f"A request for what may be a file is still under way: {_how_much(received)}. It is for {url}"
    raise TypeError(f"There are no words for {type(event).__name__}.")


def _how_to_open(name: str) -> str:
    ending = name.rpartition(".")[2].lower()
    return next((how.format(name=name) for endings, how in OPENERS.items() if ending in endings), "")


def _how_much(received: int | None, total: int = 0) -> str:
    if received is None:
        return "no answer from the site"
    if not received:  # Chrome does not count what a script reads into a blob.
        return "no bytes counted yet"
    return f"{received:,} of {total:,} bytes received" if total else f"{received:,} bytes received"


def _failure(event: events.Failure) -> str:
    match event:
        case events.WentWrongLater(why):
            return why
        case events.DownloadFailed(name, cause):
            return f"The download of {name} failed. {cause}"
        case events.DownloadStopped(name, received, total, why):
            return f"The download of {name} had not finished when {why} ({_how_much(received, total)}), and is lost."
        case events.RequestUnfinished(url, received, why):
            state = f"had not finished when {why} ({_how_much(received)})"
            return f"The request for {one_line(url, 200)} {state}. If it was for a file, that is lost."
        case events.HttpError(url, navigation, status, phrase):
            where = "" if navigation else ", which the page asked for in the background"
            return f"HTTP {status} {phrase} from {url}{where}"
        case events.LoadFailed(url, _, cause):
            return f"Could not load {url}: {cause}"
        case events.Blocked(url, _, reason):
            return f"Blocked a request to {url}: {reason}."
        case events.LoginRefused(asker):
            return f"The user name or password was refused by {asker}."
        case events.LoginNeeded(origin):
            example = origin.replace("://", "://USER:{{SECRET}}@", 1)
            return f'{origin} asks for HTTP authentication. If you were given a login: go_to("{example}/…").'
        case events.BrowserReplaced(reason, url, keeps_logins):
            lost = "Open tabs and anything typed" if keeps_logins else "Open tabs, anything typed and logins"
            return f"{reason}, so a new browser takes over. {lost} are lost.{f' You were at {url}.' if url else ''}"
        case events.NotObserved(cause):
            return cause or "The page kept changing, and could not be looked at."
    raise TypeError(f"There are no words for {type(event).__name__}.")
