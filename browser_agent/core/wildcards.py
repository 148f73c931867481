"""`ANY` and `NUMBER`, which stand in a routine's labels and checks for what may differ.

Like Helium's keys they are characters, so they go into f-strings. No real text has them, so an input stays text.
"""

import re

ANY, NUMBER = "\ufdd0", "\ufdd1"
NAMES = {ANY: "ANY", NUMBER: "NUMBER"}
WILDCARD = re.compile(f"([{ANY}{NUMBER}])")


def from_legible(text: str) -> str:
    for wildcard, name in NAMES.items():
        text = text.replace(f"{{{name}}}", wildcard)
    return text


def legible(text: str) -> str:
    return WILDCARD.sub(lambda wildcard: f"{{{NAMES[wildcard[0]]}}}", text)
