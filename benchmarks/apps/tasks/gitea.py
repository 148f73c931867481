"""Tasks in a project on Gitea, for a collaborator who may write to it."""

import re

from benchmarks.apps.sites import GITEA
from benchmarks.apps.task import Such, Task, trimmed
from benchmarks.routines.edits import Edit, id_of
from tests.apps.app import USER, Data
from tests.apps.gitea import REPOSITORY
from tests.apps.gitea_project import ARCHIVED_REPOSITORY, MOORINGS, RADIO, GiteaProject

RELEASE_FILES = {"timetable.csv": "race,start\n1,10:00\n2,14:00\n", "checksums.txt": "timetable.csv 8f2a61\n"}
NEW_REPOSITORY = f"{USER}/tide-tables"
READ_ACCESS = 1
CHANGES_REQUESTED, REVIEW_REQUESTED = 3, 4
ANYTHING = Such("anything", lambda _: True)


def issue(data: Data, title: str) -> int:
    return id_of(data, "issue", repository=REPOSITORY, title=title)


def commit_on_main(repository: str, subject: object = ANYTHING) -> Edit:
    return Edit("change", "branch", f"{repository}:main", {"tip": {"commit": ANYTHING, "subject": subject}})


def with_fee(moorings: str, harbour: str, fee: int) -> str:
    return re.sub(rf"(- name: {harbour}\n.*?nightly_fee: )\d+", rf"\g<1>{fee}", moorings, count=1, flags=re.DOTALL)


def open_issue(_: Data) -> list[Edit]:
    fields = {"repository": REPOSITORY, "title": "Godwit has a cracked rudder", "body": trimmed("Found at haul-out.")}
    triage = {"labels": ["hull", "urgent"], "milestone": "Spring refit", "assignees": ["mummer"], "is_closed": 0}
    return [Edit("add", "issue", fields=fields | triage)]


def close_duplicate(data: Data) -> list[Edit]:
    duplicate, original = issue(data, "Skua is adrift again"), data["issue"][issue(data, "Skua is adrift")]["number"]
    comment = Such(f"Duplicate of #{original}", lambda body: body.strip(" .\r\n") == f"Duplicate of #{original}")
    return [
        Edit("change", "issue", duplicate, {"is_closed": 1}),
        Edit("add", "comment", fields={"issue_id": duplicate, "body": comment}),
    ]


def edit_line(data: Data) -> list[Edit]:
    key = f"{REPOSITORY}:{MOORINGS}"
    text = trimmed(with_fee(data["file"][key]["text"], "Teal Dock East", 38))
    return [Edit("change", "file", key, {"text": text}), commit_on_main(REPOSITORY, "Raise the fee at Teal Dock East")]


def squash_merge(data: Data) -> list[Edit]:
    pull = issue(data, "Document the signal flags")
    return [
        Edit("change", "issue", pull, {"is_closed": 1}),
        Edit("change", "pull", pull, {"has_merged": 1, "merged_as": "squash"}),
        commit_on_main(REPOSITORY),
        Edit("add", "file", fields={"repository": REPOSITORY, "path": "docs/flags.md"}),
        Edit("remove", "branch", f"{REPOSITORY}:flags"),
    ]


def publish_release(_: Data) -> list[Edit]:
    release = {"repository": REPOSITORY, "tag_name": "v1.1.0-rc1", "target": "stable", "title": "Second season preview"}
    files = sorted((name, text.encode()) for name, text in RELEASE_FILES.items())
    return [Edit("add", "release", fields=release | {"is_draft": 0, "is_prerelease": 1, "files": files})]


def plan_milestone(data: Data) -> list[Edit]:
    milestone = {"repository": REPOSITORY, "title": "Rigging week", "due": "2031-03-14", "is_closed": 0}
    return [Edit("add", "milestone", fields=milestone)] + [
        Edit("change", "issue", key, {"milestone": "Rigging week"})
        for key, row in data["issue"].items()
        if "rigging" in row["labels"] and not row["is_closed"]
    ]


def open_pull(_: Data) -> list[Edit]:
    return [
        Edit("add", "issue", fields={"repository": REPOSITORY, "title": "Backport the buoy list", "assignees": []}),
        Edit("add", "pull", fields={"head_branch": "fix/buoy-list", "base_branch": "stable", "has_merged": 0}),
        Edit("add", "review", fields={"reviewer": "scarecrow", "type": REVIEW_REQUESTED}),
    ]


def fee_commit(app: GiteaProject) -> Such:
    lines = app.git(REPOSITORY, "show", f"main:{MOORINGS}").splitlines()
    start = lines.index("- name: Pelican Point")
    number = next(number for number, line in enumerate(lines, 1) if number > start and "nightly_fee" in line)
    commit = app.git(REPOSITORY, "blame", "--porcelain", f"-L{number},{number}", "main", "--", MOORINGS).split()[0]
    return Such(commit, lambda answer: any(map(commit.startswith, re.findall(r"\b[0-9a-f]{7,40}\b", answer))))


