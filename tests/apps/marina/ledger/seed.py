"""The same rows at every start."""

from datetime import date, timedelta
from decimal import Decimal
from random import Random

from tests.apps import names
from tests.apps.marina.ledger.models import ACCOUNTS, Posting

MEMOS = ["", "", "Paid in part, rest to follow", 'Marked "urgent"', "Two deliveries:\nropes; paint", "Reçu à l’écluse"]


def seed():
    random = Random(2)
    days = sorted(date(2025, 1, 1) + timedelta(random.randrange(640)) for _ in range(1200))
    Posting.objects.bulk_create(
        Posting(
            reference=f"P-{number}",
            booked=day,
            party=random.choice(names.FIRMS),
            account=random.choice(ACCOUNTS),
            amount=Decimal(random.randrange(-480000, 320000)) / 100,
            reconciled=random.random() < 0.7,
            cost_centre=f"{random.randrange(1, 40) * 10:04}",
            memo=random.choice(MEMOS),
            bank_code=f"BK{random.randrange(10**7, 10**8)}",
            cheque=random.randrange(100000, 1000000),
        )
        for number, day in enumerate(days, 20001)
    )
