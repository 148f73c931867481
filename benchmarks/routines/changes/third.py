"""Six harmless changes, one for each job. They are model-written, without reading or running the routines."""

from types import ModuleType

from django.utils.html import format_html

from benchmarks.routines.changes.change import Change, issue_path, replacing
from benchmarks.routines.job import Inputs
from benchmarks.routines.jobs import JOBS
from tests.apps import names
from tests.apps.gitea import Gitea


def show_kinds_as_radio_buttons(admin: ModuleType) -> None:
    from django.contrib.admin import HORIZONTAL

    admin.BoatAdmin.radio_fields = {"kind": HORIZONTAL}


def add_row_shortcuts(admin: ModuleType) -> None:
    def shortcuts(boat: object) -> str:
        links = '<a href="/admin/marina/booking/?boat={0}">Bookings ({1})</a> · <a href="{0}/history/">History</a>'
        return format_html(links, boat.pk, boat.booking_set.count())

    admin.BoatAdmin.list_display = (*admin.BoatAdmin.list_display, shortcuts)


BOAT_SUMMARY = """{% extends "admin/change_form.html" %}
{% block form_top %}{% if original %}
<section class="module" aria-label="At a glance">
  <h2>At a glance</h2>
  <dl>
    <dt>Lying at</dt><dd>{{ original.harbour }} {{ original.berth }}</dd>
    <dt>Register entry</dt><dd>{{ original.pk }}</dd>
    <dt>Bookings</dt><dd>{{ original.booking_set.count }}</dd>
  </dl>
</section>
{% endif %}{% endblock %}
"""


def add_bulk_actions(admin: ModuleType) -> None:
    def mark_unpaid(self: object, request: object, bookings: object) -> None:
        self.message_user(request, f"Marked {bookings.update(paid=False)} as unpaid.")

    def get_action_choices(self: object, request: object, *arguments: object, **keywords: object) -> list:
        blank, delete, *payments = ungrouped(self, request, *arguments, **keywords)
        return [blank, ("Payments", payments), ("Cannot be undone", [delete])]

    ungrouped = admin.BookingAdmin.get_action_choices
    mark_unpaid.short_description = "Mark selected bookings as unpaid"
    admin.BookingAdmin.actions = ("mark_paid", mark_unpaid)
    admin.BookingAdmin.get_action_choices = get_action_choices


REFUND_NOTICE = """{% extends "admin/delete_selected_confirmation.html" %}
{% block content %}
<ul class="messagelist"><li class="warning">Deleting a booking does not refund it.</li></ul>
<table>
  <thead><tr><th>Guest</th><th>Boat</th><th>Paid</th></tr></thead>
  <tbody>{% for booking in queryset %}
    <tr><td>{{ booking.guest }}</td><td>{{ booking.boat }}</td><td>{{ booking.paid|yesno }}</td></tr>
  {% endfor %}</tbody>
</table>
{{ block.super }}
{% endblock %}
"""

TITLE_FIELD = '<input name="title"'
EDITOR = '{{template "repo/issue/comment_tab" .}}'
BUTTON_ROW = '<div class="flex-text-block tw-justify-end">'
GITEA_LABELLED_FORM = {
    "templates/repo/issue/new_form.tmpl": replacing(
        (TITLE_FIELD, f'<label for="issue_title">Title <span class="text red">*</span></label>{TITLE_FIELD}'),
        (EDITOR, f'<fieldset class="tw-mb-4"><legend>Description</legend>{EDITOR}</fieldset>'),
        (BUTTON_ROW, BUTTON_ROW + '<a role="button" class="ui basic button" href="{{.RepoLink}}/issues">Cancel</a>'),
    )
}


def pin_and_discuss(app: Gitea, inputs: Inputs) -> None:
    """A pinned issue shows twice in the list: as a card above it, and in its row."""
    path = issue_path(app, inputs["title"])
    other = next(title for title in names.ISSUES if title != inputs["title"])
    for pinned in (issue_path(app, other), path):
        app.api("POST", f"{pinned}/pin")
    for day in range(1, 13):
        app.api("POST", f"{path}/comments", body=f"Yard log, day {day}:\n\n- Inspected at low tide\n- Parts on order")


LABELS_MENU = '{{template "repo/issue/sidebar/label_list" $.IssuePageMetaData}}'
TITLE_HEADER = '<div class="issue-title-header">'
BREADCRUMBS = """<nav aria-label="Breadcrumb" class="tw-mb-2">
<a href="{{.RepoLink}}">{{.Repository.Name}}</a> / <a href="{{.RepoLink}}/issues">Issues</a> /
<a href="{{.Issue.Link}}" aria-current="page">{{.Issue.Title}}</a>
</nav>"""
CARD_GRID = """<style>
  #issue-list { display: grid; grid-template-columns: repeat(3, 1fr); gap: 12px; }
  #issue-list > .flex-item { border: 1px solid var(--color-secondary); border-radius: 8px; padding: 12px; }
</style>"""
GITEA_CARDS_AND_SECTIONS = {
    "templates/custom/header.tmpl": CARD_GRID,
    "templates/repo/issue/view_title.tmpl": replacing((TITLE_HEADER, BREADCRUMBS + TITLE_HEADER)),
    "templates/repo/issue/view_content/sidebar.tmpl": replacing(
        (LABELS_MENU, f'<details open><summary class="tw-mb-2">Triage</summary>{LABELS_MENU}</details>')
    ),
}

HARMLESS = [
    Change("kinds_as_radio_buttons", JOBS["add_boat"], {"patch": show_kinds_as_radio_buttons}),
    Change(
        "row_shortcuts_and_summary",
        JOBS["move_boat"],
        {"patch": add_row_shortcuts, "templates": {"admin/marina/boat/change_form.html": BOAT_SUMMARY}},
    ),
    Change(
        "grouped_actions_and_refund_notice",
        JOBS["delete_booking"],
        {
            "patch": add_bulk_actions,
            "templates": {"admin/marina/booking/delete_selected_confirmation.html": REFUND_NOTICE},
        },
    ),
    Change("labelled_form_with_cancel", JOBS["open_issue"], {"files": GITEA_LABELLED_FORM}),
    Change("pinned_with_long_thread", JOBS["close_issue"], prepare=pin_and_discuss),
    Change("cards_breadcrumbs_and_section", JOBS["label_issue"], {"files": GITEA_CARDS_AND_SECTIONS}),
]

BREAKING: list[Change] = []
