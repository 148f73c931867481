"""Comparing a routine's words and addresses with a page's. Case, accents and punctuation do not count."""

import re
from urllib.parse import unquote, urlsplit

from browser_agent.core.text import fold
from browser_agent.core.wildcards import ANY, NUMBER, WILDCARD

# Scripts that put no spaces between their words.
UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff"
LETTER = rf"(?:(?![{UNSPACED}])[^\W_]|[{ANY}{NUMBER}]|(?<=\d)[.,](?=\d)|(?<![\w{ANY}{NUMBER}])-(?=\d))"
WORD = re.compile(rf"[{UNSPACED}]|{LETTER}+|[%$€£¥₹]")
SOME_NUMBER = r"\d+(?:[.,]\d+)*"
FILLER_WORDS = "a an and are as at be by for from has have i in is it its of on or s that the this to was were with"
FILLERS = frozenset(FILLER_WORDS.split())


def words_in(text: str) -> list[str]:
    return WORD.findall(fold(text))


def claims_in(text: str) -> list[str]:
    """Its words, with a "not" bound to the next, so that "not in stock" does not hold "in stock"."""
    return [
        word
        for line in text.splitlines()
        for word in re.sub(r"\b(not|no|never) ", r"\1_", " ".join(words_in(line))).split()
    ]


def plain(text: str) -> str:
    """Each line as its words, with one space on either side of each."""
    return "\n".join(f" {' '.join(words)} " for words in map(words_in, text.splitlines()) if words)


def says(text: str, wanted: str, starts_a_line: bool = False) -> bool:
    words = " ".join(words_in(wanted))
    if not words:
        return wanted.strip() in text
    # "0 rows were changed" is not what "3 rows were changed" confirmed.
    meanings = {ANY: r"[^\n]*?", NUMBER: rf"(?!0\s)-?{SOME_NUMBER}"}
    parts = WILDCARD.split(re.sub(f"{ANY}( ?{ANY})+", ANY, words))
    pattern = "".join(meanings.get(part) or re.escape(part).replace("\\ ", r"\s+") for part in parts)
    # Where ANY stands for nothing, the spaces on its two sides are one.
    pattern = pattern.replace(rf"\s+{meanings[ANY]}\s+", rf"\s+(?:{meanings[ANY]}\s+)?")
    pattern = pattern.removesuffix(rf"\s+{meanings[ANY]}")
    return bool(re.search(f"{'^' * starts_a_line} {pattern} ", plain(text), re.MULTILINE))


def rows_with(rows: list[list[str]], cell: str) -> list[list[str]]:
    """Those that have a cell with these words and no others."""
    words = words_in(cell)
    return [row for row in rows if words and any(words_in(other) == words for other in row)]


def is_page(url: str, wanted: str) -> bool:
    """`wanted` is a path, or a whole address. A query or a fragment counts only if it has one."""
    parts = urlsplit(url)
    if re.match("https?://", wanted):
        _, _, host, path = [*wanted.split("/", 3), ""][:4]
        if host.lower() != parts.netloc.lower():
            return False
        wanted = f"/{path}"
    meanings = {ANY: "[^/]*", NUMBER: r"\d+"}
    endings = ("", parts.query, parts.fragment)
    # An input may hold a % of its own, so the wanted path is also tried as it stands.
    for path in {_bare(wanted), _bare(unquote(wanted))}:
        pattern = "".join(meanings.get(part) or re.escape(part) for part in WILDCARD.split(path))
        if any(re.fullmatch(pattern, _bare(unquote(parts.path + ending))) for ending in endings):
            return True
    return False


def _bare(path: str) -> str:
    """Sites spell a name in an address in many ways: `My Page`, `My-Page`, `my_page`."""
    return re.sub("/+", "/", re.sub(rf"[^\w/{ANY}{NUMBER}]|_", "", fold(path))).strip("/")
