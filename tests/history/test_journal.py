import json
import shutil
import sys

import pytest
from conftest import EXAMPLE, ROOT


def test_undo_says_what_it_takes_back_and_redo_rolls_no_dice(example):
    example("damage avery 1", "potion marcus 3d4 --mutation-roll 1")
    after = example.text
    told = example.told("undo")
    assert told.startswith("Undid `hp potion marcus 3d4 --mutation-roll 1`:")

    example("undo")
    assert example.text == EXAMPLE

    refusal = example.fails("undo", 1)
    assert "nothing to undo" in refusal

    refusal = example.fails("redo 3", 1)
    assert "`hp redo 2`" in refusal

    example("redo -n", "redo 2")
    assert example.text == after


def test_a_new_command_ends_the_redo(example):
    example("damage wren 1", "damage wren 2", "undo", "damage avery 1")
    refusal = example.fails("redo", 1)
    assert "nothing to redo" in refusal

    example("undo 2", "redo")
    assert example.sheet("wren", "hp") == 7
    assert example.sheet("avery", "hp") == 6

    example("redo")
    assert example.sheet("wren", "hp") == 7
    assert example.sheet("avery", "hp") == 5


@pytest.mark.parametrize(
    "command",
    [
        "damage marcus 30",
        "remove marcus",
        "remove wren",
        "remove avery",
        "add Tom --hp 3",
        "fight start",
        "rest",
    ],
)
def test_a_hand_edit_to_other_fields_survives(example, command):
    example(command)
    played = example.text
    edits = [("Lantern", "Candle"), ("[clock]", "# Time flies\n[clock]")]
    expected = EXAMPLE
    for old, new in edits:
        example.edit(old, new)
        expected, played = expected.replace(old, new, 1), played.replace(old, new, 1)
    example("undo")
    assert example.text == expected

    example("redo")
    assert example.text == played


def test_a_hand_edit_on_the_same_line_survives(hp):
    hp.party(a="hp = 9, max_hp = 9")
    hp("damage a 2")
    hp.edit("max_hp = 9 }", "max_hp = 12 } # levelled")
    hp("undo")
    assert "a = { hp = 9, max_hp = 12 } # levelled" in hp.text


def test_a_hand_edit_to_the_same_field_refuses_the_undo(example):
    example("damage marcus 1")
    example.edit("hp = 2 ", "hp = 1 ")
    refusal = example.fails("undo", 1)
    assert "characters.marcus.hp changed afterwards" in refusal


@pytest.mark.parametrize(
    "taken_back", [["damage avery 1"], ["damage avery 1", "damage avery 2", "rest"]]
)
def test_steps_that_git_has_taken_back_are_passed(example, taken_back):
    example("damage wren 1")
    committed = example.text
    example(*taken_back)
    example.write(committed)
    told = example.told("undo")
    assert told.count("already undone") == len(taken_back)
    assert example.text == EXAMPLE


def test_a_note_among_steps_that_are_passed_stays(example):
    example("damage wren 1")
    committed = example.text
    example("damage avery 1", "note Rain", "damage avery 2")
    example.write(committed)

    example("undo")

    assert "Rain" in example("log")


def test_a_step_that_a_hand_edit_has_taken_back_is_passed(example):
    example("damage wren 1", "damage marcus 1")
    example.edit("hp = 2 ", "hp = 3 # mended ")
    told = example.told("undo")
    assert "Skipped `hp damage marcus 1`" in told
    assert example.sheet("wren", "hp") == 8
    assert example.sheet("marcus", "hp") == 3


@pytest.mark.parametrize("direction", ["undo", "redo"])
@pytest.mark.parametrize("by_hand", ["a", "b"])
def test_a_step_that_a_hand_edit_has_half_replayed_is_refused_and_not_passed(
    hp, direction, by_hand
):
    hp.party(a="hp = 9, max_hp = 9", b="hp = 9, max_hp = 9")
    hp("damage a b 2")
    now, wanted = 7, 9
    if direction == "redo":
        hp("undo")
        now, wanted = 9, 7
    hp.edit(f"{by_hand} = {{ hp = {now}", f"{by_hand} = {{ hp = {wanted}")
    refusal = hp.fails(direction, 1)
    assert f"because characters.{by_hand}.hp changed afterwards" in refusal


def test_a_new_party_does_not_inherit_the_old_journal(example):
    for number in (1, 2):
        example("add Tom --hp 3")
        example.file.unlink()
        told = example.told("init New")
        assert f"set aside as party.toml.journal.{number}" in told

    refusal = example.fails("undo", 1)
    assert "nothing to undo" in refusal

    log = example("log")
    assert "Nothing has happened" in log


def test_a_new_character_who_was_edited_is_not_undone(example):
    example("add Tom --hp 3")
    example.edit('name = "Tom"', 'name = "Tom"\nnotes = "a long story"')
    refusal = example.fails("undo", 1)
    assert "characters.tom" in refusal


