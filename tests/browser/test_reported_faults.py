"""Pages reduced from faults that users of other browser agents report."""

import json
import re

import pytest

from tests.support.servers import FIXTURES

CASES = [case for case in json.loads((FIXTURES / "pages/cases.json").read_text()) if "replay" not in case["name"]]
MEANT_TO_FAIL = {"submit_refused"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_page_sees_what_a_person_would_have_done(browse, site, case):
    site.folder = FIXTURES / "pages"
    browse(site.url(case["page"]), *case["steps"], may_fail=case["name"] in MEANT_TO_FAIL)
    if "expect_event" in case:
        assert case["expect_event"] in site.events
    else:
        assert re.search(case["expect_observation"], browse.requests[-1].latest)
    assert case.get("forbid_event") not in site.events
