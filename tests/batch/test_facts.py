"""`fact` columns and `--trust`, from the list to the results."""

import csv
from pathlib import Path

from tests.support.processes import run_cli

WORKS = "works for Harbour Lights"
LISTING = "<table><tr><th>Name<th>Firm<tr><td>Night Heron<td>Harbour Lights<tr><td>Rime<td>Frost Co</table>"


def test_a_fact_with_no_photo_is_confirmed_only_from_a_trusted_host(batch, model, site):
    rumour, trusted = site.page(LISTING, host="localhost"), site.url("/")

    def match(source):
        evidence = [{"source": source, "quote": "Night Heron | Harbour Lights"}]
        facts = [{"fact": WORKS, "finding": "confirmed", "evidence": evidence}]
        return f"final_answer({ {'verdict': 'match', 'reason': 'Listed.', 'facts': facts}!r})"

    model.respond = None
    model.script(match(rumour), f"go_to({trusted!r})", match(trusted))
    Path("rows.csv").write_text(f"id,Guest,Claim,Fact 1\ns-1,The early one,Night Heron,{WORKS}\n")
    options = ("--url", rumour, "--trust", "127.0.0.1", "--csv", "out.csv")
    assert run_cli("batch", "rows.csv", "--out", batch.out, *options).returncode == 0

    assert "only the trusted hosts count" in model.requests[1].latest
    assert "The early one" not in model.requests[0].text
    (found,) = batch.lines["s-1"]["answer"]["facts"]
    assert (found["finding"], found["evidence"][0]["source"]) == ("confirmed", trusted)
    (row,) = csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert (row["name"], row["verdict"], row["facts"]) == ("The early one", "match", f"confirmed: {WORKS}")
    assert row["notes"] and row["notes"] in batch.summary
