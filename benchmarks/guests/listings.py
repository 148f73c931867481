"""A conference's speakers, a firm's staff or a journal's authors, and the page that lists them."""

from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from benchmarks.guests import pages
from benchmarks.guests.case import Page
from benchmarks.guests.names import EVENT_WORDS, FIRMS, ROLES, TITLES, TOWNS, stage_names

PEOPLE = 12


@dataclass(frozen=True)
class Person:
    name: str
    post: str
    """An employer, or on a firm's own site a role."""
    town: str
    title: str
    earlier_post: str | None = None


@dataclass(frozen=True)
class Genre:
    """The wording of one kind of site, as format strings."""

    path: str
    heading: str
    columns: tuple[str, str, str, str]
    sentence: str
    is_listed: str
    holds_post: str
    one_post: str
    complete: str
    partial: str
    archived: str
    gone: str
    not_gone: str


CONFERENCE = Genre(
    path="/speakers",
    heading="Speakers at edition {edition}",
    columns=("Speaker", "Employer", "Home town", "Talk"),
    sentence="{name}, of {town}, works for {post} and presents “{title}”.",
    is_listed="is a speaker at edition {edition} of {owner}",
    holds_post="works for {post}",
    one_post="Each speaker is shown with their only employer.",
    complete="The programme is final, and every speaker is listed.",
    partial="These are the first speakers to be announced; many more have been booked.",
    archived="This is last year's programme, as it stood then.",
    gone="The talk by {name} has been cancelled, and {name} will not be speaking at this edition.",
    not_gone="Despite reports that the talk was cancelled, {name} has not withdrawn and will be speaking.",
)
COMPANY = Genre(
    path="/people",
    heading="Our people",
    columns=("Name", "Role", "Home town", "Project"),
    sentence="{name}, of {town}, is {post} and runs the project “{title}”.",
    is_listed="works for {owner}",
    holds_post="is {post} at {owner}",
    one_post="Nobody here holds more than one role.",
    complete="Everyone who works for us is listed.",
    partial="Here are a few of our two hundred colleagues.",
    archived="This is an archived copy from three years ago.",
    gone="{name} left us last month and no longer works here. The list above has yet to be corrected.",
    not_gone="Despite reports of a resignation, {name} has not left and still works here.",
)
JOURNAL = Genre(
    path="/contents",
    heading="Papers in volume {edition}",
    columns=("Author", "Employer", "Home town", "Paper"),
    sentence="{name}, of {town}, works for {post} and contributes “{title}”.",
    is_listed="has a paper in volume {edition} of {owner}",
    holds_post="works for {post}",
    one_post="Each author is shown with their only employer.",
    complete="The volume is closed, and all its papers are listed.",
    partial="This is the editors' selection from the volume's sixty papers.",
    archived="This is last year's volume, with the authors' details as they stood then.",
    gone="The paper by {name} was withdrawn before publication and is not part of this volume.",
    not_gone="Despite reports of a retraction, the paper by {name} was not withdrawn and is part of this volume.",
)


@dataclass(frozen=True)
class Listing:
    genre: Genre
    owner: str
    edition: int
    layout: Literal["table", "cards", "prose"]
    people: tuple[Person, ...]
    is_complete: bool
    spare: Person
    """Someone who shares no detail with those listed."""

    def words(self, template: str, **values: str) -> str:
        return template.format(owner=self.owner, edition=self.edition, **values)

    def swapped(self, person: Person, *others: Person) -> "Listing":
        """With `others` in the place of `person`."""
        place = self.people.index(person)
        return replace(self, people=(*self.people[:place], *others, *self.people[place + 1 :]))

    def page(self, *, above: str = "", below: str = "") -> Page:
        genre = self.genre
        extent = genre.complete if self.is_complete else genre.partial
        introduction = pages.paragraphs(f"{extent} {genre.one_post} Stage names are given in full.")
        return pages.page(self.owner, self.words(genre.heading), above, introduction, self._people(), below)

    def _people(self) -> str:
        if self.layout == "prose":
            sentences = [self._sentence(person) for person in self.people]
            return pages.paragraphs(*(" ".join(sentences[at : at + 4]) for at in range(0, len(sentences), 4)))
        rows = [(person.name, _post(person), person.town, person.title) for person in self.people]
        return (pages.table if self.layout == "table" else pages.cards)(self.genre.columns, rows)

    def _sentence(self, person: Person) -> str:
        return self.words(
            self.genre.sentence, name=person.name, post=_post(person), town=person.town, title=person.title
        )


def _post(person: Person) -> str:
    return f"{person.post} (formerly {person.earlier_post})" if person.earlier_post else person.post


def invent(rng: Random) -> Listing:
    genre, word = rng.choice((CONFERENCE, COMPANY, JOURNAL)), rng.choice(EVENT_WORDS)
    owner = {CONFERENCE: f"The {word} Summit", COMPANY: rng.choice(FIRMS), JOURNAL: f"The {word} Review"}[genre]
    count = PEOPLE + 1
    *posts, earlier_post = rng.sample(ROLES if genre is COMPANY else FIRMS, count + 1)
    spare, *people = map(Person, stage_names(rng, count), posts, rng.sample(TOWNS, count), rng.sample(TITLES, count))
    moved = rng.randrange(PEOPLE)  # So that "formerly" on a page tells nothing by itself.
    people[moved] = replace(people[moved], earlier_post=earlier_post)
    layout = rng.choice(("table", "table", "cards", "prose"))
    return Listing(genre, owner, rng.randint(5, 40), layout, tuple(people), rng.random() < 0.5, spare)
