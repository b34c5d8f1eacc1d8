"""Time whole `hp` processes, each in turn with its yardstick, and print the median ratios.

Usage: python benchmarks/run.py [PAIRS]
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path
from select import select
from statistics import median
from typing import Any, NamedTuple

import hpcli

HP = [shutil.which("hp", path=Path(sys.executable).parent) or "hp"]
BARE = [sys.executable, str(Path(__file__).with_name("bare.py").resolve())]
HIT = ["damage", "c1", "1"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("HP_")}
SHEET = """
[characters.c{number}]
name = "Character {number}"  # a comment
level = 2
hit_die = "d8"
cha = 1
hp = {hp}
max_hp = {hp}
lp = 10
max_lp = 10
death_points = 0
conditions = []
used_today = []
"""


class Job(NamedTuple):
    folder: Path
    command: list[str]
    prepare: list[str] | None = None  # run before it, untimed

    def seconds(self) -> float:
        if self.prepare:
            Job(self.folder, self.prepare).seconds()
        start = time.perf_counter()
        subprocess.run(
            self.command, cwd=self.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True
        )
        return time.perf_counter() - start


class ShellLine:
    """A line in `hp shell`, on a pseudo-terminal: from Enter until the new screen is drawn."""

    def __init__(self, folder: Path, words: list[str]) -> None:
        import termios

        self._line = " ".join(words).encode()
        self._terminal, its_end = os.openpty()
        termios.tcsetwinsize(its_end, (24, 80))
        streams: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
        self._process = subprocess.Popen(
            [*HP, "shell"], cwd=folder, env=ENVIRONMENT | {"TERM": "xterm"}, **streams
        )
        os.close(its_end)
        self._await_screen()

    def _await_screen(self) -> None:
        """Each redraw ends by showing the cursor."""
        written = b""
        while b"\x1b[?25h" not in written:
            written += os.read(self._terminal, 65536)

    def seconds(self) -> float:
        os.write(self._terminal, self._line)
        while select([self._terminal], [], [], 0.1)[0]:  # the echo
            os.read(self._terminal, 65536)
        start = time.perf_counter()
        os.write(self._terminal, b"\r")
        self._await_screen()
        return time.perf_counter() - start

    def close(self) -> None:
        self._process.kill()
        self._process.wait()


Comparison = tuple[str, str, float, Job | ShellLine, Job]


def party(scratch: Path, size: int, hp: int = 50_000) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    sheets = (SHEET.format(number=number, hp=hp) for number in range(size))
    (folder / "party.toml").write_text("".join(sheets), encoding="utf-8")
    return folder


def with_long_journal(folder: Path) -> Path:
    Job(folder, HP + HIT).seconds()
    journal = folder / ".hp" / "party.toml.journal"
    line = journal.read_bytes()
    with journal.open("ab") as stream:
        stream.writelines(line for _ in range(100_000))
        stream.flush()
        os.fsync(stream.fileno())  # or the first timed save would pay for this
    return folder


def with_script(folder: Path) -> Path:
    kinds = (
        "damage c{} 1d6+{}",
        "heal c{} 1d4+{}",
        "damage c{} {} --type fire",
        "shield c{} {}",
        "endturn",
    )
    lines = (kinds[number % 5].format(number % 6, number // 30) for number in range(1000))
    (folder / "script").write_text("\n".join(lines), encoding="utf-8")
    return folder


def comparisons(scratch: Path) -> Iterator[Comparison]:
    """What is timed, what against, the most that their ratio should be, and the two jobs."""
    for size in (6, 60):
        for flags, limit in (([], 1.05), (["-q"], 0.8), (["--brief"], 0.8), (["--json"], 0.8)):
            work = f"`{' '.join(['hp damage', *flags])}`, {size} characters"
            jobs = (
                Job(party(scratch, size), HP + HIT + flags),
                Job(party(scratch, size), BARE + HIT),
            )
            yield work, "the bare script", limit, *jobs
    hit = Job(party(scratch, 6), HP + HIT)
    if hasattr(os, "openpty"):  # Windows has none
        with closing(ShellLine(party(scratch, 6), HIT)) as line:
            yield "a line in `hp shell`", "the same command outside", 0.3, line, hit
    script = Job(with_script(party(scratch, 6)), [*HP, "run", "script"])
    yield "`hp run` of 1,000 commands", "one command", 4, script, hit
    long = with_long_journal(party(scratch, 6))
    yield (
        "`hp damage` after 100,000 journal entries",
        "a short journal",
        1.1,
        Job(long, HP + HIT),
        hit,
    )
    undos = [Job(folder, [*HP, "undo"], prepare=HP + HIT) for folder in (long, party(scratch, 6))]
    yield "`hp undo` after 100,000 journal entries", "a short journal", 1.1, undos[0], undos[1]
    crowds = [Job(party(scratch, size), HP + HIT) for size in (600, 60)]
    yield "`hp damage`, 600 characters", "60 characters", 10, crowds[0], crowds[1]
    folder = party(scratch, 6, hp=60)
    odds = Job(folder, [*HP, "odds", "c1", "--hit", "2d6+3", "--rounds", "10", "--chance", "60"])
    yield (
        "`hp odds`, ten rounds of 2d6+3 against 60 HP",
        "`hp status`",
        5,
        odds,
        Job(folder, [*HP, "status"]),
    )


def bestiaries(scratch: Path) -> Iterator[Comparison]:
    def importing(monsters: int) -> Job:
        folder = party(scratch, 6)
        rows = (
            f"Troll{f' of Bridge {number}' * bool(number)},84 (8d10+40),15,Claw"
            for number in range(monsters)
        )
        (folder / "monsters.csv").write_text(
            "\n".join(["Name,HP,AC,Attacks", *rows]), encoding="utf-8"
        )
        clear = [
            sys.executable,
            "-c",
            "import shutil; shutil.rmtree('bestiary', ignore_errors=True)",
        ]
        return Job(folder, [*HP, "bestiary", "import", "monsters.csv"], prepare=clear)

    def adding(entries: int) -> Job:
        (job := importing(entries)).seconds()
        return Job(job.folder, [*HP, "foe", "add", "troll"])

    yield "`hp foe add troll`, 1,000 entries", "one entry", 1.15, adding(1000), adding(1)
    yield (
        "`hp bestiary import`, 1,000 monsters",
        "a tenth of that",
        10,
        importing(1000),
        importing(100),
    )


def growth(scratch: Path) -> Iterator[Comparison]:
    """Ten times the work, against the work."""
    hero, ailing = (
        "characters.a.max_hp = 9\n",
        'max_hp = 9, conditions = [{ name = "dazed", turns = 9 }]',
    )

    def foes(count: int, sheet: str = "max_hp = 9") -> str:
        return ", ".join(f"f{number} = {{ {sheet} }}" for number in range(count))

    def fight(count: int) -> str:
        order = [f"f{number}" for number in range(count)]
        return (
            f"{hero}foes = {{ {foes(count)} }}\nfight = {{ turn = 'a', order = {['a', *order]} }}"
        )

    rows: list[tuple[str, str, int, Callable[[int], str]]] = [
        ("damage foes 1", "foes in one inline table", 1000, lambda n: f"foes = {{ {foes(n)} }}"),
        (
            "set a conditions=",
            "conditions",
            4000,
            lambda n: f"{hero}characters.a.conditions = {list(map(hex, range(n)))}",
        ),
        (
            "endturn",
            "creatures with a condition",
            2000,
            lambda n: f"foes = {{ {foes(n, ailing)} }}",
        ),
        ("initiative foes 3", "foes", 1000, fight),
        ("foe add rat --hp 3 --count {}", "foes in the fight", 1000, fight),
        (
            "status a",
            "spaces after its notes",
            100_000,
            lambda n: f"{hero}characters.a.notes = 'x{' ' * n}'",
        ),
    ]
    for command, what, size, text in rows:
        jobs = []
        for count in (size, size // 10):
            folder = Path(tempfile.mkdtemp(dir=scratch))
            (folder / "start.toml").write_text(text(count), encoding="utf-8")
            reset = [sys.executable, "-c", "import shutil; shutil.copy('start.toml', 'party.toml')"]
            jobs.append(Job(folder, HP + command.format(count).split(), prepare=reset))
        yield (
            f"`hp {command.format(size)}`, {size:,} {what}",
            "a tenth of that",
            10,
            jobs[0],
            jobs[1],
        )


def peak_mebibytes(job: Job) -> float:
    process = subprocess.Popen(
        job.command, cwd=job.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL
    )
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main(pairs: int) -> None:
    compileall.compile_dir(Path(hpcli.__file__).parent, quiet=1)  # as an installer does
    print("| Work | Against | Median ratio | At most |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for work, against, limit, job, yardstick in chain(
            comparisons(Path(scratch)), bestiaries(Path(scratch)), growth(Path(scratch))
        ):
            _warm_up, *ratios = (job.seconds() / yardstick.seconds() for _ in range(pairs + 1))
            missed = " (missed)" * (median(ratios) > limit)
            print(f"| {work} | {against} | {median(ratios):.2f}{missed} | {limit:g} |", flush=True)
        if hasattr(os, "wait4"):  # Windows has none
            peak = peak_mebibytes(Job(party(Path(scratch), 600), HP + HIT))
            print(f"\nPeak memory with 600 characters: {peak:.0f} MiB (at most 100).")
            peak = peak_mebibytes(Job(with_long_journal(party(Path(scratch), 6)), [*HP, "log"]))
            print(f"Peak memory of `hp log` with 100,000 entries: {peak:.0f} MiB (at most 100).")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 21)
