"""What is sent to the model. A step shrinks soon and then stays as it is, so that a prompt cache can hold it."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from browser_agent.browser.journal import PICTURES_AT_ONCE
from browser_agent.browser.page.observing import Observation
from browser_agent.core.images import Picture
from browser_agent.core.text import one_line, shorten
from browser_agent.storage.conversations import Turn


@dataclass(frozen=True)
class CachePoint:
    """All that comes before will be sent again."""


@dataclass(frozen=True)
class Layout:
    pins_task: bool = False
    """Whether the task is in the system message."""
    output_limit: int | None = None
    """Set if only the last message is sure to be read. That then has the task's pictures too."""


Part = str | Picture | CachePoint
Message = tuple[Literal["system", "user", "assistant"], list[Part]]

PINNED_TASK = "Now do the task that the system message sets. It begins: {}"
SCREENSHOTS = 2
FINAL_AGE = 2
# A request hits the cache only at its own points, and the last one's may lie two steps back. With the task's, four.
CACHE_POINTS = 3
RECENT_OUTPUT_LIMIT, OLD_OUTPUT_LIMIT, OLD_NOTES_LIMIT, REPLY_LIMIT = 4000, 600, 500, 4000
# Steps are dropped this many at a time, so that the start of the history changes seldom.
STEPS_PER_BLOCK = 20
EARLIER_TURNS_LIMIT, EARLIER_TASK_LIMIT, EARLIER_OUTCOME_LIMIT = 12_000, 2000, 3000


def untrusted(text: str) -> str:
    """Outside text, which cannot close the tags around it."""
    return f"<untrusted>\n{re.sub(r'<(?=[ /]*untrusted)', '‹', text, flags=re.IGNORECASE)}\n</untrusted>"


@dataclass
class Entry:
    """One reply and what came of it."""

    reply: str = ""
    output: str = ""
    error: str | None = None
    notes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    """From us or from the user, not from the page."""
    page: Observation | None = None
    screenshot: Picture | None = None
    pictures: list[Picture] = field(default_factory=list)
    rewritten: str | None = None
    """What a step callback put in place of the observation."""
    is_text_unchanged: bool = False

    def describe(self, age: int = 0) -> str:
        if self.rewritten is not None:
            return self.rewritten if age == 0 else shorten(self.rewritten, OLD_OUTPUT_LIMIT)
        outside = "\n".join(self.lines(age))
        silence = "The code ran, and its pictures follow." if self.pictures else "The code ran and printed nothing."
        return "\n".join([untrusted(outside) if outside else silence, *self.advice])

    def lines(self, age: int = 0) -> list[str]:
        """What came from outside. `age` is how many steps have followed."""
        lines = ["\n".join(self.notes) if age == 0 else shorten("\n".join(self.notes), OLD_NOTES_LIMIT)]
        if self.output:
            limit = (len(self.output), RECENT_OUTPUT_LIMIT, OLD_OUTPUT_LIMIT)[min(age, FINAL_AGE)]
            lines.append(f"Output:\n{shorten(self.output, limit)}")
        if self.error:
            lines.append(f"Error: {self.error}")
        if page := self.page:
            lines.append(f"URL: {one_line(page.url, 500 if age == 0 else 150)}\nTitle: {one_line(page.title, 150)}")
            if age == 0:
                lines += page.status
                # Beside a whole part of the page, the few lines in view are not worth sending again.
                is_needless = self.is_text_unchanged and page.text and len(self.output) > RECENT_OUTPUT_LIMIT
                in_view = {"Controls": page.controls, "Text": "(as before)" if is_needless else page.text}
                lines += [f"{name} in view:\n{text}" for name, text in in_view.items() if text]
        return list(filter(None, lines))


