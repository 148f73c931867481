from io import BytesIO

from django.contrib import admin
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.utils.html import format_html
from import_export.admin import ExportMixin
from import_export.formats.base_formats import CSV, XLSX
from import_export.resources import ModelResource
from PIL import Image, ImageDraw

from tests.apps.marina.ledger.models import Posting


class PostingResource(ModelResource):
    class Meta:
        model = Posting
        exclude = ("id", "cheque")


@admin.register(Posting)
class PostingAdmin(ExportMixin, admin.ModelAdmin):
    list_display = ("reference", "booked", "party", "account", "amount", "reconciled")
    list_filter = ("account", "reconciled")
    list_per_page = 25
    search_fields = ("reference", "party")
    readonly_fields = ("voucher",)
    resource_classes = (PostingResource,)
    export_formats = (CSV, XLSX)

    def voucher(self, posting):
        if not posting.pk:
            return "-"
        return format_html('<a href="{}">Download the scan</a>', reverse("admin:voucher", args=[posting.pk]))

    def get_urls(self):
        return [path("<int:key>/voucher/", self.admin_site.admin_view(scan), name="voucher"), *super().get_urls()]


def scan(request, key):
    """A PDF of two pictures, with no text in it."""
    posting = get_object_or_404(Posting, pk=key)
    front = sheet(f"Payment voucher {posting.reference}", f"Booked {posting.booked}", "Payment details overleaf")
    back = sheet(f"Amount {abs(posting.amount)}", f"Cheque number {posting.cheque}")
    pdf = BytesIO()
    front.save(pdf, "PDF", save_all=True, append_images=[back], resolution=120)
    return FileResponse(BytesIO(pdf.getvalue()), as_attachment=True, filename=f"{posting.reference}.pdf")


def sheet(*lines):
    image = Image.new("L", (990, 700), 245)
    ImageDraw.Draw(image).multiline_text((80, 90), "\n".join(lines), fill=30, font_size=40, spacing=30)
    return image
