"""`hp serve`, as a client without a browser sees it."""

import json
import os
import re
import signal
import socket
import stat
import time
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pyte
import pytest
import zxingcpp
from conftest import posix
from served import PATIENCE_SECONDS, Link, Proxy, Served

from hpcli.web.link import listen, page_token
from hpcli.web.server import MOST_CLIENTS, PageServer

WEB_LIBRARIES = {"starlette", "uvicorn", "jinja2", "markupsafe", "segno", "psutil"}


@pytest.fixture
def page(example):
    with Served(example) as served:
        yield served


@pytest.fixture
def brief(example, monkeypatch):
    """The example party, for which `hp serve` gets Ctrl-C as soon as it has started."""

    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr("time.sleep", interrupt)
    return example


def pretend_addresses(monkeypatch, *addresses, down=()):
    """Give the machine an interface for each address."""
    entries, statuses = {}, {}
    for address in (*down, *addresses):
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        entries[address] = [SimpleNamespace(family=family, address=address)]
        statuses[address] = SimpleNamespace(isup=address not in down)
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr("psutil.net_if_stats", lambda: statuses)


def as_seen(output, *, is_light):
    """Return the rows of half-cells that a terminal draws, as 0 for dark and 255 for light."""
    screen = pyte.Screen(80, 24)
    pyte.Stream(screen).feed(output.replace("\n", "\r\n"))
    paper = 255 if is_light else 0
    shades = {"000000": 0, "ffffff": 255}
    return [
        [
            shades.get(cell.fg, 255 - paper) if cell.data in inked else shades.get(cell.bg, paper)
            for cell in (screen.buffer[y][x] for x in range(80))
        ]
        for y in range(24)
        for inked in ("▀█", "▄█")
    ]


def test_the_first_line_is_the_link_to_the_whole_page(page):
    reply = page.get()

    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{22}/", page.url)
    assert reply.status == 200
    assert "Marcus" in reply.text


def test_any_other_path_is_not_found(page):
    inside = [page.path + name for name in ("party.toml", "events/", "../party.toml", "%ff")]
    almost = [page.path[:-2], page.path[:-2] + "/", page.path.swapcase()]
    paths = ["/", "/events", "/party.toml", "/.hp/party.toml.token", *inside, *almost]

    statuses = {path: page.request("GET", path).status for path in paths}

    assert statuses == dict.fromkeys(paths, 404)


def test_only_get_and_head_are_allowed(page):
    methods = ["POST", "PUT", "PATCH", "DELETE", "OPTIONS"]

    replies = [page.request(method, page.path) for method in methods]

    assert {reply.status for reply in replies} == {405}
    assert replies[0].headers["Allow"] == "GET, HEAD"


def test_head_ends_at_once_even_for_the_stream(page):
    with closing(page.connect()) as connection:
        statuses = []
        for path in (f"{page.path}events", page.path):
            connection.request("HEAD", path)
            response = connection.getresponse()
            response.read()
            statuses.append(response.status)

    assert statuses == [200, 200]


def test_the_policy_is_strict_and_no_referrer_is_sent(page):
    headers = page.get().headers

    policy = headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none';")
    assert re.search(r"script-src 'sha256-[^' ]+';", policy)
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy
    assert headers["Referrer-Policy"] == "no-referrer"
    assert headers["Cache-Control"] == "no-store"


def test_the_stream_has_the_board_and_then_only_open_changes(example, page):
    with closing(page.stream()) as stream:
        first = stream.next_board()
        example("foe add Lurker --hp 9 --hidden", "note --secret It waits")
        example("d wren 3")
        second = stream.next_board()

    assert stream.response.headers["Content-Type"].startswith("text/event-stream")
    assert "<b>8</b>/8" in first
    assert "<b>5</b>/8" in second
    assert "Lurker" not in second
    assert all(line.startswith("data: ") for line in second.splitlines())


def test_a_client_over_the_limit_is_refused_until_another_leaves(page):
    events = f"{page.path}events"
    with ExitStack() as stack:
        streams = [stack.enter_context(closing(page.stream())) for _ in range(MOST_CLIENTS)]
        refusal = page.request("GET", events)
        whole_page = page.get()
        streams[0].close()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while page.request("HEAD", events).status != 200:
            assert time.monotonic() < deadline

    assert {stream.response.status for stream in streams} == {200}
    assert refusal.status == 503
    assert "100 screens" in refusal.text
    assert whole_page.status == 200


def test_a_stuck_client_holds_up_neither_the_others_nor_the_end():
    boards = ["x" * 8_000_000]  # more than the system's buffers take
    listener = listen(0, lan=False)
    link = Link(f"http://127.0.0.1:{listener.getsockname()[1]}/token/")
    server = PageServer(listener, "token", lambda: boards[-1])

    with closing(link.stream()), closing(link.stream()) as reader:
        reader.next_board()
        boards.append("small")
        latest = reader.next_board()
        server.stop()

    assert latest == "data: small\n"
    assert not server.is_running


