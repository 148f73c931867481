"""`run` and `verify`."""

from typing import Annotated, Any

import typer

import browser_agent
from browser_agent.cli.options import COMMON, SESSION, STEP, AsJson, Cite, GalleryFolder, ImageList, Schema, Url, takes
from browser_agent.cli.terminal import TerminalProgress, report_and_exit


@takes(COMMON | STEP | SESSION)
def run(
    options: dict[str, Any],
    task: Annotated[str, typer.Argument(help="What to do, in plain words.")],
    url: Url = None,
    image: ImageList = None,
    schema: Schema = None,
    cite: Cite = False,
    as_json: AsJson = False,
) -> None:
    """Browse, look and answer."""
    options |= {"url": url, "images": image, "schema": schema, "cite": cite, "progress": TerminalProgress()}
    report_and_exit(lambda: browser_agent.run(task, **options), as_json)


@takes(COMMON | STEP | SESSION)
def verify(
    options: dict[str, Any],
    claim: Annotated[str, typer.Option(metavar="TEXT", help="Who the guest claims to be.")],
    more_images: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    image: ImageList = None,
    gallery: GalleryFolder = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Check a claimed identity by its costume. Exits 0 for match, 4 for mismatch, 5 for inconclusive."""
    # `--image a.jpg b.jpg`, as a shell's wildcard gives it, leaves b.jpg as an argument.
    if more_images and not image:
        raise typer.BadParameter(f"unexpected {more_images[0]!r}. Quote the claim, and put --image before photos.")
    options |= {"images": [*(image or []), *(more_images or [])], "gallery": gallery, "url": url}
    report_and_exit(
        lambda: browser_agent.verify(claim, progress=TerminalProgress(), **options), as_json, is_verdict=True
    )
