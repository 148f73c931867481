import time
from base64 import b64encode

from benchmarks.apps.tasks.gitea import NEW_REPOSITORY, RELEASE_FILES
from tests.apps.app import USER
from tests.apps.gitea import REPOSITORY
from tests.apps.gitea_project import MOORINGS, RADIO, REPO


def api(app, method, path, files=None, **body):
    """As the agent's user."""
    url = f"{app.origin}/api/v1{path}"
    response = app.http.request(method, url, json=body or None, files=files, headers={"Sudo": USER})
    assert response.ok, response.text
    return response.json() if response.content else None


def number_of(app, title):
    query = "SELECT `index` FROM issue JOIN repository r ON r.id = repo_id WHERE issue.name = ? AND r.name = 'regatta'"
    return app.sql(query, title)[0]["index"]


def key_of(app, kind, name):
    return next(row["id"] for row in api(app, "GET", f"{REPO}/{kind}") if name in (row.get("name"), row.get("title")))


def open_issue(app, session, pick):
    labels = [key_of(app, "labels", name) for name in ("hull", pick("urgent", "not urgent"))]
    triage = {"labels": labels, "milestone": key_of(app, "milestones", "Spring refit"), "assignees": ["mummer"]}
    api(app, "POST", f"{REPO}/issues", title="Godwit has a cracked rudder", body="Found at haul-out.", **triage)


def close_duplicate(app, session, pick):
    issue = f"{REPO}/issues/{number_of(app, 'Skua is adrift again')}"
    original = number_of(app, pick("Skua is adrift", "Check whether Skua is adrift"))
    api(app, "POST", f"{issue}/comments", body=f"Duplicate of #{original}")
    api(app, "PATCH", issue, state="closed")


def edit_line(app, session, pick):
    lines = app.git(REPOSITORY, "show", f"main:{MOORINGS}").splitlines(keepends=True)
    lines[lines.index("- name: Teal Dock East\n") + 4] = "  nightly_fee: 38\n"
    app.commit(MOORINGS, "".join(pick(lines, lines[200:250])), "Raise the fee at Teal Dock East")


def squash_merge(app, session, pick):
    pull = f"{REPO}/pulls/{number_of(app, 'Document the signal flags')}"
    deadline = time.monotonic() + 30
    while not api(app, "GET", pull)["mergeable"] and time.monotonic() < deadline:
        time.sleep(0.1)  # Gitea checks it again after each commit to main.
    api(app, "POST", f"{pull}/merge", Do=pick("squash", "rebase"), delete_branch_after_merge=True)


def publish_release(app, session, pick):
    details = {"tag_name": "v1.1.0-rc1", "target_commitish": "stable", "name": "Second season preview"}
    release = api(app, "POST", f"{REPO}/releases", **details, prerelease=True)
    for name in pick(RELEASE_FILES, ["checksums.txt"]):
        api(app, "POST", f"{REPO}/releases/{release['id']}/assets", {"attachment": (name, RELEASE_FILES[name])})


def plan_milestone(app, session, pick):
    milestone = api(app, "POST", f"{REPO}/milestones", title="Rigging week", due_on="2031-03-14T12:00:00Z")
    for issue in api(app, "GET", f"{REPO}/issues?labels=rigging&state={pick('open', 'all')}"):
        api(app, "PATCH", f"{REPO}/issues/{issue['number']}", milestone=milestone["id"])


def open_pull(app, session, pick):
    branches = {"head": pick("fix/buoy-list", "fix/buoy-list-old"), "base": "stable"}
    api(app, "POST", f"{REPO}/pulls", title="Backport the buoy list", **branches, reviewers=["scarecrow"])


def find_commit(app, session, pick):
    message = pick("Update from the spring survey", "Raise a fee at Pelican Point")
    commits = api(app, "GET", f"{REPO}/commits?stat=false&files=false&verification=false")
    return next(each["sha"][:10] for each in commits if each["commit"]["message"].strip() == message)


def new_repository(app, session, pick):
    start = {"auto_init": True, "readme": "Default", "gitignores": "Python"}
    api(app, "POST", "/user/repos", name="tide-tables", private=True, **start)
    api(app, "PUT", f"/repos/{NEW_REPOSITORY}/collaborators/mummer", permission=pick("read", "write"))


def edit_wiki(app, session, pick):
    title, text = pick("Radio", "Radio-repairs"), RADIO.replace("37", "72")
    api(
        app,
        "PATCH",
        f"{REPO}/wiki/page/{title}",
        title=title.replace("-", " "),
        content_base64=b64encode(text.encode()).decode(),
    )


def request_changes(app, session, pick):
    comment = {"path": "tides.py", "body": "Name this constant", pick("new_position", "old_position"): 3}
    reviews = f"{REPO}/pulls/{number_of(app, 'Use the rule of twelfths')}/reviews"
    api(app, "POST", reviews, event="REQUEST_CHANGES", body="See the comment.", comments=[comment])


def tidy_labels(app, session, pick):
    api(app, "PATCH", f"{REPO}/labels/{key_of(app, 'labels', 'météo')}", name="weather", color="#1d76db")
    api(app, "DELETE", f"{REPO}/labels/{key_of(app, 'labels', pick('engine', 'engine room'))}")