@posix
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 0), (signal.SIGTERM, 143)])
def test_a_signal_ends_it_cleanly_with_clients_connected(page, number, code):
    with closing(page.stream()) as stream, closing(page.connect()) as silent:
        silent.connect()
        stream.next_board()

        page.process.send_signal(number)
        page.process.wait(PATIENCE_SECONDS)

    assert page.process.returncode == code
    assert page.process.stderr.read() == ""


def test_a_taken_port_is_an_error_that_keeps_the_link(example):
    token = page_token(example.file, renew=False)
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        message = example.fails(f"serve --port {port} --new-link", 1)

    assert f"Port {port} is taken" in message
    assert "--port 0" in message
    assert page_token(example.file, renew=False) == token


@pytest.mark.parametrize("port", ["65536", "-1", "high"])
def test_a_port_that_cannot_be_is_an_error(example, port):
    message = example.fails(f"serve --port {port}", 2)

    assert "--port" in message


def test_a_broken_party_is_an_error_at_the_start(hp):
    hp.write("[characters")

    message = hp.fails("serve --port 0", 3)

    assert "party.toml" in message


def test_the_link_lasts_until_a_new_one_is_asked_for(example, brief):
    first = Link(brief("serve --port 0 --quiet").strip())
    second = Link(brief("serve --port 0 --quiet").strip())

    with Served(example, "--port 0 --new-link") as renewed:
        old_link = renewed.request("GET", first.path)
        new_link = renewed.get()
    later = Link(brief("serve --port 0 --quiet").strip())

    assert second.path == first.path
    assert old_link.status == 404
    assert new_link.status == 200
    assert later.path == renewed.path


def test_a_dry_run_makes_no_new_link(example):
    message = example.fails("serve --port 0 --new-link --dry-run", 2)

    assert "A dry run cannot save a new link." in message


@posix
@pytest.mark.parametrize("stored", ["", "short", "a" * 22])
def test_the_token_is_long_and_only_its_owner_can_read_it(example, stored):
    path = example.folder / ".hp/party.toml.token"
    path.parent.mkdir()
    path.write_text(stored)
    path.chmod(0o666)

    token = page_token(example.file, renew=False)

    assert len(token) == 22
    assert path.read_text().strip() == token
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@pytest.mark.parametrize(("lan", "host"), [(False, "127.0.0.1"), (True, "0.0.0.0")])
def test_only_lan_listens_beyond_loopback(lan, host):
    with listen(0, lan=lan) as listener:
        bound_host, _ = listener.getsockname()

    assert bound_host == host


def test_lan_says_so_and_gives_the_likeliest_link_that_is_up_first(brief, monkeypatch):
    addresses = ["127.0.0.1", "172.17.0.1", "fe80::1", "10.0.0.5"]
    pretend_addresses(monkeypatch, *addresses, down=["192.168.1.20"])

    output = brief("serve --lan --port 0")

    assert output.startswith("http://10.0.0.5:")
    assert "All on the local network" in output
    assert "another network: http://172.17.0.1:" in output
    assert "192.168" not in output


@posix
@pytest.mark.parametrize("is_light", [False, True])
def test_the_qr_code_is_the_link_dark_on_light_with_a_border_of_four(brief, monkeypatch, is_light):
    pretend_addresses(monkeypatch, "192.168.100.100")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")

    output = brief("serve --lan --port 0")

    rows = as_seen(output, is_light=is_light)
    scale = 4
    pixels = b"".join(bytes(shade for shade in row for _ in range(scale)) * scale for row in rows)
    image = zxingcpp.ImageView(pixels, 80 * scale, len(rows) * scale, zxingcpp.ImageFormat.Lum)
    [code] = zxingcpp.read_barcodes(image, try_invert=False)
    left, top = code.position.top_left.x // scale, code.position.top_left.y // scale
    assert code.text == output.splitlines()[0]
    assert left == 4
    assert {shade for row in rows[top - 4 : top] for shade in row[:37]} == {255}


def test_the_stream_passes_through_a_reverse_proxy_and_catches_up_after_a_cut(example, page):
    with Proxy(page) as proxy:
        with closing(proxy.stream()) as stream:
            stream.next_board()
            example("d wren 1")
            live = stream.next_board()
            proxy.cut()
        with closing(page.stream()) as direct:
            direct.next_board()
            example("d wren 2")
            direct.next_board()
        with closing(proxy.stream()) as stream:
            caught_up = stream.next_board()

    assert "<b>7</b>/8" in live
    assert "<b>5</b>/8" in caught_up


def test_lan_without_a_network_is_an_error(example, monkeypatch):
    pretend_addresses(monkeypatch, "127.0.0.1", "169.254.3.4")

    message = example.fails("serve --lan --port 0", 1)

    assert "This machine is on no local network." in message


def test_json_gives_the_link(brief):
    answer = json.loads(brief("serve --port 0 --json"))

    assert answer["url"].startswith("http://127.0.0.1:")
    assert answer["lan"] is False


@pytest.mark.parametrize("command", ["status --players", "d wren 1", "wren takes 1", "help all"])
def test_no_other_command_imports_the_pages_libraries(example, command):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}

    _, report = example.spawn(command, env=environment, encoding="utf-8").communicate()

    imported = set(re.findall(r"(?m)\| +(\w+)", report))
    assert "hpcli" in imported
    assert imported & WEB_LIBRARIES == set()
