"""One tab and its frames: their state as events report it, and commands that give up when the tab cannot answer."""

import itertools
import time
from collections import Counter
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from browser_agent.browser import scripts
from browser_agent.browser.cdp.devtools import BrowserLost, CommandFailed, DevTools, Json
from browser_agent.browser.context import RunContext
from browser_agent.browser.witness import Asked
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed

EXPECT_SECONDS = 1.5
# The least that a silent page is given. Within a step it has all of the step's time.
HUNG_AFTER_SECONDS = 20
# A frame of another site is passed over for as long as it is silent, so that an advert cannot hold up the page.
FRAME_HUNG_AFTER_SECONDS = 3
# Left of the step's time when a page that does not answer is given up.
GIVE_UP_MARGIN_SECONDS = 0.3
# Fields of the page scripts' results that name a kind of thing, and hold none of the page's words.
OUR_FIELDS = frozenset(
    {"role", "shownRole", "tag", "type", "way", "problem", "contentType", "tone", "kinds", "purpose", "library"}
)
# Redaction would garble these. Whoever turns one into text redacts that.
ENCODED_RESULTS = frozenset({"contentType", "documentBytes", "mainHtml"})
OWN_ID = "function () { return agent.idOf(this) }"

Value = TypeVar("Value")
_document_numbers = itertools.count(1)


class PageChanged(ActionFailed):
    """The document or element went away while it was being used."""


class DialogOpen(ActionFailed):
    """A JavaScript dialog has stopped the page."""


@dataclass
class Dialog:
    kind: str
    message: str
    url: str
    session: str
    prompt_text: str = ""

    def __str__(self) -> str:
        message = self.message or ("Leave this page?" if self.kind == "beforeunload" else "")
        answers = "Alert().accept()" if self.kind == "alert" else "Alert().accept() or Alert().dismiss()"
        typing = ", after write(text, into=Alert()) if you wish" if self.kind == "prompt" else ""
        return f'A JavaScript {self.kind} dialog is open: "{one_line(message, 1000)}". Answer with {answers}{typing}.'


@dataclass
class PendingRequest:
    url: str
    loader: str
    frame: str
    is_navigation: bool
    started: float = field(default_factory=time.monotonic)
    idle_since: float | None = None
    """Set for a response whose end Chrome reports only if the page reads it."""
    exchange: Asked | None = None
    brings_file: bool = False
    """Whether its response is one that a script would offer as a download."""
    is_unprompted: bool = False
    """Whether a script made it before anything was done on its page."""
    likeness: int = 0
    """The same for a script's requests that differ only in their numbers."""
    is_habit: bool = False
    """Whether the page kept making the like of it, or kept one open, before anything was done there."""
    received: int = 0
    last_news: float = field(default_factory=time.monotonic)
    is_given_up: bool = False
    """Whether the user has been told that it did not end."""

    @property
    def navigation(self) -> str | None:
        return self.loader if self.is_navigation else None


@dataclass
class ShownPdf:
    url: str
    name: str
    is_for_form: bool = False
    size: int | None = None
    path: Path | None = None
    """Its copy among the downloads."""


