"""One conversation turn per call, for hosts that start a process or load a runner file for each message."""

import uuid
from typing import Any

import browser_agent


def new_session_id() -> str:
    return uuid.uuid4().hex


def invoke(sid: str, message: str, **options: Any) -> str:
    """Take one turn of the conversation `sid`. An empty `sid` starts one that the caller cannot continue."""
    return browser_agent.run(message, session=sid or new_session_id(), **options).reply_text
