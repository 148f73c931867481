"""Where to look and what to try, for each app."""

from tests.apps.sweep.plans import datasette, django_admin, gitea, widgets

PLANS = {"django": django_admin.PLAN, "gitea": gitea.PLAN, "datasette": datasette.PLAN, "widgets": widgets.PLAN}
