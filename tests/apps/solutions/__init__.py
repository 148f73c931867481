"""Each possible task of `benchmarks.apps`, done over HTTP with no browser, to prove its judge.

A solution is given the app, a signed-in session and `pick`, and returns any answer. `pick(right, wrong)` gives its
first argument, or its second in a near miss.
"""

from tests.apps.solutions import datasette, django_admin, gitea, widgets

MODULES = {"django": django_admin, "gitea": gitea, "datasette": datasette, "widgets": widgets}


def solution_of(task):
    app, _, name = task.id.partition("-")
    return getattr(MODULES[app], name.replace("-", "_"))
