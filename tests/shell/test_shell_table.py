"""Whole fights in a real pseudo-terminal, in which the table never leaves."""

import re

import pytest

PAGE_UP = "\x1b[5~"
ESCAPE = "\x1b"
PASTE = "\x1b[200~{}\x1b[201~"
NEWCOMERS = ["Ana", "Brakka", "Odo", "Seraphina", "Tom"]

sizes = pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])

# What is typed as each round begins, and what the story has to say of it.
ROUNDS = [
    [
        ("c goblin-3 prone", "Goblin 3 is Prone"),
        ("c odo cursed", "Odo is Cursed"),
        ("c goblin-5 burning --damage 1 --turns 3", "Goblin 5 is Burning"),
        ("damage foes 4 fire", "each take 4 fire damage"),
    ],
    [
        ("damage party 5 cold", "Marcus is dying"),
        ("c goblin-7 goblin-8 goblin-9 frightened --turns 2", "are Frightened"),
        ("damage goblin-1 goblin-2 20", "Goblin 2 dies"),
    ],
    [
        ("damage party foes 2", "Avery is dying"),
        ("damage goblin-10 goblin-11 goblin-12 20", "Goblin 10-12 die"),
    ],
]


@pytest.fixture
def battle(example):
    """Eight characters, twelve goblins, a boss, supplies and two timers."""
    example(*(f"add {name} --hp 24 --lp 10" for name in NEWCOMERS))
    example("foe add Goblin --hp 12 --count 12", "foe add Warlord --hp 90")
    example("supply rations=12 whiskey=3 torches=6 arrows=40 rope=2 oil=3")
    example("timer torch 1h", "timer ward 10m")
    return example


def table_and_story(shell):
    """Return the lines above the rule that parts the panes, and the text from that rule on."""
    lines = shell.lines
    rules = [number for number, line in enumerate(lines) if line.startswith("──")]
    return lines[: rules[-1]], "\n".join(lines[rules[-1] :])


def shown_hp(table):
    """Return the HP that the table shows for each name, in its own row or in a shared one."""
    found = {}
    for line in table:
        if own := re.search(r"([A-Z][a-z]+(?: \d+)?) [ █░]*(\d+)/\d+", line):
            found[own[1]] = int(own[2])
        for number, hp in re.findall(r"(\d+):(\d+)", line):
            found[f"Goblin {number}"] = int(hp)
    return found


def assert_table_shows_the_living(shell, hp):
    party = hp.json()["party"]
    sheets = [*party["characters"].values(), *party["foes"].values()]
    living = {sheet["name"]: sheet["hp"] for sheet in sheets if sheet["state"] != "dead"}
    table, _ = table_and_story(shell)
    assert table[0].startswith("The Lantern Company · Day 1 · Round")
    assert living.items() <= shown_hp(table).items(), "\n".join(shell.lines)
    assert any(line.startswith("▶") for line in table)
    assert re.search(r"torch\s+1\s+h,\s+ward\s+10\s+min", "\n".join(table))


def play(shell, keys, until):
    shell.type(f"{keys}\r", until)
    shell.read(0.05)  # the rest of the frame


def pass_the_turn(shell):
    heading = re.escape(shell.lines[0])
    play(shell, "n", rf"\A(?!{heading}\n)")


@sizes
@pytest.mark.parametrize("start", ["fight start --sides", "fight start"])
def test_the_table_stays_for_three_rounds(battle, open_shell, size, start):
    shell = open_shell(battle, size=size)
    play(shell, start, "Round 1")
    assert_table_shows_the_living(shell, battle)

    for number, lines in enumerate(ROUNDS, start=1):
        for line, told in lines:
            play(shell, line, told)
            assert_table_shows_the_living(shell, battle)
        while f"Round {number}," in shell.lines[0]:
            pass_the_turn(shell)
            _, story = table_and_story(shell)
            assert re.search(r"(is|are) up\.", story)
            assert_table_shows_the_living(shell, battle)

    assert "Round 4" in shell.lines[0]
    assert b"Esc for the table" not in shell.written


@sizes
def test_a_long_paste_leaves_the_table_and_page_up_has_the_rest(battle, open_shell, size):
    battle("fight start --sides")
    shell = open_shell(battle, size=size)
    lines = ["damage marcus 4", *["damage warlord 1"] * 30, "damage tom 7"]

    play(shell, PASTE.format("\n".join(lines)), "Tom takes 7 damage")

    _, story = table_and_story(shell)
    assert_table_shows_the_living(shell, battle)
    assert "Marcus is dying" not in story
    assert "PgUp has the rest" in story

    shell.type(PAGE_UP, "Marcus is dying")
    shell.type(ESCAPE, r"\AThe Lantern Company")


def test_a_refusal_leaves_the_table_and_keeps_its_suggestions(battle, open_shell):
    battle("fight start --sides", "c goblin-3 prone", "c goblin-4 dazed")
    shell = open_shell(battle)

    play(shell, "damage g 3", r"9\. .*goblin-9")

    _, story = table_and_story(shell)
    assert_table_shows_the_living(shell, battle)
    assert "'g' could be" in story
    assert re.findall(r"(\d)\. ", story) == list("123456789")
