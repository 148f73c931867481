"""These tests need Django, Datasette, Gitea or npm, so they run only with TEST_REAL_APPS=1, or when their file is named."""

import os

collect_ignore_glob = [] if os.environ.get("TEST_REAL_APPS") else ["test_*.py"]


def pytest_collection_modifyitems(items):
    """The sweep takes as long as several other files together, so it starts first."""
    items.sort(key=lambda item: item.path.name != "test_sweep.py")
