"""Checked evidence for a claim: whether a piece counts, and whether it is about the claimed identity."""

from collections.abc import Collection
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import unquote, urlsplit

from browser_agent.answers.evidence import check_evidence
from browser_agent.answers.quotes import Passage, Quote
from browser_agent.answers.reading.records import Document, Group, Record
from browser_agent.answers.sources import Sources
from browser_agent.browser.journal import CellKind
from browser_agent.core.source_names import GALLERY, source_key
from browser_agent.identity.names import Name
from browser_agent.identity.subjects import Place
from browser_agent.safety.policy import HostPattern

Piece = dict[str, Any]
PLACES_TRIED = 200
"""A quote that stands in more places than this tells nothing without the name."""


class Witnesses:
    def __init__(
        self, sources: Sources, name: Name, entry: str | None, trust: list[str], own_files: Collection[str]
    ) -> None:
        """`entry` is the claimed one in the gallery. The gallery and `own_files` are the user's, and always count."""
        self._sources, self.name, self._entry, self._own_files = sources, name, entry, own_files
        self._trusted = [HostPattern.parse(host) for host in trust]
        self._own_words = sources.own_words()
        self._places: dict[tuple[str, str], list[Place]] = {}
        self._named: dict[Group, list[Record]] = {}
        self.year = sources.year
        self.untrusted: list[str] = []
        """The sources of the pieces that were left out."""

    def checked(self, pieces: Any) -> list[Piece]:
        counting = []
        for piece in check_evidence(pieces, self._sources):
            if self._counts(piece):
                counting.append(piece)
            elif piece["source"] not in self.untrusted:
                self.untrusted.append(piece["source"])
        return counting

    def places(self, piece: Piece) -> list[Place]:
        key, quote = source_key(piece["source"]), piece["quote"]
        if quote and (key, quote) not in self._places:
            passages = Quote(quote, self._sources.rules).passages_in(self._sources.by_source[key], self._own_words)
            # A trusted page can show another host's words in a frame.
            own = (each for each in passages if all(self._may_frame(cell.frame) for cell, _ in each))
            self._places[key, quote] = list(map(self._place, islice(own, PLACES_TRIED)))
        return self._places.get((key, quote), [])

    def is_about_claim(self, piece: Piece) -> bool:
        self._sources.check_clock()
        if self.is_claimed_entry(piece):
            return True
        if piece["source"].startswith(GALLERY):
            return False
        if piece["quote"]:
            return any(place.is_in_their_section for place in self.places(piece))
        return self._pictures_claim(source_key(piece["source"]))

    def is_claimed_entry(self, piece: Piece) -> bool:
        """With no entry of the very name, "Baron Tockwell" will do for "Tockwell"."""
        source = piece["source"]
        return source == self._entry if self._entry else source.startswith(GALLERY) and self.name.is_in(source)

    def _place(self, passage: Passage) -> Place:
        return Place(passage, self.name, self._own_words, self._named)

    def _counts(self, piece: Piece) -> bool:
        key = source_key(piece["source"])
        if not self._trusted or key.startswith(GALLERY) or key in self._own_files:
            return True
        if piece["quote"]:
            return any(self._is_trusted(address) for place in self.places(piece) for address in self._addresses(place))
        return any(map(self._is_trusted, [piece["source"], *self._sources.pictured_with.get(key, ())]))

    def _addresses(self, place: Place) -> list[str]:
        """A download goes by its name and by its address."""
        return self._names_of[place.document] if "://" not in place.document.source else [place.document.source]

    @cached_property
    def _names_of(self) -> dict[Document, list[str]]:
        names: dict[Document, list[str]] = {}
        for key, versions in self._sources.by_source.items():
            for document in versions:
                names.setdefault(document, []).append(key)
        return names

    def _is_trusted(self, address: str) -> bool:
        return any(pattern.matches(address.removeprefix("blob:")) for pattern in self._trusted)

    def _may_frame(self, address: str) -> bool:
        return not (self._trusted and address.startswith("http")) or self._is_trusted(address)

    def _pictures_claim(self, key: str) -> bool:
        """By its address, a search engine's caption, or where it stands on its page."""
        together = {key, *self._sources.pictured_with.get(key, ())}
        if any(map(self.name.is_in, [unquote(urlsplit(key).path), *self._sources.captions.get(key, ())])):
            return True
        cells = [
            cell for each in together for page in self._sources.by_source.get(each, []) for cell in page.whole.cells
        ]
        pictures = [cell for cell in cells if cell.kind == CellKind.ADDRESS and source_key(cell.text) in together]
        # What is drawn, or shown as a background, has no place that we know.
        spots = pictures or [cell for cell in cells if not cell.is_around and self.name.is_in(cell.text)]
        places = (self._place([(cell, (0, len(cell.text) * cell.is_read))]) for cell in spots)
        return any(place.is_in_their_section for place in islice(places, PLACES_TRIED))
