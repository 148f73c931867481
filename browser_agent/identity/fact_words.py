"""The words of a stated fact that a source has to have: its names, its numbers and its post."""

import re

from browser_agent.answers.reading.moments import MONTH_NAMES
from browser_agent.answers.reading.phrases import plain
from browser_agent.identity.names import HONORIFICS, OPENERS, PARTICLES, Name
from browser_agent.identity.words import UNSPACED, spelt_out, words_in

STEM = 5
LEGAL_FORMS = {"ltd", "limited", "inc", "llc", "llp", "plc", "co", "corp", "gmbh", "ag", "sa", "bv", "ab"}
LINKS = {"and", "at", "for", "in", "with"}
NO_PART_OF_A_NAME = LEGAL_FORMS | PARTICLES | LINKS | HONORIFICS
CLAUSE_END = re.compile(r"[,;|()]|\s(?:but|and|now|before|after)\s")
DOT_WITHIN = re.compile(r"(?<=[A-Za-z])\.(?=[A-Z]\b)")
POST = re.compile(
    r"\b(?:is|am|was|m|as) (?:(?:an?|the) |(?=[\w -]+ (?:of|at)\b))(?!(?:on|in|at|from|with|an?|the|one|part|not)\b)"
    r"((?:[a-z-]+ ){0,2}?[a-z-]+)(?= (?:of|at|for|with|in|on|to|and|from|by)\b|[,.]|$)"
)
EMPLOYER = re.compile(r"\b(?:work\w*|employed) (?:for|at|by) (?!an? |the )(.+)")
"""For a fact that is typed with no capitals."""
MONTHS = {names.split()[0] for names in MONTH_NAMES}
SHOWN_BY_BEING_LISTED = re.compile(
    r"\w+(ed|ing|ly)|speaker|presenter|panell?ist|member|employee|staff|team|attendee|delegate|participant|guest"
    r"|(co-?)?author|writer|current|official|active|conference|event|former|person|graduate|responsible|due|also|still"
)
LESSER_POST = re.compile(
    r"\b(deputy|vice|assistant|associate|trainee|apprentice|aspiring|candidate|(?:secretary|advis[eo]r|aide|pa) to)"
    r"[ -](?:to |for )?(?:the )?(\w+)"
)


