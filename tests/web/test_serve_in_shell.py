"""`serve` beside the prompt of `hp shell`."""

import re
import socket
from contextlib import closing

import pytest
from served import Link

from hpcli.cli import serving
from hpcli.cli.actions import Options
from hpcli.model.errors import Refused
from hpcli.shell.session import Session
from hpcli.web.link import lan_addresses, qr_code

URL = r"http://\S+/"


@pytest.fixture
def session(example, monkeypatch):
    monkeypatch.setattr(serving, "_shell_page", None)
    yield Session(Options(), "utf-8")
    if serving._shell_page:
        serving._shell_page.server.stop()


def screen_of(session):
    lines = ["".join(segment.text for segment in line) for line in session.panes.lines()]
    return "\n".join(lines)


def link_from(session, line):
    session.play(line)
    return Link(re.findall(URL, screen_of(session))[-1])


@pytest.mark.parametrize("term", ["xterm", "dumb"])
def test_the_page_follows_the_shell_and_ends_with_it(example, open_shell, term):
    shell = open_shell(example, term=term)
    screen = shell.type("serve --port 0\r", r"ends\s+with\s+the\s+shell")
    link = Link(re.search(URL, screen)[0])

    with closing(link.stream()) as stream:
        stream.next_board()
        shell.type("d wren 3\r", "Wren takes 3")
        board = stream.next_board()
        shell.type("quit\r", "")
        exit_code = shell.wait()

    assert "<b>5</b>/8" in board
    assert exit_code == 0
    with pytest.raises(ConnectionRefusedError):
        link.get()


def test_serving_again_shows_the_same_link_and_keeps_the_clients(session):
    first = link_from(session, "serve --port 0")
    with closing(first.stream()) as stream:
        stream.next_board()
        second = link_from(session, "serve")
        session.play("d wren 3")
        board = stream.next_board()

    assert second.url == first.url
    assert "<b>5</b>/8" in board


def test_a_new_link_shuts_out_the_old_one_at_once(session):
    old = link_from(session, "serve --port 0")
    with closing(old.stream()):
        new = link_from(session, "serve --new-link")

    assert new.port == old.port
    assert new.get().status == 200
    assert old.get().status == 404


def test_a_taken_port_leaves_the_page_running(session):
    link = link_from(session, "serve --port 0")

    with socket.create_server(("127.0.0.1", 0)) as other:
        session.play(f"serve --port {other.getsockname()[1]}")

    assert "is taken" in screen_of(session)
    assert link.get().status == 200


def test_the_qr_code_fits_a_terminal_of_80_by_24(session, monkeypatch):
    monkeypatch.setattr("hpcli.web.link.lan_addresses", lambda: ["192.168.100.100"])
    session.panes.resize(80, 22)  # the prompt and its preview take two lines

    link = link_from(session, "serve --lan --port 0")

    assert "\n".join(qr_code(link.url)) in screen_of(session)
    assert link.get().status == 200


def test_the_shell_draws_the_qr_code_dark_on_light(example, open_shell):
    try:
        lan_addresses()
    except Refused:
        pytest.skip("needs a network")
    shell = open_shell(example, term="xterm-256color")

    shell.type("serve --lan --port 0\r", "█▀▀▀▀▀█")

    cells = [cell for row in shell.screen.buffer.values() for cell in row.values()]
    assert {(cell.fg, cell.bg) for cell in cells if cell.data == "▀"} == {("000000", "ffffff")}


def test_a_preview_starts_nothing(session):
    session.preview("serve --port 0")

    assert serving._shell_page is None
