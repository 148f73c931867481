"""WebSocket routes for the loopback `Site`."""

import base64
import hashlib
import threading
from contextlib import suppress

from websocket import ABNF, WebSocketException, frame_buffer

HANDSHAKE_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"  # RFC 6455, section 1.3.


class Socket:
    def __init__(self, handler):
        self._handler, self._lock = handler, threading.Lock()
        self._frames = frame_buffer(self._read, skip_utf8_validation=True)

    def send(self, data):
        self._write(ABNF.OPCODE_TEXT if isinstance(data, str) else ABNF.OPCODE_BINARY, data)

    def close(self, code, reason=""):
        self._write(ABNF.OPCODE_CLOSE, code.to_bytes(2) + reason.encode())

    def __iter__(self):
        """The page's messages, until it leaves."""
        data, opcode = b"", None
        while (frame := self._frames.recv_frame()).opcode != ABNF.OPCODE_CLOSE:
            data, opcode = data + frame.data, opcode or frame.opcode
            if frame.fin:
                yield data.decode() if opcode == ABNF.OPCODE_TEXT else data
                data, opcode = b"", None
        self._write(ABNF.OPCODE_CLOSE, frame.data)

    def _read(self, size):
        if data := self._handler.rfile.read1(size):
            return data
        raise ConnectionResetError

    def _write(self, opcode, data):
        with self._lock, suppress(OSError, ValueError):
            self._handler.wfile.write(
                ABNF(1, 0, 0, 0, opcode, 0, data.encode() if isinstance(data, str) else data).format()
            )


def socket_route(talk, protocol=None):
    """A route that accepts a WebSocket and calls `talk` with it."""

    def route(request):
        digest = hashlib.sha1((request.headers["sec-websocket-key"] + HANDSHAKE_GUID).encode()).digest()
        lines = ["HTTP/1.1 101 Switching Protocols", "Upgrade: websocket", "Connection: Upgrade"]
        lines.append(f"Sec-WebSocket-Accept: {base64.b64encode(digest).decode()}")
        if protocol:
            lines.append(f"Sec-WebSocket-Protocol: {protocol}")
        request.handler.wfile.write("\r\n".join([*lines, "", ""]).encode())
        with suppress(WebSocketException):
            talk(Socket(request.handler))

    return route
