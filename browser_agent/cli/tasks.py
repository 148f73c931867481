"""`run`, `routine` and `verify`."""

from pathlib import Path
from typing import Annotated, Any

import typer

import browser_agent
from browser_agent.cli.options import (
    BROWSER,
    COMMON,
    GUARDS,
    LIMITS,
    MODEL,
    RECORDING,
    SESSION,
    STEP,
    TRUST,
    AsJson,
    Cite,
    GalleryFolder,
    ImageList,
    InputList,
    OutFile,
    Schema,
    Url,
    takes,
)
from browser_agent.cli.terminal import TerminalProgress, report_and_exit
from browser_agent.errors import SetupError


@takes(COMMON | STEP | SESSION)
def run(
    options: dict[str, Any],
    task: Annotated[str, typer.Argument(help="What to do, in plain words.")],
    url: Url = None,
    image: ImageList = None,
    schema: Schema = None,
    cite: Cite = False,
    inputs: InputList = None,
    learn: Annotated[Path | None, typer.Option(metavar="FILE.py", help="Save what worked as a routine.")] = None,
    out: OutFile = None,
    as_json: AsJson = False,
) -> None:
    """Browse, look and answer."""
    options |= {"url": url, "images": image, "schema": schema, "cite": cite, "progress": TerminalProgress()}
    report_and_exit(lambda: browser_agent.run(task, inputs=_named(inputs), learn=learn, out=out, **options), as_json)


@takes(MODEL | LIMITS | BROWSER | GUARDS | {"heal": RECORDING["heal"]} | STEP)
def routine(
    options: dict[str, Any],
    path: Annotated[Path, typer.Argument(metavar="FILE.py", help="Learnt by `run --learn`, or written by hand.")],
    inputs: InputList = None,
    url: Annotated[
        str | None, typer.Option("--url", metavar="URL", help="Another start page. Its origin's addresses move too.")
    ] = None,
    schema: Schema = None,
    out: OutFile = None,
    as_json: AsJson = False,
) -> None:
    """Repeat a job on the live site, with no model. Exits 3 if the site no longer fits."""
    options |= {"url": url, "schema": schema, "out": out, "progress": TerminalProgress()}
    report_and_exit(lambda: browser_agent.routine(path, inputs=_named(inputs), **options), as_json)


def _named(pairs: list[str] | None) -> dict[str, str]:
    inputs: dict[str, str] = {}
    for pair in pairs or []:
        name, has_value, value = pair.partition("=")
        if not has_value:
            raise SetupError(f"Write an input as NAME=VALUE, not as {pair!r}.")
        if name in inputs:
            raise SetupError(f"The input {name} is given twice.")
        inputs[name] = value
    return inputs


@takes(COMMON | STEP | SESSION | TRUST)
def verify(
    options: dict[str, Any],
    claim: Annotated[str, typer.Option(metavar="TEXT", help="Who the guest claims to be.")],
    more_images: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    image: ImageList = None,
    fact: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="What the guest states, such as an employer. Repeatable.")
    ] = None,
    gallery: GalleryFolder = None,
    url: Url = None,
    as_json: AsJson = False,
) -> None:
    """Check a claimed identity by costume or stated facts. Exits 0 for match, 4 for mismatch, 5 for inconclusive."""
    # `--image a.jpg b.jpg`, as a shell's wildcard gives it, leaves b.jpg as an argument.
    if more_images and not image:
        raise typer.BadParameter(
            f"unexpected {more_images[0]!r}. Quote the claim and facts, and put --image before photos."
        )
    options |= {"images": [*(image or []), *(more_images or [])], "facts": fact, "gallery": gallery, "url": url}
    report_and_exit(
        lambda: browser_agent.verify(claim, progress=TerminalProgress(), **options), as_json, is_verdict=True
    )
