"""A loopback web server that stands in for every scraped site."""

import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

SITE_SETTINGS = (
    "jleague_url",
    "wikipedia_url",
    "retrosheet_url",
    "football_data_url",
    "github_url",
)


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    # Promise the whole body, then hang up after this many bytes.
    cut_at: int | None = None


@dataclass
class Request:
    path: str
    headers: dict
    at: float


def _address(path):
    parts = urlsplit(path)
    return unquote(parts.path), sorted(parse_qsl(parts.query))


class Site:
    """`pages` maps a path and query to bytes, a Reply, or Replies in turn (the last repeats)."""

    def __init__(self, port=0):
        self.pages = {}
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.environment = {f"SCORELINE_{name.upper()}": self.url for name in SITE_SETTINGS}

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def reply_to(self, path):
        known = (page for key, page in list(self.pages.items()) if _address(key) == _address(path))
        page = next(known, Reply(b"Not found", 404))
        if isinstance(page, list):
            page = page.pop(0) if len(page) > 1 else page[0]
        return page if isinstance(page, Reply) else Reply(page)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server.site
        site.requests.append(Request(self.path, dict(self.headers), time.monotonic()))
        reply = site.reply_to(self.path)
        time.sleep(reply.delay)
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.body[: reply.cut_at])

    def log_message(self, *_):
        pass
