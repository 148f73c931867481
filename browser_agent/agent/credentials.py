"""Finding the values that must never be shown or stored."""

from typing import Any

from browser_agent.errors import SetupError
from browser_agent.model.providers import api_keys
from browser_agent.replay.mode import Mode
from browser_agent.safety.redaction import Secret, Secrets, parse_secret
from browser_agent.settings import Settings, environment


def secrets_of(settings: Settings, model: Any = None, recorded: list[str] | None = None) -> Secrets:
    """`recorded` are those that a recording names, as NAME@HOST."""
    variables, secrets = environment(), []
    for name, host in map(parse_secret, settings.secret or recorded or []):
        # A recording may come from anyone, so only the user's own --secret reads the environment.
        value = variables.get(name) if settings.secret else None
        if value is None and Mode.of(settings).traffic != "offline":
            raise SetupError(f"The secret {name} has no value. Set {name}, and pass --secret {name}@{host}.")
        secrets.append(Secret(name, host, value or f"Stand-in.{name}@replay.invalid", is_stand_in=value is None))
    return Secrets(secrets, api_keys(settings, model))
