"""The secret part of the page's link, which is kept so that bookmarks last, and its QR code."""

import io
import re
import secrets
from pathlib import Path

import segno

from hpcli.storage import disk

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


def qr_code(url: str) -> str:
    """Return a link's QR code as lines of block characters."""
    text = io.StringIO()
    segno.make_qr(url).terminal(text, compact=True, border=2)
    return text.getvalue().rstrip("\n")
