"""A run as one self-contained HTML page."""

from datetime import UTC
from pathlib import Path

from browser_agent.core.files import cannot_write, write_atomically
from browser_agent.errors import SetupError
from browser_agent.results import Mark, Step, Usage
from browser_agent.storage.citations import citation_of, output_pieces
from browser_agent.storage.comparison import comparison_of
from browser_agent.storage.folder import StoredRun
from browser_agent.storage.handing_on import BatchRow as BatchRow
from browser_agent.storage.handing_on import copy_files, files_folder, without_own_paths
from browser_agent.storage.html import PictureEmbedder, template_environment
from browser_agent.storage.listings import diff_lines, numbered_lines
from browser_agent.storage.shown_data import ShownFile, answer_blocks, shown_files
from browser_agent.storage.shown_verdict import facts_of, verdict_of
from browser_agent.storage.trouble import changed_nothing, failures_of, troubles_of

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


def _render(run: StoredRun, status: str, files: list[ShownFile], row: BatchRow | None) -> str:
    info, result, steps = run.info, run.info.result, run.steps()
    verdict, embedder = verdict_of(info), PictureEmbedder(run.path)
    evidence = (verdict and verdict.evidence) or (result and result.evidence) or []
    citations = [citation_of(piece, info, steps) for piece in evidence]
    facts = [
        (fact, [citation_of(piece, info, steps) for piece in fact.evidence or []]) for fact in facts_of(info, verdict)
    ]
    # The weightiest first, for the first screen: a contradiction decides a verdict.
    all_citations = [
        *(citation for fact, own in facts if fact.finding == "contradicted" for citation in own),
        *citations,
        *(citation for fact, own in facts if fact.finding != "contradicted" for citation in own),
    ]
    divergence = result.divergence if result else None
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
        divergence=divergence,
        troubles=troubles_of(steps, divergence),
        changed_nothing=changed_nothing,
        failures_of=failures_of,
        warnings=list(dict.fromkeys([*info.warnings, *(result.warnings if result else [])])),
        followed="routine" if info.routine else "recording",
        seconds=sum(step.seconds for step in steps) if info.seconds is None else info.seconds,
        usage=result.usage if result else sum((step.usage for step in steps), Usage()),
        cost=result.cost_usd if result else (sum(costs) if costs else None),
        verdict=verdict,
        citations=citations,
        answer_blocks=answer_blocks,
        files=files,
        row=row,
        facts=facts,
        output_pieces=lambda step: output_pieces(step, all_citations),
        comparison=comparison_of(info, steps, all_citations, verdict.resembles if verdict else None, embedder.name_of),
        embedder=embedder,
        outline=lambda mark: _outline(mark, *info.viewport),
        numbered_lines=numbered_lines,
        diff_lines=diff_lines,
    )


def _is_by_live_model(step: Step) -> bool:
    """A routine can end with a step that has no code, and so no line."""
    return step.line is None and not step.saved_reply and bool(step.code or step.thought or step.usage.total)


def _outline(mark: Mark, width: int, height: int) -> dict[str, float]:
    """A box just around the target, in percent of the screenshot, so that it scales with the picture."""
    left, right = (100 * x / width for x in (mark.x - OUTLINE_GAP, mark.x + mark.width + OUTLINE_GAP))
    top, bottom = (100 * y / height for y in (mark.y - OUTLINE_GAP, mark.y + mark.height + OUTLINE_GAP))
    left, right, top, bottom = (min(max(edge, 0), 100) for edge in (left, right, top, bottom))
    return {"left": round(left, 2), "top": round(top, 2), "right": round(right, 2), "bottom": round(bottom, 2)}
