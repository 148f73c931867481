"""Getting a reply from a live model, with bounded and visible retries."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from browser_agent.browser.context import RunContext
from browser_agent.core.clock import in_background
from browser_agent.core.text import one_line
from browser_agent.errors import RunEnded
from browser_agent.model import providers
from browser_agent.model.faults import diagnose
from browser_agent.model.replies import Reply
from browser_agent.model.spending import Spending
from browser_agent.model.transcript import Message, Transcript
from browser_agent.results import Usage
from browser_agent.settings import Settings

ATTEMPTS = 5
# A server that stays silent for the whole timeout is given one more chance, not four.
SILENT_ATTEMPTS = 2
FIRST_WAIT_SECONDS = 0.5
LONGEST_RETRY_AFTER = 120
CHARACTERS_PER_TOKEN, TOKENS_PER_PICTURE = 4, 1100


@dataclass
class LiveModel:
    model: Callable[[], Any]
    name: str
    settings: Settings
    context: RunContext
    spending: Spending
    while_waiting: Callable[[], None]

    def reply_to(self, transcript: Transcript) -> Reply:
        model, clock = self.model(), self.context.clock
        attempts = silences = 0
        while True:
            while seconds := self.spending.seconds_to_hold_off:
                clock.sleep(seconds + random.uniform(0, 0.2))
            if reason := self.spending.exhausted:
                raise RunEnded("budget", reason)
            clock.check()
            messages, began = transcript.messages(), clock.elapsed
            try:
                reply = clock.wait(in_background(partial(providers.ask, model, messages)), self.while_waiting)
            except Exception as error:
                fault = diagnose(error, self.name, self.settings.provider)
            else:
                # A server that reports no usage must not make a budget boundless.
                self.spending.add(self.name, reply.usage if reply.usage.total else _estimate(messages, reply))
                return reply
            message = one_line(self.context.secrets.redact(fault.message), 400)
            if fault.response == "shrink" and transcript.shrink():
                self.context.notify("The request was too long for the model; sending less history.")
                continue
            attempts += 1
            silences += clock.elapsed - began >= self.settings.model_timeout
            if fault.response != "retry":
                raise RunEnded("failed", message)
            wait = FIRST_WAIT_SECONDS * 2 ** (attempts - 1) if fault.retry_after is None else fault.retry_after
            if wait > LONGEST_RETRY_AFTER:
                raise RunEnded("failed", f"{message} It asks for a wait of {wait:.0f} s; try again then.")
            if attempts == ATTEMPTS or silences == SILENT_ATTEMPTS:
                raise RunEnded("failed", f"{message} Gave up after {attempts} attempts.")
            if fault.is_rate_limit:
                self.spending.hold_off(wait)
            self.context.notify(f"{message} Retrying in {wait:g} s (attempt {attempts + 1} of {ATTEMPTS}).")
            clock.sleep(wait)


def _estimate(messages: list[Message], reply: Reply) -> Usage:
    parts = [part for _, items in messages for part in items]
    sent = sum(len(part) // CHARACTERS_PER_TOKEN if isinstance(part, str) else TOKENS_PER_PICTURE for part in parts)
    return Usage(input_tokens=sent, output_tokens=len(reply.text) // CHARACTERS_PER_TOKEN)
