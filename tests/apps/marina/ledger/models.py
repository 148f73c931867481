from django.db import models

ACCOUNTS = ["Berthing", "Chandlery", "Dredging", "Fuel", "Insurance", "Repairs"]


class Posting(models.Model):
    reference = models.CharField(max_length=20, unique=True)
    booked = models.DateField()
    party = models.CharField(max_length=100)
    account = models.CharField(max_length=20, choices=[(account, account) for account in ACCOUNTS])
    amount = models.DecimalField(max_digits=9, decimal_places=2)
    reconciled = models.BooleanField(default=False)
    cost_centre = models.CharField(max_length=4)
    memo = models.TextField(blank=True)
    # These two are on no page: one is in the export alone, the other on the voucher.
    bank_code = models.CharField(max_length=12, editable=False)
    cheque = models.PositiveIntegerField(editable=False)

    class Meta:
        ordering = ("-booked", "-id")

    def __str__(self):
        return self.reference
