"""The words of a request's opening, from prompts/."""

from collections.abc import Sequence
from importlib.resources import files
from string import Template

from browser_agent.browser.verbs.vocabulary import verb_list
from browser_agent.execution.tools import UserTool
from browser_agent.safety.redaction import Secrets, placeholder
from browser_agent.settings import Settings


def prompt(name: str, **values: object) -> str:
    text = (files("browser_agent.prompts") / f"{name}.md").read_text(encoding="utf-8").strip()
    return Template(text).substitute(values) if values else text


def system_prompt() -> str:
    return prompt("system", untrusted=prompt("untrusted"))


def standing_guidance(settings: Settings, secrets: Secrets) -> list[str]:
    guidance = (settings.instructions or "").strip()
    return [f"The user's instructions for every task:\n{secrets.redact(guidance)}"] if guidance else []


def instructions(settings: Settings, secrets: Secrets, tools: Sequence[UserTool] = (), has_page: bool = True) -> str:
    """What follows the task: how to browse, and what this run may use. Only the user's words are redacted."""
    verbs = verb_list(settings, [tool.name for tool in tools])
    parts = [prompt("no_browser")] if settings.no_browser else _browsing(settings, secrets, verbs, has_page)
    if settings.file:
        names = secrets.redact(", ".join(f'"{path.name}"' for path in settings.file))
        only_to_read = "Open these files with `read_table(name)`, `read_file(name, 1)` or `look_at(name)`"
        parts.append(
            f"{only_to_read if settings.no_browser else 'You may upload only these files, and open them'}: {names}."
        )
    if tools:
        described = (secrets.sparing(tool.names).redact(tool.description) for tool in tools)
        parts.append("You can also call:\n" + "\n".join(described))
    return "\n\n".join(parts)


def _browsing(settings: Settings, secrets: Secrets, verbs: str, has_page: bool) -> list[str]:
    parts = [prompt("browsing", verbs=verbs)]
    if not has_page:
        parts.append("No page is open yet.")
    if settings.allow:
        parts.append(f"Only these hosts can be reached: {secrets.redact(', '.join(settings.allow))}.")
    if secrets.typeable:
        known = secrets.redact(", ".join(f"{placeholder(secret.name)} on {secret.host}" for secret in secrets.typeable))
        parts.append(f"`write` these placeholders as they stand, and the secret value is typed for you: {known}.")
    return parts