class Transcript:
    def __init__(self, system: str, earlier: list[Turn], task: str, pictures: list[Picture]) -> None:
        self._system, self._earlier, self.task, self._pictures = system, earlier, task, pictures
        self.opening: Entry | None = None
        self.entries: list[Entry] = []
        self.layout = Layout()
        self._dropped = 0
        self._is_lean = False

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        if len(self.entries) >= 2 * STEPS_PER_BLOCK:
            self._drop(STEPS_PER_BLOCK)
        self._let_go_of_old_pictures()

    def shrink(self) -> bool:
        """Send less from now on. False if there is nothing more to leave out."""
        before = self.messages()
        self._is_lean, self._earlier = True, []
        self._drop(len(self.entries) // 2)
        self._let_go_of_old_pictures()
        return self.messages() != before

    def messages(self, layout: Layout | None = None) -> list[Message]:
        layout = layout or self.layout
        is_cramped = layout.output_limit is not None
        system = f"{self._system}\n\n{self.task}" if layout.pins_task else self._system
        task = PINNED_TASK.format(_beginning(self.task)) if layout.pins_task else self.task
        first: list[Part] = [task, *([] if is_cramped else self._pictures), CachePoint()]
        if self.opening:
            first += _parts("The browser is open on this page:", self.opening, len(self.entries), layout)
        if self._dropped:
            first.append(f"(Your first {self._dropped} steps are left out.)")
        messages: list[Message] = [("system", [system]), *self._earlier_messages(), ("user", first)]
        settled = self._settled()
        for position, entry in enumerate(self.entries):
            reply: list[Part] = [shorten(entry.reply, REPLY_LIMIT)]
            if settled - CACHE_POINTS < position <= settled:
                reply.append(CachePoint())
            messages += [("assistant", reply), ("user", _parts("Observation:", entry, self._age(position), layout))]
        messages[-1][1].extend([*(self._pictures if is_cramped else []), *self._screenshots()])
        return messages

    def _age(self, position: int) -> int:
        return (len(self.entries) - 1 - position) * (2 if self._is_lean else 1)

    def _settled(self) -> int:
        """How many entries the next request will repeat as they stand."""
        # While new pictures keep coming, they push the older ones out.
        are_pictures_passing = any(entry.pictures for entry in self.entries[-2:])
        for position, entry in enumerate(self.entries[:-1]):
            will_shrink = entry.describe(self._age(position)) != entry.describe(FINAL_AGE)
            if will_shrink or (entry.pictures and are_pictures_passing):
                return position
        return len(self.entries) - 1

    def _screenshots(self) -> list[Picture]:
        """No cache can hold a screenshot, so the one before is sent only where words cannot tell what changed."""
        before, now = [Entry(), Entry(), *filter(None, [self.opening]), *self.entries][-2:]
        if before.screenshot and now.page and (now.page.drawn or not now.screenshot):
            earlier = replace(before.screenshot, label="Screenshot from before this step")
            return [earlier, *filter(None, [now.screenshot])]
        return [now.screenshot] if now.screenshot else []

    def digest(self) -> str:
        """The steps in brief, for later turns."""
        lines = [one_line(f"{entry.reply} → {entry.error or entry.output}", 400) for entry in self.entries[:-1]]
        return "\n".join(lines[-6:])

    def _earlier_messages(self) -> list[Message]:
        messages: list[Message] = []
        room = EARLIER_TURNS_LIMIT
        for age, turn in enumerate(reversed(self._earlier)):
            task = f"Earlier task: {shorten(turn.task, EARLIER_TASK_LIMIT)}"
            steps = f"My steps, in brief:\n{untrusted(turn.digest)}\n" if turn.digest and age < 2 else ""
            outcome = f"{steps}{shorten(turn.outcome, EARLIER_OUTCOME_LIMIT)}"
            if (room := room - len(task) - len(outcome)) < 0:
                left_out = f"({len(self._earlier) - age} earlier task(s) are left out.)"
                messages[0][1].insert(0, left_out)
                break
            messages[:0] = [("user", [task]), ("assistant", [outcome])]
        return messages

    def _drop(self, count: int) -> None:
        self._dropped += count
        del self.entries[:count]

    def _let_go_of_old_pictures(self) -> None:
        screenshots, others = (1, 1) if self._is_lean else (SCREENSHOTS, PICTURES_AT_ONCE)
        for age, entry in enumerate(reversed([*filter(None, [self.opening]), *self.entries])):
            if entry.screenshot and (screenshots := screenshots - 1) < 0:
                entry.screenshot = None
            entry.pictures = entry.pictures[-others:] if others else []
            others -= len(entry.pictures)
            if age and entry.page:
                entry.page = Observation(entry.page.url, entry.page.title)


def pictures_in(messages: list[Message]) -> list[Picture]:
    return [part for _, parts in messages for part in parts if isinstance(part, Picture)]


def text_in(messages: list[Message]) -> str:
    return "".join(part for _, parts in messages for part in parts if isinstance(part, str))


def _parts(heading: str, entry: Entry, age: int, layout: Layout) -> list[Part]:
    if age == 0 and layout.output_limit is not None:
        # What the code printed says more than the page's text, which the screenshot shows too.
        page = replace(entry.page, text="") if entry.page and entry.output else entry.page
        entry = replace(entry, output=shorten(entry.output, layout.output_limit), page=page)
    return [f"{heading}\n{entry.describe(age)}", *entry.pictures]


def _beginning(task: str) -> str:
    """In quotes, so that a line that ends in a colon does not seem to introduce the pictures after it."""
    first_line = task.partition("\n")[0]
    return f'"{one_line(first_line).removesuffix(":")}…"' if first_line.endswith(":") else one_line(first_line)
