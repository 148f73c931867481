"""Settings, from arguments, then the environment, then `.env` in the working folder."""

import io
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import platformdirs
from dotenv import dotenv_values
from dotenv.parser import parse_stream
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)

from browser_agent.core.files import read_text
from browser_agent.core.screen import Size, Viewport
from browser_agent.core.text import describe_invalid
from browser_agent.errors import SetupError
from browser_agent.safety.policy import HostPattern, HostPolicy
from browser_agent.safety.redaction import parse_secret

DEFAULT_MODEL = "gpt-6.1-sol"
OPENAI_VARIABLES = {"api_key": "OPENAI_API_KEY", "base_url": "OPENAI_BASE_URL", "model": "OPENAI_MODEL"}
PLURALS = {"files": "file", "secrets": "secret", "chrome_args": "chrome_arg"}
# How a variable's text is split into a list. One of Chrome's flags can hold commas itself.
SEPARATORS = {"allow": ",", "trust": ",", "secret": ",", "file": ",", "chrome_arg": r"[,\s]+(?=--)"}
COORDINATES = ("auto", "pixels", "grid")
# These would change the user's own Chrome, or need one that was started for us.
NOT_FOR_A_RUNNING_CHROME = ("profile", "grid", "proxy", "ca_cert", "storage_state", "chrome_arg")


def environment(encoding: str | None = None) -> dict[str, str]:
    """The process's variables over those of `.env`. An empty variable counts as not set."""
    path = Path(".env")
    encoding = encoding or os.getenv("BROWSER_AGENT_ENCODING")
    text = read_text(path, encoding=encoding).replace("\r\n", "\n") if path.is_file() else ""
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            source = binding.original.string
            line = binding.original.line + source[: len(source) - len(source.lstrip())].count("\n")
            raise SetupError(f".env, line {line}: expected NAME=value, with any quotes closed.")
    variables = [*dotenv_values(stream=io.StringIO(text)).items(), *os.environ.items()]
    return {name: value for name, value in variables if value}


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | Path) else value


def _web_address(value: str) -> str:
    if not value.startswith(("http://", "https://")):
        raise ValueError("must be a URL that starts with http:// or https://")
    return value.rstrip("/")


def _devtools_address(value: str) -> str:
    address = value if "://" in value else f"http://{'127.0.0.1:' if value.isdigit() else ''}{value}"
    if HostPolicy().refusal(address):
        raise ValueError("must be an address such as http://127.0.0.1:9222, or a ws:// or wss:// one")
    return address


