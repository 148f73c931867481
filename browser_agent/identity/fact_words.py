"""What a source's words do to a stated fact: bear it out, put it in the past, deny it, or call a list complete.

The word lists are English, apart from a few words for "complete". In other languages this is left to the model.
"""

import re

from browser_agent.answers.reading.phrases import plain
from browser_agent.identity.names import OPENERS, PARTICLES, UNSPACED, Name, words_in

STEM = 5
LEGAL_FORMS = {"ltd", "limited", "inc", "llc", "llp", "plc", "co", "corp", "gmbh", "ag", "sa", "bv", "ab"}
NO_PART_OF_A_NAME = LEGAL_FORMS | PARTICLES | {"and", "at", "for", "in", "with"}
_PAST = (
    r"former(ly)?|previous(ly)?|ex(?=-)|no longer|left|until|retired|resigned|stepped down|used to|past|alumn\w+"
    r"|archived?|last year's|outdated|superseded"
)
_CALLED_OFF = "cancell?ed|withdr[ae]wn?|retracted|revoked"
_NOT = (
    rf"not(?! (only|just|for profit)\b|-for-)|never|cannot|\w+n't|no longer|{_CALLED_OFF}"
    r"|unable|denie[ds]|declined|rejected|replaced by|unconfirmed|tentative"
)
PAST, DENIAL, PAST_OR_DENIAL = (re.compile(rf"\b({words})\b") for words in (_PAST, _NOT, f"{_PAST}|{_NOT}"))
NOT_CALLED_OFF = re.compile(rf"\b(not|never|\w+n't) (been )?({_CALLED_OFF})\b")
STATED_AS_PAST = re.compile(rf"\b({_PAST}|was|were|had|worked|gave|spoke|wrote|won|published|studied|founded)\b")
LEADS_TO_A_TERM = re.compile(r"[ -]((an? |the )?(\w+ )?(at|of|for|with|by|in) )?(the )?")
CLAUSE_END = re.compile(r"[,;|()]|\s(?:but|and|now|before|after)\s")
COMPLETE = re.compile(
    r"\b(complete|full|entire|whole|final|exhaustive|definitive|every(one|body)?|only|no (other|further|more)"
    r"|(nobody|no one) else|(?<!see )(?<!view )(?<!show )all(?! rights)"
    r"|vollstandig\w*|alle|complet[aoe]?s?|tou(te)?s|tod[oa]s|tutti|volledige?)\b"
)
INCOMPLETE = re.compile(
    r"\b((not|\w+n't)( yet| an?| the)? (complete|full|final|exhaustive|all|every\w*)|partial|selected|selection"
    r"|some of|only (some|a few|part)|so far|to be announced|to come|page \d+ of)\b"
)


class FactWords:
    def __init__(self, fact: str, name: Name) -> None:
        self._fact, self._name = plain(fact), name
        self.terms = _terms(fact, name)
        """Its names and numbers: "Harbour" and "Lights" in "works for Harbour Lights"."""

    def lacking_in(self, *texts: str) -> list[str]:
        text = plain(" ".join(texts))
        stems = {_stem(word.key) for word in words_in(text)}
        return [term for term in self.terms if _stem(words_in(term)[0].key) not in stems and not _runs_in(term, text)]

    def plain_denial(self, sentences: list[str]) -> str | None:
        """Words such as "formerly of Harbour Lights", if the source has the fact's terms in no other way."""
        if not self.terms:
            return None
        text, term = plain(" | ".join(sentences)), re.escape(plain(self.terms[0]))
        denials = []
        for found in re.finditer(rf"\b{term}\b", text):
            before = (m for m in self._against(text[: found.start()]) if m[0] not in ("until", "past", "archive"))
            leading = [m.start() for m in before if LEADS_TO_A_TERM.fullmatch(text, m.end(), found.start())]
            if not leading:
                return None
            denials.append(text[leading[0] : found.end()])
        return next(iter(denials), None)

    def longer_name_among(self, cells: list[str]) -> str | None:
        """ "Harbour Lights East" for "Harbour Lights", unless another cell has the very name."""
        stated, longer = {word.key for word in words_in(self._fact)}, dict[frozenset[str], str | None]()
        for cell in (cell for cell in cells if not CLAUSE_END.search(cell) and not self._name.is_in(cell)):
            words = [word for word in words_in(cell) if word.key not in NO_PART_OF_A_NAME and not word.key.isdigit()]
            shared = frozenset(word.key for word in words if word.key in stated and word.is_capitalised)
            is_name = all(word.is_capitalised for word in words)
            if is_name and len(shared) >= min(2, len(self.terms)) > 0 and longer.get(shared, cell):
                longer[shared] = cell if any(word.key not in stated for word in words) else None
        return next(filter(None, longer.values()), None)

    def warning_word(self, texts: list[str]) -> str | None:
        """A "former" or a "not", unless its clause is about some other firm, talk or year."""
        for clause in (clause for text in texts for clause in CLAUSE_END.split(text)):
            for found in self._against(NOT_CALLED_OFF.sub("", plain(clause))):
                ends_or_heads = found[0] == "until" or len(words_in(clause)) <= 2 or clause.istitle()
                if ends_or_heads or not self._is_about_other(clause):
                    return found[0]
        return None

    def _is_about_other(self, clause: str) -> bool:
        """ "Juniper Lights" is another firm than "Kettle Lights", though they share a word."""
        theirs, lacking = _terms(clause, self._name), self.lacking_in(clause)
        shared = len(self.terms) - len(lacking)
        return bool(theirs and lacking) and (not shared or (shared == 1 and plain(theirs[0]) not in self._fact))

    def _against(self, text: str) -> list[re.Match[str]]:
        if DENIAL.search(self._fact):
            return []
        found = (DENIAL if STATED_AS_PAST.search(self._fact) else PAST_OR_DENIAL).finditer(text)
        return [each for each in found if each[0] not in self._fact]


def says_list_is_complete(sentences: list[str], quote: str) -> bool:
    return bool(COMPLETE.search(plain(quote))) and not INCOMPLETE.search(plain(" ".join(sentences)))


def _terms(text: str, name: Name) -> list[str]:
    words = words_in(text)
    if len(words) > 1 and words[0].text.istitle() and not words[1].is_capitalised:
        words = words[1:]  # The capital only begins the sentence.
    marked = (word for word in words if word.is_capitalised or word.text[0].isdigit())
    return [word.text for word in marked if word.key not in {*name.keys, *OPENERS, *PARTICLES, "at", "for", "in"}]


def _stem(key: str) -> str:
    return key if key[:1].isdigit() else key[:STEM].removesuffix("s")


def _runs_in(term: str, text: str) -> bool:
    """As in an address, or in a script without spaces."""
    return plain(term) in text and (bool(UNSPACED.search(text)) or len(term) >= STEM) and not term.isdigit()
