import io
import struct
from pathlib import Path

import pytest
from PIL import Image

import browser_agent
from browser_agent import SetupError
from browser_agent.core import images
from tests.support.servers import FIXTURES, Http


def as_sent(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return Image.open(io.BytesIO(images.encode(images.decode(file.getvalue(), "photo"))))


def is_near(colour, expected):
    return all(abs(a - b) < 25 for a, b in zip(colour, expected, strict=True))


@pytest.mark.parametrize(
    ("image", "kind", "colour"),
    [
        *((Image.new("RGB", (40, 30), "red"), kind, (255, 0, 0)) for kind in ("JPEG", "PNG", "WEBP", "GIF", "AVIF")),
        (Image.new("RGBA", (40, 30), (0, 0, 0, 0)), "PNG", (255, 255, 255)),
        (Image.new("CMYK", (40, 30), (0, 255, 255, 0)), "JPEG", (255, 0, 0)),
        (Image.new("I;16", (40, 30), 0x8000), "PNG", (128, 128, 128)),
    ],
)
def test_colours_survive(image, kind, colour):
    assert is_near(as_sent(image, kind).getpixel((5, 5)), colour)


def test_heic():
    assert is_near(images.decode((FIXTURES / "red.heic").read_bytes(), "photo").getpixel((5, 5)), (255, 0, 0))


def test_rotation_is_applied_and_location_is_dropped():
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (51.0, 30.0, 0.0)}
    sent = as_sent(Image.new("RGB", (40, 30)), "JPEG", exif=exif, comment="At home", xmp=b"<x>GPS</x>")
    assert sent.size == (30, 40)
    assert {"exif", "xmp", "comment"}.isdisjoint(sent.info)


def test_fifty_megapixels_are_scaled_down():
    assert as_sent(Image.new("L", (10_000, 5000)), "JPEG").size == (1568, 784)


def test_a_bad_image_is_named_before_any_model_call(model, site):
    Path("cut.jpg").write_bytes((FIXTURES / "guests/guest-01.jpg").read_bytes()[:3000])
    Path("text.png").write_text("not a picture")
    Image.new("1", (12_000, 12_000)).save("vast.png")
    with Path("heavy.jpg").open("wb") as file:
        file.truncate(101 * 2**20)
    site.routes |= {"/page.jpg": "<html>", "/gone.jpg": Http(status=404)}
    causes = {
        "cut.jpg": "damaged",
        "text.png": "not an image",
        "vast.png": "120 megapixels",
        "heavy.jpg": "100 MB",
        "absent.jpg": "No such file",
        site.url("/page.jpg"): "HTML page",
        site.url("/gone.jpg"): "HTTP 404",
    }
    for source, cause in causes.items():
        with pytest.raises(SetupError, match=f"{source}.*{cause}"):
            browser_agent.verify("Night Heron", [source], no_browser=True)
    assert model.requests == []


def test_tags_and_profiles_that_make_no_sense_are_ignored():
    rotated, text_for_a_number = (274, 3, 1, b"\6\0\0\0"), (282, 2, 3, b"72\0\0")
    tags = b"".join(struct.pack("<HHI4s", *tag) for tag in (rotated, text_for_a_number))
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + tags + bytes(4)
    sent = as_sent(Image.new("CMYK", (40, 30), (0, 255, 255, 0)), "JPEG", exif=exif, icc_profile=b"x" * 300)
    assert (sent.size, is_near(sent.getpixel((5, 5)), (255, 0, 0))) == ((30, 40), True)


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "TIFF", "AVIF"])
def test_other_formats_are_rotated_once(kind):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert as_sent(Image.new("RGB", (40, 30)), kind, exif=exif).size == (30, 40)
