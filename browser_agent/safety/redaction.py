"""Secrets: typed on their own host, and replaced by their placeholder everywhere else."""

import base64
import copy
import re
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from html.entities import codepoint2name
from typing import Any, TypeVar
from urllib.parse import quote, quote_plus, unquote

from browser_agent.errors import ActionFailed
from browser_agent.safety.one_time_codes import CodeGenerator, is_one_time
from browser_agent.safety.policy import HostPattern

PLACEHOLDER = re.compile(r"\{\{\s*(\w+)\s*\}\}")
WORD = re.compile(r"\w+")
LONGEST_SPARED_WORD = 100
# Shorter keys are dummies such as "none" or "ollama", as are these; hiding them would garble ordinary text.
CODE_LENGTHS = range(4, 13)
SHORTEST_REAL_KEY = 8
DUMMY_KEYS = {"anything", "whatever", "something", "placeholder", "required", "optional", "password", "localhost"}

Value = TypeVar("Value")


@dataclass(frozen=True)
class Secret:
    name: str
    host: HostPattern
    value: str = field(repr=False)
    is_stand_in: bool = False
    """Made up for a replay, which needs no real value."""


def parse_secret(text: str) -> tuple[str, HostPattern]:
    name, _, host = text.partition("@")
    if not re.fullmatch(r"\w+", name) or not host:
        raise ValueError("write a secret as NAME@HOST, where NAME is an environment variable")
    return name, HostPattern.parse(host)


def placeholder(name: str) -> str:
    return "{{" + name + "}}"


