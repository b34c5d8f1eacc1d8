"""The latest board, as a stream of server-sent events for each browser."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

# The page's script takes a longer silence for a dead connection.
PING_SECONDS = 4
_PING = b"event: ping\ndata:\n\n"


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
