import shutil

import pytest

from tests.support.servers import FIXTURES


@pytest.fixture
def stored(tmp_path, home, site):
    """The first release's files, copied into the working folder; their `home/` is the test's home."""
    shutil.copytree(FIXTURES / "release-1", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.py"))
    # These name runs by absolute path. Only the copies are changed, as if they had been made here.
    for path in [tmp_path / "results.jsonl", *home.glob("runs/*/run.json"), *home.glob("conversations/*.json")]:
        path.write_bytes(path.read_bytes().replace(b"/tmp/release-1", tmp_path.as_posix().encode()))
    # The next turn reopens this page live, and the port that it was on may be taken.
    conversation = home / "conversations/cape.json"
    conversation.write_bytes(conversation.read_bytes().replace(b"http://127.0.0.1:18931", site.origin.encode()))
    return tmp_path
