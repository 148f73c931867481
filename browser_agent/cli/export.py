"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from browser_agent.cli.terminal import print_out, say
from browser_agent.core.files import MEGABYTE


def export(
    recording: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that --record made.")],
    file: Annotated[Path, typer.Argument(metavar="FILE.har", help="The file to write.")],
) -> None:
    """Write a recording's pages as one HAR file, with the bodies inside."""
    from browser_agent.replay.bodies import MAX_MEGABYTES
    from browser_agent.replay.recording import export as write_whole_har

    file = file.expanduser()
    write_whole_har(recording.expanduser(), file)
    if file.stat().st_size > MAX_MEGABYTES * MEGABYTE:
        say(f"This file is larger than the {MAX_MEGABYTES} MB that --replay reads. Replay the folder instead.")
    print_out(str(file.absolute()))
