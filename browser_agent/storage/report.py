"""A run as one self-contained HTML page."""

import json
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from browser_agent.core.files import cannot_write, write_atomically
from browser_agent.errors import SetupError
from browser_agent.results import Mark, Step, StoredPicture, Usage, VerdictName
from browser_agent.storage.folder import RunInfo, StoredRun
from browser_agent.storage.handing_on import BatchRow as BatchRow
from browser_agent.storage.handing_on import copy_files, files_folder, without_own_paths
from browser_agent.storage.html import PictureEmbedder, template_environment
from browser_agent.storage.listings import diff_lines, numbered_lines
from browser_agent.storage.shown_data import ShownFile, answer_blocks, shown_files

OUTLINE_GAP = 6


def write_report(run_dir: Path, to: Path | None = None, row: BatchRow | None = None) -> Path:
    """Write `report.html` into the folder of a finished, killed or running run, and return its path.

    A report written `to` another place stands on its own, with the run's files in `<its stem>-files` beside it.
    """
    path = to or run_dir / "report.html"
    try:
        run, status = _read(run_dir)
        result = run.info.result
        files = shown_files(result, run_dir, files_folder(to).name if to else None) if result else []
        html = _render(run, status, files, row)
        if to:
            to.parent.mkdir(parents=True, exist_ok=True)
            copy_files(files, run_dir, files_folder(to))
            html = without_own_paths(html, run)
        write_atomically({path: html})
    except OSError as error:
        raise SetupError(cannot_write(path, error)) from error
    return path


def _read(run_dir: Path) -> tuple[StoredRun, str]:
    run = StoredRun(run_dir)
    if (status := run.status) != "killed":
        return run, status
    # A run that ended just after it was read also has no result and no lock.
    run = StoredRun(run_dir)
    return run, run.status


class Trait(BaseModel):
    trait: Any = ""
    expected: Any = ""
    observed: Any = ""
    agrees: bool | None = None


class Evidence(BaseModel):
    source: str = ""
    quote: str | None = None
    step: int | None = None


class ShownVerdict(BaseModel):
    """A stored verdict, read leniently: it was checked when it was given."""

    verdict: VerdictName
    reason: str | None = None
    resembles: str | None = None
    appearance: list[str] | None = None
    traits: list[Trait] | None = None
    evidence: list[dict[str, Any]] | None = None


@dataclass(frozen=True)
class Citation:
    evidence: Evidence
    step: Step | None
    picture: StoredPicture | None


def _render(run: StoredRun, status: str, files: list[ShownFile], row: BatchRow | None) -> str:
    info, result, steps = run.info, run.info.result, run.steps()
    verdict = _verdict(info)
    evidence = (verdict and verdict.evidence) or (result and result.evidence) or []
    citations = [_citation(piece, info, steps) for piece in evidence]
    costs = [step.cost_usd for step in steps if step.cost_usd is not None]
    routine_steps = sum(step.line is not None for step in steps)
    template = template_environment().get_template("report.html")
    return template.render(
        name=run.path.resolve().name,
        info=info,
        result=result,
        status=status,
        started=info.started.astimezone(UTC),
        steps=steps,
        replies=result.steps if result else sum(step.number > 0 for step in steps),
        saved_replies=max(result.saved_replies if result else 0, sum(step.saved_reply for step in steps)),
        routine_steps=routine_steps,
        model_steps=sum(map(_is_by_live_model, steps)),
        is_by_live_model=_is_by_live_model,
        divergence=result.divergence if result else None,
        followed="routine" if info.routine else "recording",
        seconds=sum(step.seconds for step in steps) if info.seconds is None else info.seconds,
        usage=result.usage if result else sum((step.usage for step in steps), Usage()),
        cost=result.cost_usd if result else (sum(costs) if costs else None),
        verdict=verdict,
        citations=citations,
        answer_blocks=answer_blocks,
        files=files,
        row=row,
        guests=[picture for picture in info.images if not _from_gallery(picture.source)],
        references=_references(info, steps, citations),
        place_picture=PictureEmbedder(run.path).place,
        outline=lambda mark: _outline(mark, *info.viewport),
        numbered_lines=numbered_lines,
        diff_lines=diff_lines,
    )


def _is_by_live_model(step: Step) -> bool:
    """A routine can end with a step that has no code, and so no line."""
    return step.line is None and not step.saved_reply and bool(step.code or step.thought or step.usage.total)


def _verdict(info: RunInfo) -> ShownVerdict | None:
    if info.kind != "verify" or info.result is None:
        return None
    try:
        return ShownVerdict.model_validate(info.result.answer)
    except ValidationError:
        return None


def _citation(piece: dict[str, Any], info: RunInfo, steps: list[Step]) -> Citation:
    try:
        evidence = Evidence.model_validate(piece)
    except ValidationError:
        evidence = Evidence(source=json.dumps(piece, ensure_ascii=False))
    step = next((step for step in steps if step.number == evidence.step), None)
    # The cited step's own pictures go first, since a gallery entry can have several.
    seen = [*(step.pictures if step else []), *info.images, *_step_pictures(steps)]
    picture = next((picture for picture in seen if picture.source == evidence.source), None)
    if _from_gallery(evidence.source):
        # Its notes are on no page, and step 0 here means "given with the task", not the start URL.
        return Citation(evidence, step if evidence.step else None, picture)
    screenshot = _screenshot(step) if "://" in evidence.source else None  # The page does not show what a file holds.
    return Citation(evidence, step, (screenshot or picture) if evidence.quote else (picture or screenshot))


def _references(info: RunInfo, steps: list[Step], citations: list[Citation]) -> list[StoredPicture]:
    cited = {citation.evidence.source for citation in citations}
    pictures = [picture for picture in info.images if _from_gallery(picture.source)]
    pictures += [picture for picture in _step_pictures(steps) if picture.source in cited]
    distinct = {(picture.source, picture.label): picture for picture in pictures}
    screenshots = [screenshot for citation in citations if (screenshot := _screenshot(citation.step))]
    return list(distinct.values()) or screenshots[:1]


def _step_pictures(steps: list[Step]) -> list[StoredPicture]:
    return [picture for step in steps for picture in step.pictures]


def _screenshot(step: Step | None) -> StoredPicture | None:
    if step is None or step.screenshot is None:
        return None
    return StoredPicture(path=step.screenshot, label=step.title or f"The page at step {step.number}")


def _from_gallery(source: str | None) -> bool:
    return source is not None and source.startswith("gallery:")


def _outline(mark: Mark, width: int, height: int) -> dict[str, float]:
    """A box just around the target, in percent of the screenshot, so that it scales with the picture."""
    left, right = (100 * x / width for x in (mark.x - OUTLINE_GAP, mark.x + mark.width + OUTLINE_GAP))
    top, bottom = (100 * y / height for y in (mark.y - OUTLINE_GAP, mark.y + mark.height + OUTLINE_GAP))
    left, right, top, bottom = (min(max(edge, 0), 100) for edge in (left, right, top, bottom))
    return {"left": round(left, 2), "top": round(top, 2), "right": round(right, 2), "bottom": round(bottom, 2)}
