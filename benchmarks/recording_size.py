"""One Gitea task recorded, replayed and exported: `GITEA=/path/to/gitea python -m benchmarks.recording_size`."""

import json
import os
import tempfile
from pathlib import Path

import browser_agent
from browser_agent.core.files import MEGABYTE
from browser_agent.replay.recording import PAGES, export
from browser_agent.storage.folder import StoredRun
from tests.apps.app import PASSWORD, SECRET, USER
from tests.apps.gitea import REPOSITORY, Gitea
from tests.support.servers import ScriptedModel

TITLE = "The mooring line is frayed"
TASK = f"Sign in, open the issue {TITLE!r} in {REPOSITORY}, and comment on it."
STEPS = (
    f"write({USER!r}, into=S('#user_name'))\nwrite('{{{{PASSWORD}}}}' + ENTER, into=S('#password'))",
    f"go_to('/{REPOSITORY}')",
    f"click(S('a.item[href$=\"/{REPOSITORY}/issues\"]'))",
    "click('New Issue')",
    f"write({TITLE!r}, into=S('#issue_title'))\nclick('Create Issue')",
    "write('Replaced at low tide.', into=S('#comment-form textarea'))\nclick(S('#comment-button'))",
    f"go_to('/{REPOSITORY}/issues')",
    f"click({TITLE!r})",
    "final_answer(Text('Replaced at low tide.').exists())",
)


def main() -> None:
    os.environ["PASSWORD"] = PASSWORD
    with tempfile.TemporaryDirectory() as home:
        tape, whole = Path(home, "tape"), Path(home, "whole.har")
        with Gitea() as gitea, ScriptedModel(*STEPS) as model:
            options = {"url": gitea.login_url, "home": home}
            recorded = browser_agent.run(TASK, record=tape, secret=[SECRET], base_url=model.base_url, **options)
        replayed = browser_agent.run(TASK, replay=tape, **options)
        for name, result in (("Recorded", recorded), ("Replayed", replayed)):
            info = StoredRun(Path(result.run_dir)).info
            print(f"{name}: {result.status}, {result.steps} steps, {result.error or result.answer}")
            print(*info.warnings, *info.not_recorded, sep="\n")
        export(tape, whole)
        entries = json.loads((tape / PAGES).read_text())["log"]["entries"]
        sizes = [path.stat().st_size / MEGABYTE for path in tape.rglob("*") if path.is_file()]
        print(f"{len(entries)} requests in {len(sizes)} files: {sum(sizes):.1f} MB.")
        print(f"Of that, {PAGES}: {(tape / PAGES).stat().st_size / MEGABYTE:.1f} MB.")
        print(f"Exported, with each body inside: {whole.stat().st_size / MEGABYTE:.1f} MB.")


if __name__ == "__main__":
    main()
