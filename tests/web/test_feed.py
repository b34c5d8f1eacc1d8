"""From the party's files to the stream, without a server."""

import asyncio

import pytest
from conftest import EXAMPLE

from hpcli.cli.serving import BoardFollower
from hpcli.web.page import OUT_OF_DATE
from hpcli.web.server import Feed

PING = b"event: ping\ndata:\n\n"


def settled_board(follower):
    follower.latest_board()  # this call sees the change, and the next one shows it
    return follower.latest_board()


def event_after(boards):
    """Return what a client that has the board `first` gets next, once these are published."""

    async def follow():
        feed = Feed("first")
        stream = feed.stream()
        await anext(stream)
        for board in boards:
            feed.publish(board)
        return await anext(stream)

    return asyncio.run(follow())


def test_a_slow_client_gets_only_the_latest_board():
    event = event_after(["second", "third\nboard"])

    assert event == b"data: third\ndata: board\n\n"


def test_a_board_that_is_the_same_is_not_sent_again(monkeypatch):
    monkeypatch.setattr("hpcli.web.server.PING_SECONDS", 0)

    event = event_after(["first"])

    assert event == PING


@pytest.mark.parametrize(
    "command",
    ["note --secret Wren is a changeling", "d lurker 3", "timer doom 1h --hidden"],
)
def test_a_secret_change_leaves_the_board_as_it_is(example, command):
    example("foe add Lurker --hp 9 --hidden")
    follower = BoardFollower(example.file)
    before = follower.latest_board()

    example(command)

    assert settled_board(follower) == before


def test_a_note_changes_the_board(example):
    follower = BoardFollower(example.file)

    example("note The bridge is out")

    assert "The bridge is out" in settled_board(follower)


@pytest.mark.parametrize("content", [b"", b'name = "The Lan', b"\xff", None])
def test_a_half_done_edit_keeps_the_last_good_board_until_it_is_mended(example, content):
    follower = BoardFollower(example.file)
    before = follower.latest_board()

    example.file.unlink()
    if content is not None:
        example.file.write_bytes(content)
    during = settled_board(follower)
    example.write(EXAMPLE.replace("Wren", "Robin"))
    after = settled_board(follower)

    assert during == before
    assert "Robin" in after


def test_a_file_that_stays_broken_marks_the_board_until_it_is_mended(example, monkeypatch):
    monkeypatch.setattr("hpcli.cli.serving.EDITING_SECONDS", -1)
    follower = BoardFollower(example.file)
    before = follower.latest_board()

    example.file.unlink()
    during = settled_board(follower)
    example.write(EXAMPLE)

    assert during == before + OUT_OF_DATE
    assert settled_board(follower) == before
