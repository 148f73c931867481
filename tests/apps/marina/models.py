from django.db import models

from tests.apps.names import KINDS


class Harbour(models.Model):
    name = models.CharField(max_length=100, unique=True)
    moorings = models.PositiveIntegerField()

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Boat(models.Model):
    name = models.CharField(max_length=100)
    kind = models.CharField(max_length=20, choices=[(f"kind-{index}", kind) for index, kind in enumerate(KINDS)])
    harbour = models.ForeignKey(Harbour, models.PROTECT, verbose_name="home harbour")
    berth = models.CharField(max_length=100, blank=True)
    launched = models.DateField()
    insured = models.BooleanField(default=False)
    notes = models.TextField(blank=True)
    sail_number = models.CharField(max_length=10, blank=True, editable=False)

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Booking(models.Model):
    guest = models.CharField(max_length=100)
    boat = models.ForeignKey(Boat, models.CASCADE)
    sails_on = models.DateField()
    paid = models.BooleanField(default=False)

    class Meta:
        ordering = ("sails_on",)

    def __str__(self):
        return self.guest
