"""Finding the values that must never be shown or stored."""

from typing import Any
from urllib.parse import parse_qsl, urlsplit

from browser_agent.errors import SetupError
from browser_agent.model.providers import api_keys
from browser_agent.net.proxies import Proxies
from browser_agent.replay.mode import Mode
from browser_agent.replay.recording import Recording
from browser_agent.safety.one_time_codes import CodeGenerator, is_one_time
from browser_agent.safety.redaction import Secret, Secrets, parse_secret
from browser_agent.settings import Settings, environment

# A field for a code takes only digits.
STAND_IN_GENERATOR = "otpauth://totp/replay?secret=STANDINFORAREPLAY234567Z"
SHORTEST_TOKEN = 20


def secrets_of(settings: Settings, model: Any = None, recording: Recording | None = None) -> Secrets:
    """Also notes in the recording which of them are one-time codes."""
    variables, secrets = environment(settings.encoding), []
    for name, host in map(parse_secret, settings.secret or (recording.secrets if recording else [])):
        # A recording may come from anyone, so only the user's own --secret reads the environment.
        value = variables.get(name) if settings.secret else None
        if value is None and Mode.of(settings).traffic != "offline":
            raise SetupError(f"The secret {name} has no value. Set {name}, and pass --secret {name}@{host}.")
        if value and is_one_time(value):
            _check_generator(name, value)
        is_code = recording is not None and name in recording.one_time_secrets
        stand_in = STAND_IN_GENERATOR if is_code else f"Stand-in.{name}@replay.invalid"
        secrets.append(Secret(name, host, value or stand_in, is_stand_in=value is None))
    if recording:
        recording.one_time_secrets = sorted({secret.name for secret in secrets if is_one_time(secret.value)})
    return Secrets(secrets, [*api_keys(settings, model), *_in_addresses(settings)])


def _check_generator(name: str, address: str) -> None:
    try:
        CodeGenerator.parse(address)
    except ValueError as error:
        raise SetupError(f"The secret {name} {error}.") from None


def _in_addresses(settings: Settings) -> list[str]:
    """A proxy's password, and the token of a hosted Chrome."""
    hosted = urlsplit(settings.cdp_url or "")
    tokens = [value for _, value in parse_qsl(hosted.query) if len(value) >= SHORTEST_TOKEN]
    return [
        *tokens,
        hosted.password or "",
        *(proxy.password for proxy in Proxies.of(settings.proxy, environment(settings.encoding)).all),
    ]
