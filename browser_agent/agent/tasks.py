"""Turning a task into a job, with the answer's shape and, on request, checked evidence."""

from typing import Any

from browser_agent.agent.job import Accepted, ImageSource, Job
from browser_agent.agent.prompting import prompt
from browser_agent.answers.evidence import check_evidence
from browser_agent.answers.shapes import AnswerShape, also_as_json
from browser_agent.answers.sources import Sources
from browser_agent.errors import ActionFailed


def task_job(task: str, images: list[ImageSource], url: str | None, shape: AnswerShape | None, cite: bool) -> Job:
    def check(value: Any, evidence: Any, sources: Sources) -> Accepted:
        if cite and evidence is None and isinstance(value, dict) and set(value) == {"answer", "evidence"}:
            value, evidence = value["answer"], value["evidence"]
        if not cite and evidence and not (isinstance(evidence, list) and isinstance(evidence[0], dict)):
            raise ActionFailed("final_answer takes one value. Put its parts into one text, list or dict.")
        if value is None and not shape:
            raise ActionFailed("it is empty. Pass the answer to final_answer.")
        answer = also_as_json(shape.validate, value) if shape else value
        if cite and not evidence:
            raise ActionFailed("it has no evidence. Pass evidence=[{'source': …, 'quote': …}] to final_answer.")
        return Accepted(answer, check_evidence(evidence, sources) if cite else None)

    parts = [f"Task: {task}", *([shape.instructions] if shape else []), *[prompt("cite")] * cite]
    return Job(task, "\n\n".join(parts), check, url=url, images=images, keeps_text=cite)
