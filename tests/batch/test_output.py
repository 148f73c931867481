import json
import stat
from pathlib import Path

import pytest

from browser_agent import SetupError
from browser_agent.batch.output import OutputFile, RowResult

OUT = Path("out.jsonl")
A, B = (RowResult(id=name, row=row, status="done", answer="é\u2028").line() for row, name in enumerate("ab", 1))


def test_lines_of_format_version_1_stay_readable():
    OUT.write_text(
        '{"id": "7", "row": 2, "status": "done", "answer": [1], "error": null, "steps": 1, "usage": '
        '{"input_tokens": 5, "output_tokens": 1}, "run_dir": null, "session_id": null, "version": 1}\n'
    )
    with OutputFile(OUT) as output:
        stored, missing = output.results(["7", "8"])
    assert (stored.row, stored.answer, stored.usage.total, missing) == (2, [1], 6, None)
    assert (stored.files, stored.unsupported, stored.warnings) == ([], None, [])


def test_a_kill_at_any_byte_loses_only_the_line_being_written():
    for length in range(len(A + B) + 1):
        OUT.write_bytes((A + B)[:length])
        with OutputFile(OUT) as output:
            assert len(output.entries) == (length >= len(A) - 1) + (length >= len(A + B) - 1)
        assert OUT.read_bytes() == b"".join([A, B][: len(output.entries)])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (A + B[:20] + b"\n" + B[:20], "line 2: it is not valid JSON"),
        (A + b"\n" + A, "line 3: line 1 has the same id"),
        (b"my only notes", "line 1: it is not valid JSON"),
        (b'{"id": "a", "task": "Go"}', "line 1: it has no format version"),
        (b'{"version": 1}\n', "line 1: it is not a row's result"),
        (A + B.replace(b'"version": 1', b'"version": 2'), "line 2: format version 2 is newer"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_left_intact(content, message):
    OUT.write_bytes(content)
    with pytest.raises(SetupError, match=message), OutputFile(OUT):
        pass
    assert OUT.read_bytes() == content


def test_replacing_a_line_keeps_the_others_the_permissions_the_link_and_the_lock():
    real = Path("real.jsonl")
    real.write_bytes(b"\xef\xbb\xbf" + A + b"\r\n" + B)
    real.chmod(0o640)
    OUT.symlink_to(real)
    with OutputFile(OUT) as output:
        for name in "aca":
            output.save(RowResult(id=name, row=1, status="failed", error=name * 99))
        assert [result.status for result in output.results("abc")] == ["failed", "done", "failed"]
        with pytest.raises(SetupError, match="Another batch is writing"), OutputFile(real):
            pass
    lines = real.read_bytes().splitlines(keepends=True)
    assert ([json.loads(line)["id"] for line in lines], lines[1]) == (["a", "b", "c"], B)
    assert OUT.is_symlink()
    assert stat.S_IMODE(real.stat().st_mode) == 0o640
