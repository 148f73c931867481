"""Settings, from arguments, then the environment, then `.env` in the working folder."""

import io
import os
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
from browser_agent.core.text import describe_invalid
from browser_agent.errors import SetupError
from browser_agent.safety.policy import HostPattern
from browser_agent.safety.redaction import parse_secret

OPENAI_VARIABLES = {"api_key": "OPENAI_API_KEY", "base_url": "OPENAI_BASE_URL", "model": "OPENAI_MODEL"}
PLURALS = {"files": "file", "secrets": "secret"}


def environment() -> dict[str, str]:
    """The process's variables over those of `.env`. An empty variable counts as not set."""
    path = Path(".env")
    text = read_text(path).replace("\r\n", "\n") if path.is_file() else ""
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
    search: str = "duckduckgo"

    allow: Annotated[list[str], BeforeValidator(_as_list)] = []
    secret: Annotated[list[str], BeforeValidator(_as_list)] = []
    file: Annotated[list[Location], BeforeValidator(_as_list)] = []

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
            super().__init__(**{**_from_environment(given.get("provider")), **given})
        except ValidationError as error:
            raise SetupError(f"Bad setting: {describe_invalid(error)}.") from None

    def changed(self, **options: Any) -> "Settings":
        current = dict(self)
        if options.get("provider") not in (None, self.provider):
            current |= dict.fromkeys(OPENAI_VARIABLES)
        return Settings(**current | {PLURALS.get(name, name): v for name, v in options.items() if v is not None})

    @field_validator("allow")
    @classmethod
    def _check_hosts(cls, hosts: list[str]) -> list[str]:
        return [str(HostPattern.parse(host)) for host in hosts]

    @field_validator("secret")
    @classmethod
    def _check_secrets(cls, secrets: list[str]) -> list[str]:
        return ["{}@{}".format(*parse_secret(secret)) for secret in secrets]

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
        return self


def _from_environment(provider: str | None) -> dict[str, Any]:
    variables = environment()
    provider = provider or variables.get("BROWSER_AGENT_PROVIDER", "openai")
    found: dict[str, Any] = {}
    for name in Settings.model_fields:
        names = [f"BROWSER_AGENT_{name.upper()}"]
        # Another provider must never be sent the OpenAI key.
        if provider == "openai" and name in OPENAI_VARIABLES:
            names.append(OPENAI_VARIABLES[name])
        value = next((source[each] for source in (os.environ, variables) for each in names if source.get(each)), None)
        if value is not None:
            is_list = name in ("allow", "secret", "file")
            found[name] = [item.strip() for item in value.split(",") if item.strip()] if is_list else value.strip()
    return found