@dataclass(eq=False)
class Frame:
    id: str
    tab: "Tab"
    session: str
    parent: "Frame | None" = None
    url: str = "about:blank"
    world: int | None = None
    document: int = field(default_factory=lambda: next(_document_numbers))
    """Changes with each document that the frame loads."""
    began: float = field(default_factory=time.monotonic)
    """When that document came."""
    hung: bool = False
    busy_since: float | None = None
    """Set if it is hung only until it has answered a command."""
    expecting_until: float = 0.0
    """Set while a document that needs no request is on its way."""
    messages_known: int = 0
    """The highest number that an observation has had from js/passing.js."""
    _owner: int | None = None

    def start_document(self, url: str) -> None:
        self.url, self.world, self.document, self.hung = url, None, next(_document_numbers), False
        self.messages_known, self.expecting_until, self.busy_since, self.began = 0, 0, None, time.monotonic()

    @property
    def origin(self) -> str:
        """An address on the host that this frame belongs to. A frame written by its parent has none of its own."""
        return self.parent.origin if self.parent and self.url.startswith("about:") else self.url

    def call(self, function: str, *arguments: Any) -> Any:
        """Call one of our page scripts. What comes back is page content, so secrets are taken out of it here."""
        value = self.call_unredacted(function, *arguments)
        return value if function in ENCODED_RESULTS else self.tab.context.secrets.redact_fields(value, OUR_FIELDS)

    def call_unredacted(self, function: str, *arguments: Any) -> Any:
        return self._invoke(function, arguments, by_value=True).get("value")

    def call_each(self, function: str, ids: list[int]) -> list[Any]:
        """For many elements in one round trip, with None for those that are gone. For answers that hold no words."""
        each = "(name, ids) => ids.map((id) => { try { return agent[name](id) } catch { return null } })"
        return list(self._run(each, [{"value": function}, {"value": ids}], by_value=True)["value"])

    def call_in(self, module: str, function: str, *arguments: Any, on: str | None = None) -> Any:
        """Call a script that is too seldom needed to be in every page. `on` is the handle of a first argument."""
        values: list[Json] = [*([{"objectId": on}] if on else []), *({"value": value} for value in arguments)]
        return self._run(f"{scripts.link(module)}.{function}", values, by_value=True).get("value")

    def handle_from(self, module: str, function: str) -> str:
        return str(self._run(f"{scripts.link(module)}.{function}", [], by_value=False)["objectId"])

    def handle_of_node(self, backend_node: int) -> str:
        node = self.send("DOM.resolveNode", backendNodeId=backend_node, executionContextId=self._world())
        return str(node["object"]["objectId"])

    def handle_of(self, element_id: int) -> str:
        return str(self._invoke("byId", (element_id,), by_value=False)["objectId"])

    def adopt(self, backend_node: int) -> int:
        """Our id for a node that DevTools has named."""
        reply = self.send(
            "Runtime.callFunctionOn", functionDeclaration=OWN_ID, objectId=self.handle_of_node(backend_node)
        )
        return int(reply["result"]["value"])

    @property
    def owner(self) -> int:
        """The id of this frame's <iframe> element in its parent."""
        assert self.parent
        if self._owner is None:
            self._owner = self.parent.adopt(self.parent.send("DOM.getFrameOwner", frameId=self.id)["backendNodeId"])
        return self._owner

    def owners_of(self, children: list["Frame"]) -> dict["Frame", int]:
        """`owner` for each that is still there. They are asked for together, since a page can have hundreds."""
        if unknown := [child for child in children if child._owner is None]:
            world = self._world()
            nodes = self._send_each("DOM.getFrameOwner", {child: {"frameId": child.id} for child in unknown})
            asked = {c: {"backendNodeId": n["backendNodeId"], "executionContextId": world} for c, n in nodes.items()}
            objects = self._send_each("DOM.resolveNode", asked)
            asked = {
                c: {"objectId": o["object"]["objectId"], "functionDeclaration": OWN_ID} for c, o in objects.items()
            }
            for child, reply in self._send_each("Runtime.callFunctionOn", asked).items():
                child._owner = reply["result"].get("value")
        return {child: child._owner for child in children if child._owner is not None}

    def _send_each(self, method: str, asked: dict["Frame", Json]) -> dict["Frame", Json]:
        commands = {key: self.tab.devtools.send(method, self.session, **params) for key, params in asked.items()}
        replies = {}
        for key, command in commands.items():
            with suppress(CommandFailed):
                replies[key] = self.tab.wait(command, self)
        return replies

    def pass_over_until(self, reply: Future[Any]) -> None:
        def answered(_: Future[Any]) -> None:
            if self.busy_since == since:
                self.hung, self.busy_since = False, None

        self.hung = True
        if self.tab.context.rules.finds_everything:
            self.busy_since = since = time.monotonic()
            reply.add_done_callback(answered)

    def send(self, method: str, **params: Any) -> Json:
        return self.reply_to(self.tab.devtools.send(method, self.session, **params))

    def reply_to(self, command: Future[Json]) -> Json:
        try:
            return self.tab.wait(command, self)
        except CommandFailed as error:
            raise PageChanged(f"The page changed meanwhile ({error}). Look at it again.") from error

    def _world(self) -> int:
        if self.world is None:
            world = self.send("Page.createIsolatedWorld", frameId=self.id, worldName=scripts.WORLD)[
                "executionContextId"
            ]
            self.send("Runtime.evaluate", expression=scripts.toolkit(), contextId=world)
            return int(world)
        return self.world

    def _invoke(self, function: str, arguments: tuple[Any, ...], by_value: bool) -> Json:
        values: list[Json] = [{"value": value} for value in (function, list(arguments), vars(self.tab.context.rules))]
        return self._run("(name, values, rules) => agent.follow(rules) ?? agent[name](...values)", values, by_value)

    def _run(self, declaration: str, arguments: list[Json], by_value: bool) -> Json:
        reply = self.send(
            "Runtime.callFunctionOn",
            functionDeclaration=declaration,
            executionContextId=self._world(),
            arguments=arguments,
            returnByValue=by_value,
            awaitPromise=True,
        )
        if failure := reply.get("exceptionDetails"):
            problem = failure.get("exception", {}).get("description", failure["text"]).partition("\n")[0]
            if "element is gone" in problem or "agent is not defined" in problem:
                raise PageChanged("The element is no longer on the page. Look at the page again.")
            raise ActionFailed(problem.removeprefix("Error: "))
        return dict(reply["result"])


