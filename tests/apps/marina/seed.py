"""The same rows at every start."""

from datetime import date, timedelta
from random import Random

from django.contrib.auth.models import User

from tests.apps import names
from tests.apps.app import PASSWORD, USER
from tests.apps.marina.models import Boat, Booking, Harbour


def seed():
    random = Random(0)
    User.objects.create_superuser(USER, password=PASSWORD)
    harbours = [Harbour.objects.create(name=name, moorings=random.randrange(20, 300)) for name in names.HARBOURS]
    sail_numbers = random.sample(range(1000, 10000), len(names.BOATS))
    boats = [
        Boat.objects.create(
            name=name,
            kind=f"kind-{random.randrange(len(names.KINDS))}",
            harbour=random.choice(harbours),
            berth=f"Pontoon {random.choice('ABCDEF')}{random.randrange(1, 40)}",
            launched=date(1970, 1, 1) + timedelta(random.randrange(19000)),
            insured=random.random() < 0.7,
            sail_number=f"SN-{number}",
        )
        for name, number in zip(names.BOATS, sail_numbers, strict=True)
    ]
    for guest in [*names.GUESTS, names.LONE_GUEST]:
        sails_on = date(2027, 4, 1) + timedelta(random.randrange(180))
        Booking.objects.create(guest=guest, boat=random.choice(boats), sails_on=sails_on, paid=random.random() < 0.5)