class _Hidden:
    """What to look for, and what to show in its place. It grows as one-time codes and logins are used."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._patterns = {_spellings(value): values[value] for value in sorted(values, key=len, reverse=True)}
        self._compile()

    def add(self, pattern: str, shown: str) -> None:
        if pattern not in self._patterns:
            self._patterns = {pattern: shown} | self._patterns
            self._compile()

    def _compile(self) -> None:
        # Placeholders match last and are kept, so that redacting twice changes nothing. On replay, Chrome escapes
        # those that a recorded page has in an address.
        patterns = self._patterns | {"".join(map(_escapable, shown)): shown for shown in self._patterns.values()}
        whole = re.compile("|".join(f"({pattern})" for pattern in patterns), re.IGNORECASE)
        self.finder = (whole, list(patterns.values())) if patterns else None


class Secrets:
    def __init__(self, secrets: Iterable[Secret] = (), api_keys: Iterable[str] = ()) -> None:
        self.typeable = list(secrets)
        self.wait_for_code: Callable[[float], None] = time.sleep
        real_keys = (key for key in api_keys if len(key) >= SHORTEST_REAL_KEY and key.lower() not in DUMMY_KEYS)
        hidden = dict.fromkeys(real_keys, "[API key]")
        for secret in self.typeable:
            seeds = [CodeGenerator.parse(secret.value).seed] if is_one_time(secret.value) else []
            hidden |= dict.fromkeys([secret.value, *seeds], placeholder(secret.name))
        self._hidden = _Hidden(hidden)
        self._spared: frozenset[str] = frozenset()

    def sparing(self, words: Iterable[str]) -> "Secrets":
        """The same, but leaving these whole words alone. A secret may happen to be `user` or `number`."""
        other = copy.copy(self)
        other._spared = self._spared.union(*map(WORD.findall, words))
        return other

    def fill(self, text: str, url: str, use: str = "typed", place: str = "field") -> str:
        """`text` with each placeholder replaced by its value, for typing into the page at `url`."""

        def value(match: re.Match[str]) -> str:
            named = [secret for secret in self.typeable if secret.name == match[1]]
            for secret in named:
                if secret.host.matches(url):
                    return self._current_code(secret) if is_one_time(secret.value) else secret.value
            if named:
                hosts = ", ".join(str(secret.host) for secret in named)
                raise ActionFailed(f"{match[0]} may be {use} only on {hosts}, and this {place} is on {url}.")
            return match[0]

        return PLACEHOLDER.sub(value, text)

    def fill_login(self, login: str, url: str) -> tuple[str, str]:
        """The user and password that the login part of `url` stands for."""
        written = [unquote(part) for part in login.partition(":")[::2]]
        user, password = (self.fill(part, url, "used", "address") for part in written)
        if [user, password] != written:  # As the Authorization header has it, which a page may show.
            self._hidden.add(re.escape(base64.b64encode(f"{user}:{password}".encode()).decode()), "[login]")
        return user, password

    def _current_code(self, secret: Secret) -> str:
        generator = CodeGenerator.parse(secret.value)
        code = generator.code_of(0) if secret.is_stand_in else generator.fresh_code(self.wait_for_code)
        # Not within a longer number. Fields often show a code in two groups.
        boxed = r"\s+".join(code)
        start, end = code[: len(code) // 2], code[len(code) // 2 :]
        self._hidden.add(
            rf"(?:(?<![\d.])|(?<=%\d\d))(?:{start}(?:[ +-]|%20)?{end}|{boxed})(?!\d)", placeholder(secret.name)
        )
        return code

    def conceal(self, text: str, url: str) -> str | None:
        """A cookie or address of `url`'s host in a form that `reveal` undoes, or None if there is no such form."""
        concealed, rest = text, text
        for value, shown in self._own_spellings(url):
            concealed, rest = concealed.replace(value, shown), rest.replace(value, "\0")
        return concealed if self.redact(rest) == rest and self.reveal(concealed, url) == text else None

    def reveal(self, text: str, url: str) -> str:
        for value, shown in self._own_spellings(url):
            text = text.replace(shown, value)
        return text

    def _own_spellings(self, url: str) -> list[tuple[str, str]]:
        own = (secret for secret in self.typeable if secret.host.matches(url) and not is_one_time(secret.value))
        plain = [(secret.value, placeholder(secret.name)) for secret in own]
        escaped = [(quote(value, safe=""), quote(shown)) for value, shown in plain]
        return plain + escaped + [(quote_plus(value), quote_plus(shown.replace("}}", " }}"))) for value, shown in plain]

    def redact(self, value: Value) -> Value:
        """Text, or JSON-like data from outside, with every secret replaced, in its keys too."""
        return self._redact(value, *finder) if (finder := self._hidden.finder) else value

    def redact_fields(self, value: Any, ours: Collection[str] = ()) -> Any:
        """Data of a shape that we chose. Its keys stay, as do the values of the fields that are `ours`."""
        if not self._hidden.finder:
            return value
        if isinstance(value, Mapping):
            return {key: item if key in ours else self.redact_fields(item, ours) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.redact_fields(item, ours) for item in value]
        return self.redact(value)

    def redact_bytes(self, data: bytes) -> bytes:
        if not self._hidden.finder:
            return data
        return self.redact(data.decode("utf-8", "surrogateescape")).encode("utf-8", "surrogateescape")

    def _redact(self, value: Any, pattern: re.Pattern[str], shown: list[str]) -> Any:
        if isinstance(value, str):
            return pattern.sub(lambda match: self._replacement(match, shown), value)
        if isinstance(value, Mapping):
            return {
                self._redact(key, pattern, shown): self._redact(item, pattern, shown) for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [self._redact(item, pattern, shown) for item in value]
        return value

    def _replacement(self, match: re.Match[str], shown: list[str]) -> str:
        if self._spared:
            before = match.string[max(0, match.start() - LONGEST_SPARED_WORD) : match.start()]
            after = match.string[match.end() : match.end() + LONGEST_SPARED_WORD]
            if re.split(r"\W", before)[-1] + match[0] + re.split(r"\W", after)[0] in self._spared:
                return match[0]
        return shown[(match.lastindex or 0) - 1]


def _spellings(value: str) -> str:
    """A pattern for `value` with any of its characters escaped as URLs, JSON or HTML do, or for it in base64."""
    encoded = base64.b64encode(value.encode()).decode().rstrip("=")
    # A field for a code may draw each character in a box of its own.
    boxed = (
        r"|(?<!\S)" + r"\s+".join(map(re.escape, value)) + r"(?!\S)"
        if len(value) in CODE_LENGTHS and value.isalnum()
        else ""
    )
    return "".join(map(_character_spellings, value)) + f"|{re.escape(encoded)}=*{boxed}"


def _percent_escaped(data: bytes) -> str:
    return "".join(f"%(?:25)*{byte:02x}" for byte in data)


def _escapable(character: str) -> str:
    return character if character.isalnum() else f"(?:{re.escape(character)}|{_percent_escaped(character.encode())})"


def _character_spellings(character: str) -> str:
    if character.isascii() and character.isalnum():
        return character
    code = ord(character)
    utf16 = character.encode("utf-16-be").hex()
    backslash, ampersand, number, semicolon = map(_escapable, "\\&#;")
    forms = [
        _percent_escaped(character.encode()),
        "".join(f"{backslash}u{utf16[start : start + 4]}" for start in range(0, len(utf16), 4)),
        f"{ampersand}{number}(?:0*{code}|x0*{code:x}){semicolon}",
    ]
    if name := (codepoint2name | {39: "apos"}).get(code):
        forms.append(f"{ampersand}{name}{semicolon}")
    if not character.isascii() and (legacy := character.encode("cp1252", "ignore")):
        forms += [_percent_escaped(legacy), legacy.decode("utf-8", "surrogateescape")]
    if character.isspace():
        forms.append(rf"\s+|\+|{backslash}[nrt]")
    return f"{backslash}?(?:{'|'.join(forms)}|{re.escape(character)})"
