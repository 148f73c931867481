"""What our self-contained HTML pages are made with: templates, and pictures embedded once each."""

import base64
import hashlib
import io
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from PIL import Image

from browser_agent.core.files import read_bytes
from browser_agent.core.text import counted, one_line
from browser_agent.errors import SetupError

MAX_PICTURE_MEGABYTES = 20
BROWSER_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


@cache
def template_environment(package: str = "browser_agent.storage") -> Environment:
    """Jinja over `package`'s `templates` folder and then ours, so that its pages can extend `page.html`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("browser_agent.storage")])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["inline"] = lambda names: Markup("".join(loader.get_source(environment, n)[0] for n in names))
    environment.filters.update(
        csp_hash=_csp_hash,
        counted=counted,
        dollars=lambda cost: f"${cost:,.2f}" if cost >= 1 or cost == 0 else f"${cost:.4f}",
        duration=_duration,
        one_line=one_line,
        thousands=lambda number: f"{number:,}",
    )
    environment.tests["web_url"] = lambda text: bool(re.fullmatch(r"https?://\S+", str(text), re.IGNORECASE))
    return environment


@dataclass(frozen=True)
class PlacedPicture:
    name: str
    width: int
    height: int
    data_url: str | None
    """None after the picture's first place on the page, from which the page's script copies it."""


class PictureEmbedder:
    """Hands out each distinct picture's bytes once, and only from inside the run folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._embedded: set[str] = set()

    def place(self, stored_path: str) -> PlacedPicture | None:
        try:
            path = (self._folder / stored_path).resolve()
            if not path.is_relative_to(self._folder):
                return None
            data = read_bytes(path, MAX_PICTURE_MEGABYTES)
            image = Image.open(io.BytesIO(data), formats=BROWSER_FORMATS)
        except (SetupError, OSError, ValueError, RuntimeError, Image.DecompressionBombError):
            return None
        name = f"picture-{hashlib.sha256(data).hexdigest()[:16]}"
        if name in self._embedded:
            return PlacedPicture(name, *image.size, data_url=None)
        self._embedded.add(name)
        return PlacedPicture(name, *image.size, f"data:{image.get_format_mimetype()};base64,{_base64(data)}")


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _csp_hash(source: str) -> Markup:
    return Markup(f"'sha256-{_base64(hashlib.sha256(source.encode()).digest())}'")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
