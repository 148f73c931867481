"""The applications, as an agent first meets them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import requests

from tests.apps.app import HOST, PASSWORD, USER, App
from tests.apps.datasette import Datasette
from tests.apps.django_admin import DjangoAdmin
from tests.apps.gitea_project import GiteaProject
from tests.apps.widgets import Widgets

CSRF_FIELD = re.compile(r'name="(_csrf|csrfmiddlewaretoken)" value="([^"]+)"')


@dataclass(frozen=True)
class Site:
    name: str
    launch: Callable[[], App]
    user_field: str | None = None
    """The login form's field for the user's name. None if there is no login."""

    @contextmanager
    def session(self, app: App) -> Iterator[requests.Session]:
        """Signed in as the agent's user."""
        with requests.Session() as session:
            session.trust_env = False
            if self.user_field:
                page = post_form(session, app.login_url, {self.user_field: USER, "password": PASSWORD})
                if page.url == app.login_url:
                    raise RuntimeError(f"{self.name} refused the login.")
            yield session

    def storage_state(self, app: App) -> dict[str, list[dict[str, object]]]:
        """A signed-in browser, in Playwright's format."""
        with self.session(app) as session:
            common = {"domain": HOST, "expires": -1, "httpOnly": True, "secure": False, "sameSite": "Lax"}
            cookies = [{"name": each.name, "value": each.value, "path": each.path} | common for each in session.cookies]
        return {"cookies": cookies, "origins": []}


def post_form(session: requests.Session, url: str, fields: dict[str, object]) -> requests.Response:
    """Posts a page's form back to its address."""
    token = dict(CSRF_FIELD.findall(session.get(url, timeout=60).text))
    response = session.post(url, token | fields, timeout=60)
    response.raise_for_status()
    return response


DJANGO = Site("Django admin", partial(DjangoAdmin, club=True), "username")
LEDGER = Site("Django admin", partial(DjangoAdmin, ledger=True), "username")
GITEA = Site("Gitea", GiteaProject, "user_name")
DATASETTE = Site("Datasette", Datasette)
SEAMARKS = Site("Datasette", partial(Datasette, seamarks=True))
WIDGETS = Site("Widgets", Widgets)
