"""One conversation turn per call, for hosts that start a process or load a runner file for each message."""

import uuid
from typing import Any

import browser_agent
from browser_agent.errors import SetupError
from browser_agent.results import Result


def new_session_id() -> str:
    return uuid.uuid4().hex


def invoke(sid: str, message: str, **options: Any) -> str:
    """Take one turn of the conversation `sid`, and return the answer or why there is none.

    An empty `sid` starts a conversation that the caller cannot continue. `options` are those of `browser_agent.run`.
    """
    try:
        return browser_agent.run(message, session=sid or new_session_id(), **options).reply_text
    except SetupError as error:
        return Result(status="failed", error=str(error)).reply_text
