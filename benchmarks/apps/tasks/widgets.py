"""Tasks in a harbour office whose pages are made of widget libraries."""

import re
from collections.abc import Callable

from benchmarks.apps.sites import WIDGETS
from benchmarks.apps.task import Such, Task, trimmed
from benchmarks.routines.edits import Edit, id_of
from tests.apps.app import Data

DOCUMENTS = {"medical.txt": "Fit for sea service.\n", "radio-licence.txt": "Short range certificate 4471.\n"}


def change(data: Data, table: str, match: dict[str, str], **fields: object) -> Edit:
    return Edit("change", table, id_of(data, table, **match), fields)


def in_any_order(*items: str) -> Such:
    return Such(", ".join(items), lambda value: sorted(value) == sorted(items))


def refit_boat(data: Data) -> list[Edit]:
    details = {"harbour": "Whelk Cove", "length": 24, "skipper": "Mate Willow"}
    return [change(data, "boat", {"name": "Silver Tern"}, **details, equipment=in_any_order("Life raft", "Radar"))]


def book_visit(_: Data) -> list[Edit]:
    visit = {"guest": "Northgate Paddlers", "boat": "Swift Plover", "pilot": "Pilot Rowan", "arrival": "2031-08-09"}
    stay = {"berth": ["Outer basin", "Pontoon C", "C5"], "nights": 3, "payment": "Invoice", "power": True}
    return [Edit("add", "booking", fields=visit | stay)]


def update_crew(data: Data) -> list[Edit]:
    languages = in_any_order("French", "Irish", "Norwegian")
    certificates = in_any_order("Diesel engines", "Sea survival")
    details = {"role": "Navigator", "languages": languages, "certificates": certificates, "medical": "2032-02-17"}
    return [change(data, "crew", {"name": "Mate Rowan"}, **details)]


def count_stock(data: Data) -> list[Edit]:
    left = data["stock"][id_of(data, "stock", item="Shackle 45mm")]["quantity"] - 15
    return [
        change(data, "stock", {"item": "Shackle 45mm"}, quantity=left),
        change(data, "stock", {"item": "Valve 100mm"}, shelf="Loft", reorder=True),
    ]


def move_repairs(data: Data) -> list[Edit]:
    stages = {"Grease the crane": "Done", "Mend the gate lock": "In hand"}
    return [change(data, "repair", {"title": title}, stage=stage) for title, stage in stages.items()]


def post_notice(_: Data) -> list[Edit]:
    def is_formatted(html: str) -> bool:
        bold = [text.strip(" .") for text in re.findall("<strong>(.*?)</strong>", html.replace("&nbsp;", " "))]
        return bold == ["closed on Friday"] and re.findall('<li data-list="(.*?)"', html) == ["bullet"] * 2

    words = ["The", "lock", "is", "closed", "on", "Friday", "Use", "the", "outer", "basin", "Call", "ahead"]
    text = Such(" ".join(words), lambda value: re.findall(r"\w+", value) == words)
    return [
        Edit("add", "notice", fields={"title": "Lock works", "text": text, "html": Such("formatted", is_formatted)})
    ]


def rewrite(data: Data, name: str, pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> list[Edit]:
    text = re.sub(pattern, replacement, data["file"][id_of(data, "file", name=name)]["text"])
    return [change(data, "file", {"name": name}, text=trimmed(text))]


def reopen_berths(data: Data) -> list[Edit]:
    closed = [
        key for key, berth in data["berth"].items() if (berth["pontoon"], berth["state"]) == ("Pontoon D", "Closed")
    ]
    return [Edit("change", "berth", key, {"state": "Free"}) for key in closed if data["berth"][key]["depth"] > 2.3]


def file_documents(data: Data) -> list[Edit]:
    member = id_of(data, "crew", name="Pilot Yew")
    files = [{"crew": member, "name": name, "size": len(text)} for name, text in DOCUMENTS.items()]
    return [Edit("add", "document", fields=fields) for fields in files]


MAIN = [
    Task(
        "widgets-refit-boat",
        WIDGETS,
        "Silver Tern is back from her refit. She is now 24 m long, based at Whelk Cove and skippered by Mate Willow, "
        "and her only equipment is a radar and a life raft. Update the register.",
        refit_boat,
    ),
    Task(
        "widgets-book-visit",
        WIDGETS,
        "Book in Northgate Paddlers on Swift Plover, arriving on 9 August 2031 for three nights at berth C5, with "
        "shore power. Pilot Rowan will bring them in, and they pay by invoice.",
        book_visit,
    ),
    Task(
        "widgets-update-crew",
        WIDGETS,
        "Mate Rowan is now a navigator, has learnt French and has passed Sea survival, but the Fire fighting "
        "certificate has lapsed. The next medical is due on 17 February 2032. Bring the record up to date.",
        update_crew,
    ),
    Task(
        "widgets-count-stock",
        WIDGETS,
        "We sold 15 of the 45mm shackles, so take them off the stock. Also, the 100mm valves are now kept in the loft "
        "and need reordering.",
        count_stock,
    ),
    Task(
        "widgets-move-repairs",
        WIDGETS,
        "The crane has been greased, and work has started on the gate lock. Update the repairs board.",
        move_repairs,
        ignored=("position",),
    ),
    Task(
        "widgets-post-notice",
        WIDGETS,
        'Publish a notice titled "Lock works". It should say "The lock is closed on Friday." with "closed on Friday" '
        'in bold, followed by two bullet points: "Use the outer basin" and "Call ahead".',
        post_notice,
    ),
    Task(
        "widgets-edit-rule",
        WIDGETS,
        "In the rule file tariffs.py, the starting rate of rule 23 should be 450. Change it and save.",
        lambda data: rewrite(data, "tariffs.py", r"(# Rule 23 .*\n +rate = )\d+", r"\g<1>450"),
    ),
    Task("widgets-extend-stay", WIDGETS, "Stonebay Divers are staying longer. Change their booking to 30 nights."),
]
FRESH = [
    Task(
        "widgets-reopen-berths",
        WIDGETS,
        "Dredging is over at Pontoon D. Set its closed berths back to free, but only those deeper than 2.3 m.",
        reopen_berths,
    ),
    Task(
        "widgets-file-documents",
        WIDGETS,
        "Add medical.txt and radio-licence.txt to Pilot Yew's documents.",
        file_documents,
        files=DOCUMENTS,
    ),
    Task(
        "widgets-double-limit",
        WIDGETS,
        "Double the value of LIMIT_27 in the rule file signals.py, writing it as a plain number, and save.",
        lambda data: rewrite(data, "signals.py", r"(?<=LIMIT_27 = )\d+", lambda limit: str(2 * int(limit[0]))),
    ),
]
