"""Gitea: its own dropdowns, Markdown and Monaco editors, dialogs and uploads."""

from base64 import b64decode
from collections.abc import Callable

from tests.apps.app import PASSWORD, USER
from tests.apps.gitea import REPOSITORY, Gitea
from tests.apps.sweep.plan import NEW, Plan, Scene, Trial

HOME = f"/{REPOSITORY}"
API = f"/repos{HOME}"
CODE = 'def toll(boat):\n    if boat["kind"]:\n        return (1, [2])\n\n    return 0\n'
IN_REPOSITORY = (
    "", "/issues", "/issues/1", "/issues/new", "/labels", "/milestones", "/milestones/new", "/pulls", "/branches",
    "/commits/branch/main", "/src/branch/main/README.md", "/_edit/main/README.md", "/_upload/main", "/releases/new",
    "/wiki?action=_new", "/projects/new", "/activity",
)  # fmt: skip
ELSEWHERE = (
    "/", "/issues", "/explore/repos", "/notifications", "/repo/create", "/org/create", f"/{USER}", "/user/settings",
    "/user/settings/account", "/user/settings/appearance", "/user/settings/applications",
)  # fmt: skip

SCENES = [
    *(Scene(HOME + path) for path in IN_REPOSITORY),
    *map(Scene, ELSEWHERE),
    Scene(HOME, 'click(S(".branch-dropdown-button"))'),
    Scene(f"{HOME}/issues", 'click("Label")'),
    Scene(f"{HOME}/issues", 'click(S(".issue-checkbox"))'),
    Scene(f"{HOME}/issues/1", 'click(S(".issue-sidebar-combo .dropdown"))'),
    Scene(f"{HOME}/issues/1", 'click(S(".context-dropdown"))'),
    Scene(f"{HOME}/labels", 'click("New Label")'),
]


def names(path: str) -> Callable[[Gitea, str], object]:
    return lambda app, _: sorted(entry["name"] for entry in app.api("GET", path))


def content(name: str) -> Callable[[Gitea, str], object]:
    def read(app: Gitea, _: str) -> str | None:
        if name not in names(f"{API}/contents")(app, ""):
            return None
        return b64decode(app.api("GET", f"{API}/contents/{name}")["content"]).decode()

    return read


def wiki(title: str) -> Callable[[Gitea, str], object]:
    def read(app: Gitea, _: str) -> str | None:
        page = app.http.get(f"{app.origin}/api/v1{API}/wiki/page/{title}", timeout=60)
        return b64decode(page.json()["content_base64"]).decode().replace("\r\n", "\n") if page.ok else None

    return read


def account(*columns: str) -> Callable[[Gitea, str], object]:
    return lambda app, _: list(app.sql(f"SELECT {', '.join(columns)} FROM user WHERE name = ?", USER)[0].values())


def issue(number: int, name: str, code: str, **fields: object) -> Trial:
    # The look-alike repository has the first three ids.
    return Trial(name, f"{HOME}/issues/{number}", code, {("issue", number + 3): fields})


