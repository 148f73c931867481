"""Following code as it runs: which statement did what, to which element, and what came of it."""

import ast
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from browser_agent.browser import events
from browser_agent.browser.cdp.tab import DialogOpen, PageChanged
from browser_agent.browser.dom.element import Element
from browser_agent.browser.dom.geometry import call_each, views
from browser_agent.browser.journal import Journal
from browser_agent.browser.page.settling import settle
from browser_agent.browser.session import Browser
from browser_agent.browser.verbs.targets import Target
from browser_agent.browser.witness import Asked, Witness
from browser_agent.data.table import Table
from browser_agent.errors import ActionFailed, StepTimedOut
from browser_agent.execution.executor import Gate, Outcome
from browser_agent.routines import trouble
from browser_agent.routines.deeds import ENTER_KEYS, Aim, Deed, Statement, Submission, Trouble
from browser_agent.routines.glance import Glance, address_only, take_glance
from browser_agent.routines.learning.targets import Namer
from browser_agent.routines.points import in_pixels
from browser_agent.routines.requests import Requests
from browser_agent.routines.vocabulary import ALL_VERBS

ACTING_METHODS = {"Alert.accept", "Alert.dismiss", "WebElement.click", "WebElement.clear", "WebElement.send_keys"}
SUBMITTING = {
    "click",
    "doubleclick",
    "press",
    "press_mouse_on",
    "release_mouse_over",
    "Alert.accept",
    "WebElement.click",
    "WebElement.send_keys",
}
GLANCE_HOLDS_SECONDS = 0.02