def test_a_torn_or_deleted_journal(example):
    example("damage avery 1", "damage wren 1")
    example.journal.write_bytes(example.journal.read_bytes()[:-40])
    example("damage marcus 1", "log", "undo 2")
    assert [example.sheet(key, "hp") for key in ("marcus", "avery", "wren")] == [3, 6, 7]

    shutil.rmtree(example.journal.parent)
    refusal = example.fails("undo", 1)
    assert "nothing to undo" in refusal

    log = example("log")
    assert "Nothing has happened" in log


@pytest.mark.skipif(sys.platform != "linux", reason="needs sparse files")
def test_undo_reads_only_the_end_of_the_journal(example):
    example("damage wren 1")
    line = example.journal.read_bytes()
    with example.journal.open("wb") as sparse:
        sparse.seek(1 << 36)  # far more than could be read
        sparse.write(b"\n" + line)
    example("damage wren 1", "undo 2")
    assert example.text == EXAMPLE


def test_a_journal_of_a_later_format_is_not_misread(example, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr("hpcli.history.journal.FORMAT", 99)
        example("damage wren 1")
    refusal = example.fails("undo", 1)
    assert "Upgrade hp" in refusal


@pytest.fixture
def evening(example):
    example(
        "fight start marcus=30",
        "damage marcus wren 2d4 --roll 5",
        "endturn",
        "damage avery 1",
        "undo",
    )
    example("fight end", "rest", "damage marcus 2", "remove wren")
    return example


def test_the_log_is_by_day_and_round_without_what_was_undone(evening):
    log = evening("log")
    assert [line for line in log.splitlines() if line[0] != " "] == [
        "Day 1, round 1",
        "Day 1",
        "Day 2",
    ]
    assert "Avery takes" not in log

    wren = evening("log wren")
    assert "Rolled 2d4 = 5." in wren
    assert "Marcus" not in wren

    entries = evening.json("log --last 2")["log"]
    assert len(entries) == 2


def test_the_recap_and_the_chart(evening):
    recap = evening("log --markdown")
    assert recap.startswith("# The Lantern Company\n\n## Day 1\n\n- A fight of 1 round")
    assert (
        "| Marcus | 7 | 16 | dying, 0 of 16 HP, 8 LP, 1 Death Point |\n"
        "| Avery | 0 | 10 | none |" in recap
    )

    title, top, *_, bottom, _ = evening("log marcus --chart").splitlines()
    assert title == "Marcus: 3 HP at first, 0 at worst, 14 now"
    assert top == "16        ███▄▄▄"
    assert bottom == "    ▆▆▆   ██████"


def test_files_of_format_1_open_whole(hp):
    """These files were written by the first release. They must never be regenerated."""
    kept = ROOT / "tests/format-1"
    hp.journal.parent.mkdir()
    shutil.copy(kept / "party.toml", hp.file)
    shutil.copy(kept / "party.toml.journal", hp.journal)
    result = hp.attempt("check")
    assert result.err == ""
    assert hp.sheet("marcus", "state slap_pending death_points") == ("dying", 4, 1)
    assert hp.sheet("wren", "counters pounds_gained") == (
        {"luck": {"now": 1, "max": 2, "refill": "day"}},
        1,
    )
    assert hp.json()["party"]["fight"]["turn"] == "avery"

    log = hp("log")
    assert "Wren mutates" in log

    hp("redo")
    assert hp.sheet("avery", "hp") == 5

    hp("undo 16")
    assert hp.file.read_bytes() == (kept / "before.toml").read_bytes()


def test_files_of_format_2_open_whole(hp):
    """These files were written by release 1.1. They must never be regenerated."""
    kept = ROOT / "tests/format-2"
    hp.journal.parent.mkdir()
    shutil.copy(kept / "party.toml", hp.file)
    shutil.copy(kept / "party.toml.journal", hp.journal)
    result = hp.attempt("check")
    assert result.err == ""

    party = hp.json()["party"]
    assert party["supplies"] == {"rations": 9, "whiskey": 2, "torches": 3}
    assert [timer["minutes_left"] for timer in party["timers"].values()] == [35, 15]
    assert party["fight"]["delayed"] == ["marcus"]
    assert hp.sheet("wolf", "role summoned_by") == ("summon", "wren")
    assert hp.sheet("troll", "hp immune conditions") == (33, ["physical/silver"], ["regenerating"])

    for secret in ("Lurker", "Wandering", "rope"):
        log = hp("log --session 1")
        assert secret in log

        log = hp("log --session 1 --players")
        assert secret not in log

    hp("redo")
    assert hp.sheet("marcus", "hp") == 1

    hp("undo 23")
    assert hp.file.read_bytes() == (kept / "before.toml").read_bytes()


def test_the_journal_keeps_the_facts_under_names_of_its_own(example):
    told = example.json("drink marcus")["events"]
    line = json.loads(example.journal.read_bytes())
    assert list(line["steps"][0]["events"][0]) == [
        "kind",
        "who",
        "text",
        "amount",
        "pools",
        "roll",
        "about",
        "detail",
    ]

    log = example.json("log")["log"]
    assert log[0]["events"] == told
