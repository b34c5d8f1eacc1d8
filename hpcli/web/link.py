"""How a phone reaches the page: its port, its addresses, the secret in its link, and a QR code."""

import errno
import re
import secrets
import socket
from ipaddress import IPv4Address, IPv4Network
from itertools import zip_longest
from pathlib import Path

import psutil
import segno

from hpcli.files import disk
from hpcli.model.errors import Refused

LOOPBACK = "127.0.0.1"
_EVERY_INTERFACE = "0.0.0.0"
# The likeliest for a home's Wi-Fi comes first. Containers and VPNs favour the later ones.
_HOME_NETWORKS = [IPv4Network(text) for text in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_DEAD_CLIENT_MILLISECONDS = 60_000
_BLOCKS = {(0, 0): " ", (1, 0): "▀", (0, 1): "▄", (1, 1): "█"}  # by their top and bottom

_SUFFIX = "token"
_TOKEN_BYTES = 16  # more would make the QR code too tall for a terminal of 24 lines
_TOKEN_PATTERN = rb"[A-Za-z0-9_-]{22,}"
_OWNER_ONLY = 0o600


def page_token(party_file: Path, *, renew: bool) -> str:
    """Return a party's token. Make one if it has none, if that is damaged, or to `renew` it."""
    path = disk.sidecar_path(party_file, _SUFFIX)
    disk.make_sidecar(party_file, _SUFFIX)
    path.chmod(_OWNER_ONLY)
    stored = path.read_bytes().strip()
    if not renew and re.fullmatch(_TOKEN_PATTERN, stored):
        return stored.decode()

    token = secrets.token_urlsafe(_TOKEN_BYTES)
    disk.overwrite(path, f"{token}\n".encode())
    return token


def qr_code(url: str) -> list[str]:
    """Return a link's QR code with its border, as lines in which the blocks are the dark parts."""
    rows = list(segno.make_qr(url).matrix_iter())
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=rows[0])  # the first is all border
    return ["".join(_BLOCKS[halves] for halves in zip(*pair, strict=True)) for pair in pairs]


def listen(port: int, *, lan: bool) -> socket.socket:
    """Return a socket that listens on a port, or on any free one for 0. Raise `Refused` if not."""
    host = _EVERY_INTERFACE if lan else LOOPBACK
    try:
        listener = socket.create_server((host, port))
    except OSError as cause:
        hint = "Choose another with --port N, or any free one with --port 0."
        if cause.errno == errno.EADDRINUSE:
            raise Refused(f"Port {port} is taken, perhaps by another `hp serve`.", hint) from None
        reason = disk.error_reason(cause).partition(" (")[0]  # Python adds the address
        raise Refused(f"Port {port} cannot be opened: {reason}.", hint) from None

    # Connections inherit these. The first keeps the end of a change from being held back.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # it frees the place of a phone that has left
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _DEAD_CLIENT_MILLISECONDS)
    return listener


def lan_addresses() -> list[str]:
    """Return this machine's addresses, likeliest first, or raise `Refused` if it has none.

    They are read from the system's list of the interfaces that are up, so nothing is sent.
    """
    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    entries = [one for name, some in psutil.net_if_addrs().items() if name in up for one in some]
    addresses = [IPv4Address(one.address) for one in entries if one.family == socket.AF_INET]
    addresses = [one for one in addresses if not one.is_loopback and not one.is_link_local]
    if not addresses:
        raise Refused(
            "This machine is on no local network.", "Join the players' Wi-Fi, or leave out --lan."
        )
    addresses.sort(key=lambda address: [address not in network for network in _HOME_NETWORKS])
    return [str(address) for address in addresses]