class Watch(Witness):
    def __init__(
        self,
        browser: Browser,
        namer: Namer | None = None,
        ignored: list[str] | None = None,
        stops_at_trouble: bool = False,
    ) -> None:
        """With a `namer` it gathers all that learning needs."""
        self._browser, self.namer = browser, namer
        self.requests = Requests(browser, ignored or [])
        self.opening = Statement(ast.Pass())
        self.statements = [self.opening]
        self.stops_at_trouble = stops_at_trouble
        self.missed_something = False
        """Whether a person has had the browser."""
        self.shortfalls: list[str] = []
        """Sentences on tables that may not have been read whole."""
        self.trouble: tuple[Trouble, Statement] | None = None
        """The first that has not been excused, if it stops at trouble."""
        self.before_acting: Callable[[Deed], None] = lambda _: None
        """May raise to prevent the action."""
        self._acting: Deed | None = None
        self._unconcluded: tuple[Deed, Statement, int] | None = None
        self._latest: tuple[float, Glance] = (0, Glance())
        self._complaints: set[str] = set()
        self._typed: set[str] = set()
        self._found_before = 0

    @property
    def deeds(self) -> list[Deed]:
        return [deed for statement in self.statements for deed in statement.deeds]

    def follow(self, code: str, execute: Callable[[Gate], Outcome], gate: Gate = lambda _: True) -> Outcome:
        """Run the code, and note each statement that the gate lets through."""
        nodes: list[ast.stmt] = []
        first = len(self.statements)

        def enter(position: int) -> bool:
            if len(self.statements) > first:
                self._note_what_was_found()
            if not gate(position):
                return False
            nodes[:] = nodes or ast.parse(code).body
            self.statements.append(Statement(in_pixels(nodes[position], self._browser.context.units)))
            self._found_before = len(self._browser.context.journal.found)
            return True

        outcome = execute(enter)
        if len(self.statements) > first:
            self._note_what_was_found()
            self.statements[-1].failed = bool(outcome.error)
        return outcome

    def step_ended(self, journal: Journal) -> None:
        """The page has been observed, so it has settled."""
        with suppress(ActionFailed, StepTimedOut):
            was_open = self._unconcluded is not None
            self.conclude(journal)
            if self.namer:
                self.statements[-1].seen_after = self._latest[1] if was_open else take_glance(self._browser, True)

    def conclude(self, journal: Journal | None = None) -> None:
        """Wait for what the last action set going, and judge it."""
        if not self._unconcluded or self._acting:
            return
        (deed, statement, events_before), self._unconcluded = self._unconcluded, None
        browser = self._browser
        try:
            if browser.unsettled_action:
                settle(browser)
            if self.stops_at_trouble and deed.may_submit:
                self.requests.wait_for_answers(deed.before.url)
            deed.after = self._glance(deed.may_submit)
        finally:
            deed.requests = self.requests.take(deed.before.url, deed.after.url)
            caused = (journal or browser.context.journal).events[events_before:]
            deed.downloaded = any(isinstance(event, events.Downloaded) for event in caused)
            failed = [event.name for event in caused if isinstance(event, events.DownloadFailed)]
            deed.trouble = self._judge(deed)
            if failed and not deed.trouble:
                deed.trouble = Trouble("server error", f"the download of {failed[0]} fail.")
            self._note(deed.trouble, statement)

    def judge_the_rest(self) -> None:
        """Requests that no action was waiting for."""
        self.conclude()
        url = address_only(self._browser).url
        self._note(self._trouble_among(self.requests.take(url, url), False), self.statements[-1])

    def page_needed(self) -> None:
        self.conclude()
        if self.trouble:
            raise ActionFailed(str(self.trouble[0]))

    @contextmanager
    def calling(self, name: str, arguments: dict[str, Any]) -> Iterator[None]:
        statement, verb = self.statements[-1], ALL_VERBS.get(name)
        if self._acting or (verb.only_looks if verb else name not in ACTING_METHODS):
            if not self._acting:
                statement.reads |= name != "save_file"
                statement.saves |= name == "save_file"
                self._begin_reading()
            yield
            return
        text = str(arguments.get("text", ""))
        may_submit = name in SUBMITTING or text.endswith(tuple(ENTER_KEYS))
        self._browser.context.is_reading = False
        self.judge_the_rest()
        self.page_needed()
        deed = self._acting = Deed(name, arguments, self._glance(may_submit), may_submit)
        events_before = len(self._browser.context.journal.events)
        self._typed.add(text)
        try:
            if not any(isinstance(value, Target) for value in arguments.values()):
                deed.submission = self._submission(None) if may_submit else Submission()
                self.before_acting(deed)
            yield
            deed.worked = True
        finally:
            self._acting, self._latest = None, (0, Glance())
            statement.deeds.append(deed)
            self._unconcluded = deed, statement, events_before

    def aimed(self, target: Target, found: Element | tuple[float, float]) -> None:
        if not (deed := self._acting):
            return
        parameter = next(name for name, value in deed.arguments.items() if value is target)
        aim = self.namer.aim(target, found) if self.namer else Aim(target.given)
        if not (isinstance(found, Element) or self._browser.context.units.are_pixels):
            aim.given = found
        if isinstance(found, Element):
            aim.role, aim.name = found.role, found.name
            if deed.may_submit:
                submission = self._submission(found)
                deed.submission = (
                    replace(submission, submits=bool(submission.form)) if deed.verb == "write" else submission
                )
        deed.aims[parameter] = aim
        self.before_acting(deed)

    def focused(self, field: Element) -> None:
        if self.namer and self._acting:
            self._acting.focused = self.namer.empty_field(field)

    def numbered(self, number: int, element: Element) -> None:
        if self.namer:
            self.namer.number(number, element)

    def read_words_of(self, predicate: Any, element: Element) -> None:
        if self.namer:
            self.namer.note_read(predicate, element)

    def read_rows(self, table: Table) -> None:
        if table.rows:
            self.statements[-1].headers.append(table.columns if table.has_header else [])
        if table.shortfall:
            self.shortfalls.append(table.shortfall)

    def chose(self, option: str) -> None:
        if self._acting:
            self._acting.chosen = option

    def requested(self, asked: Asked) -> None:
        self.requests.add(asked)

    def _begin_reading(self) -> None:
        context = self._browser.context
        if context.is_exact and not context.is_reading and self._browser.in_use:
            context.is_reading = True
            settle(self._browser)

    def _note_what_was_found(self) -> None:
        self.statements[-1].found = self._browser.context.journal.found[self._found_before :]

    def _note(self, found: Trouble | None, statement: Statement) -> None:
        if found and self.stops_at_trouble and not self.trouble:
            self.trouble = found, statement

    def _glance(self, may_submit: bool) -> Glance:
        taken, glance = self._latest
        if time.monotonic() - taken < GLANCE_HOLDS_SECONDS:
            return glance
        if not (may_submit or self.namer):
            return address_only(self._browser)
        glance = take_glance(self._browser, in_detail=self.namer is not None)
        self._latest = time.monotonic(), glance
        return glance

    def _submission(self, element: Element | None) -> Submission:
        if self._browser.in_use and not self._browser.tab.dialog:
            with suppress(PageChanged, DialogOpen):
                if element:
                    return Submission(**element.call("submission"))
                for _, found in call_each(views(self._browser.tab)[::-1], "submission", None):
                    if found:
                        return Submission(**found)
        return Submission()

    def _judge(self, deed: Deed) -> Trouble | None:
        found = self._trouble_among(deed.requests, deed.may_submit)
        refusal = trouble.of_form(deed, self._complaints, self._typed) if deed.may_submit else None
        if refusal:
            self._complaints |= {message.text for message in deed.after.messages if message not in deed.before.messages}
        return found if found and (found.kind == "server error" or not refusal) else refusal

    def _trouble_among(self, requests: list[Asked], may_be_refused: bool) -> Trouble | None:
        learning = self.namer.templates if self.namer and not self.stops_at_trouble else None
        return self.requests.trouble_among(requests, may_be_refused, learning)