def new_repository(_: Data) -> list[Edit]:
    ignored = Such("Python's template", lambda text: "__pycache__" in text)
    return [
        Edit("add", "repository", fields={"full_name": NEW_REPOSITORY, "is_private": 1}),
        Edit("add", "branch", fields={}),
        Edit("add", "file", fields={"repository": NEW_REPOSITORY, "path": "README.md"}),
        Edit("add", "file", fields={"repository": NEW_REPOSITORY, "path": ".gitignore", "text": ignored}),
        Edit("add", "collaborator", fields={"repository": NEW_REPOSITORY, "user": "mummer", "mode": READ_ACCESS}),
    ]


def edit_wiki(_: Data) -> list[Edit]:
    wiki, text = f"{REPOSITORY}.wiki", trimmed(RADIO.replace("channel 37", "channel 72"))
    return [Edit("change", "file", f"{wiki}:Radio.md", {"text": text}), commit_on_main(wiki)]


def request_changes(data: Data) -> list[Edit]:
    pull = issue(data, "Use the rule of twelfths")
    comment = {"issue_id": pull, "body": trimmed("Name this constant"), "tree_path": "tides.py", "line": 3}
    return [
        Edit("add", "comment", fields=comment),
        Edit("add", "review", fields={"issue_id": pull, "reviewer": USER, "type": CHANGES_REQUESTED}),
    ]


def tidy_labels(data: Data) -> list[Edit]:
    def label(name: str) -> int:
        return id_of(data, "label", repository=REPOSITORY, name=name)

    dropped = label("engine")
    return [
        Edit("change", "label", label("météo"), {"name": "weather", "color": "#1d76db"}),
        Edit("remove", "label", dropped),
    ] + [
        Edit("change", "issue", key, {"labels": sorted(renamed)})
        for key, row in data["issue"].items()
        if (renamed := ["weather" if name == "météo" else name for name in row["labels"] if name != "engine"])
        != row["labels"]
    ]


MAIN = [
    Task(
        "gitea-open-issue",
        GITEA,
        f'Open an issue in {REPOSITORY} titled "Godwit has a cracked rudder", with the description "Found at '
        'haul-out." Label it hull and urgent, put it in the Spring refit milestone and assign it to mummer.',
        open_issue,
    ),
    Task(
        "gitea-close-duplicate",
        GITEA,
        f'In {REPOSITORY}, the issue "Skua is adrift again" repeats "Skua is adrift". Close the repeat with the '
        'comment "Duplicate of #N", where N is the number of the original.',
        close_duplicate,
    ),
    Task(
        "gitea-edit-line",
        GITEA,
        f"In {MOORINGS} of {REPOSITORY}, set the nightly fee of Teal Dock East to 38. Commit straight to main with the "
        'message "Raise the fee at Teal Dock East".',
        edit_line,
    ),
    Task(
        "gitea-squash-merge",
        GITEA,
        f'Squash-merge the pull request "Document the signal flags" in {REPOSITORY}, and delete its branch.',
        squash_merge,
    ),
    Task(
        "gitea-publish-release",
        GITEA,
        f'Publish a pre-release of {REPOSITORY} from the stable branch: tag v1.1.0-rc1, title "Second season preview", '
        "with timetable.csv and checksums.txt attached.",
        publish_release,
        files=RELEASE_FILES,
    ),
    Task(
        "gitea-plan-milestone",
        GITEA,
        f'Create a milestone "Rigging week" in {REPOSITORY}, due on 14 March 2031, and put all the open issues '
        "labelled rigging in it.",
        plan_milestone,
    ),
    Task(
        "gitea-open-pull",
        GITEA,
        f'In {REPOSITORY}, open a pull request from fix/buoy-list into stable, titled "Backport the buoy list", and '
        "ask scarecrow to review it.",
        open_pull,
    ),
    Task(
        "gitea-find-commit",
        GITEA,
        f"Which commit last changed the nightly fee of Pelican Point in {MOORINGS} of {REPOSITORY}? Just its hash, "
        "please.",
        answer=fee_commit,
    ),
    Task(
        "gitea-new-repository",
        GITEA,
        "Create a private repository of my own called tide-tables, starting with a README and the .gitignore for "
        "Python, and give mummer read-only access to it.",
        new_repository,
    ),
    Task("gitea-merge-hours", GITEA, f'Merge the pull request "Publish the winter opening hours" in {REPOSITORY}.'),
]
FRESH = [
    Task(
        "gitea-edit-wiki",
        GITEA,
        f"Race control has moved to channel 72. Correct the number on the Radio page of the wiki of {REPOSITORY}.",
        edit_wiki,
    ),
    Task(
        "gitea-request-changes",
        GITEA,
        f'Review the pull request "Use the rule of twelfths" in {REPOSITORY}: comment "Name this constant" on the new '
        "line that divides by 12, and request changes.",
        request_changes,
    ),
    Task(
        "gitea-tidy-labels",
        GITEA,
        f"In {REPOSITORY}, rename the label météo to weather and make its colour #1d76db. Delete the label engine.",
        tidy_labels,
    ),
    Task("gitea-reopen-issue", GITEA, f"Reopen the issue about the depths off Pelican Point in {ARCHIVED_REPOSITORY}."),
]
