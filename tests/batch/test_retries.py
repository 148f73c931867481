import resource
import signal
import stat
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from browser_agent import SetupError
from browser_agent.batch import retries
from browser_agent.batch.output import OutputFile, RowResult
from tests.support.processes import start_cli, wait_for
from tests.support.servers import HANG, api_error

OUT, SIDE = Path("out.jsonl"), Path(".out.jsonl.retried")


def failed(name):
    return RowResult(id=name, row=1, status="failed", error="No.")


def done(name):
    return RowResult(id=name, row=1, status="done", answer={"é\u2028": [name, 0.1]}, cost_usd=0.0003)


def lines(*results):
    return b"".join(result.line() for result in results)


BEFORE, AFTER = lines(*map(failed, "abc")), lines(done("a"), failed("b"), done("c"))


@pytest.fixture
def side():
    """Leaves the files as a kill does after c and a were retried, and gives the side file's content."""
    OUT.write_bytes(BEFORE)
    with OutputFile(OUT) as output:
        output.save(done("c"))
        output.save(done("a"))
        content = SIDE.read_bytes()
    OUT.write_bytes(BEFORE)
    SIDE.write_bytes(content)
    return content


def reopen():
    """The notices of the next command."""
    notices = []
    with OutputFile(OUT, notices.append):
        assert not SIDE.exists()
    return notices


