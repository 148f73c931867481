"""Where a batch's summary and reports go, so that they take the place of nothing else."""

import html
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from browser_agent.batch.lines import writing_to
from browser_agent.core.files import read_versioned, write_atomically
from browser_agent.core.text import well_formed
from browser_agent.errors import SetupError

MARKER = "batch.json"
MOST_NAMESAKES = 9
# Every release's summary starts so.
MASTHEAD = re.compile(r'<b>browser-agent</b> <span class="muted">(.*?)</span>', re.DOTALL)
MASTHEAD_WITHIN_BYTES = 2**16


class Marker(BaseModel):
    version: int = 1
    out: str
    """The name of the results file that the folder belongs to."""


@dataclass(frozen=True)
class Places:
    out: Path
    stem: str

    @property
    def summary(self) -> Path:
        return self.out.parent / f"{self.stem}.summary.html"

    @property
    def reports(self) -> Path:
        return self.out.parent / f"{self.stem}.reports"

    def owner(self) -> str | None:
        """The results file that the reports' folder names, if there is such a folder."""
        if (marker := self.reports / MARKER).is_file():
            with suppress(SetupError):
                return read_versioned(marker, Marker).out
        return None

    def is_claimed(self) -> bool:
        """Whether the reports' folder is there, and is this batch's."""
        return (owner := self.owner()) is not None and self._is_ours(owner)

    def is_summary_free(self) -> bool:
        if not self.summary.is_file():
            return not self.summary.exists()
        with self.summary.open("rb") as file:
            start = file.read(MASTHEAD_WITHIN_BYTES).decode(errors="replace")
        masthead = MASTHEAD.search(start)
        return self._is_ours(html.unescape(masthead[1])) if masthead else not start

    def claim(self) -> bool:
        """False if the name is taken. The folder appears with its marker in it, so two batches cannot both have it."""
        draft = self.out.with_name(f".{self.out.name}.reports")
        draft.mkdir(mode=0o700, exist_ok=True)
        self.mark(draft)
        with suppress(OSError):
            draft.rename(self.reports)
            return True
        (draft / MARKER).unlink()
        draft.rmdir()
        return False

    def mark(self, folder: Path) -> None:
        write_atomically({folder / MARKER: Marker(out=well_formed(self.out.name)).model_dump_json()})

    def _is_ours(self, owner: str) -> bool:
        """What was renamed or copied along with the results still names the file that it came from."""
        other = self.out.parent / owner
        return not (self.stem in _stems(other) and other.is_file() and not other.samefile(self.out))


def claim_places(out: Path) -> Places:
    """`results.summary.html` and `results.reports`, unless another batch or the user has one of these names."""
    candidates = [Places(out, stem) for stem in _stems(out)]
    with writing_to(out.parent):
        # A folder that names these very results goes before one whose results were renamed or deleted.
        if own := min(filter(Places.is_claimed, candidates), key=lambda each: each.owner() != out.name, default=None):
            if not own.is_summary_free():
                raise SetupError(f"{own.summary} is not this batch's summary, and would be overwritten. Move it.")
            own.mark(own.reports)
            return own
        if new := next((each for each in candidates if each.is_summary_free() and each.claim()), None):
            return new
    raise SetupError(f"Cannot make the folder {candidates[0].reports}, or one of a like name. Use another --out.")


def _stems(out: Path) -> list[str]:
    return [out.stem, out.name, *(f"{out.name}-{number}" for number in range(2, MOST_NAMESAKES + 1))]
