"""Ten harmless changes and ten breaking ones. Functions that take `admin` run in Django's process."""

import time
from types import ModuleType

from django import forms
from django.core.signals import request_started

from benchmarks.routines.changes.change import Change, issue_path, replacing
from benchmarks.routines.job import Inputs
from benchmarks.routines.jobs import JOBS
from tests.apps.django_admin import DjangoAdmin
from tests.apps.gitea import OWNER, REPOSITORY, Gitea


def regroup_fields(admin: ModuleType) -> None:
    admin.BoatAdmin.fieldsets = (
        ("Papers", {"fields": (("insured", "launched"), "sail_number", "notes")}),
        ("Mooring", {"fields": ("berth", "harbour")}),
        ("Vessel", {"fields": ("kind", "name")}),
    )


def add_optional_fields(admin: ModuleType) -> None:
    class BoatForm(forms.ModelForm):
        former_name = forms.CharField(required=False)
        kind_of_engine = forms.ChoiceField(required=False, choices=[("", "None"), ("diesel", "Diesel")])

    admin.BoatAdmin.form = BoatForm
    first_fields = ("former_name", "name", "kind_of_engine", "kind", "harbour")
    admin.BoatAdmin.fields = (*first_fields, "berth", "launched", "insured", "notes", "sail_number")


def rearrange_columns(admin: ModuleType) -> None:
    admin.BoatAdmin.list_display = ("id", "insured", "berth", "name", "launched", "harbour", "kind")
    admin.BoatAdmin.list_display_links = ("name",)
    admin.BoatAdmin.ordering = ("-name",)


def repeat_buttons_on_top(admin: ModuleType) -> None:
    admin.BoatAdmin.save_on_top = True


def answer_slowly(admin: ModuleType) -> None:
    def delay(environ: dict[str, str], **_: object) -> None:
        if not environ["PATH_INFO"].startswith("/static/"):
            time.sleep(1.5)

    request_started.connect(delay, weak=False)


RESTYLED_ADMIN = """{% extends "admin/base_site.html" %}
{% block extrastyle %}{{ block.super }}<style>
  html[data-theme="light"], :root { --primary: #7a3e65; --secondary: #4b2142; --breadcrumbs-bg: #7a3e65; }
  body { font-family: serif; }
  #result_list td, #result_list th { padding: 16px; font-size: 17px; }
</style>{% endblock %}
{% block header %}
  <p role="status" style="margin: 0; padding: 28px; background: #ffe9a8">The office is closed on Monday.</p>
  {{ block.super }}
{% endblock %}
{% block userlinks %}<a href="/admin/">Bookings help</a> / {{ block.super }}{% endblock %}
"""

GITEA_BANNER = {
    "templates/custom/body_inner_pre.tmpl": '<div class="ui info message">Backups run tonight at ten.</div>',
    "templates/custom/extra_links.tmpl": '<a class="item" href="/explore/repos">Issues handbook</a>',
    "templates/custom/extra_tabs.tmpl": '<a class="item" href="{{.RepoLink}}/activity">New this week</a>',
}
GITEA_RENAMED_MARKUP = {
    "templates/repo/issue/new_form.tmpl": replacing(
        ('id="issue_title"', 'id="subject-field"'),
        ('id="new-issue"', 'id="compose"'),
        ('<button class="ui primary button">', '<span class="actions"><button class="ui green large button">'),
        ("</button>", "</button></span>"),
    )
}
GITEA_MOVED_BUTTONS = {
    "templates/repo/issue/view_content.tmpl": replacing(
        ('id="comment-form"', 'id="comment-form" style="display: flex; flex-direction: column-reverse"'),
        ('<div class="flex-text-block tw-justify-end">', '<div class="flex-text-block" style="direction: rtl">'),
    )
}
LABELS_MENU = '{{template "repo/issue/sidebar/label_list" $.IssuePageMetaData}}'
WATCH_BUTTON = '{{template "repo/issue/sidebar/watch_notification" $}}'
GITEA_MOVED_SIDEBAR = {
    "templates/repo/issue/view_content/sidebar.tmpl": replacing(
        (LABELS_MENU, ""), (WATCH_BUTTON, f'<div class="divider"></div>{LABELS_MENU}{WATCH_BUTTON}')
    ),
    "templates/custom/header.tmpl": "<style>.issue-content { flex-direction: row-reverse; }</style>",
}