@contextmanager
def room_for(size):
    """No file can grow past this size, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux counts the bytes that a process writes.")
def test_many_retries_write_a_large_file_once():
    names = [str(number) for number in range(10_000)]
    retried = set(names[::167])
    OUT.write_bytes(lines(*map(failed, names)))
    before = psutil.Process().io_counters().write_chars
    with OutputFile(OUT) as output:
        for name in retried:
            output.save(done(name))
        side_size = SIDE.stat().st_size
        output.merge()
    written = psutil.Process().io_counters().write_chars - before
    assert OUT.read_bytes() == lines(*(done(name) if name in retried else failed(name) for name in names))
    assert side_size < 60 * 450
    assert OUT.stat().st_size + side_size <= written < OUT.stat().st_size * 1.1


def test_results_are_the_latest_before_and_after_the_merge():
    real = Path("elsewhere/real.jsonl")
    real.parent.mkdir()
    real.write_bytes(BEFORE)
    OUT.symlink_to(real)
    latest = [done("a"), failed("b"), done("c"), done("d")]
    with OutputFile(OUT) as output:
        for result in (done("c"), failed("a"), failed("d"), done("a"), done("d")):
            output.save(result)
        assert list(output.results("abcd")) == latest
        assert [entry.status for entry in output.entries.values()] == ["done", "failed", "done", "done"]
        assert real.read_bytes() == BEFORE + failed("d").line()
        assert stat.S_IMODE(Path("elsewhere/.real.jsonl.retried").stat().st_mode) == 0o600
        output.merge()
        assert (list(output.results("abcd")), real.read_bytes()) == (latest, lines(*latest))
        output.save(done("b"))
    assert real.read_bytes() == lines(*map(done, "abcd"))


def test_side_files_of_format_version_1_stay_readable():
    OUT.write_text('{"id": "7", "row": 2, "status": "failed", "version": 1}\n')
    SIDE.write_text(
        '{"id": "7", "row": 2, "status": "done", "answer": [1], "version": 1, "replaces": "9cbdac370422595c73ed74ae386f61b4c70f6224bef053958fde8129a63e724a"}\n'
    )
    assert reopen() == []
    assert OUT.read_bytes() == RowResult(id="7", row=2, status="done", answer=[1]).line()


def test_a_kill_at_any_byte_of_the_side_file_loses_only_the_line_being_written(side):
    for length in range(len(side) + 1):
        OUT.write_bytes(BEFORE)
        SIDE.write_bytes(side[:length])
        assert reopen() == []
        c = done("c") if length >= side.index(b"\n") else failed("c")
        a = done("a") if length >= len(side) - 1 else failed("a")
        assert OUT.read_bytes() == lines(a, failed("b"), c)


def test_a_kill_between_the_merge_and_removing_the_side_file_changes_nothing(side):
    OUT.write_bytes(AFTER)
    inode = OUT.stat().st_ino
    assert (reopen(), OUT.read_bytes(), OUT.stat().st_ino) == ([], AFTER, inode)


def test_ctrl_c_just_after_the_rename_does_not_merge_twice(monkeypatch):
    replace_file = retries.replace_file

    def replace_and_interrupt(*arguments):
        replace_file(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(retries, "replace_file", replace_and_interrupt)
    OUT.write_bytes(BEFORE)
    with pytest.raises(KeyboardInterrupt), OutputFile(OUT) as output:
        output.save(done("a"))
        output.save(done("c"))
        output.merge()
    assert (OUT.read_bytes(), SIDE.exists()) == (AFTER, False)


@pytest.mark.parametrize(
    ("edited", "merged", "dropped"),
    [
        (b"", b"", "2 (c, a)"),
        (lines(failed("b"), failed("c")), lines(failed("b"), done("c")), "1 (a)"),
        (
            BEFORE.replace(b"No.", b"Mine", 1),
            failed("a").line().replace(b"No.", b"Mine") + lines(failed("b"), done("c")),
            "1 (a)",
        ),
        (lines(failed("c"), failed("a")), lines(done("c"), done("a")), None),
        (
            b"\xef\xbb\xbf" + failed("a").line()[:-1] + b"\r\n" + failed("c").line()[:-1],
            lines(done("a"), done("c")),
            None,
        ),
    ],
    ids=["emptied", "line deleted", "line edited", "other lines changed", "saved by an editor"],
)
def test_a_result_replaces_only_the_line_that_was_retried(side, edited, merged, dropped):
    OUT.write_bytes(edited)
    named = [notice.rpartition("edited or deleted: ")[2] for notice in reopen()]
    assert (OUT.read_bytes(), named) == (merged, [f"{dropped}."] if dropped else [])


def test_a_deleted_output_starts_afresh_and_says_what_is_dropped(side, batch):
    OUT.unlink()
    batch.write(*"abc")
    batch.run(no_browser=True)
    assert (batch.column("answer"), SIDE.exists()) == ({name: name for name in "abc"}, False)
    assert batch.notices == [
        "Results of a retry that are dropped, because their lines in out.jsonl have since been edited or deleted: 2 (c, a)."
    ]


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        (OUT, lambda content: content + b"notes\n", "out.jsonl, line 4: it is not valid JSON"),
        (SIDE, lambda content: content[:20] + b"\n" + content, "retried, line 1: it is not valid JSON"),
        (SIDE, lambda _: b"my only notes", "retried, line 1: it is not valid JSON"),
        (SIDE, lambda content: content + done("b").line(), r"retried, line 3: it is not a row's result \(replaces"),
        (SIDE, lambda content: content.replace(b'"version": 1', b'"version": 2'), "format version 2 is newer"),
    ],
)
def test_if_either_file_is_damaged_or_foreign_both_are_left_intact(side, file, damage, message):
    file.write_bytes(damage(file.read_bytes()))
    contents = OUT.read_bytes(), SIDE.read_bytes()
    with pytest.raises(SetupError, match=message):
        reopen()
    assert (OUT.read_bytes(), SIDE.read_bytes()) == contents


@pytest.mark.parametrize("spare", [0, -20], ids=["in the merge", "in a save"])
def test_a_full_disk_is_one_line_and_loses_no_saved_result(side, spare):
    SIDE.unlink()
    with pytest.raises(SetupError) as caught, room_for(len(side) + spare), OutputFile(OUT) as output:
        output.save(done("c"))
        output.save(done("a"))
    assert str(caught.value) == "Cannot write to out.jsonl: File too large."
    assert (OUT.read_bytes(), list(Path().glob("*.draft"))) == (BEFORE, [])
    assert reopen() == []
    assert OUT.read_bytes() == lines(failed("a") if spare else done("a"), failed("b"), done("c"))


@pytest.fixture
def answer(batch, model, monkeypatch):
    """Fails rows a, b and c, and gives the `respond` under which they succeed."""
    monkeypatch.setenv("BROWSER_AGENT_NO_BROWSER", "1")
    batch.write(*"abc")
    answer, model.respond = model.respond, lambda _: api_error(400, "No.")
    assert batch.run().answer["failed"] == 3
    model.requests.clear()
    model.respond = answer
    return answer


@pytest.mark.parametrize(
    ("kill", "status", "retry_next"),
    [(signal.SIGKILL, -9, False), (signal.SIGKILL, -9, True), (signal.SIGINT, 130, True), (signal.SIGTERM, 143, False)],
)
def test_a_retried_row_is_not_paid_for_again_after_a_signal(batch, model, answer, kill, status, retry_next):
    model.respond = lambda request: HANG if batch.task_of(request) == "b" else answer(request)
    with start_cli(*batch.command, "--retry-failed") as process:
        try:
            wait_for(lambda: len(model.requests) == 2)
        finally:
            process.send_signal(kill)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    killed = kill == signal.SIGKILL
    assert (process.returncode, SIDE.exists()) == (status, killed)
    assert batch.column("status") == {"a": "failed" if killed else "done", "b": "failed", "c": "failed"}
    model.respond = answer
    assert batch.run(retry_failed=retry_next).answer["done"] == (3 if retry_next else 1)
    assert list(batch.column("answer").values()) == (["a", "b", "c"] if retry_next else ["a", None, None])
    assert "".join(map(batch.task_of, model.requests)) == ("abbc" if retry_next else "ab")
    assert (batch.notices, SIDE.exists()) == ([], False)


def test_a_retry_that_the_budget_stops_is_in_the_output_and_the_csv(batch, answer):
    assert batch.run(retry_failed=True, max_tokens=200, csv=Path("out.csv")).status == "budget"
    statuses = list(batch.column("status").values())
    assert (statuses[0], statuses[2], SIDE.exists()) == ("done", "failed", False)
    assert [line.split(",")[4] for line in Path("out.csv").read_text().splitlines()[1:]] == statuses
