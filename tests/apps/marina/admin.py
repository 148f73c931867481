from django.contrib import admin

from tests.apps.marina.models import Boat, Booking, Harbour

site = admin.site
site.site_header = site.site_title = "Marina office"


@admin.register(Harbour)
class HarbourAdmin(admin.ModelAdmin):
    list_display = ("name", "moorings")
    search_fields = ("name",)


@admin.register(Boat)
class BoatAdmin(admin.ModelAdmin):
    list_display = ("name", "kind", "harbour", "berth", "launched", "insured")
    list_filter = ("kind", "insured")
    list_per_page = 25
    search_fields = ("name",)
    autocomplete_fields = ("harbour",)
    readonly_fields = ("sail_number",)


@admin.register(Booking)
class BookingAdmin(admin.ModelAdmin):
    list_display = ("guest", "boat", "sails_on", "paid")
    list_filter = ("paid",)
    list_per_page = 25
    search_fields = ("guest",)
    autocomplete_fields = ("boat",)
    actions = ("mark_paid",)

    @admin.action(description="Mark selected bookings as paid")
    def mark_paid(self, request, bookings):
        self.message_user(request, f"Marked {bookings.update(paid=True)} as paid.")
