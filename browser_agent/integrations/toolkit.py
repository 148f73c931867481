"""Our browser for a stock smolagents agent of the user's own."""

from typing import Any, Self

from smolagents import ActionStep

from browser_agent.agent.code_agent import browser_tools
from browser_agent.agent.equipment import Equipment
from browser_agent.agent.prompting import instructions, prompt, standing_guidance
from browser_agent.agent.step.looking import Lookout
from browser_agent.browser.verbs.acting import acting
from browser_agent.errors import SetupError
from browser_agent.model.sight import Sight, units_in_words
from browser_agent.model.transcript import SCREENSHOTS, Entry, untrusted
from browser_agent.settings import Settings

# These belong to our own agent's loop, which a toolkit does not run.
NOT_FOR_A_TOOLKIT = ("record", "heal", "live_site", "session", "step", "no_browser")


class Toolkit:
    """One browser, as `tools`, a `screenshot_callback` and `instructions`. Use `with`, or call `close`."""

    def __init__(self, settings: Settings | None = None) -> None:
        settings = settings or Settings()
        if refused := [name for name in NOT_FOR_A_TOOLKIT if getattr(settings, name)]:
            raise SetupError(f"A Toolkit cannot use the setting {refused[0]}. Unset it, or use a BrowserAgent.")
        equipment = Equipment(settings)
        self._browser, self._lookout = equipment.browser, Lookout(equipment.browser)
        self._observed: list[tuple[ActionStep, str, str]] = []
        self.tools = browser_tools(equipment)
        # The agent's model is not known here, so only the settings can say how it points.
        context, self._sight = equipment.context, Sight(settings.model or "", settings.coordinates)
        units = self._sight.units(context.viewport)
        context.extent = units.extent
        how = [
            instructions(settings, context.secrets),
            f"Each picture of the page is a screenshot, {units_in_words(units)}.",
        ]
        self.instructions = "\n\n".join([*how, prompt("untrusted"), *standing_guidance(settings, context.secrets)])

    def screenshot_callback(self, step: ActionStep, agent: Any = None) -> None:
        """Add the page and what the actions caused to the step. Older steps lose their pictures and controls."""
        entry = Entry(error=str(step.error) if step.error else None)
        with acting(self._browser):
            self._lookout.look(entry)
        entry.error = None  # smolagents reports it.
        whole, brief = (untrusted("\n".join(lines)) if (lines := entry.lines(age)) else "" for age in (0, 1))
        step.observations = f"{step.observations or ''}\n{whole}".strip() or None
        pictures = [self._sight.shown(picture).open() for picture in (*entry.pictures, entry.screenshot) if picture]
        step.observations_images = [*(step.observations_images or []), *pictures]
        for earlier, its_whole, its_brief in self._observed[-1:]:
            earlier.observations = earlier.observations and earlier.observations.replace(its_whole, its_brief)
        self._observed.append((step, whole, brief))
        if len(self._observed) > SCREENSHOTS:
            self._observed.pop(0)[0].observations_images = None

    def close(self) -> None:
        self._browser.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
