"""Five harmless changes and five breaking ones. Functions that take `admin` run in Django's process."""

from types import ModuleType

from django import forms

from benchmarks.routines.changes.change import Change, replacing
from benchmarks.routines.job import Inputs
from benchmarks.routines.jobs import JOBS
from tests.apps.django_admin import DjangoAdmin
from tests.apps.gitea import REPOSITORY, Gitea


def add_inline_and_help(admin: ModuleType) -> None:
    from django.contrib.admin import TabularInline

    class BookingInline(TabularInline):
        model = admin.Booking
        extra = 2

    class BoatForm(forms.ModelForm):
        def __init__(self, *arguments: object, **keywords: object) -> None:
            super().__init__(*arguments, **keywords, auto_id="boat-%s")
            for name in ("name", "kind", "launched"):
                self.fields[name].help_text = "As on the certificate of registry."

    admin.BoatAdmin.inlines = (BookingInline,)
    admin.BoatAdmin.form = BoatForm


def rebrand(admin: ModuleType) -> None:
    admin.site.site_header = admin.site.site_title = "Harbour desk"
    admin.site.enable_nav_sidebar = False
    admin.BoatAdmin.search_help_text = "Search by any part of a name."
    admin.BoatAdmin.list_filter = ("harbour", "launched", "kind")


def move_actions_below(admin: ModuleType) -> None:
    admin.BookingAdmin.actions_on_top = False
    admin.BookingAdmin.actions_on_bottom = True
    admin.BookingAdmin.date_hierarchy = "sails_on"
    admin.BookingAdmin.list_editable = ("paid",)


def describe_and_add_labels(app: Gitea, inputs: Inputs) -> None:
    labels = f"/repos/{REPOSITORY}/labels"
    for label in app.api("GET", labels):
        app.api("PATCH", f"{labels}/{label['id']}", description="For the yard to sort by", color="#336699")
    for name in ("anchor", "awning", "ballast", "bilge"):
        app.api("POST", labels, name=name, color="#996633")


GITEA_REWORDED = {
    "settings": {"DEFAULT": {"APP_NAME": "Boatyard forge"}, "ui": {"PREFERRED_TIMESTAMP_TENSE": "absolute"}},
    "files": {
        "templates/repo/issue/view_content.tmpl": replacing(
            (
                '<div class="field footer">',
                '<p>Please say what was done, and by which yard.</p><div class="field footer">',
            )
        )
    },
}

HARMLESS = [
    Change("inline_help_and_new_ids", JOBS["add_boat"], {"patch": add_inline_and_help}),
    Change("rebranded_without_sidebar", JOBS["move_boat"], {"patch": rebrand}),
    Change("actions_below_editable_list", JOBS["delete_booking"], {"patch": move_actions_below}),
    Change("renamed_site_with_hint", JOBS["close_issue"], GITEA_REWORDED),
    Change("described_and_added_labels", JOBS["label_issue"], prepare=describe_and_add_labels),
]


def rename_the_harbour(app: DjangoAdmin, inputs: Inputs) -> None:
    app.sql("UPDATE marina_harbour SET name = name || ' Annex' WHERE name = ?", inputs["harbour"])


def refuse_every_berth(admin: ModuleType) -> None:
    class BoatForm(forms.ModelForm):
        def clean_berth(self) -> None:
            raise forms.ValidationError("That berth is taken.")

    admin.BoatAdmin.form = BoatForm


def delete_nothing(admin: ModuleType) -> None:
    admin.BookingAdmin.delete_queryset = lambda *_: None


def double_the_issue(app: Gitea, inputs: Inputs) -> None:
    app.api("POST", f"/repos/{REPOSITORY}/issues", title=inputs["title"], body="A different boat of that name.")


def fail_on_labelling(app: Gitea, inputs: Inputs) -> None:
    app.sql("CREATE TRIGGER broken BEFORE INSERT ON issue_label BEGIN SELECT RAISE(ABORT, 'disk is full'); END")


BREAKING = [
    Change("harbour_gone", JOBS["add_boat"], prepare=rename_the_harbour),
    Change("berth_refused", JOBS["move_boat"], {"patch": refuse_every_berth}),
    Change("delete_does_nothing", JOBS["delete_booking"], {"patch": delete_nothing}),
    Change("duplicate_issue", JOBS["close_issue"], prepare=double_the_issue),
    Change("error_500_on_label", JOBS["label_issue"], prepare=fail_on_labelling),
]
