"""What actions did, and what came of them, as values. `wording` puts them into words."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, dataclass_transform

Gesture = Literal["click", "double-click", "right-click"]
Action = Literal[Gesture, "hover", "drag", "drop", "press", "write", "write in editor", "choose", "choose option"]


@dataclass_transform(eq_default=False)
class Event:
    """Each subclass is a dataclass. Their methods are written once here: generating them would slow every start."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, repr=False)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash((type(self), *vars(self).values()))


class Reaction(Event):
    """A sign that the page took notice. It is kept once, however often it happens."""


class Failure(Reaction):
    pass


class Did(Event):
    action: Action
    target: str = ""
    what: str = ""
    """The key, option, file or dragged thing."""


class SeveralFit(Event):
    text: str
    count: int | None
    """None for more than were counted."""


class ScrolledToEnd(Event):
    direction: str


class FoundInFramedPdf(Event):
    url: str
    file: str = ""
    """The name under which it is kept, if it is."""
    page: int = 1


class ReadWhileLoading(Event):
    pass


class PageTooLong(Event):
    limit: int


class RowsLeftOut(Event):
    drawn: int
    total: int
    has_read_table: bool


class RemarkOnData(Event):
    remark: str


class RowsRead(Event):
    columns: str
    """What tells the pages of one table from another table."""
    count: int
    paging: str = ""
    times: int = 1


class Saved(Event):
    name: str
    what: str


class Toggled(Event):
    toggle: str
    was_checked: bool
    is_checked: bool


class SiteAnswered(Event):
    message: str


class Landed(Event):
    heading: str


class FilesKept(Event):
    count: int


class NotesShown(Event):
    source: str
    notes: str


class PicturesLeftOut(Event):
    shown: int
    asked_for: int


class PageWent(Event):
    """How the page differs from the last observation."""

    change: Literal["elsewhere", "reloaded", "nowhere"]


class MessagePassed(Event):
    text: str


class OptionsOffered(Reaction):
    field: str
    options: str


class FieldReformatted(Reaction):
    field: str
    value: str
    focus_moved: bool


class FieldReplaced(Reaction):
    field: str


class Copied(Reaction):
    text: str


class SecretNotCopied(Reaction):
    pass


class NothingToPaste(Event):
    pass


class DialogAnswered(Reaction):
    message: str
    accepted: bool


class FileRequested(Reaction):
    pass


class FileAttached(Reaction):
    name: str


class TabOpened(Reaction):
    pass


class TabClosed(Reaction):
    is_another_open: bool


class Downloaded(Reaction):
    name: str
    size: int
    path: str
    can_be_opened: bool = False
    """Whether code has verbs for files."""


class PdfKept(Reaction):
    name: str


class StillDownloading(Reaction):
    name: str
    received: int | None
    """None until the site has answered."""
    total: int
    """0 if it is not known."""


class StillAsking(Reaction):
    """For what may be a file."""

    url: str
    received: int | None


class WentWrongLater(Failure):
    why: str


class DownloadFailed(Failure):
    name: str
    cause: str = ""


class DownloadStopped(Failure):
    name: str
    received: int | None
    total: int
    why: str


class RequestUnfinished(Failure):
    url: str
    received: int | None
    why: str


class RequestFailure(Failure):
    url: str
    navigation: str | None
    """Chrome's id for the loading of a tab's page, if this request was for that page itself."""


class HttpError(RequestFailure):
    status: int
    phrase: str


class LoadFailed(RequestFailure):
    cause: str


class Blocked(RequestFailure):
    reason: str


class LoginRefused(Failure):
    asker: str


class LoginNeeded(Failure):
    origin: str


class BrowserReplaced(Failure):
    reason: str
    url: str | None
    keeps_logins: bool


class NotObserved(Failure):
    cause: str | None = None
    """None if the page would not hold still."""
