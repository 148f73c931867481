"""The later pages of a TIFF file, in which scanners and fax machines keep a whole document."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image

from browser_agent.core.images import MAX_MEGAPIXELS, flatten
from browser_agent.core.text import one_line
from browser_agent.errors import SetupError


def tiff_pages(data: bytes, name: str) -> int:
    """One for a picture in any other format."""
    if not data.startswith((b"II", b"MM")):
        return 1
    with _opened(data, name) as image:
        return getattr(image, "n_frames", 1)


def tiff_picture(data: bytes, name: str, page: int) -> Image.Image:
    with _opened(data, name) as image:
        image.seek(page - 1)
        if image.width * image.height > MAX_MEGAPIXELS * 1e6:
            raise SetupError(f"Page {page} of {name} has more than the limit of {MAX_MEGAPIXELS} megapixels.")
        return flatten(image)


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Image.Image]:
    try:
        yield Image.open(io.BytesIO(data), formats=["TIFF"])
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, Image.DecompressionBombError) as error:
        raise SetupError(f"{name} is a damaged image: {one_line(error, 100)}") from error
