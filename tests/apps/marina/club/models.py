from django.db import models

from tests.apps.marina.models import Boat, Harbour

GRADES = ["Cadet", "Crew", "Senior crew", "Helm", "Honorary"]
STATES = ["Draft", "Sent", "Overdue", "Paid", "Posted"]


class Member(models.Model):
    name = models.CharField(max_length=100)
    email = models.EmailField(unique=True)
    grade = models.CharField(max_length=20, choices=[(grade, grade) for grade in GRADES])
    joined = models.DateField()

    class Meta:
        ordering = ("name",)

    def __str__(self):
        return self.name


class Regatta(models.Model):
    name = models.CharField(max_length=100)
    starts = models.DateTimeField()
    harbour = models.ForeignKey(Harbour, models.PROTECT)
    marshals = models.ManyToManyField(Member, blank=True)
    entry_limit = models.PositiveIntegerField(default=20)
    notice = models.FileField("notice of race", blank=True)

    class Meta:
        ordering = ("-starts",)

    def __str__(self):
        return self.name


class Entry(models.Model):
    regatta = models.ForeignKey(Regatta, models.CASCADE)
    boat = models.ForeignKey(Boat, models.CASCADE)
    handicap = models.DecimalField(max_digits=4, decimal_places=3)
    spinnaker = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "entries"
        unique_together = ("regatta", "boat")

    def __str__(self):
        return str(self.boat)


class Invoice(models.Model):
    number = models.CharField(max_length=20, unique=True)
    member = models.ForeignKey(Member, models.PROTECT)
    issued = models.DateField()
    amount = models.DecimalField(max_digits=8, decimal_places=2)
    state = models.CharField(max_length=20, choices=[(state, state) for state in STATES], default="Draft")

    class Meta:
        ordering = ("-issued", "-id")

    def __str__(self):
        return self.number
