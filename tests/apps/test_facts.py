"""Stated facts against a real app's listing, judged by its database."""

from benchmarks.facts import RIGHT, scores


def test_right_findings_stand_and_wrong_ones_do_not_on_djangos_list_of_members(tmp_path):
    ((_, counts),) = scores(["members"], tmp_path)
    assert counts[RIGHT, "accepted"] > 40 and not counts[RIGHT, "refused"]
    assert len({kind for kind, _ in counts}) == 5
    assert [kind for kind, outcome in counts if outcome == "accepted"] == [RIGHT]
