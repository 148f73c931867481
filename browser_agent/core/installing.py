"""How to install an extra. On PyPI our name is another project's, so the line never asks pip for it by name."""

import json
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname


def install_line(extra: str) -> str:
    return line_for(extra, distribution("browser-agent").read_text("direct_url.json"))


def line_for(extra: str, direct_url: str | None) -> str:
    """`direct_url` is pip's note of where this copy came from."""
    origin = json.loads(direct_url or "{}")
    address = urlsplit(origin.get("url", ""))
    if vcs := origin.get("vcs_info"):
        return f'pip install "browser-agent[{extra}] @ {vcs["vcs"]}+{origin["url"]}@{vcs["commit_id"]}"'
    if address.scheme == "file" and (path := Path(url2pathname(address.path))).exists():
        editable = "--editable " if origin.get("dir_info", {}).get("editable") else ""
        return f'pip install {editable}"{path}[{extra}]"'
    return f'pip install ".[{extra}]" in a clone of this project'
