"""The six jobs. Each has a Playwright script of the same name in `scripts/`."""

from benchmarks.routines.jobs import add_boat, close_issue, delete_booking, label_issue, move_boat, open_issue

JOBS = {
    module.JOB.name: module.JOB
    for module in (add_boat, move_boat, delete_booking, open_issue, close_issue, label_issue)
}
