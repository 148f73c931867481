"""Scripted replies that name controls by number, as a model does."""

import re


def by_number(code):
    """Each `<<words>>` becomes the Ref of the first control whose line starts with the words."""

    def reply(request):
        def ref(words):
            found = re.search(rf"^\[(\d+)\] {re.escape(words[1])}", request.latest, re.MULTILINE)
            assert found, f"No control is listed as {words[1]}:\n{request.latest}"
            return f"Ref({found[1]})"

        return re.sub("<<(.*?)>>", ref, code)

    return reply
