"""`main` is for finding faults. `fresh` is on other features, to be run only once those are mended."""

from benchmarks.apps.tasks import datasette, django_admin, gitea, widgets

MODULES = (django_admin, gitea, datasette, widgets)
SETS = {
    "main": [task for module in MODULES for task in module.MAIN],
    "fresh": [task for module in MODULES for task in module.FRESH],
}
