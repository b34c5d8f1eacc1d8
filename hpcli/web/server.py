"""Running the page's server, in a thread of its own."""

import asyncio
import socket
import threading
from collections.abc import Callable

import uvicorn

from .app import PageApp
from .feed import Feed

POLL_SECONDS = 0.05


class PageServer:
    """Serves the page on a listening socket, until it is stopped or the process ends."""

    def __init__(
        self, listener: socket.socket, token: str, latest_board: Callable[[], str]
    ) -> None:
        """Start serving. `latest_board` is called many times a second, and has to be quick."""
        self._listener = listener
        self._latest_board = latest_board
        self._feed = Feed(latest_board())
        config = uvicorn.Config(
            PageApp(self._feed, token),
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
        self._thread = threading.Thread(target=lambda: asyncio.run(self._run()), daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Hang up on every browser, and return once the port is free."""
        self._uvicorn.should_exit = True
        self._thread.join()

    async def _run(self) -> None:
        """Serve, and keep the feed up to date."""
        serving = asyncio.create_task(self._uvicorn.serve([self._listener]))
        try:
            while not serving.done():
                self._feed.publish(self._latest_board())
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
