"""The same rows at every start."""

from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from random import Random

from django.contrib.auth.models import Group, User

from tests.apps import names
from tests.apps.marina.club.models import GRADES, STATES, Entry, Invoice, Member, Regatta
from tests.apps.marina.models import Boat, Harbour

SERIES = {"Spring Series": 4, "Midsummer Race": 6, "Autumn Cup": 9, "Junior Autumn Cup": 10}


def seed():
    random = Random(1)
    for name in ("Office", "Office (read only)", "Race officers", "Treasurers"):
        Group.objects.create(name=name)
    for name in ("domino", "mummer", "scarecrow"):
        User.objects.create_user(name, f"{name}@marina.invalid")
    members = [
        Member.objects.create(
            name=name,
            email=f"member{number}@marina.invalid",
            grade=random.choice(GRADES),
            joined=date(2012, 1, 1) + timedelta(random.randrange(5000)),
        )
        for number, name in enumerate(random.sample(names.GUESTS, len(names.GUESTS)), 100)
    ]
    boats, harbours = list(Boat.objects.all()), list(Harbour.objects.all())
    for year in (2025, 2026, 2027):
        for name, month in SERIES.items():
            starts = datetime(year, month, random.randrange(1, 28), 10, tzinfo=UTC)
            regatta = Regatta.objects.create(name=name, starts=starts, harbour=random.choice(harbours))
            regatta.marshals.set(random.sample(members, 4))
            for boat in random.sample(boats, 6):
                Entry.objects.create(regatta=regatta, boat=boat, handicap=Decimal(random.randrange(850, 1150)) / 1000)
    days = sorted(date(2025, 7, 1) + timedelta(random.randrange(450)) for _ in range(600))
    for number, day in enumerate(days, 1001):
        amount = Decimal(random.randrange(1500, 48000)) / 100
        member, state = random.choice(members), random.choice(STATES)
        Invoice.objects.create(number=f"INV-{number}", member=member, issued=day, amount=amount, state=state)
