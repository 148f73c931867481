from django.contrib import admin

from tests.apps.marina.club.models import Entry, Invoice, Member, Regatta


@admin.register(Member)
class MemberAdmin(admin.ModelAdmin):
    list_display = ("name", "email", "grade", "joined")
    list_editable = ("grade",)
    list_filter = ("grade",)
    list_per_page = 25
    search_fields = ("name", "email")


class EntryInline(admin.TabularInline):
    model = Entry
    extra = 0
    autocomplete_fields = ("boat",)


@admin.register(Regatta)
class RegattaAdmin(admin.ModelAdmin):
    list_display = ("name", "starts", "harbour")
    date_hierarchy = "starts"
    autocomplete_fields = ("harbour",)
    filter_horizontal = ("marshals",)
    inlines = (EntryInline,)
    fieldsets = (
        (None, {"fields": ("name", "starts", "harbour", "marshals")}),
        ("Paperwork", {"fields": ("entry_limit", "notice"), "classes": ("collapse",)}),
    )


@admin.register(Invoice)
class InvoiceAdmin(admin.ModelAdmin):
    list_display = ("number", "member", "issued", "amount", "state")
    list_filter = ("state",)
    list_per_page = 25
    date_hierarchy = "issued"
    search_fields = ("number", "member__name")
    raw_id_fields = ("member",)

    def has_change_permission(self, request, invoice=None):
        """An invoice that is posted to the ledger is final."""
        return invoice is None or invoice.state != "Posted"

    has_delete_permission = has_change_permission