class Tab:
    def __init__(self, devtools: DevTools, context: RunContext, target: Json, session: str) -> None:
        self.devtools, self.context, self.session = devtools, context, session
        self.id: str = target["targetId"]
        self.opener: Tab | None = None
        self.main = Frame(self.id, self, session)
        self.frames = {self.id: self.main}
        self.loader = ""
        self.loaders_with_frames: set[str] = set()
        self.is_error_page = False
        self.dialog: Dialog | None = None
        self.file_chooser: tuple[Frame, int | None] | None = None
        """With the node of its field, if it has one."""
        self.pdfs: dict[str, ShownPdf] = {}
        """The latest that each frame was sent, by its id."""
        self.requests: dict[str, PendingRequest] = {}
        self.was_acted_on = False
        self.own_calls: Counter[int] = Counter()
        """The likenesses of the requests that this document's scripts made before it was acted on."""
        self.stopped_navigation: PendingRequest | None = None
        """One from this page that the site did not answer in time. It may have been a slow export."""
        self.last_traffic = 0.0
        self.typed_secrets: dict[str, str] = {}
        """What was typed key by key into this page, with its placeholder."""
        self.last_sent = 0.0
        """When the page last posted anything."""
        self.expecting_until = 0.0
        self.restless: set[str] | None = None
        """Once this document has failed to settle: the addresses that it keeps requesting."""
        self.lost: str | None = None

    @property
    def url(self) -> str:
        return self.main.url

    @property
    def title(self) -> str:
        """Asked of the browser, which answers even while a dialog has stopped the page."""
        reply = self.context.clock.wait(self.devtools.send("Target.getTargetInfo", targetId=self.id))
        return self.context.secrets.redact(str(reply["targetInfo"]["title"]))

    @property
    def navigation(self) -> PendingRequest | None:
        """The request for a page that has yet to replace the present one."""
        return next((r for r in list(self.requests.values()) if r.is_navigation and r.loader != self.loader), None)

    def send(self, method: str, **params: Any) -> Json:
        return self.main.send(method, **params)

    def wait(self, reply: Future[Value], frame: Frame | None = None) -> Value:
        """Wait for a reply that the page's own thread has to give."""
        clock = self.context.clock
        silent_since = clock.elapsed
        frame_patience = clock.stretched(FRAME_HUNG_AFTER_SECONDS)
        in_own_process = frame is not None and frame.session != self.session

        def give_up_if_hopeless() -> None:
            nonlocal silent_since
            self.check_usable()
            has_time = clock.is_in_step and clock.step_seconds_left > GIVE_UP_MARGIN_SECONDS
            if self.navigation:
                # Chrome holds commands back until the new page arrives.
                silent_since = clock.elapsed
                self.abandon_navigation_if_late()
            elif frame and in_own_process and clock.elapsed - silent_since > frame_patience:
                frame.pass_over_until(reply)
                raise PageChanged(f"The frame at {frame.url} does not respond.")
            elif clock.elapsed - silent_since > HUNG_AFTER_SECONDS and not has_time:
                self.lost = "The page stopped responding"
                self.check_usable()

        return clock.wait(reply, give_up_if_hopeless)

    def expect_more(self) -> None:
        """A navigation or a window has been asked for, and its own events may take a moment to arrive."""
        self.expecting_until = time.monotonic() + EXPECT_SECONDS

    def check_usable(self) -> None:
        if self.lost:
            raise BrowserLost(self.lost)
        if self.dialog:
            raise DialogOpen(str(self.dialog))

    def abandon_navigation_if_late(self, margin: float = GIVE_UP_MARGIN_SECONDS) -> None:
        if (request := self.navigation) and self.context.clock.step_seconds_left < margin:
            if request.exchange:
                request.exchange.failure = "no answer in time"
            self.stopped_navigation = request if self.opener or self.url != "about:blank" else None
            self.stop_loading()
            waited = time.monotonic() - request.started
            raise ActionFailed(
                f"{request.url} did not answer in {waited:.0f} s, so loading was stopped. Try another page."
            )

    def note_action(self) -> None:
        if not self.was_acted_on:  # A call that is still open counts as a repeated one.
            self.own_calls.update(request.likeness for request in list(self.requests.values()))
        self.was_acted_on = True

    def stop_loading(self) -> None:
        self.devtools.send("Page.stopLoading", self.session)
        self.requests.clear()
