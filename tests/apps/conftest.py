"""These tests need Django, Datasette, Gitea or npm, so they run only with TEST_REAL_APPS=1, or when their file is named."""

import os

collect_ignore_glob = [] if os.environ.get("TEST_REAL_APPS") else ["test_*.py"]