AWAY = '; click(S("h1"))'  # A sidebar menu saves when it closes.
TRIALS = [
    Trial("New issue", f"{HOME}/issues/new", 'write("Måke & co", into="Title"); write("- one\\n- two\\n\\n@ #1 :x", into="Leave a comment"); click("Create Issue")', {("issue", NEW): [{"title": "Måke & co", "body": "- one\r\n- two\r\n\r\n@ #1 :x"}]}),
    Trial("Comment", f"{HOME}/issues/1", 'write("Mended.", into="Leave a comment"); click("Comment")', {("comment", NEW): [{"number": 1, "body": "Mended."}]}),
    issue(2, "Labels, clicked", 'click("Labels"); click("hull"); click("urgent")' + AWAY, labels=["hull", "urgent"]),
    issue(3, "Labels, selected", 'select("Labels", "engine")' + AWAY, labels=["engine"]),
    issue(4, "Milestone", 'select("Milestone", "Spring refit")', milestone="Spring refit"),
    issue(5, "Assignee", f'select("Assignees", "{USER}")' + AWAY, assignees=[USER]),
    issue(6, "Title", 'click("Edit"); write("Renamed", into=listed("^textbox")); click("Save")', title="Renamed"),
    issue(7, "Closing", 'click("Close Issue")', state="closed"),
    Trial("Due date", f"{HOME}/issues/8", 'write("2031-05-06", into=listed("^textbox.* date")); click(Button(to_right_of=listed("^textbox.* date")))', "2031-05-06", lambda app, _: (app.api("GET", f"{API}/issues/8")["due_date"] or "")[:10]),
    Trial("Attachments", f"{HOME}/issues/9", 'write("Papers.", into="Leave a comment"); attach_file("licence.txt"); attach_file("medical.txt"); click("Comment")', ["licence.txt", "medical.txt"], lambda app, _: sorted(row["name"] for row in app.sql("SELECT name FROM attachment WHERE comment_id"))),
    Trial("Label dialog", f"{HOME}/labels", 'click("New Label"); write("keel", into="Name"); write("Below", into="Description"); write("#112233", into="Color"); click("Save")', {("label", NEW): [{"name": "keel", "description": "Below", "color": "112233"}]}),
    Trial("New milestone", f"{HOME}/milestones/new", 'write("Lay-up", into="Title"); write("2031-11-01", into="Due Date"); click("Create Milestone")', {("milestone", NEW): [{"title": "Lay-up"}]}),
    Trial("Monaco, a new file", f"{HOME}/_new/main", f'write("toll.py", into="Name your file"); write({CODE!r}, into=listed("^code editor")); click("Commit Changes")', CODE, content("toll.py")),
    Trial("Monaco, read and changed", f"{HOME}/_edit/main/README.md", 'editor = listed("^code editor"); write(editor.value.replace("regatta", "race"), into=editor); click("Commit Changes")', "# race\n\n", content("README.md")),
    Trial("Upload", f"{HOME}/_upload/main", 'attach_file("licence.txt", to="Drop files or click here to upload."); click("Commit Changes")', "Licensed.\n", content("licence.txt")),
    Trial("Branch from a menu", HOME, 'click("main"); write("refit"); click("Create branch")', ["main", "refit"], names(f"{API}/branches")),
    Trial("Searchable dropdowns", "/repo/create", 'write("charts", into="Repository Name"); select(".gitignore", "Python"); select("License", "MIT"); click("Create Repository")', [".gitignore", "LICENSE", "README.md"], names(f"/repos/{USER}/charts/contents")),
    Trial("Profile", "/user/settings", 'write("The Desk", into="Full Name"); write("Tides.", into="Biography"); write("http://marina.invalid", into="Website"); write("Pontoon C", into="Location"); click("Hide Activity from profile page"); click("Update Profile")', ["The Desk", "Tides.", "http://marina.invalid", "Pontoon C", 1], account("full_name", "description", "website", "location", "keep_activity_private")),
    Trial("Radios in rows", "/user/settings/applications", 'write("desk", into="Token Name"); click(RadioButton("Read", to_right_of="issue")); click(RadioButton("Read and Write", to_right_of="package")); click("Generate Token")', "write:package,read:issue", lambda app, _: "".join(row["scope"] for row in app.sql("SELECT scope FROM access_token WHERE name = 'desk'"))),
    Trial("Release", f"{HOME}/releases/new", 'write("v1.0", into="Tag name"); write("Launch", into="Release title"); write("Afloat.", into="Describe this release"); click("Mark as Pre-Release"); click("Publish Release")', [("v1.0", "Launch", "Afloat.", True)], lambda app, _: [(each["tag_name"], each["name"], each["body"], each["prerelease"]) for each in app.api("GET", f"{API}/releases")]),
    Trial("Wiki editor", f"{HOME}/wiki?action=_new", 'write("Knots", into="Title"); write("- reef\\n- bowline", into="Page content"); click("Save Page")', "- reef\n- bowline", wiki("Knots")),
    Trial("Ticked rows and a menu", f"{HOME}/issues", 'click(CheckBox(to_left_of=S(".issue-title"))); click("Label"); click("météo")', lambda data: {("issue", max(data["issue"])): {"labels": ["météo"]}}),
    Trial("Deleting by its row", f"{HOME}/labels", 'click(Link("Delete", to_right_of="not urgent")); click("Confirm")', lambda data: {("label", max(key for key, label in data["label"].items() if label["name"] == "not urgent")): None}),
    Trial("Plain dropdown", "/user/settings", 'select("User visibility", "Limited"); click("Update Profile")', [1], account("visibility")),
    Trial("Theme", "/user/settings/appearance", 'select("Theme", "gitea-dark"); click("Update Theme")', ["gitea-dark"], account("theme")),
    Trial("Radio", "/org/create", 'write("pilots", into="Organization Name"); click("Limited"); click("Create Organization")', [{"visibility": 1}], lambda app, _: app.sql("SELECT visibility FROM user WHERE name = 'pilots'")),
]  # fmt: skip

PLAN = Plan(
    Gitea,
    SCENES,
    TRIALS,
    f'write("{USER}", into="Username or Email Address"); write("{PASSWORD}", into="Password"); click(Button("Sign In"))',
)
