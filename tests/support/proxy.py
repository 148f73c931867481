"""A forward proxy on loopback, for HTTP and SOCKS5. It knows the names under `.test`, and reaches nothing but loopback."""

import base64
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import trustme


class Authority:
    """A private certificate authority, as a company has."""

    def __init__(self, path):
        self._authority, self.path = trustme.CA(), path
        self._authority.cert_pem.write_to_path(path)

    def tls_for(self, *hosts):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._authority.issue_cert(*hosts).configure_cert(context)
        return context


class ForwardProxy:
    """`asked` lists each HOST:PORT that a client asked for. `ports` moves a host to another port."""

    def __init__(self, login=None):
        self.login, self.asked, self.ports = login, [], {}
        proxy = self

        class Handler(socketserver.StreamRequestHandler):
            rbufsize = 0

            def handle(self):
                with suppress(OSError, ValueError):
                    is_socks = self.connection.recv(1, socket.MSG_PEEK) == b"\x05"
                    (proxy._socks if is_socks else proxy._http)(self)

        class Listener(socketserver.ThreadingTCPServer):
            daemon_threads, request_queue_size = True, 64

        self._server = Listener(("127.0.0.1", 0), Handler)
        self.place = f"127.0.0.1:{self._server.server_address[1]}"
        self.url = f"http://{self.place}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def _http(self, client):
        method, target, version = client.rfile.readline().decode().split()
        headers = list(iter(lambda: client.rfile.readline().decode().strip(), ""))
        wanted = self.login and f"basic {base64.b64encode(self.login.encode()).decode()}".lower()
        if wanted and f"proxy-authorization: {wanted}" not in map(str.lower, headers):
            challenge = 'Proxy-Authenticate: Basic realm="office"\r\nContent-Length: 0\r\nConnection: close'
            client.wfile.write(f"HTTP/1.1 407 Proxy Authentication Required\r\n{challenge}\r\n\r\n".encode())
            client.connection.shutdown(socket.SHUT_WR)
            client.rfile.read()
            return
        url = urlsplit(f"//{target}" if method == "CONNECT" else target)
        if not (upstream := self._connect(url.hostname, url.port or 80)):
            client.wfile.write(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            return
        if method == "CONNECT":
            client.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        else:
            kept = [line for line in headers if not line.lower().startswith("proxy-")]
            start = f"{method} {url._replace(scheme='', netloc='').geturl()} {version}"
            upstream.sendall("\r\n".join([start, *kept, "", ""]).encode())
        _relay(client.connection, upstream)

    def _socks(self, client):
        read = client.rfile.read
        read(read(2)[1])
        client.wfile.write(b"\x05\x00")
        host = read(read(1)[0]).decode() if read(4)[3] == 3 else socket.inet_ntoa(read(4))
        upstream = self._connect(host, int.from_bytes(read(2)))
        client.wfile.write(bytes([5, 0 if upstream else 4, 0, 1, 0, 0, 0, 0, 0, 0]))
        if upstream:
            _relay(client.connection, upstream)

    def _connect(self, host, port):
        self.asked.append(f"{host}:{port}")
        if host in ("127.0.0.1", "localhost", *self.ports) or host.endswith(".test"):
            return socket.create_connection(("127.0.0.1", self.ports.get(host, port)))
        return None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def _relay(one, other):
    def pump(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)

    with other:
        threading.Thread(target=pump, args=(one, other), daemon=True).start()
        pump(other, one)
