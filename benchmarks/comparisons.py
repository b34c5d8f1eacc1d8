"""What the benchmark times, what against, and the files that each job starts from."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from jobs import HP, Job, ShellAfterAbandoning, ShellKey, ShellLine

BARE = [sys.executable, str(Path(__file__).with_name("bare.py").resolve())]
HIT = ["damage", "c1", "1"]
SPOKEN_HIT = ["c1", "takes", "1"]
HERO = "characters.a.max_hp = 9\n"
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
SCRIPT_COMMANDS = (
    "damage c{character} 1d6+{points}",
    "heal c{character} 1d4+{points}",
    "damage c{character} {points} --type fire",
    "shield c{character} {points}",
    "endturn",
)


class Comparison(NamedTuple):
    """One row of the results."""

    work: str  # what `job` does
    against: str  # what `yardstick` does
    limit: float  # the most that the ratio of their times should be
    job: Job | ShellLine
    yardstick: Job | ShellLine
    most_pairs: int | None = None  # for a job that takes seconds


def new_party(scratch: Path, size: int, hp: int = 50_000) -> Path:
    """Return a new folder with a party of `size` characters, whose keys are c0, c1 and so on."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    sheets = [SHEET.format(number=number, hp=hp) for number in range(size)]
    (folder / "party.toml").write_text("".join(sheets), encoding="utf-8")
    return folder


def party_with_long_journal(scratch: Path) -> Path:
    """Return a new party's folder, whose journal has one real entry repeated 100,000 times."""
    folder = new_party(scratch, 6)
    Job(folder, HP + HIT).run()
    journal = folder / ".hp" / "party.toml.journal"
    entry = journal.read_bytes()
    with journal.open("ab") as stream:
        for _ in range(100_000):
            stream.write(entry)
        stream.flush()
        os.fsync(stream.fileno())  # or the first timed save would pay for this
    return folder


