"""A real Selenium Grid on loopback: a hub and its nodes, each in a process group of its own."""

import json
import os
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil
import requests

from browser_agent.browser.launch.binaries import find_binaries
from browser_agent.core.process_group import GroupWithFolder
from browser_agent.settings import Settings
from tests.support.processes import wait_for

JAR = os.environ.get("SELENIUM_SERVER_JAR") and str(Path(os.environ["SELENIUM_SERVER_JAR"]).absolute())
NO_JAR = "Set SELENIUM_SERVER_JAR to a Selenium server jar; docs/scaling.md says how to get one."
JAVA = ["java", "-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Djava.net.preferIPv4Stack=true"]

SERVER = """
[server]
host = "127.0.0.1"
bind-host = true
port = {port}
[events]
publish = "tcp://127.0.0.1:{publish}"
subscribe = "tcp://127.0.0.1:{subscribe}"
[logging]
tracing = false
"""
HUB = """
[sessionqueue]
session-request-timeout = {queue_seconds}
session-request-timeout-period = 1
[distributor]
healthcheck-interval = 10
"""
NODE = """
[node]
grid-url = "{url}"
selenium-manager = false
detect-drivers = false
override-max-sessions = true
max-sessions = {slots}
register-cycle = 1
[[node.driver-configuration]]
display-name = "Chrome"
max-sessions = {slots}
webdriver-executable = {driver}
stereotype = {stereotype}
"""


def free_ports(count):
    """Below the range that the system hands out, where another test could take one while Java is starting."""
    ports = []
    for port in range(20_000 + os.getpid() % 1000 * 10, 32_000):
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            ports.append(port)
        if len(ports) == count:
            return ports
    raise OSError("There are no free ports for a Grid.")


class Component:
    """A hub or a node. `kill` takes its browsers with it, as the loss of a machine would."""

    def __init__(self, role, port, config):
        self.url, self._group = f"http://127.0.0.1:{port}", GroupWithFolder()
        folder = self._group.folder
        (folder / "grid.toml").write_text(config)
        self.log = folder / "log"
        with self.log.open("w") as log:
            self._java = subprocess.Popen(
                [*JAVA, f"-Djava.io.tmpdir={folder}", "-jar", JAR, role, "--config", "grid.toml"],
                stdout=log,
                stderr=log,
                env=self._group.environment,
                **self._group.popen_options,
            )
        self.process = psutil.Process(self._java.pid)

    def check_alive(self):
        assert self._java.poll() is None, self.log.read_text()

    def kill(self):
        self._group.end()
        self._java.wait()


class Grid:
    def __init__(self, nodes=2, slots=2, queue_seconds=300):
        port, publish, subscribe, *node_ports = free_ports(3 + nodes)
        bus = {"publish": publish, "subscribe": subscribe}
        self.hub = Component("hub", port, (SERVER + HUB).format(port=port, queue_seconds=queue_seconds, **bus))
        self.url = self.hub.url
        chrome, driver = find_binaries(Settings())
        options = {"binary": chrome, "args": ["--no-sandbox"] * (os.geteuid() == 0)}
        stereotype = json.dumps({"browserName": "chrome", "goog:chromeOptions": options})
        node = {"url": self.url, "slots": slots, "driver": json.dumps(driver), "stereotype": json.dumps(stereotype)}
        self.nodes = [Component("node", at, (SERVER + NODE).format(port=at, **bus, **node)) for at in node_ports]

    def _nodes_up(self):
        def whole_status():
            status = requests.get(f"{self.url}/status", timeout=30).json()["value"]
            return "nodes" in status and status  # A busy hub answers without them.

        return [node for node in wait_for(whole_status)["nodes"] if node["availability"] == "UP"]

    def sessions(self):
        """The address of the node of each open session."""
        return [node["uri"] for node in self._nodes_up() for slot in node["slots"] if slot["session"]]

    def queued(self):
        return len(requests.get(f"{self.url}/se/grid/newsessionqueue/queue", timeout=30).json()["value"])

    def _is_ready(self):
        for component in (self.hub, *self.nodes):
            component.check_alive()
        with suppress(requests.ConnectionError):
            return len(self._nodes_up()) == len(self.nodes)
        return False

    def __enter__(self):
        try:
            wait_for(self._is_ready, 120)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for component in (*self.nodes, self.hub):
            component.kill()
