"""The server, in a thread of its own. It has two paths: the page, and its stream of changes."""

import asyncio
import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from hmac import compare_digest
from http import HTTPStatus

import uvicorn
from starlette.responses import (
    HTMLResponse,
    PlainTextResponse,
    RedirectResponse,
    Response,
    StreamingResponse,
)
from starlette.types import Receive, Scope, Send

from .page import content_policy, whole_page

MOST_CLIENTS = 100
POLL_SECONDS = 0.05  # the benchmark shortens it
PING_SECONDS = 4  # the page's script takes a longer silence for a dead connection
_PING = b"event: ping\ndata:\n\n"
# Every response has these, which keep the link and the page to their reader.
_SAFETY_HEADERS = {
    "Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


class Feed:
    """Holds only the latest board, so a slow browser skips changes and nothing queues for it."""

    def __init__(self, board: str) -> None:
        self.board = board
        self._message = _as_message(board)
        self._changed = asyncio.Event()

    def publish(self, board: str) -> None:
        """Send a board to every stream, unless it is the one that they have."""
        if board == self.board:  # a repeat would give away that a secret had changed
            return
        self.board = board
        self._message = _as_message(board)
        self._changed.set()
        self._changed = asyncio.Event()

    async def stream(self) -> AsyncIterator[bytes]:
        """Yield the present board and then each new one for ever, with pings in the pauses."""
        sent = None
        while True:
            if sent == self._message:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PING_SECONDS):
                        await self._changed.wait()
            if sent == self._message:
                yield _PING
            else:
                sent = self._message
                yield sent


def _as_message(board: str) -> bytes:
    """Return a board as one server-sent event."""
    lines = [f"data: {line}\n" for line in board.splitlines()]
    return "".join(lines).encode() + b"\n"


class _PageApp:
    """The ASGI application that shows a feed to those who know the token."""

    def __init__(self, feed: Feed, token: str) -> None:
        self._feed = feed
        self._page_path = f"/{token}/".encode()
        self._stream_path = f"/{token}/events".encode()
        self._streams: set[Response] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request. A stream counts as a client for as long as it lasts."""
        response = self._response_to(scope["method"], scope["raw_path"])
        response.headers.update(_SAFETY_HEADERS)
        if isinstance(response, StreamingResponse):
            self._streams.add(response)
        try:
            await response(scope, receive, send)
        finally:
            self._streams.discard(response)

    def _response_to(self, method: str, path: bytes) -> Response:
        if method not in ("GET", "HEAD"):
            return PlainTextResponse(
                "This page is read-only.\n", HTTPStatus.METHOD_NOT_ALLOWED, {"Allow": "GET, HEAD"}
            )
        if compare_digest(path, self._page_path):
            return HTMLResponse(whole_page(self._feed.board, is_live=True))
        if compare_digest(path + b"/", self._page_path):
            # It is relative, since a proxy may serve the page under a longer path.
            return RedirectResponse(f".{self._page_path.decode()}")
        if not compare_digest(path, self._stream_path):
            return PlainTextResponse(
                "There is no such page. Ask the game master for the link.\n", HTTPStatus.NOT_FOUND
            )
        if len(self._streams) >= MOST_CLIENTS:
            return PlainTextResponse(
                f"{MOST_CLIENTS} screens are following this page, which is the limit.\n",
                HTTPStatus.SERVICE_UNAVAILABLE,
            )

        # A proxy such as nginx would otherwise hold the changes back.
        headers = {"X-Accel-Buffering": "no"}
        content = self._feed.stream() if method == "GET" else ()
        return StreamingResponse(content, headers=headers, media_type="text/event-stream")


class PageServer:
    """Serves the page on a listening socket, until it is stopped or the process ends."""

    def __init__(
        self, listener: socket.socket, token: str, latest_board: Callable[[], str]
    ) -> None:
        """Start serving. `latest_board` is called many times a second, and has to be quick."""
        self._feed = Feed(latest_board())
        config = uvicorn.Config(
            _PageApp(self._feed, token),
            http="h11",
            ws="none",
            lifespan="off",
            # A log would hold the token, and would write over the shell's screen.
            log_config=None,
            log_level="critical",
            access_log=False,
            server_header=False,
            date_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        self._uvicorn = _AbruptServer(config)
        running = self._run(listener, latest_board)
        self._thread = threading.Thread(target=asyncio.run, args=[running], daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Hang up on every browser, and return once the port is free."""
        self._uvicorn.should_exit = True
        self._thread.join()

    async def _run(self, listener: socket.socket, latest_board: Callable[[], str]) -> None:
        serving = asyncio.create_task(self._uvicorn.serve([listener]))
        try:
            while not serving.done():
                self._feed.publish(latest_board())
                await asyncio.sleep(POLL_SECONDS)
        finally:
            # If following the party fails, an old board must not pass for a live one.
            self._uvicorn.should_exit = True
            await serving


class _AbruptServer(uvicorn.Server):
    """A server that does not wait for its responses to end, since a stream never does."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)
