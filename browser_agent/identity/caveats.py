"""Words of a source that put a fact in the past or deny it, and those that call a list complete.

The word lists are English, apart from a few words for "complete". In other languages this is left to the model.
"""

import re

from browser_agent.answers.reading.phrases import plain
from browser_agent.answers.reading.records import Cell
from browser_agent.identity.fact_words import CLAUSE_END, FactWords
from browser_agent.identity.words import words_in

_EARLIER = r"former(ly)?|previous(ly)?|ex(?=-)|used to|past|alumn\w+"
_GONE = "left|retired|resigned|stepped down"
_PAST = rf"{_EARLIER}|{_GONE}|no longer|until|archived?|last year's|outdated|superseded|lapsed|expired|inactive"
_CALLED_OFF = "cancell?ed|withdr[ae]wn?|retracted|revoked|suspended"
_NOT = (
    rf"not(?! (only|just|for profit)\b|-for-)|never|cannot|\w+n't|no longer|{_CALLED_OFF}"
    r"|unable|denie[ds]|declined|rejected|replaced by|unconfirmed|tentative"
)
DENIAL, PAST_OR_DENIAL = (re.compile(rf"\b({words})\b") for words in (_NOT, f"{_PAST}|{_NOT}"))
EARLIER = re.compile(rf"\b({_EARLIER}|ex)\b")
STILL_SO = re.compile(rf"\b(not|never|\w+n't) (been )?({_CALLED_OFF}|{_GONE})\b|\b(place|seat|ticket|\d+)s? left")
STATED_AS_PAST = re.compile(
    rf"\b({_PAST}|was|were|had|worked|gave|spoke|wrote|won|published|studied|founded|graduate|author|degree|phd)\b"
    r"|^(?!employed|based|listed|registered|affiliated)\w+ed\b"
)
PRESENT = re.compile(r"\b(is|works|serves|leads|heads|runs|remains|currently)\b")
PAST_TENSE = re.compile(
    r"\b(?:was (?:employed|most recently|once)|was (?:an? |the |its |our )?(\w+)"
    r"|(?<!has )(?<!have )(?:worked|served|spent))\b"
)
YEARS = re.compile(r"\b(?:19|20)\d\d ?(?:[-\u2013\u2014]|to) ?((?:19|20)\d\d)\b")
SPEECH = re.compile(r"\u201c[^\u201d]*\u201d|\"[^\"]*\"")
LEADS_TO_A_TERM = re.compile(r"[ -]((an? |the )?(\w+ )?(at|of|for|with|by|in) )?(the )?")
NO = re.compile(r"no?|false|\[ \]|[\u2717\u2718\u274c]")
STANDING = re.compile(r"(is )?(active|current|confirmed|attending)\??")
END_OF_A_TERM = re.compile(r"left( on| in)?|until|end(ed| date)|leaving date")
NOW = re.compile(r"\b(?:now|currently)\b(.*)")
FALLS_SHORT = {
    re.compile(r"\b(won|winner)\b"): re.compile(r"\b((short|long)list\w*|nomin[ae]\w+|finalists?|runners?-up)\b"),
    re.compile(r"author|\b(wrote|published)\b"): re.compile(r"\b(we thank|acknowledge?ments?|reviewed by)\b"),
    re.compile(r"\b(moderat|chair)"): re.compile(r"^panell?ists?:"),
}
"""For what a fact says, the words of a source that say less."""
COMPLETE = re.compile(
    r"\b(complete|full|entire|whole|final|exhaustive|definitive|every(one|body)?|only|no (other|further|more)"
    r"|(nobody|no one) else|(?<!see )(?<!view )(?<!show )all(?! rights)"
    r"|vollstandig\w*|alle|complet[aoe]?s?|tou(te)?s|tod[oa]s|tutti|volledige?)\b"
)
INCOMPLETE = re.compile(
    r"\b((not|\w+n't)( yet| an?| the)? (complete|full|final|exhaustive|all|every\w*)|partial|selected|selection"
    r"|some of|only (some|a few|part)|so far|to be announced|to come|page \d+ of)\b"
)


