"""The side file in which retried rows' results wait, so that the output is rewritten once for all of them."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from browser_agent.batch.lines import RowResult, append, digest, read_and_mend, read_lines, writing_to
from browser_agent.core.replacing import replace_file
from browser_agent.core.text import one_line


class Retry(RowResult):
    replaces: str
    """The digest of the output's line. A line that the user has since edited or deleted is not replaced."""

    def result(self) -> RowResult:
        return RowResult(**{name: value for name, value in self if name != "replaces"})


class Retries:
    """It relies on the batch's lock."""

    def __init__(self, output: Path, notice: Callable[[str], None]) -> None:
        real = output.resolve()
        self.path = real.with_name(f".{real.name}.retried")
        self._output, self._notice = output, notice

    def add(self, result: RowResult, replaces: str) -> int:
        """The offset at which `result_at` finds it."""
        return append(self.path, Retry(**dict(result), replaces=replaces).line())

    def result_at(self, offset: int) -> RowResult:
        with self.path.open("rb") as file:
            file.seek(offset)
            return Retry.model_validate(json.loads(file.readline())).result()

    def merge(self) -> bool:
        """Whether there was a side file. Goes by the disk alone, so it can be cut short anywhere and done again."""
        if not self.path.exists():
            return False
        with writing_to(self.path):
            # Of several results for one line, the last counts.
            offsets = {retry.replaces: line.offset for line, retry in read_and_mend(self.path, Retry)}
        with writing_to(self._output):
            present = {digest(line.content) for line in read_lines(self._output)}
            if present & offsets.keys():
                replace_file(self._output, self._merged(offsets))
            unmatched = (self.result_at(offset) for replaces, offset in offsets.items() if replaces not in present)
            # Those that the output has were merged by a command that was killed before it removed the side file.
            if stale := [result.id for result in unmatched if digest(result.line()) not in present]:
                self._notice(
                    f"Results of a retry that are dropped, because their lines in {self._output} have since been "
                    f"edited or deleted: {len(stale):,} ({one_line(', '.join(stale), 100)})."
                )
        with writing_to(self.path):
            self.path.unlink()
        return True

    def _merged(self, offsets: dict[str, int]) -> Iterator[bytes]:
        for line in read_lines(self._output):
            offset = offsets.get(digest(line.content))
            if offset is not None:
                yield self.result_at(offset).line()
            elif line.content.strip():
                yield line.content
