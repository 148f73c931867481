"""A session with this machine's chromedriver. Selenium's driver is slow to import, so Chrome starts meanwhile."""

from typing import TYPE_CHECKING, Any

from browser_agent.core.clock import in_background
from browser_agent.core.imports import preload

if TYPE_CHECKING:
    from selenium.webdriver.chrome.options import Options
    from selenium.webdriver.chrome.service import Service
    from selenium.webdriver.remote.client_config import ClientConfig
    from selenium.webdriver.remote.webdriver import WebDriver

DRIVER_SECONDS = 60


def start_driver(service: "Service", options: "Options", step_seconds: float) -> "WebDriver":
    preload("selenium.webdriver.remote.remote_connection", "selenium.webdriver.remote.errorhandler")
    from selenium.webdriver import Proxy
    from selenium.webdriver.remote.client_config import ClientConfig

    config = ClientConfig(
        service.service_url, proxy=Proxy({"proxyType": "direct"}), timeout=max(DRIVER_SECONDS, int(step_seconds))
    )
    starting = in_background(lambda: _new_session(service, options, config))
    preload("selenium.webdriver.remote.webdriver")
    from selenium.webdriver import Remote

    class LocalDriver(Remote):
        def start_session(self, capabilities: dict[str, Any]) -> None:
            session = starting.result()
            self.session_id, self.caps = session["sessionId"], session["capabilities"]

    return LocalDriver(service.service_url, options=options, client_config=config)


def _new_session(service: "Service", options: "Options", config: "ClientConfig") -> dict[str, Any]:
    from selenium.webdriver.remote.command import Command
    from selenium.webdriver.remote.errorhandler import ErrorHandler
    from selenium.webdriver.remote.remote_connection import RemoteConnection

    service.start()
    connection = RemoteConnection(client_config=config)
    try:
        reply = connection.execute(Command.NEW_SESSION, {"capabilities": {"alwaysMatch": options.to_capabilities()}})
    finally:
        connection.close()
    ErrorHandler().check_response(reply)
    return dict(reply["value"])
