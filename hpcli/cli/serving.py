"""Starting the players' page and announcing its link, by itself or beside `hp shell`."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hpcli.display.data import print_json
from hpcli.rules.errors import BadInput, Refused
from hpcli.storage import partyfile
from hpcli.web import network
from hpcli.web.link import page_token, qr_code
from hpcli.web.server import PageServer

from .actions import Options
from .following import BoardFollower
from .watching import exiting_on_sigterm

USUAL_PORT = 8047


class Request(NamedTuple):
    """The options of `hp serve`."""

    port: int | None = None
    lan: bool = False
    new_link: bool = False


class RunningPage(NamedTuple):
    """A page that is being served."""

    server: PageServer
    party_file: Path
    port: int
    lan: bool
    urls: list[str]  # one for each of the machine's addresses, the likeliest first


# The page that `serve` started in `hp shell`. Its thread ends with the shell's process.
_shell_page: RunningPage | None = None


def serve_page(options: Options, request: Request) -> None:
    """Serve the page until Ctrl-C, or in the shell start it and return."""
    if request.new_link and options.dry_run:
        raise BadInput("A dry run cannot save a new link.", "Leave out --new-link or --dry-run.")
    party_file = partyfile.locate(options.file)
    if options.in_shell:
        page = _serve_beside_shell(party_file, request)
        _announce(page, options)
        return

    with suppress(KeyboardInterrupt), exiting_on_sigterm():
        page = _start(party_file, request)
        try:
            _announce(page, options)
            while page.server.is_running:
                time.sleep(1)  # on Windows, Ctrl-C cannot interrupt a wait for the thread
        finally:
            page.server.stop()
        raise Refused("The page's server has failed.", "Run `hp serve` again.")


def _serve_beside_shell(party_file: Path, request: Request) -> RunningPage:
    """Return the shell's page. It is started anew if the request asks for any change."""
    global _shell_page
    old = _shell_page
    if old is None or not old.server.is_running:
        _shell_page = _start(party_file, request)
        return _shell_page

    request = request._replace(lan=request.lan or old.lan)
    if request.port is None:
        request = request._replace(port=old.port)
    if party_file != old.party_file or request != Request(old.port, old.lan):
        _shell_page = _start(party_file, request, replacing=old)
        return _shell_page
    return old


def _start(party_file: Path, request: Request, replacing: RunningPage | None = None) -> RunningPage:
    """Start a page. The one that it replaces is stopped late, so that most refusals spare it."""
    follower = BoardFollower(party_file)
    hosts = network.lan_addresses() if request.lan else [network.LOOPBACK]
    port = USUAL_PORT if request.port is None else request.port
    if replacing and replacing.port == port:
        replacing.server.stop()
    listener = network.listen(port, lan=request.lan)
    try:
        token = page_token(party_file, renew=request.new_link)
    except BaseException:
        listener.close()
        raise
    if replacing:
        replacing.server.stop()

    _, port = listener.getsockname()
    urls = [f"http://{host}:{port}/{token}/" for host in hosts]
    server = PageServer(listener, token, follower.latest_board)
    return RunningPage(server, party_file, port, request.lan, urls)


def _announce(page: RunningPage, options: Options) -> None:
    """Print the link on the first line, and then who can open it."""
    if options.json:
        print_json({"url": page.urls[0], "other_urls": page.urls[1:], "lan": page.lan})
        return
    lines = [page.urls[0]]
    if not options.quiet:
        lines += _explanation(page, in_shell=options.in_shell)
    print("\n".join(lines), flush=True)


def _explanation(page: RunningPage, *, in_shell: bool) -> list[str]:
    """Return the lines under the link: who can open it, how it ends, and any QR code."""
    ending = "It ends with the shell." if in_shell else "Ctrl-C ends it."
    if not page.lan:
        return [f"Only this machine can open the page; --lan lets phones in. {ending}"]

    lines = [f"The page is open to the local network, for all who have the link. {ending}"]
    code = qr_code(page.urls[0])
    if _can_print(code):
        lines.append(code)
    else:
        lines.append("This terminal cannot draw the QR code. Set it to UTF-8.")
    for url in page.urls[1:]:
        lines.append(f"On another of this machine's networks: {url}")
    return lines


def _can_print(text: str) -> bool:
    """Return whether the encoding of standard output has all of a text's characters."""
    stream = sys.__stdout__  # the shell redirects `sys.stdout`
    encoding = stream.encoding if stream else "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return False
    return True
