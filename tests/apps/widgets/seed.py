"""What the office holds at the start: the same every time, and all invented."""

from datetime import date, timedelta
from itertools import product
from random import Random

from tests.apps.app import Data, Row


def _pairs(firsts: str, seconds: str) -> list[str]:
    return sorted(" ".join(pair) for pair in product(firsts.split(), seconds.split()))


BOATS = _pairs(
    "Amber Blue Bold Copper Dusky Fair Golden Grey Little Merry Misty Northern Silver Swift Wild",
    "Auk Avocet Curlew Dunlin Eider Fulmar Gannet Grebe Heron Knot Osprey Petrel Plover Puffin Scoter Shag Skua Snipe "
    "Teal Tern",
)
CREW = _pairs(
    "Bosun Captain Coxswain Helm Mate Pilot",
    "Alder Aspen Beech Birch Cedar Elm Fir Hazel Holly Juniper Larch Linden Maple Oak Pine Poplar Rowan Spruce Willow "
    "Yew",
)
ITEMS = _pairs(
    "Anchor Block Bolt Buoy Chain Cleat Fender Hinge Hook Hose Ladder Lamp Pump Rope Screw Shackle Swivel Thimble "
    "Valve Winch",
    " ".join(f"{size}mm" for size in range(10, 110, 5)),
)
CHOICES = {
    "kinds": ["Catamaran", "Cutter", "Dinghy", "Ketch", "Launch", "Schooner", "Sloop", "Trawler", "Yawl"],
    "harbours": _pairs("Cockle Kelp Limpet Mussel Oyster Samphire Whelk Winkle", "Bay Cove Haven Quay Sound"),
    "equipment": ["Autopilot", "Dinghy davits", "Echo sounder", "Flares", "Life raft", "Radar", "Radar reflector"],
    "languages": ["Danish", "Dutch", "English", "French", "German", "Irish", "Norwegian", "Spanish"],
    "roles": ["Deckhand", "Engineer", "Navigator", "Rigger", "Skipper", "Steward"],
    "certificates": ["Diesel engines", "Fire fighting", "First aid", "Radio", "Sea survival"],
    "payments": ["Card", "Cash", "Invoice"],
    "shelves": ["Aft store", "Counter", "Loft", "Yard"],
    "stages": ["Reported", "In hand", "Done"],
    "states": ["Free", "Taken", "Closed"],
}
REPAIRS = [
    "Replace the fuel hose",
    "Paint the slipway rail",
    "Mend the gate lock",
    "Dredge the inner basin",
    "Rewire the pontoon lights",
    "Grease the crane",
    "Clear the shower drain",
    "Patch the workboat",
    "Test the fire pump",
]
NOTICES = {
    "Winter hours": "The office closes at four from November.",
    "Dredging": "Keep clear of the barge in the inner basin.",
    "Fuel dock": "Diesel is sold until noon on Sundays.",
}
FILES = {"tariffs.py": "codemirror6", "tides.py": "codemirror5", "moorings.py": "monaco", "signals.py": "ace"}


def seed() -> Data:
    random = Random(7)

    def one(kind: str) -> str:
        return random.choice(CHOICES[kind])

    def some(kind: str) -> list[str]:
        return sorted(random.sample(CHOICES[kind], random.randint(1, 2)))

    def day(year: int) -> str:
        return str(date(year, 1, 1) + timedelta(random.randrange(365)))

    def boat(name: str) -> Row:
        details = {"name": name, "kind": one("kinds"), "harbour": one("harbours"), "length": random.randint(5, 30)}
        return details | {
            "insured": random.random() < 0.6,
            "skipper": random.choice(CREW),
            "equipment": some("equipment"),
        }

    def booking(guest: str) -> Row:
        berth = random.choice(berths)
        return {
            "guest": guest,
            "boat": random.choice(BOATS),
            "pilot": random.choice(CREW),
            "arrival": day(2031),
            "berth": [berth["basin"], berth["pontoon"], berth["name"]],
            "nights": random.randint(1, 9),
            "payment": one("payments"),
            "power": random.random() < 0.5,
        }

    def member(name: str) -> Row:
        details = {"name": name, "harbour": one("harbours"), "languages": some("languages"), "role": one("roles")}
        return details | {"certificates": some("certificates"), "joined": day(2021), "medical": day(2031)}

    def stock(item: str) -> Row:
        amounts = {"item": item, "quantity": random.randint(1, 200), "price": random.randint(4, 400) / 4}
        return amounts | {"shelf": one("shelves"), "reorder": random.random() < 0.2}

    berths = [
        {
            "name": f"{pontoon}{number}",
            "basin": "Inner basin" if pontoon in "AB" else "Outer basin",
            "pontoon": f"Pontoon {pontoon}",
            "depth": random.randint(15, 60) / 10,
            "state": one("states"),
        }
        for pontoon, number in product("ABCD", range(1, 7))
    ]
    guests = _pairs(
        "Eastwater Highcliff Longsand Redmarsh Saltmere Southreach Stonebay Westfleet",
        "Anglers Charters Divers Rowers Scouts",
    )
    tables = {
        "boat": map(boat, BOATS),
        "booking": map(booking, guests),
        "crew": map(member, CREW),
        "document": [],
        "stock": map(stock, ITEMS),
        "repair": [
            {"title": title, "stage": CHOICES["stages"][index // 3], "position": index % 3}
            for index, title in enumerate(REPAIRS)
        ],
        "berth": berths,
        "notice": [{"title": title, "html": f"<p>{text}</p>", "text": text} for title, text in NOTICES.items()],
        "file": [{"name": name, "editor": editor, "text": _source(name, random)} for name, editor in FILES.items()],
    }
    return {name: dict(enumerate(rows, 1)) for name, rows in tables.items()}


def _source(name: str, random: Random) -> str:
    """300 lines with blank ones, indentation, brackets and quotes. Every fiftieth is far wider than an editor."""
    lines = []
    for number in range(1, 31):
        remark = "applies on weekdays" + ", and on holidays if the harbour master agrees" * (
            6 if number % 5 == 0 else 0
        )
        lines += [
            f"def {name.removesuffix('.py')}_{number:02}(boat):",
            f"    # Rule {number} {remark}.",
            f"    rate = {random.randint(100, 999)}",
            "",
            f'    if boat["kind"] == "{random.choice(CHOICES["kinds"])}":',
            f"        rate += {random.randint(2, 40)}",
            "    return rate",
            "",
            "",
            f"LIMIT_{number:02} = {random.randint(1000, 9999)}",
        ]
    return "\n".join(lines) + "\n"
