"""Turning a task into a job, with the answer's shape and, on request, checked evidence."""

from pathlib import Path
from typing import Any

from PIL import Image
from pydantic import TypeAdapter

from browser_agent.agent.job import Accepted, ImageSource, Job
from browser_agent.agent.prompting import prompt
from browser_agent.answers.evidence import EVIDENCE_WORDS, check_evidence
from browser_agent.answers.shapes import AnswerShape, also_as_json
from browser_agent.answers.sources import Sources
from browser_agent.answers.tracing.telling import as_evidence, doubt_about
from browser_agent.answers.tracing.trace import trace
from browser_agent.core.text import one_line
from browser_agent.errors import ActionFailed
from browser_agent.routines.inputs import Inputs, fill
from browser_agent.safety.redaction import Secrets

VARIABLE_LIMIT = 2000
NO_EVIDENCE = "it has no evidence. Pass evidence=[{'source': …, 'quote': …}] to final_answer."


def task_job(
    task: str,
    images: list[ImageSource],
    url: str | None,
    shape: AnswerShape | None,
    cite: bool,
    given: dict[str, Any],
    inputs: Inputs,
    learn: Path | None = None,
) -> Job:
    """Of what is `given`, images join the task's, and the rest become variables."""
    template, task = task, fill(task, inputs)
    variables = {name: value for name, value in given.items() if not isinstance(value, Image.Image)} | inputs
    images = [*images, *(value for value in given.values() if isinstance(value, Image.Image))]

    def check(value: Any, evidence: Any, sources: Sources) -> Accepted:
        if cite and evidence is None and isinstance(value, dict) and set(value) == {"answer", "evidence"}:
            value, evidence = value["answer"], value["evidence"]
        if not cite and evidence and not (isinstance(evidence, list) and isinstance(evidence[0], dict)):
            raise ActionFailed("final_answer takes one value. Put its parts into one text, list or dict.")
        if value is None and not shape:
            raise ActionFailed("it is empty. Pass the answer to final_answer.")
        answer = also_as_json(shape.validate, value) if shape else value
        return _cited(answer, evidence, sources) if cite else Accepted(answer)

    def words_for_model(secrets: Secrets) -> str:
        parts = [f"Task: {secrets.redact(task)}"]
        if shape:
            parts.append(shape.instructions(secrets))
        if cite:
            parts.append(prompt("cite"))
        if variables:
            shown = {name: one_line(secrets.redact(repr(value)), VARIABLE_LIMIT) for name, value in variables.items()}
            parts.append("These variables are set in your code:\n" + "\n".join(map(" = ".join, shown.items())))
        if learn:
            parts.append(prompt("learn"))
        return "\n\n".join(parts)

    words = (shape.words if shape else frozenset()) | (EVIDENCE_WORDS if cite else frozenset())
    return Job(
        task,
        words_for_model,
        check,
        url=url,
        images=images,
        answer_words=words,
        variables=variables,
        keeps_text=cite,
        inputs=inputs,
        template=template,
        learn=learn,
    )


def _cited(answer: Any, evidence: Any, sources: Sources) -> Accepted:
    """A structured answer needs no quote: the sources that hold its values are its evidence."""
    pieces = check_evidence(evidence, sources) if evidence else []
    plain = TypeAdapter(Any).dump_python(answer, mode="json")  # As the result will give it.
    if not isinstance(plain, dict | list):
        if not pieces:
            raise ActionFailed(NO_EVIDENCE)
        return Accepted(answer, pieces)
    traced = trace(plain, sources.documents, sources.own_words(), sources.check_clock)
    doubt, samples = None, []
    if sources.rules.traces_values:
        samples = [] if pieces else [place.cell for place in traced.samples]
        pieces, doubt = pieces or as_evidence(traced), doubt_about(traced)
    if not pieces and not doubt:
        raise ActionFailed(NO_EVIDENCE)
    return Accepted(answer, pieces, [each.pointer for each in traced.unsupported], doubt, samples=samples)
