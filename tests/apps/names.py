"""The invented names that the apps are seeded with. Most have look-alikes, which may sort before or after them."""

BIRDS = [
    "Night Heron", "Storm Petrel", "Arctic Tern", "Gull's Rest", "Puffin & Auk", 'The "Jolly" Gannet', "Måke",
    "Pétrel Géant", "Żuraw", "Albatross", "Sanderling", "Kittiwake", "Curlew", "Eider", "Shearwater", "Avocet",
    "Whimbrel", "Fulmar", "Dunlin", "Osprey (Mk. 2)", "Skua", "Merganser", "Bittern", "Grebe <Junior>",
    "Great Northern Diver of the Outer Skerries", "海燕", "Oystercatcher", "Razorbill", "Turnstone", "Godwit",
]  # fmt: skip
BOATS = [name for bird in BIRDS for name in (bird, f"{bird} II", f"Little {bird}", f"{bird} III")]

HARBOURS = [
    name
    for harbour in (
        "Tern Quay", "Cormorant Cove", "Gull's Landing", "Plover & Snipe Wharf", "Île aux Hérons", "Ærfugl Havn",
        'The "Old" Swan Basin', "Teal Dock", "Pelican Point", "Sandpiper Sound and Estuary Moorings",
    )
    for name in (harbour, f"{harbour} East", f"Inner {harbour}")
]  # fmt: skip

KINDS = ["Sloop", "Sloop (gaff)", "Ketch", "Yawl", "Schooner", "Topsail schooner", "Catamaran", "Færing"]

COSTUMES = [
    "Harlequin", "Plague Doctor", "Jester's Motley", "Cloak & Dagger", 'The "Phantom" Cape', "Pierrot Écarlate",
    "Kitsune 狐", "Sea Witch", "Tin Knight", "Moth Queen", "Lantern Keeper", "Domino", "Scarecrow", "Bauta (gold)",
    "Frost Giant", "Clockwork Admiral of the Paper Fleet", "Nøkken", "Mummer", "Owl Mask", "Straw Bear",
]  # fmt: skip
GUESTS = [name for costume in COSTUMES for name in (costume, f"{costume} II", f"Baby {costume}")]
LONE_GUEST = "Velvet Highwayman"
"""Has no look-alike, so a search for it gives one row."""

TRADES = [
    "Chantier Pétrel", "Ærfugl Bådeværft", "Möwe Segel & Tau", "Cordelería Gaviota", "Puffin, Auk & Co",
    'The "Old" Ropewalk', "Tern Fuels", "Garça Navegação",
]  # fmt: skip
FIRMS = [name for trade in TRADES for name in (trade, f"{trade} Nord", f"{trade} Süd")]
"""All can be written in Windows-1252."""

FAULTS = [
    "Night Heron leaks", "Storm Petrel's mast creaks", "Puffin & Auk need new sails", 'Repaint the "Jolly" Gannet',
    "Pétrel Géant drags her anchor", "Måke lost a fender", "Skua is adrift", "Curlew fails to start",
    "Osprey (Mk. 2) lists to port", "Eider needs a survey", "Żuraw has a torn jib", "Fulmar shows no stern light",
    "Great Northern Diver takes on water whenever the wind backs to the north-east", "Dunlin ran aground",
    "Avocet has weed on her keel", "Bittern smells of diesel",
]  # fmt: skip
ISSUES = [title for fault in FAULTS for title in (fault, f"{fault} again", f"Check whether {fault}")]

LABELS = [
    "hull", "hull paint", "inner hull", "rigging", "rigging & sails", "bosun's call", "urgent", "not urgent",
    "météo", 'so-called "fixed"', "engine", "engine room",
]  # fmt: skip
