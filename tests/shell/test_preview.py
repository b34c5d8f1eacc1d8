"""The row under the shell's prompt, which says what Enter will do."""

import json
import random
import re
import shlex

import pytest
from chaos import random_command, random_party, sheets
from conftest import EXAMPLE, seeds
from spoken_parties import make_camp, make_fight

from hpcli.cli.actions import Options
from hpcli.files import disk
from hpcli.model.states import STATES
from hpcli.shell.preview import Abandoned
from hpcli.shell.session import Session


def previewed(line, encoding="utf-8"):
    return Session(Options(), encoding).preview(line)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("o3 -7 fire", "damage orc-3 7 fire · Orc 3: 9 → 2 HP, bloodied"),
        ("d troll 2d6", "Ice Troll: 60 → 48 to 58 HP"),
        ("d avery 1d6", "Avery: 6 → 0 to 5 HP, may be dying"),
        (
            "d troll o1 o3 d9",
            "Orc 1, 3: 9 → 0 to 8 HP, may be dead · Ice Troll: 60 → 51 to 59 HP",
        ),
        ("d chief 1d4; h chief 1d4", "d chief 1d4; h chief 1d4 · Orc Chief: 21 → 18 to 21 HP"),
        ("d troll 2d6!", "rolls 2d6!"),
        ("c o1 dazed --turns 2", "Orc 1: Dazed (2 rounds)"),
        ("c rm o2 prone", "Orc 2: no longer Prone"),
        ("spend troll roar", "Ice Troll: roar 1 → 0"),
        ("foe add Rat --hp 1d4 --count 2", "Rat 1, 2: new, 1 to 4 HP · rolls initiative"),
        ("remove o1", "Orc 1: removed"),
        ("n", "Ice Troll is up"),
        ("initiative wren 18", "Wren: initiative 15 → 18"),
        ("fight end", "the fight ends"),
        ("bestiary import no-such.csv", "bestiary import no-such.csv"),
        ("troll", "status ice-troll"),
        ("help", ""),
        ("quit", ""),
        ("d o1 1\nd o2 1\n", "Enter plays 2 lines, and stops if one is refused."),
    ],
)
def test_a_line_in_a_fight(hp, line, said):
    make_fight(hp)
    preview = previewed(line)
    assert preview.text == said


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("fight start", "rolls initiative"),
        ("supply gold+=2d6", "gold 150 → 152 to 162"),
        ("wait 5h", "takes 5 h · lamp ends"),
        ("newday", "day 2 begins · takes 1 d · lamp ends"),
        ("wait 1d4 hours", "takes 1 h to 4 h · lamp may end"),
        (
            "c wren hexed --turns 1d4 --secret",
            "Wren: Hexed (1 round, secret) to Hexed (4 rounds, secret)",
        ),
        ("away wren", "Wren: away"),
        ("back nix", "Nix: no longer away"),
        ("heal wren 1", "nothing changes · Wren regains nothing, not 1: that is full health."),
        ("timer ward 10m", "ward has 10 min left"),
        ("note It's #1 --secret", "secret note: It's #1"),
        ("note A song", "note that the players can read: A song"),
        ("rules rest.lp=2", "Rules: rest.lp 0 -> 2."),
    ],
)
def test_a_line_in_camp(hp, line, said):
    make_camp(hp)
    preview = previewed(line)
    assert preview.text == said


def test_a_line_that_would_be_refused_shows_why_dimly(example):
    preview = previewed("spend wren 9")
    assert preview.text.startswith("Wren has only 4 SP")
    assert preview.is_dim


def test_a_line_that_some_dice_would_refuse_says_so(example):
    example("foe add Rat --hp 4")
    preview = previewed("d rat 1d6; h rat 1")
    assert preview.text.endswith("rolls 1d6 · may be refused: Rat is dead.")


def test_many_rolls_that_pull_both_ways_give_no_range(example):
    preview = previewed("d wren 1d2; h wren 1d2; d wren 1d2; h wren 1d2")
    assert preview.text.endswith("· rolls 1d2")


def test_undo_shows_what_it_would_take_back(example):
    example("d wren 3")
    preview = previewed("u")
    assert preview.text == "takes back d wren 3 · Wren: 5 → 8 HP"


def test_a_broken_file_has_no_preview_from_the_last_good_one(example):
    session = Session(Options(), "utf-8")
    example.edit('name = "Wren"', 'name = "Wren')
    session.refresh()

    preview = session.preview("d avery 1")

    assert preview.text == "Nothing can be played until the party file is mended."


def test_another_file_is_previewed_as_itself(example):
    (example.folder / "other.toml").write_text("characters.wren.max_hp = 50")
    preview = previewed("d wren 1 -f other.toml")
    assert preview.text == "wren: 50 → 49 HP"


def test_a_terminal_without_unicode_gets_ascii(example):
    preview = previewed("wren -1", "ascii")
    assert preview.text == "damage wren 1 - Wren: 8 -> 7 HP"


