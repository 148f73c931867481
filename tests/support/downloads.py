"""Downloads that come slowly, or not at all."""

import threading
from pathlib import Path


def attachment(name="rows.csv", kind="text/csv"):
    return {"Content-Type": kind, "Content-Disposition": f'attachment; filename="{name}"'}


class Held:
    """A route that sends its first pieces, and the last once it is released. With no pieces before, it sends nothing."""

    def __init__(self, *pieces, headers=None, pause=0, states_size=True):
        self.pieces, self.pause, self._released = pieces, pause, threading.Event()
        self.headers = (headers or attachment()) | ({"Content-Length": sum(map(len, pieces))} if states_size else {})
        self.has_ended = threading.Event()

    def release(self):
        self._released.set()

    def __call__(self, request):
        handler, (*first, last) = request.handler, self.pieces
        try:
            if not first:
                self._released.wait(60)
            handler.send_response(200)
            for name, value in self.headers.items():
                handler.send_header(name, str(value))
            handler.end_headers()
            for piece in first:
                handler.wfile.write(piece)
                self._released.wait(self.pause)
            self._released.wait(0 if self.pause else 60)
            handler.wfile.write(last)
        finally:
            self.has_ended.set()


def files_of(result):
    return {Path(path).name: Path(path).read_bytes() for path in result.files}
