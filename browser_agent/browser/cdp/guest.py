"""Being a guest in a Chrome that is the user's: telling our tabs from theirs, and guarding only ours."""

import time
from concurrent.futures import Future, wait

from browser_agent.browser import scripts
from browser_agent.browser.cdp.devtools import CommandFailed, DevTools, Json
from browser_agent.browser.context import RunContext
from browser_agent.errors import SetupError
from browser_agent.safety.policy import HostPattern

# A link that is opened in the background names no opener, but its tab has just asked for it.
ASKED_SECONDS = 1
CLOSING_SECONDS = 2
UNTHROTTLED = {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}


class Guest:
    def __init__(self, devtools: DevTools, context: RunContext) -> None:
        self._devtools, self._context = devtools, context
        self._own: set[str] = set()
        self._expected_until = 0.0
        devtools.on("Page.frameRequestedNavigation", self._navigation_requested)

    def open_tab(self) -> None:
        """In a window of its own: Chrome draws only a window's front tab, which must stay the user's."""
        clock, send = self._context.clock, self._devtools.send
        made = send("Target.createTarget", url="about:blank", newWindow=True)
        # Also if the run ends meanwhile, so that it is closed.
        made.add_done_callback(lambda done: None if done.exception() else self._own.add(done.result()["targetId"]))
        self._own.add(target := clock.wait(made)["targetId"])
        session = clock.wait(send("Target.attachToTarget", targetId=target, flatten=True))["sessionId"]
        if self._context.policy.allowed:
            try:
                clock.wait(self._hold_sockets(session))
            except CommandFailed as error:
                raise SetupError(f"--allow cannot hold with --cdp-url in so old a Chrome ({error}).") from error

    def claims(self, target: Json, is_new: bool) -> bool:
        was_asked_for = is_new and not target.get("openerId") and time.monotonic() < self._expected_until
        if target["type"] == "page" and (was_asked_for or target.get("openerId") in self._own):
            self._own.add(target["targetId"])
            self._expected_until = 0
        return target["targetId"] in self._own

    def let_go(self, session: str, parent_session: str | None) -> None:
        self._devtools.send("Runtime.runIfWaitingForDebugger", session)
        self._devtools.send("Target.detachFromTarget", parent_session, sessionId=session)

    def guard(self, session: str, kind: str) -> None:
        """What a Chrome of our own is told by its flags. Shared and service workers serve the user's tabs too."""
        if not self._context.policy.allowed:
            return
        self._hold_sockets(session)
        self._devtools.send("Network.setBypassServiceWorker", session, bypass=True)
        if kind != "worker":
            self._devtools.send("Page.addScriptToEvaluateOnNewDocument", session, source=scripts.in_page_world("guest"))

    def close_tabs(self) -> None:
        own, self._own = self._own, set()
        wait([self._devtools.send("Target.closeTarget", targetId=target) for target in list(own)], CLOSING_SECONDS)

    def _hold_sockets(self, session: str) -> Future[Json]:
        rules = [{"urlPattern": _sockets_of(pattern), **UNTHROTTLED} for pattern in self._context.policy.allowed]
        rules.append({"urlPattern": "ws{s}?://*:*/*", "offline": True, **UNTHROTTLED})
        return self._devtools.send("Network.emulateNetworkConditionsByRule", session, matchedNetworkConditions=rules)

    def _navigation_requested(self, event: Json, _: str | None) -> None:
        if event["disposition"] in ("newTab", "newWindow"):
            self._expected_until = time.monotonic() + ASKED_SECONDS


def _sockets_of(pattern: HostPattern) -> str:
    """A URLPattern. Such a pattern knows a scheme's usual port only as an empty one."""
    host = f"[{pattern.host}]".replace(":", "\\:") if ":" in pattern.host else pattern.host
    usual = {80: "ws", 443: "wss"}.get(pattern.port or 0)
    scheme, port = (usual, "") if usual else ("ws{s}?", f":{pattern.port or '*'}")
    return f"{scheme}://{'*.' if pattern.subdomains else ''}{host}{port}/*"
