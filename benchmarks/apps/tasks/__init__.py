"""`main` is for finding faults. `fresh` is on other features, to be run only once those are mended.

`data` and `data-fresh` are the same for tables, exports and files.
"""

from benchmarks.apps.tasks import data, data_fresh, datasette, django_admin, gitea, widgets

MODULES = (django_admin, gitea, datasette, widgets)
SETS = {
    "main": [task for module in MODULES for task in module.MAIN],
    "fresh": [task for module in MODULES for task in module.FRESH],
    "data": data.TASKS,
    "data-fresh": data_fresh.TASKS,
}