def _text_encoding(name: str) -> str:
    try:
        b"a".decode(name, "ignore")
    except (LookupError, UnicodeError):
        raise ValueError("must name an encoding that Python knows, such as cp1251 or shift_jis") from None
    return name


Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
WebAddress = Annotated[str, AfterValidator(_web_address)]
Count = Annotated[int, Field(gt=0)]
Amount = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Settings(BaseModel):
    """Every option that is not part of a task. docs/reference.md describes each one."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)

    provider: Literal["openai", "litellm", "huggingface"] = "openai"
    model: str | None = None
    base_url: WebAddress | None = None
    api_key: SecretStr | None = None
    model_timeout: Amount = 120
    fallback_model: str | None = None
    instructions: Annotated[str, Field(max_length=100_000)] | None = None
    coordinates: str = "auto"

    max_steps: Count = 20
    timeout: Amount | None = None
    step_timeout: Amount = 60
    max_tokens: Count | None = None
    max_cost: Amount | None = None
    code_memory: Annotated[int, Field(ge=64, le=2**30)] = 1024

    no_browser: bool = False
    headed: bool = False
    step: bool = False
    chrome: str | None = None
    chromedriver: str | None = None
    profile: Location | None = None
    grid: WebAddress | None = None
    grid_timeout: Amount = 300
    cdp_url: Annotated[str, AfterValidator(_devtools_address)] | None = Field(None, repr=False)
    viewport: Viewport | None = None
    chrome_arg: Annotated[list[str], BeforeValidator(_as_list)] = []
    storage_state: Location | None = None

    search: str = "duckduckgo"
    proxy: str | None = Field(None, repr=False)
    ca_cert: Location | None = None

    allow: Annotated[list[str], BeforeValidator(_as_list)] = []
    trust: Annotated[list[str], BeforeValidator(_as_list)] = []
    secret: Annotated[list[str], BeforeValidator(_as_list)] = []
    file: Annotated[list[Location], BeforeValidator(_as_list)] = []
    encoding: Annotated[str, AfterValidator(_text_encoding)] | None = None

    home: Location = Field(default_factory=lambda: platformdirs.user_data_path("browser-agent", appauthor=False))
    session: str | None = None
    record: Location | None = None
    replay: Location | None = None
    live_model: bool = False
    live_site: bool = False
    heal: bool = False

    def __init__(self, **options: Any) -> None:
        """An option that is left out, or None, comes from the environment."""
        given = {PLURALS.get(name, name): value for name, value in options.items() if value is not None}
        try:
            super().__init__(**{**_from_environment(given.get("provider"), given.get("encoding")), **given})
        except ValidationError as error:
            raise SetupError(f"Bad setting: {describe_invalid(error)}.") from None

    @property
    def is_step_timeout_default(self) -> bool:
        """Only then may a step that is collecting rows go on for longer."""
        return "step_timeout" not in self.model_fields_set

    def changed(self, **options: Any) -> "Settings":
        current = dict(self)
        if self.is_step_timeout_default:
            del current["step_timeout"]
        if options.get("provider") not in (None, self.provider):
            current |= dict.fromkeys(OPENAI_VARIABLES)
        return Settings(**current | {PLURALS.get(name, name): v for name, v in options.items() if v is not None})

    @field_validator("allow", "trust")
    @classmethod
    def _check_hosts(cls, hosts: list[str]) -> list[str]:
        return [str(HostPattern.parse(host)) for host in hosts]

    @field_validator("secret")
    @classmethod
    def _check_secrets(cls, secrets: list[str]) -> list[str]:
        return ["{}@{}".format(*parse_secret(secret)) for secret in secrets]

    @field_validator("coordinates")
    @classmethod
    def _check_coordinates(cls, coordinates: str) -> str:
        if not (coordinates in COORDINATES or coordinates[:1].isdigit()):
            raise ValueError(f"must be {', '.join(COORDINATES)}, or a size such as 1024x720")
        return coordinates if coordinates in COORDINATES else str(Size.parse(coordinates))

    @field_validator("search")
    @classmethod
    def _check_search(cls, search: str) -> str:
        if search not in ("duckduckgo", "off") and not search.startswith(("http://", "https://")):
            raise ValueError("must be duckduckgo, off, or the URL of a SearXNG instance")
        return search.rstrip("/")

    @model_validator(mode="after")
    def _check_combinations(self) -> Self:
        if self.live_model and self.heal:
            raise ValueError("--live-model keeps the pages frozen and --heal does not; choose one")
        if (self.live_model or self.live_site) and not self.replay:
            raise ValueError("--live-model and --live-site need --replay")
        if self.live_site and (self.live_model or self.heal or self.record):
            raise ValueError("--live-site only checks the site, so it takes no --live-model, --heal or --record")
        if self.grid and self.profile:
            raise ValueError("--profile is a folder on this machine, so it cannot be used with --grid")
        unfit = [name for name in NOT_FOR_A_RUNNING_CHROME if getattr(self, name)]
        if self.cdp_url and (unfit or (self.replay and not self.live_site)):
            option = unfit[0].replace("_", "-") if unfit else "replay"
            raise ValueError(f"--{option} cannot hold in a Chrome that is already running. Leave it out, or --cdp-url")
        return self


def _from_environment(provider: str | None, encoding: str | None) -> dict[str, Any]:
    variables = environment(encoding)
    provider = provider or variables.get("BROWSER_AGENT_PROVIDER", "openai")
    found: dict[str, Any] = {}
    for name in Settings.model_fields:
        names = [f"BROWSER_AGENT_{name.upper()}"]
        # Another provider must never be sent the OpenAI key.
        if provider == "openai" and name in OPENAI_VARIABLES:
            names.append(OPENAI_VARIABLES[name])
        value = next((source[each] for source in (os.environ, variables) for each in names if source.get(each)), None)
        if value is not None:
            items = re.split(SEPARATORS[name], value) if name in SEPARATORS else None
            found[name] = value.strip() if items is None else [item.strip() for item in items if item.strip()]
    return found
