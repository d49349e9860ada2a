"""Serving the report on loopback, since a browser follows no link from Dagster's pages to a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from babelwatch.store.home import Home

LOOPBACK = "127.0.0.1"
REPORT_VARIABLE = "BABELWATCH_REPORT_URL"


@contextmanager
def serving_report(home: Home) -> Iterator[str]:
    """Yield the report's address, on a free port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # A web page can point a name of its own at loopback, and would then read the replies.
            if self.headers.get("Host", "").partition(":")[0] not in (LOOPBACK, "localhost"):
                return self.send_error(HTTPStatus.FORBIDDEN)
            if self.path != "/" or not home.report.is_file():
                return self.send_error(HTTPStatus.NOT_FOUND, explain="The report appears here after the first run")
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(home.report.read_bytes())
            return None

        def log_message(self, format: str, *args: object) -> None:
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{server.server_port}/"
        finally:
            server.shutdown()
