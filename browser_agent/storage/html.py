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
from PIL.ImageFile import ImageFile

from browser_agent.core.files import read_bytes
from browser_agent.core.text import counted, one_line
from browser_agent.errors import SetupError

MAX_PICTURE_MEGABYTES = 20
BROWSER_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
COPY_SIDE, COPY_QUALITY = 640, 60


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
    """None after the picture's first place on the page."""


class PictureEmbedder:
    """Hands out each distinct picture's bytes once, and only from inside the run folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._embedded: set[str] = set()
        self._copied: set[str] = set()

    def place(self, stored_path: str) -> PlacedPicture | None:
        if not (opened := self._open(stored_path)):
            return None
        data, image = opened
        if (name := _name(data)) in self._embedded:
            return PlacedPicture(name, *image.size, data_url=None)
        self._embedded.add(name)
        return PlacedPicture(name, *image.size, _data_url(data, image))

    def small_copy(self, stored_path: str) -> str | None:
        """For all later places of a picture, where no script can fill them from the first. Also handed out once."""
        if not (opened := self._open(stored_path)) or (name := _name(opened[0])) in self._copied:
            return None
        self._copied.add(name)
        data, image = opened
        copy = io.BytesIO()
        try:
            image.thumbnail((COPY_SIDE, COPY_SIDE), reducing_gap=1)
            image.save(copy, "WEBP", quality=COPY_QUALITY, method=2)
        except (OSError, ValueError):  # A browser shows what there is of a file that was cut short.
            return _data_url(data, image)
        return f"data:image/webp;base64,{_base64(copy.getvalue())}"

    def name_of(self, stored_path: str) -> str:
        """The same for paths that hold the same picture."""
        return _name(opened[0]) if (opened := self._open(stored_path)) else stored_path

    def _open(self, stored_path: str) -> tuple[bytes, ImageFile] | None:
        try:
            path = (self._folder / stored_path).resolve()
            if not path.is_relative_to(self._folder):
                return None
            data = read_bytes(path, MAX_PICTURE_MEGABYTES)
            return data, Image.open(io.BytesIO(data), formats=BROWSER_FORMATS)
        except (SetupError, OSError, ValueError, RuntimeError, Image.DecompressionBombError):
            return None


def _name(data: bytes) -> str:
    return f"picture-{hashlib.sha256(data).hexdigest()[:16]}"


def _data_url(data: bytes, image: ImageFile) -> str:
    return f"data:{image.get_format_mimetype()};base64,{_base64(data)}"


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _csp_hash(source: str) -> Markup:
    return Markup(f"'sha256-{_base64(hashlib.sha256(source.encode()).digest())}'")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
