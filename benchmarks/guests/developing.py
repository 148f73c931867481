"""A photo as a JPEG file. Needs rsvg-convert."""

import shutil
import subprocess
from pathlib import Path
from random import Random

import pypdfium2
from PIL import Image, ImageChops, ImageFilter

from benchmarks.guests.photos import Photo
from benchmarks.guests.scene import scene
from browser_agent import SetupError

# Pixels to a unit of the drawing, which is 480 by 640.
CAMERA, REFERENCE = 6.25, 2.0


def develop(photo: Photo, target: Path, density: float) -> None:
    svg = scene(photo)
    if photo.flaw == "blurred":
        small = _rendered(svg, density / 4).filter(ImageFilter.GaussianBlur(density * 0.5))
        image = small.resize((small.width * 4, small.height * 4), Image.Resampling.BILINEAR)
    else:
        image = _rendered(svg, density)
    if photo.flaw == "dim":
        image = _dimmed(image, Random(photo.variation))
    target.parent.mkdir(parents=True, exist_ok=True)
    image.save(target, quality=88)


def _rendered(svg: str, density: float) -> Image.Image:
    """By way of PDF, since compressing a PNG of this size takes longer than all the rest."""
    if not shutil.which("rsvg-convert"):
        raise SetupError("Drawing the cases needs rsvg-convert: Debian's librsvg2-bin, or Homebrew's librsvg.")
    command = ["rsvg-convert", "--format=pdf", "--dpi-x=72", "--dpi-y=72"]
    pdf = subprocess.run(command, input=svg.encode(), stdout=subprocess.PIPE, check=True).stdout
    with pypdfium2.PdfDocument(pdf) as document:
        return document[0].render(scale=density).to_pil().convert("RGB")


def _dimmed(image: Image.Image, rng: Random) -> Image.Image:
    light = rng.uniform(0.16, 0.24)
    dark = image.point(lambda level: round(level * light))
    size = (image.width // 6, image.height // 6)
    grain = Image.frombytes("RGB", size, rng.randbytes(size[0] * size[1] * 3)).point(lambda level: level // 14)
    return ImageChops.add(dark, grain.resize(image.size, Image.Resampling.NEAREST))
