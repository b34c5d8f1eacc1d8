"""Sessions, notes and the recap."""

import re
import shutil
from pathlib import Path

from conftest import ROOT

from hpcli.rules.scene import Scene


def test_sessions_and_notes_are_in_the_log_alone_and_can_be_undone(example):
    Path("script").write_text("session One\nnote First\nsession\nnote Second")
    stamp = example.file.stat().st_mtime_ns
    example("note Before", "run script", "session Oops", "undo")
    told = example.told("session The crypt")
    assert told == "Session 3: The crypt"
    assert example.file.stat().st_mtime_ns == stamp

    example("note Third", "rest", "note Morning")
    example.edit("Wren", "Robin")
    example("undo", "redo")
    for options, expected in (
        ("--session 0", ["Before"]),
        ("--session 2", ["Second"]),
        ("--session last", ["Third", "Morning"]),
        ("--day 2", ["Morning"]),
    ):
        log = example(f"log {options}")
        assert re.findall("Before|First|Second|Third|Morning", log) == expected

    refusal = example.fails("log --session 4", 2)
    assert "up to 3" in refusal


def test_a_recap_tells_the_evening_in_a_few_lines(example):
    example(
        "session The crypt", "set party xp=0", "note We *went* down", "note --secret It is a trap"
    )
    example(
        "foe add Ghoul --hp 9 --count 2", "foe add Lurker --hp 5 --hidden", "fight start marcus=30"
    )
    example(
        "d marcus 4",
        "drink marcus --by wren --roll 6",
        "n",
        "d avery 6",
        "d ghouls 9",
        "d lurker 1",
    )
    example("potion avery 2 --mutation-roll 1 --by marcus", "fight end --clear", "rest")
    recap = re.sub("mutated: .*", "mutated", example("log --session last --players --markdown"))
    assert recap.partition("\n\n## The toll")[0].splitlines() == [
        "# The Lantern Company",
        "",
        "## Session 1: The crypt (day 1)",
        "",
        "- We \\*went\\* down",
        "- A fight of 1 round against Ghoul 1, 2. Every foe was slain. The party took 10 damage.",
        "  - Marcus fell in round 1. Wren got Marcus back up.",
        "  - Avery fell in round 1. Marcus got Avery back up.",
        "  - Avery mutated",
        "- A Rest for the party: 8 h.",
        "- Day 2 begins, and daily uses return.",
    ]

    recap = example("log --markdown")
    assert "trap" in recap
    assert "Lurker" in recap


MUTATING = "[rules.magic]\nmutations = ['horns (two): curled']\n"


def test_the_recap_of_a_mutation_does_not_depend_on_its_sentence(hp, monkeypatch):
    def tell_in_other_words(scene, kind, who, predicate, **facts):
        scene.tell(kind, who, "Something happens.", **facts)

    monkeypatch.setattr(Scene, "tell_of", tell_in_other_words)
    hp.party(MUTATING, wren="name = 'Wren', hp = 1, max_hp = 9")
    hp("potion wren 2 --mutation-roll 1")

    log = hp("log")
    recap = hp("log --markdown")

    assert "horns" not in log
    assert "- Wren mutated: horns (two): curled.\n" in recap


def test_the_recap_has_a_mutation_that_1_0_0_recorded(hp):
    hp.journal.parent.mkdir()
    shutil.copy(ROOT / "tests/format-1/party.toml", hp.file)
    shutil.copy(ROOT / "tests/format-1/party.toml.journal", hp.journal)

    recap = hp("log --markdown")

    mutation = "a ridge of little mushrooms down the spine, edible and rather good"
    assert f"- Wren mutated: {mutation}.\n" in recap


def test_the_recap_has_a_mutation_that_1_1_0_recorded(hp):
    hp.journal.parent.mkdir()
    shutil.copy(ROOT / "tests/format-2/mutation.journal", hp.journal)
    hp.party(wren="name = 'Wren (elder): cook', max_hp = 9")

    recap = hp("log --markdown")

    assert "- Wren (elder): cook mutated: horns (two): curled.\n" in recap


def test_the_recap_counts_no_marker_and_marks_a_secret(example):
    example(
        "foe add Rat --hp 2",
        "foe add Lair --marker --acts-at 0",
        "fight start",
        "d rat 5",
        "fight end",
    )
    example("note --secret He lies")
    recap = example("log --markdown")
    assert "against Rat. Every foe was slain." in recap
    assert "Secret: He lies" in recap
