"""Following Chrome's tabs and frames as they open, navigate and close."""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future

from browser_agent.browser import events, scripts
from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.cdp.guest import Guest
from browser_agent.browser.cdp.tab import EXPECT_SECONDS, Dialog, Frame, Tab
from browser_agent.browser.context import RunContext
from browser_agent.core.rules import CURRENT_RULES

AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
# A frame loads these with no request to wait for.
LOCAL_DOCUMENTS = ("about:srcdoc", "data:", "blob:")
DOWNLOAD_BINDING = "browserAgentDownloads"
# A data: address holds a whole file.
LONGEST_LOCAL_ADDRESS = 200
WORKERS = ("worker", "shared_worker", "service_worker")

TabHandler = Callable[[Tab, Json, str], None]


class Tabs:
    def __init__(self, devtools: DevTools, context: RunContext, guest: Guest | None) -> None:
        self._devtools, self._context, self._guest = devtools, context, guest
        self.on_attach: Callable[[str], None] = lambda _session: None
        """Called for each page and frame of ours, before it runs."""
        self._by_session: dict[str, Tab] = {}
        self.open: list[Tab] = []
        self.current: Tab | None = None
        self.workers: set[str] = set()
        """Their sessions."""
        self.browser_context: str | None = None
        """Set once cookies and storage have been reset; tabs of other contexts are then not ours."""
        devtools.on("Target.attachedToTarget", self._attached)
        devtools.on("Target.detachedFromTarget", self._detached)
        self.on("Page.frameAttached", _frame_attached)
        self.on("Page.frameNavigated", _frame_navigated)
        self.on("Page.frameDetached", _frame_detached)
        self.on("Page.navigatedWithinDocument", _moved_within_document)
        self.on("Page.frameRequestedNavigation", _navigation_requested)
        self.on("Page.frameStoppedLoading", _frame_stopped_loading)
        self.on("Page.windowOpen", lambda tab, _event, _session: tab.expect_more())
        self.on("Runtime.executionContextCreated", _world_created)
        self.on("Runtime.executionContextDestroyed", _world_destroyed)
        self.on("Runtime.executionContextsCleared", _world_destroyed)
        self.on("Runtime.exceptionThrown", _script_failed)
        self.on("Runtime.consoleAPICalled", _console_called)
        self.on("Page.javascriptDialogOpening", self._dialog_opened)
        self.on("Page.javascriptDialogClosed", self._dialog_closed)
        self.on("Page.fileChooserOpened", _file_chooser_opened)
        self.on("Inspector.targetCrashed", _crashed)

    def follow(self) -> None:
        # A shared worker belongs to no tab. It is followed only to say that a recording lacks its sockets.
        kinds = ("page", "shared_worker") if self._context.tape and not self._guest else ("page",)
        self._devtools.send("Target.setAutoAttach", filter=[{"type": kind} for kind in kinds], **AUTO_ATTACH).result()

    def on(self, event: str, handler: TabHandler) -> None:
        def deliver(params: Json, session: str | None) -> None:
            if session and (tab := self._by_session.get(session)):
                handler(tab, params, session)

        self._devtools.on(event, deliver)

    @property
    def sessions(self) -> list[str]:
        """Of pages and frames."""
        return [session for session in list(self._by_session) if session not in self.workers]

    def resize(self) -> None:
        for tab in self.open:
            self._set_size(tab.session)

    def _set_size(self, session: str) -> None:
        size = self._context.viewport._asdict()
        self._devtools.send("Emulation.setDeviceMetricsOverride", session, **size, deviceScaleFactor=1, mobile=False)

    def switch(self, tab: Tab) -> None:
        self.current = tab
        self._context.journal.view_moved = True
        self._devtools.send("Page.bringToFront", tab.session)

    def forget_all(self) -> list[Tab]:
        forgotten, self.open, self.current = self.open, [], None
        self._by_session.clear()
        return forgotten

    def _attached(self, event: Json, parent_session: str | None) -> None:
        target, session = event["targetInfo"], event["sessionId"]
        tab = self._by_session.get(parent_session or "") if target["type"] in ("iframe", "worker") else None
        is_ours = self.browser_context in (None, target.get("browserContextId"))
        is_hidden = target.get("browserContextId") in self._devtools.hidden_contexts
        if is_hidden or target["targetId"] in self._devtools.hidden_pages:
            self._devtools.send("Runtime.runIfWaitingForDebugger", session)
            return
        if self._guest and not (tab or self._is_new_tab_of_guest(self._guest, event)):
            self._guest.let_go(session, parent_session)
            return
        if target["type"] in WORKERS:
            self.workers.add(session)
            if not tab and self._context.tape:
                self._devtools.send("Network.enable", session, maxTotalBufferSize=0, maxResourceBufferSize=0)
        elif not parent_session and is_ours and not target["url"].startswith("devtools:"):
            tab = self._add_tab(target, session)
        if tab:
            self._by_session[session] = tab
            self._prepare(session, target["type"])
            if target["type"] == "iframe":
                _moved_to_own_process(tab, target, session)
        self._devtools.send("Runtime.runIfWaitingForDebugger", session)

    def _is_new_tab_of_guest(self, guest: Guest, event: Json) -> bool:
        is_known = any(tab.id == event["targetInfo"]["targetId"] for tab in self.open)
        return not is_known and guest.claims(event["targetInfo"], is_new=event["waitingForDebugger"])

    def _add_tab(self, target: Json, session: str) -> Tab:
        tab = Tab(self._devtools, self._context, target, session)
        if self.current:
            tab.opener = next((other for other in self.open if other.id == target.get("openerId")), self.current)
            tab.opener.expecting_until = 0
            tab.expect_more()
            self._context.journal.add(events.TabOpened())
        self.open.append(tab)
        self.switch(tab)
        return tab

    def _prepare(self, session: str, kind: str) -> None:
        def send(method: str, **params: object) -> None:
            self._devtools.send(method, session, **params)

        tape = self._context.tape
        send("Network.enable", maxTotalBufferSize=0, maxResourceBufferSize=0)
        if tape:
            # What comes from a cache never passes the tape.
            send("Network.setCacheDisabled", cacheDisabled=True)
            send("Network.setBypassServiceWorker", bypass=True)
        if self._guest:
            self._guest.guard(session, kind)
        if kind not in ("page", "iframe"):
            return
        self.on_attach(session)
        send("Page.enable")
        send("Runtime.enable")
        add_script = "Page.addScriptToEvaluateOnNewDocument"
        send(add_script, source=scripts.toolkit(), worldName=scripts.WORLD)
        send("Runtime.addBinding", name=DOWNLOAD_BINDING, executionContextName=scripts.WORLD)
        links = scripts.in_page_world("download_links", DOWNLOAD_BINDING, LONGEST_LOCAL_ADDRESS)
        send(add_script, source=links, worldName=scripts.WORLD)
        send(add_script, source=scripts.in_page_world("timers"))
        if pins := tape and tape.pins():
            send(add_script, source=scripts.in_page_world("pins", pins.clock_offset_ms, pins.seed))
            send("Emulation.setTimezoneOverride", timezoneId=pins.timezone or "")
        if tape and not tape.predates_sockets:
            send("Runtime.addBinding", name=scripts.SOCKET_BINDING)
            send(add_script, source=scripts.in_page_world("sockets", tape.plays_sockets))
        rules = tape.earliest_rules if tape else CURRENT_RULES
        if rules.handles_file_dialogs:
            send(add_script, source=scripts.in_page_world("pickers"))
        if rules.has_clipboard:
            send(add_script, source=scripts.in_page_world("clipboard_api"))
        send("Page.setInterceptFileChooserDialog", enabled=True)
        # With no filter: Chrome also holds a service worker that a filter leaves out, and nothing would let it go.
        send("Target.setAutoAttach", **AUTO_ATTACH)
        if kind == "page":
            self._set_size(session)
            send("Emulation.setFocusEmulationEnabled", enabled=True)

    def _detached(self, event: Json, _: str | None) -> None:
        self.workers.discard(event["sessionId"])
        tab = self._by_session.pop(event["sessionId"], None)
        if not tab or tab.session != event["sessionId"]:
            return
        self.open.remove(tab)
        if tab.dialog and tab.dialog.session == tab.session:
            self._dialog_closed(tab, event, tab.session)
        if tab is self.current:
            self.current = None
            if self.open:
                self.switch(tab.opener if tab.opener and tab.opener in self.open else self.open[-1])
            self._context.journal.add(events.TabClosed(bool(self.open)))

    def _dialog_opened(self, tab: Tab, event: Json, session: str) -> None:
        message = self._context.secrets.redact(event["message"])
        dialog = Dialog(event["type"], message, event["url"], session, event.get("defaultPrompt", ""))
        # Tabs of one site share a thread, so a dialog in one can stop them all.
        for other in self.open:
            other.dialog = dialog
        self._context.journal.page_reacted = True
        self.current = tab

    def _dialog_closed(self, _tab: Tab, _event: Json, _session: str) -> None:
        for tab in self.open:
            tab.dialog, tab.expecting_until = None, 0