def party_with_script(scratch: Path) -> Path:
    """Return a new party's folder, with 1,000 varied commands in the file `script`."""
    folder = new_party(scratch, 6)
    lines = []
    for number in range(1000):
        command = SCRIPT_COMMANDS[number % len(SCRIPT_COMMANDS)]
        lines.append(command.format(character=number % 6, points=number // 30))
    (folder / "script").write_text("\n".join(lines), encoding="utf-8")
    return folder


def headline(scratch: Path) -> Iterator[Comparison]:
    """Compare `hp damage` to the bare script, and the other ways to play a line to `hp damage`."""
    yield from against_bare_script(scratch, 6)
    one_hit = Job(new_party(scratch, 6), HP + HIT)
    yield Comparison(
        work="the spoken line `hp c1 takes 1`",
        against="`hp damage c1 1`",
        limit=1.15,
        job=Job(new_party(scratch, 6), HP + SPOKEN_HIT),
        yardstick=one_hit,
    )
    yield Comparison(
        work="`hp run` of 1,000 commands",
        against="`hp damage c1 1`",
        limit=3,
        job=Job(party_with_script(scratch), [*HP, "run", "script"]),
        yardstick=one_hit,
    )


def against_bare_script(scratch: Path, size: int) -> Iterator[Comparison]:
    """Compare `hp damage`, with each kind of output, to the bare script."""
    for flags, limit in (([], 1), (["-q"], 0.75), (["--brief"], 0.8), (["--json"], 0.8)):
        command = " ".join(["hp damage", *flags])
        yield Comparison(
            work=f"`{command}`, {size} characters",
            against="the bare script",
            limit=limit,
            job=Job(new_party(scratch, size), HP + HIT + flags),
            yardstick=Job(new_party(scratch, size), BARE + HIT),
        )


def spoken_lines(scratch: Path) -> Iterator[Comparison]:
    """Compare spoken lines to spelled-out ones in a huge party, with options and at length."""
    yield Comparison(
        work="`hp c1 takes 1`, 1,000 characters",
        against="`hp damage c1 1`",
        limit=1.15,
        job=Job(new_party(scratch, 1000), HP + SPOKEN_HIT),
        yardstick=Job(new_party(scratch, 1000), HP + HIT),
    )
    yield Comparison(
        work="`hp foe 3 rats hp 5`, which needs a command's options",
        against="`hp foe add Rat --count 3 --hp 5`",
        limit=1.15,
        job=Job(new_party(scratch, 6), [*HP, "-n", "foe", "3", "rats", "hp", "5"]),
        yardstick=Job(
            new_party(scratch, 6), [*HP, "-n", "foe", "add", "Rat", "--count=3", "--hp=5"]
        ),
    )
    yield Comparison(
        work="refusing a spoken line of 500 words",
        against="`hp damage c1 1`",
        limit=1.15,
        job=Job(new_party(scratch, 6), HP + ["c1", "and"] * 249 + ["take", "1"], exit_code=2),
        yardstick=Job(new_party(scratch, 6), HP + HIT),
    )


def in_the_shell(scratch: Path) -> Iterator[Comparison]:
    """Compare a key's preview, and a line from Enter to its table, to a command from outside."""
    for size in (6, 60):
        for work, kind in (("a key's preview", ShellKey), ("Enter", ShellLine)):
            for words in (HIT, SPOKEN_HIT):
                with closing(kind(new_party(scratch, size), words)) as job:
                    yield Comparison(
                        work=f"{work} in `hp shell`: `{' '.join(words)}`, {size} characters",
                        against="`hp damage c1 1`",
                        limit=0.15,
                        job=job,
                        yardstick=Job(new_party(scratch, size), HP + HIT),
                    )


def after_long_journal(scratch: Path) -> Iterator[Comparison]:
    """Compare a command and its undoing after a long journal to the same on a new party."""
    long_journal = party_with_long_journal(scratch)
    yield Comparison(
        work="`hp damage` after 100,000 journal entries",
        against="a short journal",
        limit=1.1,
        job=Job(long_journal, HP + HIT),
        yardstick=Job(new_party(scratch, 6), HP + HIT),
    )
    undo = [*HP, "undo"]
    yield Comparison(
        work="`hp undo` after 100,000 journal entries",
        against="a short journal",
        limit=1.1,
        job=Job(long_journal, undo, prepare=HP + HIT),
        yardstick=Job(new_party(scratch, 6), undo, prepare=HP + HIT),
    )


def larger_work(scratch: Path) -> Iterator[Comparison]:
    """Compare large parties to the bare script and to each other, and `hp odds` to `hp status`."""
    yield from against_bare_script(scratch, 60)
    yield Comparison(
        work="`hp damage`, 600 characters",
        against="60 characters",
        limit=10,
        job=Job(new_party(scratch, 600), HP + HIT),
        yardstick=Job(new_party(scratch, 60), HP + HIT),
    )
    folder = new_party(scratch, 6, hp=60)
    odds = ["odds", "c1", "--hit", "2d6+3", "--rounds", "10", "--chance", "60"]
    yield Comparison(
        work="`hp odds`, ten rounds of 2d6+3 against 60 HP",
        against="`hp status`",
        limit=5,
        job=Job(folder, HP + odds),
        yardstick=Job(folder, [*HP, "status"]),
    )


def bestiaries(scratch: Path) -> Iterator[Comparison]:
    """Compare using and importing a large bestiary to a small one."""
    yield Comparison(
        work="`hp foe add troll`, 1,000 entries",
        against="one entry",
        limit=1.15,
        job=add_foe_job(scratch, 1000),
        yardstick=add_foe_job(scratch, 1),
    )
    yield Comparison(
        work="`hp bestiary import`, 1,000 monsters",
        against="a tenth of that",
        limit=10,
        job=import_job(scratch, 1000),
        yardstick=import_job(scratch, 100),
    )
    yield Comparison(
        work="`hp bestiary import`, a book of 2,000 namesakes",
        against="a tenth of that",
        limit=10,
        job=import_book_job(scratch, 2000),
        yardstick=import_book_job(scratch, 200),
    )


def import_book_job(scratch: Path, monsters: int) -> Job:
    """Return a job that reads so many different orcs in running text, and writes nothing."""
    folder = new_party(scratch, 6)
    rooms = []
    for number in range(1, monsters + 1):
        rooms.append(f"## Room {number}\n\nHere is an orc (AC 6 [13], HD 1, hp {number}, ML 6).\n")
    (folder / "book.md").write_text("\n".join(rooms), encoding="utf-8")
    return Job(folder, [*HP, "bestiary", "import", "book.md", "--dry-run"])


def import_job(scratch: Path, monsters: int) -> Job:
    """Return a job that imports so many monsters into an empty bestiary. One is named Troll."""
    folder = new_party(scratch, 6)
    rows = ["Name,HP,AC,Attacks"]
    for number in range(monsters):
        name = f"Troll of Bridge {number}" if number else "Troll"
        rows.append(f"{name},84 (8d10+40),15,Claw")
    (folder / "monsters.csv").write_text("\n".join(rows), encoding="utf-8")
    clear = [sys.executable, "-c", "import shutil; shutil.rmtree('bestiary', ignore_errors=True)"]
    return Job(folder, [*HP, "bestiary", "import", "monsters.csv"], prepare=clear)


def add_foe_job(scratch: Path, entries: int) -> Job:
    """Return a job that adds a troll from a bestiary with so many entries."""
    importing = import_job(scratch, entries)
    importing.run()
    return Job(importing.folder, [*HP, "foe", "add", "troll"])


class GrowthCase(NamedTuple):
    """A command whose time should grow no faster than its party file."""

    command: str  # `{}` stands for the size
    counted: str  # what the size counts
    size: int
    party_file: Callable[[int], str]  # returns the file's text for a size


def inline_foes(count: int, sheet: str = "max_hp = 9") -> str:
    """Return a party file with so many foes, all in one inline table."""
    foes = ", ".join(f"f{number} = {{ {sheet} }}" for number in range(count))
    return f"foes = {{ {foes} }}"


def dazed_foes(count: int) -> str:
    return inline_foes(count, 'max_hp = 9, conditions = [{ name = "dazed", turns = 9 }]')


def hidden_foes(count: int) -> str:
    return inline_foes(count, "max_hp = 9, hidden = true")


def hero_in_fight(count: int) -> str:
    """Return a party file with a hero who fights so many foes."""
    foe_keys = [f"f{number}" for number in range(count)]
    order = ["a", *foe_keys]
    return f"{HERO}{inline_foes(count)}\nfight = {{ turn = 'a', order = {order} }}"


def hero_with_conditions(count: int) -> str:
    names = [hex(number) for number in range(count)]
    return f"{HERO}characters.a.conditions = {names}"


def hero_with_spaces(count: int) -> str:
    spaces = " " * count
    return f"{HERO}characters.a.notes = 'x{spaces}'"


def chain_of_conditions(count: int) -> str:
    links = [f"rules.conditions.c{number}.then = 'c{number + 1}'" for number in range(count)]
    return "\n".join(["format = 3", HERO, *links])


GROWTH_CASES = (
    GrowthCase("damage foes 1", "foes in one inline table", 1000, inline_foes),
    GrowthCase("condition add foes dazed", "hidden foes", 1000, hidden_foes),
    GrowthCase("set a conditions=", "conditions", 4000, hero_with_conditions),
    GrowthCase("endturn", "creatures with a condition", 2000, dazed_foes),
    GrowthCase("initiative foes 3", "foes", 1000, hero_in_fight),
    GrowthCase("foe add rat --hp 3 --count {}", "foes in the fight", 1000, hero_in_fight),
    GrowthCase("status a", "spaces after its notes", 100_000, hero_with_spaces),
)


def growth(scratch: Path) -> Iterator[Comparison]:
    """Compare each growth case to a tenth of its size."""
    for case in GROWTH_CASES:
        command = case.command.format(case.size)
        yield Comparison(
            work=f"`hp {command}`, {case.size:,} {case.counted}",
            against="a tenth of that",
            limit=10,
            job=growth_job(scratch, case, case.size),
            yardstick=growth_job(scratch, case, case.size // 10),
        )


def long_inputs(scratch: Path) -> Iterator[Comparison]:
    """Compare a chain of conditions, a script of sessions and a long preview to a tenth of each."""
    chain = GrowthCase("check", "conditions", 4000, chain_of_conditions)
    yield Comparison(
        work="`hp check`, a chain of 4,000 conditions joined by `then`",
        against="a tenth of that",
        limit=10,
        job=growth_job(scratch, chain, 4000),
        yardstick=growth_job(scratch, chain, 400),
        most_pairs=3,
    )
    yield Comparison(
        work="`hp run` of 500 sessions, with a chronicle",
        against="a tenth of that",
        limit=10,
        job=sessions_job(scratch, 500),
        yardstick=sessions_job(scratch, 50),
        most_pairs=3,
    )
    folder = new_party(scratch, 6)
    Job(folder, [*HP, "condition", "add", "c0", "mending", "--heals=1d2", "--every=day"]).run()
    with (
        closing(ShellAfterAbandoning(folder, ["rest", "--days", "36500"])) as long_rest,
        closing(ShellAfterAbandoning(folder, ["rest", "--days", "3650"])) as shorter_rest,
    ):
        yield Comparison(
            work="the next preview, after one of `rest --days 36500` is abandoned",
            against="a tenth of that",
            limit=2,
            job=long_rest,
            yardstick=shorter_rest,
            most_pairs=5,
        )


def sessions_job(scratch: Path, count: int) -> Job:
    """Return a job that begins so many sessions, each time in an empty chronicle."""
    folder = new_party(scratch, 6)
    (folder / "script").write_text("session\n" * count, encoding="utf-8")
    clear = "import os, shutil; shutil.rmtree('party.chronicle', True); os.mkdir('party.chronicle')"
    return Job(folder, [*HP, "run", "script", "-q"], prepare=[sys.executable, "-c", clear])


def growth_job(scratch: Path, case: GrowthCase, size: int) -> Job:
    """Return a job that runs a case's command, each time on a fresh copy of its party file."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "start.toml").write_text(case.party_file(size), encoding="utf-8")
    reset = [sys.executable, "-c", "import shutil; shutil.copy('start.toml', 'party.toml')"]
    words = case.command.format(size).split()
    return Job(folder, HP + words, prepare=reset)
