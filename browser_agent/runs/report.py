"""A run as one self-contained HTML page."""

import base64
import hashlib
import io
import json
import re
from dataclasses import dataclass
from datetime import UTC
from functools import cache
from pathlib import Path
from typing import Any, Literal

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from PIL import Image
from pydantic import BaseModel, ValidationError

from browser_agent.errors import SetupError
from browser_agent.files import cannot_write, read_bytes, write_atomically
from browser_agent.results import Mark, Step, StoredPicture, Usage
from browser_agent.runs.folder import RunInfo, StoredRun
from browser_agent.text import one_line

SCREENSHOT_WIDTH, SCREENSHOT_HEIGHT = 1280, 900
OUTLINE_GAP = 6
MAX_PICTURE_MEGABYTES = 20
BROWSER_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def write_report(run_dir: Path) -> Path:
    """Write `report.html` into the folder of a finished, killed or running run, and return its path."""
    path = run_dir / "report.html"
    try:
        write_atomically({path: _render(StoredRun(run_dir))})
    except OSError as error:
        raise SetupError(cannot_write(path, error)) from error
    return path


@cache
def template_environment(package: str = "browser_agent.runs") -> Environment:
    """Jinja over `package`'s `templates` folder and then ours, so that its pages can extend `page.html`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("browser_agent.runs")])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["inline"] = lambda names: Markup("".join(loader.get_source(environment, n)[0] for n in names))
    environment.filters.update(
        csp_hash=_csp_hash,
        dollars=lambda cost: f"${cost:,.2f}" if cost >= 1 or cost == 0 else f"${cost:.4f}",
        duration=_duration,
        one_line=one_line,
        pretty_json=lambda value: json.dumps(value, indent=2, ensure_ascii=False),
        thousands=lambda number: f"{number:,}",
    )
    environment.tests["web_url"] = lambda text: bool(re.fullmatch(r"https?://\S+", str(text), re.IGNORECASE))
    return environment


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

    verdict: Literal["match", "mismatch", "inconclusive"]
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


@dataclass(frozen=True)
class PlacedPicture:
    name: str
    width: int
    height: int
    data_url: str | None
    """None after the picture's first place on the page, from which the page's script copies it."""


class PictureEmbedder:
    """Hands out each distinct picture's bytes once, and only from inside the run folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._embedded: set[str] = set()

    def place(self, stored_path: str) -> PlacedPicture | None:
        try:
            path = (self._folder / stored_path).resolve()
            if not path.is_relative_to(self._folder):
                return None
            data = read_bytes(path, MAX_PICTURE_MEGABYTES)
            image = Image.open(io.BytesIO(data), formats=BROWSER_FORMATS)
        except (SetupError, OSError, ValueError, RuntimeError, Image.DecompressionBombError):
            return None
        name = f"picture-{hashlib.sha256(data).hexdigest()[:16]}"
        if name in self._embedded:
            return PlacedPicture(name, *image.size, data_url=None)
        self._embedded.add(name)
        return PlacedPicture(name, *image.size, f"data:{image.get_format_mimetype()};base64,{_base64(data)}")


def _render(run: StoredRun) -> str:
    status = run.status
    if status == "killed":
        # A run that ended just after it was read also has no result and no lock.
        run = StoredRun(run.path)
        status = run.status
    info, result, steps = run.info, run.info.result, run.steps()
    verdict = _verdict(info)
    evidence = (verdict and verdict.evidence) or (result and result.evidence) or []
    citations = [_citation(piece, info, steps) for piece in evidence]
    costs = [step.cost_usd for step in steps if step.cost_usd is not None]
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
        seconds=sum(step.seconds for step in steps) if info.seconds is None else info.seconds,
        usage=result.usage if result else sum((step.usage for step in steps), Usage()),
        cost=result.cost_usd if result else (sum(costs) if costs else None),
        verdict=verdict,
        citations=citations,
        guests=[picture for picture in info.images if not _from_gallery(picture.source)],
        references=_references(info, steps, citations),
        place_picture=PictureEmbedder(run.path).place,
        outline=_outline,
    )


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
    screenshot = _screenshot(step)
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


def _outline(mark: Mark) -> dict[str, float]:
    """A box just around the target, in percent of the screenshot, so that it scales with the picture."""
    left, right = (100 * x / SCREENSHOT_WIDTH for x in (mark.x - OUTLINE_GAP, mark.x + mark.width + OUTLINE_GAP))
    top, bottom = (100 * y / SCREENSHOT_HEIGHT for y in (mark.y - OUTLINE_GAP, mark.y + mark.height + OUTLINE_GAP))
    left, right, top, bottom = (min(max(edge, 0), 100) for edge in (left, right, top, bottom))
    return {"left": round(left, 2), "top": round(top, 2), "right": round(right, 2), "bottom": round(bottom, 2)}


def _duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _csp_hash(source: str) -> Markup:
    return Markup(f"'sha256-{_base64(hashlib.sha256(source.encode()).digest())}'")


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
