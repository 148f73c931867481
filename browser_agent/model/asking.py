"""Getting a reply from a live model, with bounded and visible retries."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from browser_agent.browser.context import RunContext
from browser_agent.core.clock import in_background
from browser_agent.core.text import counted, one_line
from browser_agent.errors import Obstacle, RunEnded
from browser_agent.model.calling import Completion, ask
from browser_agent.model.endpoint import Endpoint
from browser_agent.model.faults import ErrorInReply, Fault, diagnose
from browser_agent.model.prices import Charge
from browser_agent.model.replies import Reply
from browser_agent.model.small_context import TOKENS_PER_PICTURE
from browser_agent.model.spending import Spending
from browser_agent.model.transcript import Message, Transcript, pictures_in, text_in
from browser_agent.model.waits import ATTEMPTS, LONGEST_ASKED_WAIT, Patience
from browser_agent.settings import Settings

CHARACTERS_PER_TOKEN = 4


class Author(Protocol):
    """Whoever writes a run's code as it goes."""

    @property
    def name(self) -> str: ...

    def reply_to(self, transcript: Transcript) -> Reply: ...


class _KeepsFailing(Exception):
    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


@dataclass
class LiveModel:
    endpoints: list[Endpoint]
    """The first is asked until it keeps failing."""
    settings: Settings
    context: RunContext
    spending: Spending
    while_waiting: Callable[[], None]
    _have_replied: dict[str, None] = field(default_factory=dict)
    _unreported: Charge = field(default_factory=Charge)
    """A call that broke off is paid for too, and is reported with the next reply or at the end."""

    def __post_init__(self) -> None:
        for endpoint in self.endpoints:
            endpoint.sight.scale = 1  # It was an earlier task that needed them smaller.

    @property
    def name(self) -> str:
        return ", then ".join(self._have_replied) or self.endpoints[0].name

    def reply_to(self, transcript: Transcript) -> Reply:
        while True:
            endpoint, *others = self.endpoints
            try:
                return self._persist(endpoint, transcript, Patience(sits_out_rate_limits=not others))
            except _KeepsFailing as failure:
                lies_with = failure.fault.lies_with
                # Only behind LiteLLM can another model have another account.
                cannot_help = lies_with == "content" or (lies_with == "account" and self.settings.provider != "litellm")
                if not others or cannot_help:
                    is_obstacle = lies_with in ("model", "account")
                    raise Obstacle(str(failure)) if is_obstacle else RunEnded("failed", str(failure)) from None
                self.context.notify(f"{failure} {others[0].name} takes over.")
                self.endpoints = others

    def take_unreported(self) -> Charge:
        charge, self._unreported = self._unreported, Charge()
        return charge

    def _persist(self, endpoint: Endpoint, transcript: Transcript, patience: Patience) -> Reply:
        model, clock = endpoint.model, self.context.clock
        while True:
            self._wait_for_turn()
            sent = endpoint.context.request_for(transcript)
            began = clock.elapsed
            try:
                completion = clock.wait(in_background(partial(ask, model, sent, endpoint.marker)), self.while_waiting)
            except Exception as error:
                if isinstance(error, ErrorInReply):
                    self._pay(endpoint, endpoint.charge_for(Completion("", error.usage)))
                fault = diagnose(error, endpoint.name, self.settings.provider, endpoint.through)
            else:
                self._take_in(endpoint, sent, completion)
                # The server has only now shown that it had no room for all of the pictures.
                if len(pictures_in(sent)) > (endpoint.sight.most_pictures or math.inf):
                    continue
                return self._reply(endpoint, completion)
            if remedy := _adapt(fault, endpoint, transcript, sent):
                self.context.notify(remedy)
            else:
                self._wait_to_retry(fault, patience, was_silent=clock.elapsed - began >= self.settings.model_timeout)

    def _wait_for_turn(self) -> None:
        while seconds := self.spending.seconds_to_hold_off:
            self.context.clock.sleep(seconds + random.uniform(0, 0.2))
        if reason := self.spending.exhausted:
            raise RunEnded("budget", reason)
        self.context.clock.check()

    def _wait_to_retry(self, fault: Fault, patience: Patience, was_silent: bool) -> None:
        message = one_line(self.context.secrets.redact(fault.message), 400)
        if fault.response != "retry":
            raise _KeepsFailing(fault, message)
        if (fault.retry_after or 0) > LONGEST_ASKED_WAIT:
            message = f"{message} It asks for a wait of {fault.retry_after:.0f} s; try again then."
            raise _KeepsFailing(replace(fault, lies_with="model"), message)
        wait = patience.next_wait(fault.retry_after, fault.is_rate_limit, was_silent)
        if wait is None:
            raise _KeepsFailing(fault, f"{message} Gave up after {patience.attempts} attempts.")
        if fault.is_rate_limit:
            self.spending.hold_off(wait)
        most = "" if fault.is_rate_limit else f" of {ATTEMPTS}"
        self.context.notify(f"{message} Retrying in {wait:.3g} s (attempt {patience.attempts + 1}{most}).")
        self.context.clock.sleep(wait)

    def _take_in(self, endpoint: Endpoint, sent: list[Message], completion: Completion) -> None:
        charge = endpoint.charge_for(completion)
        self._pay(endpoint, charge)
        if not charge.usage.total:  # A server that reports no usage must not make a budget boundless.
            guess = endpoint.charge_for(Completion("", _estimate(sent, completion.text)))
            self.spending.add(endpoint.name, guess.usage, guess.cost if charge.cost is None else 0)
        elif charge.cost is None:  # The server was expected to state it.
            self.spending.check_enforceable(endpoint.name)
        learning = partial(endpoint.context.learn_from, sent, completion, charge.usage.input_tokens)
        if warning := self.context.clock.call(learning):
            self.context.notify(warning)

    def _reply(self, endpoint: Endpoint, completion: Completion) -> Reply:
        self._have_replied[endpoint.name] = None
        charge = self.take_unreported()
        return Reply(
            completion.text,
            completion.cut_off,
            charge.usage,
            cost=charge.cost,
            refusal=completion.refusal,
            extent=endpoint.sight.units(self.context.viewport).extent,
        )

    def _pay(self, endpoint: Endpoint, charge: Charge) -> None:
        self._unreported += charge
        self.spending.add(endpoint.name, charge.usage, charge.cost)


def _adapt(fault: Fault, endpoint: Endpoint, transcript: Transcript, sent: list[Message]) -> str | None:
    """Change the request as the fault asks, and say how. None if there is no such change."""
    if fault.response == "no markers" and endpoint.marker:
        endpoint.marker = None
        return "The model server takes no cache markers; sending none."
    if fault.response == "fewer pictures" and endpoint.sight.send_fewer(sent, fault.picture_limit):
        most = counted(endpoint.sight.most_pictures or 1, "picture")
        return f"The model server takes only {most} a request; joining them, and leaving out screenshots if need be."
    if fault.response == "shrink" and transcript.shrink():
        return "The request was too long for the model; sending less history."
    if fault.response in ("shrink", "smaller pictures") and endpoint.sight.send_smaller(sent):
        return f"The request was too large for the model; sending pictures at {endpoint.sight.scale:.0%} of their size."
    return None


def _estimate(messages: list[Message], reply: str) -> dict[str, int]:
    sent = len(text_in(messages)) // CHARACTERS_PER_TOKEN + TOKENS_PER_PICTURE * len(pictures_in(messages))
    return {"prompt_tokens": sent, "completion_tokens": len(reply) // CHARACTERS_PER_TOKEN}
