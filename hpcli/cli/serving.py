"""Running the players' page, by itself or beside `hp shell`: its board, its start and its link."""

import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from hpcli.display.json_output import print_json
from hpcli.display.layout import ASCII
from hpcli.display.report import Report, show
from hpcli.display.terminal import Screen
from hpcli.files import partyfile
from hpcli.history.stories import latest_for_players, story_paths
from hpcli.model.errors import BadInput, HpError, Refused
from hpcli.story.players import for_players
from hpcli.web import link
from hpcli.web.page import OUT_OF_DATE, render_board
from hpcli.web.server import PageServer

from .actions import Options
from .watching import exiting_on_sigterm, file_stamp

USUAL_PORT = 8047
EDITING_SECONDS = 4  # for so long, a party file that cannot be read is taken to be half saved
_INK_ON_PAPER = Style.parse("#000000 on #ffffff")  # no theme changes this black and white


class Request(NamedTuple):
    """The options of `hp serve`."""

    port: int | None
    lan: bool
    new_link: bool = False


class _Page(NamedTuple):
    """A page that is being served."""

    server: PageServer
    party_file: Path
    port: int
    lan: bool
    urls: list[str]  # one for each of the machine's addresses, the likeliest first


class BoardFollower:
    """Keeps the page's board up to date, and keeps the last good one while an edit is half done."""

    def __init__(self, party_file: Path) -> None:
        """Read the party, or raise `BadParty`."""
        self._party_file = party_file
        self._paths = [party_file, *story_paths(party_file)]
        self._stamps = list(map(file_stamp, self._paths))
        self._is_behind = False
        self._broken_since: float | None = None
        self._board = self._render(partyfile.load(party_file))

    def latest_board(self) -> str:
        """Look at the files, and return the board. A change shows at the call after it is seen.

        That pause lets a command save the story as well as the party, so both arrive together.
        """
        stamps = list(map(file_stamp, self._paths))
        if self._is_behind:
            self._stamps = stamps
            self._read()
        self._is_behind = stamps != self._stamps
        if self._broken_since and time.monotonic() - self._broken_since > EDITING_SECONDS:
            return self._board + OUT_OF_DATE
        return self._board

    def _read(self) -> None:
        self._broken_since = self._broken_since or time.monotonic()
        # The players are not told what is wrong, because that may be a secret.
        with suppress(HpError, OSError):
            reading = partyfile.load(self._party_file)
            if reading.text:  # an editor empties the file before it writes
                self._board = self._render(reading)
                self._broken_since = None

    def _render(self, reading: partyfile.ParsedParty) -> str:
        return render_board(for_players(reading.party), latest_for_players(self._party_file))


# The page that `serve` started in `hp shell`. Its thread ends with the shell's process.
_shell_page: _Page | None = None


def serve_page(options: Options, request: Request) -> Report | None:
    """Serve the page until Ctrl-C, or in the shell start it and return."""
    if request.new_link and options.dry_run:
        raise BadInput("A dry run cannot save a new link.", "Leave out --new-link or --dry-run.")
    party_file = options.party_file
    if options.in_shell:
        return _announce(_serve_beside_shell(party_file, request), options)

    with suppress(KeyboardInterrupt), exiting_on_sigterm():
        page = _start(party_file, request)
        try:
            if qr_code := _announce(page, options):
                show(qr_code)
            while page.server.is_running:
                time.sleep(1)  # on Windows, Ctrl-C cannot interrupt a wait for the thread
        finally:
            page.server.stop()
        raise Refused("The page's server has failed.", "Run `hp serve` again.")
    return None


def _serve_beside_shell(party_file: Path, request: Request) -> _Page:
    """Return the shell's page. It is started anew if the request asks for any change."""
    global _shell_page
    old = _shell_page if _shell_page and _shell_page.server.is_running else None
    if old:
        port = old.port if request.port is None else request.port
        request = Request(port, request.lan or old.lan, request.new_link)
        if party_file == old.party_file and request == Request(old.port, old.lan):
            return old
    _shell_page = _start(party_file, request, replacing=old)
    return _shell_page


def _start(party_file: Path, request: Request, replacing: _Page | None = None) -> _Page:
    """Start a page. The one that it replaces is stopped late, so that most refusals spare it."""
    follower = BoardFollower(party_file)
    hosts = link.lan_addresses() if request.lan else [link.LOOPBACK]
    port = USUAL_PORT if request.port is None else request.port
    if replacing and replacing.port == port:
        replacing.server.stop()
    listener = link.listen(port, lan=request.lan)
    try:
        token = link.page_token(party_file, renew=request.new_link)
    except BaseException:
        listener.close()
        raise
    if replacing:
        replacing.server.stop()

    _, port = listener.getsockname()
    urls = [f"http://{host}:{port}/{token}/" for host in hosts]
    return _Page(
        PageServer(listener, token, follower.latest_board), party_file, port, request.lan, urls
    )


def _announce(page: _Page, options: Options) -> Report | None:
    """Print the link, and then who can open it. With a QR code, return that as a report."""
    if options.json:
        print_json({"url": page.urls[0], "other_urls": page.urls[1:], "lan": page.lan})
        return None
    print(page.urls[0], flush=True)
    if options.quiet:
        return None
    ending = "It ends with the shell." if options.in_shell else "Ctrl-C ends it."
    if not page.lan:
        print(f"Only this machine can open the page; --lan lets phones in. {ending}", flush=True)
        return None
    return Report(views=[partial(_draw_qr_code, urls=page.urls, ending=ending)], table=False)


def _draw_qr_code(screen: Screen, urls: list[str], ending: str) -> None:
    """Draw the code before the words, so that all of it fits the shell at 80 by 24."""
    if screen.glyphs is ASCII:
        screen.say("This terminal cannot draw the QR code. Set it to UTF-8.")
    else:
        screen.lines += [[Segment(line, _INK_ON_PAPER)] for line in link.qr_code(urls[0])]
    screen.say(f"All on the local network who have the link can open it. {ending}")
    for url in urls[1:]:
        screen.say(f"On another network: {url}")
