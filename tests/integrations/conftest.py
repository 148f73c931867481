import os
import re
import sysconfig
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def example():
    """Gives the first code block under a heading of the docs, with `url` in place of the public site."""

    def extract(page, heading, url="https://example.org"):
        text = (DOCS / page).read_text(encoding="utf-8")
        block = re.search(rf"^#+ {heading}\n.*?^```\w+\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
        return block[1].replace("https://example.org", url)

    return extract


@pytest.fixture
def command_on_path(monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
