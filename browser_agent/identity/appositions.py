"""What a sentence that names several people says of the others."""

import re
from collections.abc import Iterator

from browser_agent.identity.fact_words import FactWords
from browser_agent.identity.names import Name
from browser_agent.identity.words import proper_names

BEFORE_A_FIRM = re.compile(r"\b(at|of|for|in|from|join(s|ed)?|lead(s)?|led|runs)( the)? $")
BEFORE_ONE_OF_SEVERAL = re.compile(r"(^|[,;:] |\b(and|with) )$")
GIVES_A_POST = re.compile(r", (an?|the|its|our|who is) | (is|as) ")
GIVES_A_FIRM = re.compile(r" ?\(| (of|from) |, ")
OF_A_RELATIVE = re.compile(
    r"\b((?:[Hh]er|[Hh]is|[Tt]heir|[Mm]y|whose) (?:husband|wife|father|mother|brother|sister|son|daughter)),? [^;]*"
)
END_OF_A_SHARE = re.compile(r"[,;()]| and ")


def said_of_others(sentence: str, name: Name, words: FactWords) -> Iterator[tuple[str, str]]:
    """Each other name, alone and with what is said of it: "Barn Owl, the chief engineer"."""
    yield from ((found[1].lower(), found[0]) for found in OF_A_RELATIVE.finditer(sentence) if not name.is_in(found[0]))
    own_links = [link for each in name.mentions(sentence) if (link := GIVES_A_FIRM.match(sentence, each.span[1]))]
    for start, end in proper_names(sentence):
        other, before = sentence[start:end], sentence[:start]
        is_of_theirs = BEFORE_A_FIRM.search(before) or any(link.end() == start for link in own_links)
        if name.is_in(other) or words.is_touched_by(other) or is_of_theirs:
            continue
        link = GIVES_A_POST.match(sentence, end) or GIVES_A_FIRM.match(sentence, end)
        if link and (link.re is GIVES_A_POST or _is_a_second_person(link, before, own_links, words)):
            share = link[0] + END_OF_A_SHARE.split(sentence[link.end() :])[0]
            if not name.is_in(share):
                yield other, other + share


def _is_a_second_person(link: re.Match[str], before: str, own_links: list[re.Match[str]], words: FactWords) -> bool:
    """ "Night Heron, Founder and Chief Engineer, Harbour Lights" is one person."""
    is_listed_alike = any(own[0] == link[0] for own in own_links) and bool(BEFORE_ONE_OF_SEVERAL.search(before))
    if link[0] != ", ":
        return is_listed_alike
    return link.string.startswith(tuple(words.post), link.end()) or (is_listed_alike and ";" in link.string)
