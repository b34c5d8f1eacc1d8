"""Answering requests. There are two paths: the page, and its stream of changes."""

from hmac import compare_digest
from http import HTTPStatus

from starlette.responses import HTMLResponse, PlainTextResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from .feed import Feed
from .page import content_policy, whole_page

MOST_CLIENTS = 100


class PageApp:
    """The ASGI application that shows a feed to those who know the token."""

    def __init__(self, feed: Feed, token: str) -> None:
        self._feed = feed
        self._page_path = f"/{token}/".encode()
        self._stream_path = f"/{token}/events".encode()
        self._client_count = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one request. A stream counts as a client for as long as it lasts."""
        response = self._response_to(scope["method"], scope["raw_path"])
        response.headers.update(_safety_headers())
        if not isinstance(response, StreamingResponse):
            await response(scope, receive, send)
            return

        self._client_count += 1
        try:
            await response(scope, receive, send)
        finally:
            self._client_count -= 1

    def _response_to(self, method: str, path: bytes) -> Response:
        """Return the page, its stream or a refusal."""
        if method not in ("GET", "HEAD"):
            return PlainTextResponse(
                "This page is read-only.\n", HTTPStatus.METHOD_NOT_ALLOWED, {"Allow": "GET, HEAD"}
            )
        if compare_digest(path, self._page_path):
            return HTMLResponse(whole_page(self._feed.board, is_live=True))
        if not compare_digest(path, self._stream_path):
            return PlainTextResponse(
                "There is no such page. Ask the game master for the link.\n", HTTPStatus.NOT_FOUND
            )
        if self._client_count >= MOST_CLIENTS:
            return PlainTextResponse(
                f"{MOST_CLIENTS} screens are following this page, which is the limit.\n",
                HTTPStatus.SERVICE_UNAVAILABLE,
            )

        # A proxy such as nginx would otherwise hold the changes back.
        headers = {"X-Accel-Buffering": "no"}
        content = self._feed.stream() if method == "GET" else ()
        return StreamingResponse(content, headers=headers, media_type="text/event-stream")


def _safety_headers() -> dict[str, str]:
    """Return the headers of every response, which keep the link and the page to their reader."""
    return {
        "Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "X-Robots-Tag": "noindex",
        "Cache-Control": "no-store",
    }
