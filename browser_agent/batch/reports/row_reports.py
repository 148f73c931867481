"""Each row's report, in a folder of its own beside the results. Once written, it no longer needs its run."""

import base64
import io
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from pydantic import BaseModel

from browser_agent.batch.lines import RowResult, run_name, writing_to
from browser_agent.batch.output import OutputFile
from browser_agent.batch.reports.headings import headed_anew
from browser_agent.batch.reports.places import Places
from browser_agent.batch.rows import Row
from browser_agent.core.files import Notify, read_bytes, read_versioned, write_atomically
from browser_agent.core.images import MAX_MEGABYTES, decode
from browser_agent.core.text import one_line, well_formed
from browser_agent.errors import SetupError
from browser_agent.storage.citations import from_gallery
from browser_agent.storage.folder import StoredRun
from browser_agent.storage.report import BatchRow, write_report

THUMBNAIL_SIDE, THUMBNAIL_QUALITY = 128, 70
WORTH_ANNOUNCING = 50
EDITED_SINCE = "outdated: edited since this run"
RUN_IS_GONE = "Its run is no longer on this machine."


class Card(BaseModel):
    """`row.json`: what the report beside it shows. It is written last, so it vouches for a whole report."""

    version: int = 1
    run: str
    heading: BatchRow
    thumbnail: str | None = None
    """The row's first photo, as a JPEG in base64."""


@dataclass(frozen=True)
class RowReport:
    path: Path
    thumbnail: str | None


class RowReports:
    """Give it redacted rows."""

    def __init__(self, places: Places, batch: str, home: Path) -> None:
        self._places, self._batch, self._home = places, well_formed(batch), home
        self.lacking: dict[str, str] = {}
        """By row id, why a row that ran has no report."""

    def of(self, row: Row, result: RowResult | None) -> RowReport | None:
        card = self._card(row, run_name(result.run_dir)) if result and result.run_dir else None
        return RowReport(self._report_path(row), card.thumbnail) if card else None

    def write(self, row: Row, run_dir: Path, fingerprint: str | None) -> None:
        """`fingerprint` is the row's when it ran. The run's folder gets a report too, for the CSV's `report`."""
        with suppress(SetupError):
            if not (run_dir / "report.html").is_file():
                write_report(run_dir)
        report, card_path = self._report_path(row), self._card_path(row)
        card = Card(run=run_dir.name, heading=self._heading(row, fingerprint), thumbnail=_thumbnail(run_dir))
        with writing_to(report):
            card_path.unlink(missing_ok=True)
            write_report(run_dir, to=report, row=card.heading)
            write_atomically({card_path: card.model_dump_json()})

    def complete(self, rows: list[Row], output: OutputFile, notice: Notify) -> None:
        """Write those that a kill or an earlier release left out, and head the others with their rows' numbers."""
        missing = []
        for row in rows:
            if not (entry := output.entries.get(row.id)) or not entry.run:
                continue
            card, heading = self._card(row, entry.run), self._heading(row, entry.fingerprint)
            if not card or (card.heading != heading and not self._head_anew(row, card, heading)):
                missing.append(row)
        found = list(self._with_runs(missing, output))
        if len(found) >= WORTH_ANNOUNCING:
            notice(f"Writing the reports of {len(found):,} earlier rows.")
        for row, run_dir in found:
            try:
                self.write(row, run_dir, output.entries[row.id].fingerprint)
            except (SetupError, OSError) as error:
                self.lacking[row.id] = str(error)
        self._tell_of_lacking(missing, notice)

    def _with_runs(self, rows: list[Row], output: OutputFile) -> Iterable[tuple[Row, Path]]:
        for row, result in zip(rows, output.results(row.id for row in rows), strict=True):
            assert result and result.run_dir
            # The home folder may have moved too.
            places = (Path(result.run_dir), self._home / "runs" / run_name(result.run_dir))
            if run_dir := next((place for place in places if _is_run(place)), None):
                yield row, run_dir
            elif not self.of(row, result):
                self.lacking[row.id] = RUN_IS_GONE

    def _tell_of_lacking(self, rows: list[Row], notice: Notify) -> None:
        lacking = [row for row in rows if row.id in self.lacking]
        gone = [row for row in lacking if self.lacking[row.id] == RUN_IS_GONE]
        if gone:
            notice(f"Rows that have no report, because their runs are no longer on this machine: {_numbers(gone)}.")
        if others := [row for row in lacking if self.lacking[row.id] != RUN_IS_GONE]:
            notice(f"Rows whose reports could not be written: {_numbers(others)}. {self.lacking[others[0].id]}")

    def _head_anew(self, row: Row, card: Card, heading: BatchRow) -> bool:
        """In place, since that is quick and the run may be gone. False if it could not be done."""
        report = self._report_path(row)
        with suppress(OSError):
            if page := headed_anew(report.read_bytes(), heading):
                card = card.model_copy(update={"heading": heading})
                write_atomically({report: page, self._card_path(row): card.model_dump_json()})
                return True
        return False

    def _card(self, row: Row, run: str) -> Card | None:
        try:
            card = read_versioned(self._card_path(row), Card)
        except SetupError:
            return None
        return card if card.run == run and self._report_path(row).is_file() else None

    def _heading(self, row: Row, fingerprint: str | None) -> BatchRow:
        summary = f"../../{quote(os.fsencode(self._places.summary.name))}#{row.anchor}"
        own_id = row.id if row.has_own_id else ""
        # An edited row may be another guest's by now, so the old verdict does not get the new name.
        parts = [one_line(row.name, 200), own_id] if fingerprint in (None, row.fingerprint) else [own_id, EDITED_SINCE]
        whose = " · ".join(filter(None, parts))
        return BatchRow(self._batch, row.number, whose or None, summary)

    def _report_path(self, row: Row) -> Path:
        return self._places.reports / row.folder_name / "report.html"

    def _card_path(self, row: Row) -> Path:
        return self._report_path(row).with_name("row.json")


def _is_run(folder: Path) -> bool:
    with suppress(OSError):  # Another user's home folder may be closed to us.
        return (folder / "run.json").is_file()
    return False


def _thumbnail(run_dir: Path) -> str | None:
    photos = [image for image in StoredRun(run_dir).info.images if not from_gallery(image.source)]
    if not photos or not (path := (run_dir / photos[0].path).resolve()).is_relative_to(run_dir.resolve()):
        return None
    jpeg = io.BytesIO()
    try:
        decode(read_bytes(path, MAX_MEGABYTES), path.name, THUMBNAIL_SIDE).save(jpeg, "JPEG", quality=THUMBNAIL_QUALITY)
    except SetupError:  # The report says that the picture is missing.
        return None
    return base64.b64encode(jpeg.getvalue()).decode()


def _numbers(rows: list[Row]) -> str:
    return one_line(", ".join(str(row.number) for row in rows), 100)