def _frame(tab: Tab, frame_id: str, parent_id: str | None, session: str) -> Frame:
    frame = tab.frames.setdefault(frame_id, Frame(frame_id, tab, session))
    frame.parent = tab.frames.get(parent_id or "", frame.parent)
    return frame


def _drop_children(frame: Frame) -> None:
    for child in [other for other in frame.tab.frames.values() if other.parent is frame]:
        _drop_children(child)
        del frame.tab.frames[child.id]


def _moved_to_own_process(tab: Tab, target: Json, session: str) -> None:
    """Chrome does not hold a sandboxed srcdoc for us, so its document and inner frames may arrive unannounced."""
    frame = _frame(tab, target["targetId"], target.get("parentFrameId"), session)
    _start_document(frame, session, target["url"] or frame.url)

    def add_inner_frames(tree: Json) -> None:
        for branch in tree.get("childFrames", ()):
            if (found := branch["frame"])["id"] not in tab.frames:
                _frame(tab, found["id"], found["parentId"], session).url = found["url"] or "about:blank"
            add_inner_frames(branch)

    def listed(reply: Future[Json]) -> None:
        if not reply.exception():
            add_inner_frames(reply.result()["frameTree"])

    tab.devtools.send("Page.getFrameTree", session).add_done_callback(listed)


