import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from browser_agent.core.installing import line_for

ROOT = Path(__file__).parents[1]


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = (path.parent.relative_to(ROOT) for path in ROOT.glob("browser_agent/**/__init__.py"))
    assert {".".join(folder.parts) for folder in folders} <= set(listed)


@pytest.mark.parametrize(
    ("origin", "line"),
    [
        (None, 'pip install ".[mcp]" in a clone of this project'),
        ({"url": "file:///gone", "dir_info": {}}, 'pip install ".[mcp]" in a clone of this project'),
        ({"url": ROOT.as_uri(), "dir_info": {"editable": True}}, f'pip install --editable "{ROOT}[mcp]"'),
        (
            {"url": "https://git.example/a.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            'pip install "browser-agent[mcp] @ git+https://git.example/a.git@abc"',
        ),
    ],
)
def test_an_extra_is_installed_from_where_this_copy_came(origin, line):
    assert line_for("mcp", origin and json.dumps(origin)) == line


def test_nothing_asks_pip_for_our_name():
    texts = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("browser_agent/**/*.py")]
    by_name = re.compile(r"(pip|pipx|uv\w*) (install|add)[^\n@]*[ '\"]browser.agent(?![^\n]*@)")
    assert [path.name for path in texts if by_name.search(path.read_text())] == []


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_neither_makes_nor_keeps_an_environment_of_too_old_a_python(tmp_path):
    def program(path, script):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def make(python):
        command = ["make", "-f", ROOT / "Makefile", ".venv/.installed-test", f"PYTHON={python}"]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    # Stand-ins: an old Python fails the check of its version, and the new one's pip installs nothing.
    old, pip = program(tmp_path / ".venv/bin/python", "exit 1"), program(tmp_path / ".venv/bin/pip", "true")
    new = program(tmp_path / "new", f'[ "$1" = -c ] && exit; {sys.executable} "$@"; ln -s $(which true) {pip}')
    for name in ("pyproject.toml", ".venv/pyvenv.cfg", ".venv/.installed-test"):
        (tmp_path / name).touch()
    assert "needs Python 3.11 or newer" in make(old).stderr
    assert (make(new).returncode, old.resolve()) == (0, Path(sys.executable).resolve())
    assert "up to date" in make(new).stdout
