"""Stand-ins for providers: their errors as they word them, and servers that behave as their docs say."""

import json

from tests.support.servers import Http, ModelRequest, ScriptedModel, Server, code, completion


def gemini_error(status, message, *details):
    body = [{"error": {"code": status, "message": message, "status": "FAILED", "details": list(details)}}]
    return Http(json.dumps(body), status, {"Content-Type": "application/json"})


def anthropic_error(status, kind, message, headers=None):
    return Http({"type": "error", "error": {"type": kind, "message": message}}, status, headers or {})


def openrouter_error(status, message, **metadata):
    return Http({"error": {"code": status, "message": message, "metadata": metadata}})


def with_fields(reply, choice=None, message=None, **fields):
    reply.body.update(fields)
    reply.body["choices"][0].update(choice or {})
    reply.body["choices"][0]["message"].update(message or {})
    return reply


def broken_off(status=502):
    """OpenRouter's answer when its provider fails half-way."""
    reply = code("final_answer('half')", finish_reason="error")
    return with_fields(reply, {"error": {"code": status, "message": "Provider disconnected"}})


def refusal(words):
    return with_fields(completion(None), message={"refusal": words})


class Anthropic(Server):
    """The Messages API. `replies` are Python code or an Http."""

    def __init__(self, *replies, **options):
        self.replies, self.bodies, self.usage = list(replies), [], {"input_tokens": 100, "output_tokens": 10}
        super().__init__(**options)

    def answer(self, received):
        self.bodies.append(json.loads(received.body))
        reply = self.replies.pop(0)
        return self.message(f"```python\n{reply}\n```") if isinstance(reply, str) else reply

    def message(self, text, stop_reason="end_turn"):
        body = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted", "usage": self.usage}
        return Http(body | {"content": [{"type": "text", "text": text}], "stop_reason": stop_reason})


class Ollama(ScriptedModel):
    """Each part is a message of its own. It keeps the system's and the last, and then the newest that fit."""

    def __init__(self, *replies, context=4096, says_who_it_is=True):
        self.context, self.says_who_it_is, self.read = context, says_who_it_is, []
        super().__init__(*replies)

    def answer(self, received):
        if received.path == "/api/ps":
            return Http({"models": [{"name": "llava:latest", "context_length": self.context}]})
        parts = [(m["role"], part.get("text")) for m in ModelRequest(received).messages for part in m["content"]]
        system, others = ([text for role, text in parts if (role == "system") == wanted] for wanted in (True, False))

        def tokens():
            return sum(768 if text is None else len(text) * 2 // 7 for text in [*system, *others])

        while len(others) > 1 and tokens() > self.context:
            del others[0]
        self.read.append("\n".join(text or "[picture]" for text in [*system, *others]))
        usage = {"prompt_tokens": tokens(), "completion_tokens": 10}
        return with_fields(super().answer(received), usage=usage, system_fingerprint="fp_ollama" * self.says_who_it_is)
