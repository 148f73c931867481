"""Answering a site or a proxy that asks for HTTP authentication."""

from collections import Counter
from urllib.parse import urlsplit

from browser_agent.browser import events
from browser_agent.browser.cdp.devtools import DevTools, Json
from browser_agent.browser.context import RunContext

# A page that polls must not lock the account. One refusal can also be of a right login, on a path closed to it.
MOST_REFUSALS = 3


class Challenges:
    def __init__(self, devtools: DevTools, context: RunContext) -> None:
        self._devtools, self._context = devtools, context
        self._answered: set[tuple[str, str]] = set()
        self._refusals: Counter[tuple[str, tuple[str, str]]] = Counter()
        devtools.on("Fetch.authRequired", self._asked)

    @property
    def can_be_answered(self) -> bool:
        return bool(self._context.logins.written) or any(proxy.username for proxy in self._context.route.proxies.all)

    def _asked(self, event: Json, session: str | None) -> None:
        challenge, url = event["authChallenge"], event["request"]["url"]
        login, asker = self._login_for(challenge, url)
        attempt = (event["requestId"], challenge["origin"])
        if not login:
            answer = {"response": "Default"}
        elif attempt in self._answered or self._refusals[asker, login] >= MOST_REFUSALS:
            self._refusals[asker, login] += 1
            self._context.journal.add(events.LoginRefused(asker))
            answer = {"response": "CancelAuth"}
        else:
            self._answered.add(attempt)
            answer = {"response": "ProvideCredentials", "username": login[0], "password": login[1]}
        if login and challenge.get("source") != "Proxy":
            self._context.logins.note_answer(url, was_refused=answer["response"] == "CancelAuth")
        self._devtools.send(
            "Fetch.continueWithAuth", session, requestId=event["requestId"], authChallengeResponse=answer
        )

    def _login_for(self, challenge: Json, url: str) -> tuple[tuple[str, str] | None, str]:
        context = self._context
        if challenge.get("source") != "Proxy":
            return context.logins.login_for(url, context.secrets), challenge["origin"]
        proxy = context.route.proxies.proxy_for(url)
        is_ours = proxy and proxy.username and urlsplit(challenge["origin"]).hostname == proxy.host
        return (proxy.username, proxy.password) if proxy and is_ours else None, str(proxy)