class Caveats:
    def __init__(self, words: FactWords, year: int) -> None:
        self._words, self._year = words, year
        self._is_about_now = not (STATED_AS_PAST.search(words.text) or DENIAL.search(words.text))

    def plain_denial(self, sentences: list[str]) -> str | None:
        """Words such as "formerly of Harbour Lights", if the source has the fact's terms in no other way."""
        if not self._words.terms:
            return None
        text, term = STILL_SO.sub("", plain(" | ".join(sentences))), re.escape(plain(self._words.terms[0]))
        denials = []
        for found in re.finditer(rf"\b{term}\b", text):
            before = (m for m in self._against(text[: found.start()]) if m[0] not in ("until", "past", "archive"))
            leading = [m.start() for m in before if LEADS_TO_A_TERM.fullmatch(text, m.end(), found.start())]
            if not leading:
                return None
            denials.append(text[leading[0] : found.end()])
        return next(iter(denials), None)

    def denial_by_header(self, cells: list[Cell]) -> str | None:
        """ "Speaker: No", or the fact's firm under "Previous employer" alone."""
        headed = [(_header(cell), cell.text) for cell in cells]
        for header, text in headed if not DENIAL.search(self._words.text) else ():
            if NO.fullmatch(plain(text)) and header and all(self._words.has(word.key) for word in words_in(header)):
                return f"{header}: {text}"
        bearing = [
            (header, text) for header, text in headed if self._words.terms and not self._words.lacks_a_name(text)
        ]
        is_denied = bearing and all(self._against(header) and not self.says_it_of_now(text) for header, text in bearing)
        return ": ".join(bearing[0]) if is_denied else None

    def ended_by_header(self, cells: list[Cell]) -> str | None:
        """ "Active: No", or "Left: 2019"."""
        for cell in cells if self._is_about_now else ():
            header, years = _header(cell), re.findall(r"\b\d{4}\b", cell.text)
            has_ended = END_OF_A_TERM.fullmatch(header) and years and int(years[-1]) < self._year
            if has_ended or (STANDING.fullmatch(header) and NO.fullmatch(plain(cell.text))):
                return f"{header}: {cell.text}"
        return None

    def warning_in(self, text: str) -> str | None:
        """A "former" or a "not", unless its clause is about some other firm, talk or year."""
        text = SPEECH.sub(lambda said: said[0] if self._words.is_touched_by(said[0]) else ",", text)
        clauses = CLAUSE_END.split(text)
        is_said_of_now = any(map(self._affirms, clauses)) or self.says_it_of_now(text)
        for clause in clauses:
            for word in self._warnings(clause):
                if is_said_of_now and (EARLIER.fullmatch(word) or PAST_TENSE.fullmatch(word)):
                    continue
                ends_or_heads = word == "until" or len(words_in(clause)) <= 2 or clause.istitle()
                if ends_or_heads or not self._words.is_about_other(clause):
                    return word
        return None if is_said_of_now else self._years_gone_by(text)

    def says_it_of_now(self, sentence: str) -> bool:
        """As a list of alumni does: "now at Harbour Lights"."""
        found = NOW.search(sentence)
        return bool(found and self._words.terms and not self._words.lacks_a_name(found[1]))

    def falling_short(self, texts: list[str]) -> str | None:
        """ "shortlisted" for "won", unless the source also has the fact's own word."""
        for stated, less in FALLS_SHORT.items():
            if stated.search(self._words.text) and not any(stated.search(plain(text)) for text in texts):
                return next((found[0] for text in texts if (found := less.search(plain(text)))), None)
        return None

    def _warnings(self, clause: str) -> list[str]:
        text = STILL_SO.sub("", plain(clause))
        tenses = PAST_TENSE.finditer(text) if self._is_about_now else ()
        past = [found[0] for found in tenses if not found[1] or self._words.has(found[1])]
        return [found[0] for found in self._against(text)] + past

    def _affirms(self, clause: str) -> bool:
        has_all = bool(self._words.wanted) and not self._words.lacking_in(clause)
        return has_all and bool(PRESENT.search(plain(clause))) and not self._warnings(clause)

    def _years_gone_by(self, text: str) -> str | None:
        for found in YEARS.finditer(text) if self._is_about_now else ():
            before = CLAUSE_END.split(text[: found.start()].rstrip(" ,("))[-1]
            clause = before + CLAUSE_END.split(text[found.end() :])[0] if before else text[found.end() :]
            if int(found[1]) < self._year and not self._words.has(found[1]) and not self._words.is_about_other(clause):
                return found[0]
        return None

    def _against(self, text: str) -> list[re.Match[str]]:
        if DENIAL.search(self._words.text):
            return []
        found = (PAST_OR_DENIAL if self._is_about_now else DENIAL).finditer(text)
        return [each for each in found if each[0] not in self._words.text]


def _header(cell: Cell) -> str:
    """A table's last header is no label for the cell that follows it."""
    label = cell.label if any(each.text == cell.label for each in cell.record.cells) else ""
    return plain(cell.column or label).rstrip(":")


def says_list_is_complete(sentences: list[str], quote: str) -> bool:
    return bool(COMPLETE.search(plain(quote))) and not INCOMPLETE.search(plain(" ".join(sentences)))