class FactWords:
    def __init__(self, fact: str, name: Name) -> None:
        self.text, self._name = plain(fact), name
        self.terms = _terms(fact, name)
        """Its names and numbers: "Harbour" and "Lights" in "works for Harbour Lights"."""
        if not self.terms and (employer := EMPLOYER.search(self.text)):
            self.terms = [word.text for word in words_in(employer[1]) if word.key not in NO_PART_OF_A_NAME]
        post = POST.search(self.text)
        parts = post[1].replace("-in-", " ").split() if post else []
        self.post = [word for word in parts if not SHOWN_BY_BEING_LISTED.fullmatch(word)]
        """ "chief" and "engineer" in "is the chief engineer"."""
        self.wanted = [word for word in self.post if word not in map(plain, self.terms)] + self.terms
        self._stems = {_stem(word.key) for word in words_in(self.text) if word.key not in OPENERS | NO_PART_OF_A_NAME}
        self._initials = _initials(self.text)

    def lacking_in(self, *texts: str) -> list[str]:
        text = DOT_WITHIN.sub("", " | ".join(texts))
        words, folded = words_in(text), plain(text)
        stems = {_stem(word.key) for word in words + ([] if text.isascii() else words_in(spelt_out(text)))}
        shortened = tuple(word.key for word in words if len(word.key) > 2 and text[word.end : word.end + 1] == ".")
        stems |= {_stem(key) for word in words if word.text.isupper() for key in self._initials.get(word.key, ())}
        return [
            term
            for term in self.wanted
            if not ({_stem(words_in(form)[0].key) for form in (term, spelt_out(term))} & stems)
            and not (term.isalpha() and plain(term).startswith(shortened))
            and not (self._is_acronym(term) and plain(term) in _initials(folded))
            and not _runs_in(term, folded)
        ]

    def lacks_a_name(self, *texts: str) -> bool:
        return any(word in self.terms for word in self.lacking_in(*texts))

    def has(self, word: str) -> bool:
        return _stem(plain(word)) in self._stems

    def shared_with(self, *texts: str) -> set[str]:
        return self._stems.intersection(_stem(word.key) for word in words_in(" ".join(texts)))

    def is_touched_by(self, text: str) -> bool:
        return bool(self.shared_with(text))

    def longer_name_among(self, cells: list[str]) -> str | None:
        """ "Harbour Lights East" for "Harbour Lights", unless another cell has the very name."""
        stated, longer = {word.key for word in words_in(self.text)}, dict[frozenset[str], str | None]()
        values = (cell.rpartition(":")[2] for cell in cells)
        for cell in (cell for cell in values if not CLAUSE_END.search(cell) and not self._name.is_in(cell)):
            words = [word for word in words_in(cell) if word.key not in NO_PART_OF_A_NAME and not word.key.isdigit()]
            shared = frozenset(word.key for word in words if word.key in stated and word.is_capitalised)
            is_name = all(word.is_capitalised for word in words)
            if is_name and len(shared) >= min(2, len(self.terms)) > 0 and longer.get(shared, cell):
                longer[shared] = (
                    cell.strip() if any(word.key not in stated and not self.has(word.key) for word in words) else None
                )
        return next(filter(None, longer.values()), None)

    def lesser_post_among(self, texts: list[str]) -> str | None:
        """ "deputy director" for "director", unless they are also called by the very word."""
        text = plain(" | ".join(texts))
        for found in LESSER_POST.finditer(text):
            is_stated = self.has(found[1].split()[0])
            if self.has(found[2]) and not is_stated and found[2] not in LESSER_POST.sub("", text):
                return found[0]
        return None

    def is_about_other(self, clause: str) -> bool:
        """ "Juniper Lights" is another firm than "Kettle Lights", though they share a word."""
        theirs, lacking = _terms(clause, self._name), [word for word in self.lacking_in(clause) if word in self.terms]
        if not any(map(str.isdigit, self.text)):
            theirs = [word for word in theirs if not (word.isdigit() or word.lower() in MONTHS)]
        shared = len(self.terms) - len(lacking)
        return bool(theirs and lacking) and (not shared or (shared == 1 and plain(theirs[0]) not in self.text))

    def _is_acronym(self, term: str) -> bool:
        return 1 < len(term) <= STEM and term.isupper()


def _terms(text: str, name: Name) -> list[str]:
    words = words_in(DOT_WITHIN.sub("", text))
    if len(words) > 1 and words[0].text.istitle() and not words[1].is_capitalised:
        words = words[1:]  # The capital only begins the sentence.
    marked = (word for word in words if word.is_capitalised or word.text[0].isdigit())
    return [word.text for word in marked if word.key not in {*name.keys, *OPENERS, *PARTICLES, "at", "for", "in"}]


def _initials(text: str) -> dict[str, list[str]]:
    """Each acronym that its words could have. A "chief executive" is a CEO."""
    keys = [word.key for word in words_in(re.sub(r"chief executive(?! officer)", r"\g<0> officer", text))]
    keys = [key for key in keys if key not in PARTICLES | LINKS]
    runs = (keys[start : start + length] for start in range(len(keys)) for length in range(2, STEM + 1))
    return {"".join(key[0] for key in run): run for run in runs if len(run) > 1}


def _stem(key: str) -> str:
    key = {"sr": "senior", "jr": "junior"}.get(key, key)
    return re.sub("(st|nd|rd|th|am|pm)$", "", key) if key[:1].isdigit() else key[:STEM].removesuffix("s")


def _runs_in(term: str, text: str) -> bool:
    """As in an address, or in a script without spaces."""
    return plain(term) in text and (bool(UNSPACED.search(text)) or len(term) >= STEM) and not term.isdigit()
