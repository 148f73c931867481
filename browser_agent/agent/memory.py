"""What an agent carries from one run to the next: the earlier turns, their images, the page and its cookies."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from browser_agent.agent.job import Job
from browser_agent.agent.photos import Original, Photo
from browser_agent.browser.session import Browser
from browser_agent.core.images import Picture
from browser_agent.results import Result
from browser_agent.storage.conversations import Conversation, ConversationFile, SavedImage, Turn


class Memory:
    def __init__(self, browser: Browser) -> None:
        self._browser, settings = browser, browser.settings
        self._file = ConversationFile(settings.home, settings.session) if settings.session is not None else None
        self._conversation = Conversation()
        self._originals: dict[bytes, Original | None] = {}
        """Of the latest images, by the copy that the conversation has."""

    @property
    def turns(self) -> list[Turn]:
        return self._conversation.turns

    def photos_for(self, job: Job, own: list[Photo]) -> list[Photo]:
        """A task with none of its own is about those of an earlier turn."""
        if own:
            self._originals = {photo.shown.jpeg: photo.original for photo in own}
        if own or job.kind != "run":
            return own
        earlier = (Picture(base64.b64decode(image.jpeg_base64), image.label) for image in self._conversation.images)
        return [Photo(picture, self._originals.get(picture.jpeg)) for picture in earlier]

    @contextmanager
    def taking_turn(self) -> Iterator[str | None]:
        """Holds the saved conversation meanwhile. Gives its page, if the browser has to open that again."""
        browser, known, url = self._browser, self._conversation, None
        with self._file.taking_turn(browser.context.clock) if self._file else nullcontext(known) as conversation:
            if conversation.turns != known.turns or not browser.in_use:
                # Another process has moved the conversation on, or its browser has been closed.
                if known.turns and browser.in_use:
                    browser.reset()  # That process may have signed out.
                if not browser.was_used_directly:
                    url, cookies = conversation.page(browser.context.secrets)
                    browser.cookies_to_restore += [] if browser.is_users_own else cookies
                    browser.has_conversations_cookies = conversation.url is not None
                    browser.context.logins.restore(conversation.logins, browser.context.secrets)
            self._conversation = conversation
            yield None if browser.settings.no_browser else url

    def remember(self, job: Job, result: Result, digest: str, images: list[Picture]) -> None:
        browser, conversation = self._browser, self._conversation
        secrets, answer = browser.context.secrets, result.model_dump(mode="json")["answer"]
        outcome = (
            f"```python\nfinal_answer({answer!r})\n```" if result.status == "done" else f"Unfinished: {result.error}"
        )
        task = f"Check the claim: {'; '.join([job.task, *job.facts])}" if job.kind == "verify" else job.task
        conversation.turns.append(
            Turn(task=secrets.redact(task), digest=digest, outcome=outcome, run_dir=result.run_dir)
        )
        if images:
            conversation.images = [
                SavedImage(label=f"{image.label}, from earlier", jpeg_base64=base64.b64encode(image.jpeg).decode())
                for image in images
            ]
        running = browser.running if browser.in_use else None
        if running and (tab := running.tabs.current):
            conversation.logins |= browser.context.logins.storable
            if browser.is_users_own:
                conversation.keep_address(tab.url, secrets)
            elif (cookies := running.cookies()) is not None:
                conversation.keep_page(tab.url, cookies, secrets)
        if self._file:
            self._file.save(conversation)

    def forget(self) -> None:
        self._conversation, self._originals = Conversation(), {}
