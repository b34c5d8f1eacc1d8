"""A real `hp serve` for the tests, and the requests that they make of it on loopback."""

import signal
import socket
import threading
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import urlsplit

PATIENCE_SECONDS = 30


class Reply(NamedTuple):
    status: int
    headers: HTTPMessage
    text: str


class Link:
    """A page's URL. Requests go to its port on loopback, whatever its host."""

    def __init__(self, url):
        self.url = url
        self.port = urlsplit(url).port
        self.path = urlsplit(url).path

    def connect(self):
        return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)

    def request(self, method, path):
        with closing(self.connect()) as connection:
            connection.request(method, path)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())

    def get(self):
        return self.request("GET", self.path)

    def stream(self):
        return Stream(self)


class Stream:
    """A client of the page's server-sent events."""

    def __init__(self, link):
        self._connection = link.connect()
        self._connection.request("GET", f"{link.path}events")
        self.response = self._connection.getresponse()

    def next_event(self):
        lines = []
        while (line := self.response.readline()) != b"\n":
            assert line, "the stream has ended"
            lines.append(line.decode())
        return "".join(lines)

    def next_board(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (event := self.next_event()).startswith("event: ping"):
            assert time.monotonic() < deadline, "no change has come"
        return event

    def close(self):
        self.response.close()
        self._connection.close()


class Served(Link):
    """The process of `hp serve`, for the length of a `with` block."""

    def __init__(self, hp, options="--port 0"):
        # A test runner in the background ignores Ctrl-C, and its children would too.
        previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.process = hp.spawn(f"serve {options}", encoding="utf-8")
        signal.signal(signal.SIGINT, previous_handler)
        first_line = self.process.stdout.readline()
        assert first_line, self.process.stderr.read()
        super().__init__(first_line.strip())

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.communicate()


class Proxy(Link):
    """A reverse proxy on loopback, which serves a page under `/game`."""

    def __init__(self, page):
        clients = self._clients = []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                clients.append(self.connection)
                with closing(page.connect()) as upstream, suppress(OSError):
                    upstream.request("GET", self.path.removeprefix("/game"))
                    response = upstream.getresponse()
                    self.send_response_only(response.status)
                    del response.headers["Transfer-Encoding"]
                    for name, value in response.headers.items():
                        self.send_header(name, value)
                    self.end_headers()
                    while data := response.read1():
                        self.wfile.write(data)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # the page's server may end first
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        super().__init__(f"http://127.0.0.1:{self._server.server_port}/game{page.path}")

    def cut(self):
        """Break every connection that is open."""
        for client in self._clients:
            with suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.cut()
        self._server.shutdown()
        self._server.server_close()
