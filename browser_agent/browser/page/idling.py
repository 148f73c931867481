"""What a page does by itself while the model thinks. A replay has no such wait, so it has to be told."""

from contextlib import suppress

from browser_agent.browser.dom.geometry import call_each, views
from browser_agent.browser.page.observing import WHOLE_TEXT_LIMIT
from browser_agent.browser.session import Browser
from browser_agent.core.text import without_self_changing
from browser_agent.errors import ActionFailed, StepTimedOut

LOOK_SECONDS = 2
LONGEST_PAUSE = 30
# A replay reaches a step sooner or later than the recording did, while the page's timers keep their pace.
SLACK_SECONDS = 0.5


class IdlePage:
    def __init__(self, browser: Browser) -> None:
        self._browser, self._clock = browser, browser.context.clock
        self._began = self._clock.elapsed
        self._text, _ = self._look()

    def seconds_of_change(self) -> float:
        """From when this was made to the page's last change, or 0 if it still says the same."""
        text, quiet_seconds = self._look()
        if text == self._text:
            return 0
        until_last_change = max(0, self._clock.elapsed - self._began - quiet_seconds)
        return round(min(LONGEST_PAUSE, until_last_change + SLACK_SECONDS), 1)

    def _look(self) -> tuple[list[str], float]:
        running = self._browser.running if self._browser.in_use else None
        # The next observation reports whatever is wrong with the page.
        with suppress(ActionFailed, StepTimedOut), self._clock.limit(LOOK_SECONDS):
            if running and (tab := running.tabs.current) and not tab.dialog and not tab.navigation:
                shown = views(tab)
                texts = [without_self_changing(text) for _, text in call_each(shown, "wholeText", WHOLE_TEXT_LIMIT)]
                return texts, min(state.get("quietMs", 0) for _, state in call_each(shown, "activity")) / 1000
        return [], 0