def test_a_preview_writes_nothing_and_takes_no_lock(example, monkeypatch):
    monkeypatch.delattr(disk, "locked")

    for line in ("d wren 1d6", "undo", "init -f new.toml", "log --out log.txt", "git setup"):
        previewed(line)

    assert example.text == EXAMPLE
    assert [path.name for path in example.folder.iterdir()] == ["party.toml"]


@pytest.mark.parametrize("line", ["rest --days 36500", "rest 36500 days", "d wren 1; wait 9999d"])
def test_a_preview_that_is_no_longer_wanted_stops_midway(example, line):
    example("c wren mending --heals 1 --every day")
    answers = iter([True] * 9 + [False])

    with pytest.raises(Abandoned):
        Session(Options(), "utf-8").preview(line, lambda: next(answers))


def test_a_long_rest_stops_even_if_it_rolls_no_die(example):
    with pytest.raises(Abandoned):
        Session(Options(), "utf-8").preview("rest --days 36500", lambda: False)


def test_a_preview_does_not_change_the_dice(example):
    expected = example.json("-n shield wren 1d1000")["party"]["characters"]["wren"]["shield"]
    session = Session(Options(), "utf-8")

    session.preview("shield wren 1d1000")
    session.play("shield wren 1d1000")

    assert example.sheet("wren", "shield") == expected


@seeds
def test_every_start_of_a_line_has_a_preview(hp, seed):
    chaos = random.Random(seed)
    random_party(hp, chaos)
    session = Session(Options(), "utf-8")
    line = f"{random_command(chaos)}; {random_command(chaos)}"

    rows = [session.preview(line[:end]).row(session.panes.screen()) for end in range(len(line))]

    assert all(sum(segment.cell_length for segment in row) <= 80 for row in rows)


POOLS = {"HP": "hp", "LP": "lp", "SP": "sp", "Shield HP": "shield", "Death Points": "death_points"}
STATE_OF_WORD = {"wounded": "well", "critical": "bloodied"} | {state: state for state in STATES}


def phrase_about(name, preview):
    """Return what a preview says of the creature with this name, or "" if it says nothing."""
    stem, _, number = name.partition(" ")
    for phrase in preview.split(" · "):
        names, _, said = phrase.partition(": ")
        if not said:
            continue
        copies = re.search(rf"\b{stem} (\d[-\d, ]*)", names)
        if number and copies:
            ranges = re.findall(r"(\d+)(?:-(\d+))?", copies[1])
            if any(int(first) <= int(number) <= int(last or first) for first, last in ranges):
                return said
        elif not number and re.search(rf"\b{stem}\b(?! \d)", names):
            return said
    return ""


def assert_within(said, before, after):
    """Check that a creature ends inside each range that was said, and is otherwise unchanged."""
    for unit, pool in POOLS.items():
        span = re.search(rf"→ (-?\d+)(?: to (-?\d+))? {unit}", said)
        if before[pool] is None or after[pool] is None:
            continue
        if span:
            assert int(span[1]) <= after[pool] <= int(span[2] or span[1]), (pool, said)
        else:
            assert after[pool] == before[pool], (pool, said)
    words = said.split(", ")
    certain = [STATE_OF_WORD[word] for word in words if word in STATE_OF_WORD]
    possible = [word for word in words if word.removeprefix("may be ") in STATE_OF_WORD]
    if certain:
        assert after["state"] == certain[0], said
    elif not possible:
        assert after["state"] == before["state"], said
    elif after["state"] in ("dying", "dead") and after["state"] != before["state"]:
        assert possible[0] in (f"may be {after['state']}", "may be dead"), said


@seeds
def test_a_lines_real_result_lies_within_its_preview(hp, seed):
    chaos = random.Random(seed)
    random_party(hp, chaos)
    session = Session(Options(), "utf-8")
    party = hp.json()["party"]

    for _ in range(60):
        commands = [random_command(chaos) for _ in range(chaos.choice([1, 1, 2]))]
        line = " ; ".join(commands)
        session.refresh()
        preview = session.preview(line)
        result = hp.attempt(["--json", *shlex.split(line)])
        if "may be refused" not in preview.text:
            assert preview.is_dim == (result.code != 0), (line, preview, result.err)
        if result.code:
            continue

        before = sheets(party)
        party = json.loads(result.out)["party"]
        gives_no_bounds = "→" not in preview.text and re.search(r"(^|· )rolls ", preview.text)
        for key, after in sheets(party).items():
            if key in before and not gives_no_bounds:
                said = phrase_about(after["name"], preview.text)
                assert_within(said, before[key], after)


def test_a_line_in_quotes_is_previewed_as_it_is_played(example):
    preview = previewed('"wren -1"')
    assert preview.text == "damage wren 1 · Wren: 8 → 7 HP"
