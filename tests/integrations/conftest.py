import os
import re
import subprocess
import sys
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


@pytest.fixture
def run_pytest(tmp_path, capsys):
    """Runs pytest on `test_shop.py`, in this process unless it has to be apart: imports are most of the cost."""

    def run(source, *arguments, apart=False):
        (tmp_path / "test_shop.py").write_text(source)
        arguments = ["-q", "--import-mode=importlib", "--basetemp", str(tmp_path / "temp"), *arguments]
        if apart:
            done = subprocess.run([sys.executable, "-m", "pytest", *arguments], capture_output=True, timeout=180)
            return done.returncode, done.stdout.decode()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(sys, "dont_write_bytecode", True)
            status = pytest.main([*arguments, "-W", "ignore::pytest.PytestAssertRewriteWarning"])
        sys.modules.pop("test_shop", None)
        return status, "".join(capsys.readouterr())

    return run