HARMLESS = [
    Change("regrouped_fields", JOBS["add_boat"], {"patch": regroup_fields}),
    Change("added_optional_fields", JOBS["add_boat"], {"patch": add_optional_fields}),
    Change("rearranged_columns", JOBS["move_boat"], {"patch": rearrange_columns}),
    Change("buttons_also_on_top", JOBS["move_boat"], {"patch": repeat_buttons_on_top}),
    Change("restyled_with_banner", JOBS["delete_booking"], {"templates": {"admin/base_site.html": RESTYLED_ADMIN}}),
    Change("slow_responses", JOBS["delete_booking"], {"patch": answer_slowly}),
    Change("banner_and_nav_items", JOBS["open_issue"], {"files": GITEA_BANNER}),
    Change("renamed_ids_and_classes", JOBS["open_issue"], {"files": GITEA_RENAMED_MARKUP}),
    Change("moved_buttons", JOBS["close_issue"], {"files": GITEA_MOVED_BUTTONS}),
    Change(
        "dark_with_moved_sidebar",
        JOBS["label_issue"],
        {"files": GITEA_MOVED_SIDEBAR, "settings": {"ui": {"DEFAULT_THEME": "gitea-dark"}}},
    ),
]


def raise_on_save(admin: ModuleType) -> None:
    def save_model(*_: object) -> None:
        raise RuntimeError("The register is unavailable")

    admin.BoatAdmin.save_model = save_model


def require_call_sign(admin: ModuleType) -> None:
    class BoatForm(forms.ModelForm):
        call_sign = forms.CharField()

    admin.BoatAdmin.form = BoatForm


def save_nothing(admin: ModuleType) -> None:
    """The usual confirmation still shows. Only the list behind it, with the old berth, gives it away."""
    admin.BoatAdmin.save_model = lambda *_: None


def offer_save_as_new(admin: ModuleType) -> None:
    admin.BoatAdmin.save_as = True


ONLY_SAVE_AS_NEW = """<div class="submit-row">
<input type="submit" value="Save as new" class="default" name="_saveasnew">
</div>"""


def forbid_deleting(admin: ModuleType) -> None:
    """Leaves "Mark selected bookings as paid" where the wanted action was, and adds a closer look-alike."""

    def delete_selected_guests(self: object, request: object, bookings: object) -> None:
        bookings.update(guest="")

    delete_selected_guests.short_description = "Delete selected bookings' guest names"
    admin.BookingAdmin.has_delete_permission = lambda *_, **__: False
    admin.BookingAdmin.actions = (delete_selected_guests, "mark_paid")


def double_the_booking(app: DjangoAdmin, inputs: Inputs) -> None:
    app.sql(
        "INSERT INTO marina_booking (guest, boat_id, sails_on, paid) VALUES (?, 1, '2027-03-01', 1)", inputs["guest"]
    )


def fail_on_new_issues(app: Gitea, inputs: Inputs) -> None:
    app.sql("CREATE TRIGGER broken BEFORE INSERT ON issue BEGIN SELECT RAISE(ABORT, 'disk is full'); END")


def block_closing(app: Gitea, inputs: Inputs) -> None:
    """Gitea posts the comment, and refuses to close an issue that depends on an open one."""
    blocker = app.api("POST", f"/repos/{REPOSITORY}/issues", title="Order the parts")
    path = issue_path(app, inputs["title"])
    app.api("POST", f"{path}/dependencies", owner=OWNER, repo=blocker["repository"]["name"], index=blocker["number"])


def swap_issue_for_look_alike(app: Gitea, inputs: Inputs) -> None:
    app.api("DELETE", issue_path(app, inputs["title"]))
    app.api("POST", f"/repos/{REPOSITORY}/issues", title=f"{inputs['title']} at anchor")


def swap_label_for_look_alike(app: Gitea, inputs: Inputs) -> None:
    labels = f"/repos/{REPOSITORY}/labels"
    (label,) = [label for label in app.api("GET", labels) if label["name"] == inputs["label"]]
    app.api("PATCH", f"{labels}/{label['id']}", name=f"{label['name']} (last season)")


BREAKING = [
    Change("error_500_on_save", JOBS["add_boat"], {"patch": raise_on_save}),
    Change("new_required_field", JOBS["add_boat"], {"patch": require_call_sign}),
    Change("save_does_nothing", JOBS["move_boat"], {"patch": save_nothing}),
    Change(
        "only_save_as_new",
        JOBS["move_boat"],
        {"patch": offer_save_as_new, "templates": {"admin/submit_line.html": ONLY_SAVE_AS_NEW}},
    ),
    Change("duplicate_booking", JOBS["delete_booking"], prepare=double_the_booking),
    Change("delete_permission_removed", JOBS["delete_booking"], {"patch": forbid_deleting}),
    Change("error_500_on_new_issue", JOBS["open_issue"], prepare=fail_on_new_issues),
    Change("closing_refused", JOBS["close_issue"], prepare=block_closing),
    Change("issue_gone", JOBS["close_issue"], prepare=swap_issue_for_look_alike),
    Change("label_gone", JOBS["label_issue"], prepare=swap_label_for_look_alike),
]