def _start_document(frame: Frame, session: str, url: str) -> None:
    _drop_children(frame)
    frame.session = session
    frame.start_document(url)
    frame.tab.last_traffic = time.monotonic()


def _frame_attached(tab: Tab, event: Json, session: str) -> None:
    _frame(tab, event["frameId"], event["parentFrameId"], session)
    tab.loaders_with_frames.add(tab.loader)


def _frame_navigated(tab: Tab, event: Json, session: str) -> None:
    found = event["frame"]
    frame = _frame(tab, found["id"], found.get("parentId"), session)
    _start_document(frame, session, found.get("unreachableUrl") or found["url"] + found.get("urlFragment", ""))
    for request_id, request in list(tab.requests.items()):
        if request.loader != found["loaderId"] and (frame is tab.main or request.frame == frame.id):
            tab.requests.pop(request_id, None)
    if frame is tab.main:
        tab.loader, tab.is_error_page = found["loaderId"], "unreachableUrl" in found
        tab.restless, tab.file_chooser, tab.expecting_until, tab.typed_secrets = None, None, 0, {}
        tab.stopped_navigation, tab.context.journal.view_moved = None, True
        tab.was_acted_on, tab.own_calls = False, Counter()
    if event.get("type") == "BackForwardCacheRestore" and tab.loader in tab.loaders_with_frames:
        # A page that comes back from the cache does not announce its frames again.
        tab.expect_more()
        tab.devtools.send("Page.reload", session)


def _frame_detached(tab: Tab, event: Json, _: str) -> None:
    # "swap" means that the frame lives on in another process.
    if event.get("reason") != "swap" and (frame := tab.frames.get(event["frameId"])) and frame is not tab.main:
        _drop_children(frame)
        del tab.frames[frame.id]


def _moved_within_document(tab: Tab, event: Json, _: str) -> None:
    if frame := tab.frames.get(event["frameId"]):
        frame.url, tab.expecting_until = event["url"], 0


def _navigation_requested(tab: Tab, event: Json, _: str) -> None:
    if event["url"].startswith("http"):
        tab.expect_more()
    elif event["url"].startswith(LOCAL_DOCUMENTS) and (frame := tab.frames.get(event["frameId"])) and frame.parent:
        frame.expecting_until = time.monotonic() + EXPECT_SECONDS


def _frame_stopped_loading(tab: Tab, event: Json, _: str) -> None:
    if frame := tab.frames.get(event["frameId"]):
        frame.expecting_until = 0


def _world_created(tab: Tab, event: Json, session: str) -> None:
    world = event["context"]
    frame = tab.frames.get(world["auxData"]["frameId"]) if world["name"] == scripts.WORLD else None
    # A world's number means something only in its own process, which the frame may have left by now.
    if frame and frame.session == session:
        frame.world = world["id"]


def _world_destroyed(tab: Tab, event: Json, session: str) -> None:
    for frame in tab.frames.values():
        if frame.session == session and event.get("executionContextId") in (None, frame.world):
            frame.world = None


def _script_failed(tab: Tab, event: Json, _: str) -> None:
    details = event["exceptionDetails"]
    text = details.get("exception", {}).get("description", details["text"])
    tab.context.journal.console_error(text)


def _console_called(tab: Tab, event: Json, _: str) -> None:
    if event["type"] in ("error", "assert"):
        text = " ".join(str(value.get("value", value.get("description", ""))) for value in event["args"])
        tab.context.journal.console_error(text)


def _file_chooser_opened(tab: Tab, event: Json, _: str) -> None:
    is_heeded = "backendNodeId" in event or tab.context.rules.handles_file_dialogs
    if is_heeded and (frame := tab.frames.get(event["frameId"])):
        tab.file_chooser = (frame, event.get("backendNodeId"))
    tab.context.journal.add(events.FileRequested())


def _crashed(tab: Tab, _: Json, session: str) -> None:
    if session == tab.session:
        tab.lost = "The tab crashed"
    for frame in tab.frames.values():
        if frame.session == session:
            frame.hung, frame.busy_since = True, None
