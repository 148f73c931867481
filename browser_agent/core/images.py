"""Pictures as the model gets them: upright, opaque, of bounded size, without metadata, and encoded once."""

import base64
import io
import math
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from browser_agent.core.regions import Region
from browser_agent.errors import SetupError

MAX_MEGABYTES = 100
MAX_MEGAPIXELS = 120
LONGEST_SIDE = 1568
CLOSE_UP_SIDE, LARGEST_ENLARGEMENT = 1024, 16
HIGHLIGHT = "#ffe234"
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF", "BMP", "TIFF")


@dataclass(frozen=True)
class Picture:
    jpeg: bytes
    label: str
    source: str | None = None
    """What evidence calls this picture: a URL or `gallery:NAME`."""
    also_shows: tuple[str, ...] = ()
    """Other sources that count as seen with it: the page that it is on, or the entries of a contact sheet."""
    caption: str = ""
    """What a search engine says of it."""

    @cached_property
    def data_url(self) -> str:
        return f"data:image/jpeg;base64,{base64.b64encode(self.jpeg).decode()}"

    def open(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg))


class Screenshot(Picture):
    """One of the whole viewport, at which a model may point."""


def decode(data: bytes, name: str, longest_side: int = LONGEST_SIDE) -> Image.Image:
    """An RGB image from a file's bytes. `name` is for the error."""
    from pi_heif import register_heif_opener

    register_heif_opener()
    too_large = f"{name} has more than the limit of {MAX_MEGAPIXELS} megapixels."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data), formats=FORMATS)
        if image.width * image.height > MAX_MEGAPIXELS * 1e6:
            raise SetupError(too_large)
        scale = min(1, longest_side / max(image.size))
        image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
        return flatten(image, longest_side)
    except Image.DecompressionBombError as error:
        raise SetupError(too_large) from error
    except UnidentifiedImageError as error:
        raise SetupError(f"{name} is not an image in a known format (JPEG, PNG, WebP, GIF, HEIC, AVIF).") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise SetupError(f"{name} is a damaged image: {error}") from error


def flatten(image: Image.Image, longest_side: int = LONGEST_SIDE) -> Image.Image:
    image = _upright(image)
    if image.mode.startswith("I"):
        # A plain conversion clips 16-bit values at 255, which turns the picture white.
        image = image.convert("I").point(lambda value: value * (1 / 257)).convert("L")
    if image.has_transparency_data:
        backdrop = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(backdrop, image.convert("RGBA"))
    elif image.mode == "CMYK" and (profile := image.info.get("icc_profile")):
        srgb = ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):  # Viewers, too, ignore a profile that does not fit its picture.
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    image = image.convert("RGB")
    image.thumbnail((longest_side, longest_side))
    image.info.clear()
    return image


def _upright(image: Image.Image) -> Image.Image:
    """Turned on a copy with no other tags: Pillow would write them again, and fails on those that cameras misuse."""
    upright, orientation = image.copy(), ExifTags.Base.Orientation
    upright.info = {name: value for name, value in image.info.items() if name in ("transparency", "icc_profile")}
    upright.getexif()[orientation] = image.getexif().get(orientation, 1)
    ImageOps.exif_transpose(upright, in_place=True)
    return upright


def part_of(data: bytes, name: str, region: Region, shape: tuple[int, int]) -> Image.Image:
    """With all the detail that the file has, up to the usual size. `shape` is that of any upright copy."""
    share = max((region.right - region.left) * shape[0], (region.bottom - region.top) * shape[1]) / max(shape)
    whole = decode(data, name, math.ceil(LONGEST_SIDE / max(share, 1e-6)))
    part = whole.crop(region.pixels_in(whole.size))
    part.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return part


def enlarged(image: Image.Image) -> Image.Image:
    """Models make out little in a picture of few pixels."""
    factor = min(LARGEST_ENLARGEMENT, CLOSE_UP_SIDE / max(image.size))
    return ImageOps.scale(image, factor, Image.Resampling.LANCZOS) if factor > 1 else image


def without_loss(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "BMP")
    return buffer.getvalue()


def encode(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=85)
    return buffer.getvalue()
