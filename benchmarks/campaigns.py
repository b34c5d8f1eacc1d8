"""Comparisons on a long campaign, whose story is in a chronicle or only in the journal."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from comparisons import HIT, Comparison, new_party
from jobs import HP, Job

# One session is this fight, eight times over. It has a hidden foe, so that there are secrets.
FIGHT = """
foe add Lurker --hp 9 --hidden
foe add Rat --hp 4 --count 2
fight start
damage c1 1d6
endturn
damage rats 1d4+4
condition add c2 dazed --turns 1
endturn
heal c1 1d6
note They press on
fight end --clear
wait
"""
FIGHTS_A_SESSION = 8

# Plays each line of standard input as a command of its own, without starting Python for each.
PLAYER = """
import sys
from hpcli.main import run
for line in sys.stdin:
    assert run([*line.split(), "-q"]) == 0, line
"""


def campaign(scratch: Path, sessions: int, *, chronicle: bool = True) -> Path:
    """Return a new party's folder with so many sessions, which are copies of one that is played."""
    folder = new_party(scratch, 6)
    if chronicle:
        (folder / "party.chronicle").mkdir()
    lines = "session Again\n" + FIGHT.lstrip() * FIGHTS_A_SESSION
    subprocess.run([sys.executable, "-c", PLAYER], cwd=folder, input=lines, text=True, check=True)

    if not chronicle:
        journal = folder / ".hp" / "party.toml.journal"
        journal.write_bytes(journal.read_bytes() * sessions)
        return folder

    [played] = folder.glob("party.chronicle/*.txt")
    text = played.read_text(encoding="utf-8")
    for number in range(1, sessions):
        earlier = re.sub(r"session: .*\nstarted: ....", f"session: {number}\nstarted: 2001", text)
        played.with_name(f"copy-{number}.txt").write_text(earlier, encoding="utf-8")
    return folder


def long_campaign(scratch: Path) -> Iterator[Comparison]:
    """Compare a campaign of 200 sessions to one with no chronicle, and to one of 20."""
    for chronicle in (True, False):
        source = "a chronicle" if chronicle else "a journal"
        long = campaign(scratch, 200, chronicle=chronicle)
        short = campaign(scratch, 20, chronicle=chronicle)
        for command, limit in (
            ("recap", 1.5),
            ("log --players --last 10", 1.5),
            ("log", 10),
            ("log --players", 10),
        ):
            yield Comparison(
                work=f"`hp {command}`, {source} of 200 sessions",
                against="20 sessions",
                limit=limit,
                job=Job(long, HP + command.split()),
                yardstick=Job(short, HP + command.split()),
                most_pairs=5 if limit == 10 else None,
            )

    yield Comparison(
        work="`hp damage`, a chronicle of 200 sessions",
        against="no chronicle",
        limit=1.05,
        job=Job(campaign(scratch, 200), HP + HIT),
        yardstick=Job(campaign(scratch, 1, chronicle=False), HP + HIT),
    )
