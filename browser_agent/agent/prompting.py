"""The words of a request's opening, from prompts/."""

from importlib.resources import files
from string import Template

from browser_agent.safety.redaction import Secrets, placeholder
from browser_agent.settings import Settings


def prompt(name: str, **values: object) -> str:
    text = (files("browser_agent.prompts") / f"{name}.md").read_text(encoding="utf-8").strip()
    return Template(text).substitute(values) if values else text


def instructions(settings: Settings, secrets: Secrets, tools: list[str], has_page: bool) -> str:
    """What follows the task: how to browse, and what this run may use."""
    if settings.no_browser:
        parts = [prompt("no_browser")]
    else:
        parts = [prompt("browsing")]
        parts += [prompt("search")] * (settings.search != "off")
        parts += ["No page is open yet."] * (not has_page)
        if settings.allow:
            parts.append(f"Only these hosts can be reached: {', '.join(settings.allow)}.")
        if secrets.typeable:
            known = ", ".join(f"{placeholder(secret.name)} on {secret.host}" for secret in secrets.typeable)
            parts.append(f"`write` these placeholders as they stand, and the secret value is typed for you: {known}.")
        if settings.file:
            names = ", ".join(f'"{path.name}"' for path in settings.file)
            parts.append(f'`attach_file("name", to=target)` uploads one of these files: {names}.')
    if tools:
        parts.append("You can also call:\n" + "\n".join(tools))
    return "\n\n".join(parts)
