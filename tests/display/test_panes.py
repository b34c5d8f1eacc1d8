"""The table and the story where rows are short."""

import re

import pytest

from hpcli.cli.actions import Options
from hpcli.cli.shell.session import Session
from hpcli.display.offscreen import OffScreen
from hpcli.display.report import Report, draw
from hpcli.display.terminal import Screen
from hpcli.rules.reports.players import for_players
from hpcli.storage import partyfile


def screen_after(*typed, width=80, height=22):
    """Return the panes' text once each line or paste has been played."""
    session = Session(Options(), "utf-8")
    session.panes.resize(width, height)
    for text in typed:
        session.play(text)
    lines = session.panes.lines()
    return "\n".join("".join(segment.text for segment in line) for line in lines)


@pytest.fixture
def ambush(example):
    """Three characters, and six goblins whose turn comes last."""
    example("foe add Goblin --hp 9 --count 6", "fight start marcus=9 avery=8 wren=7 goblins=1")
    return example


def test_with_room_everybody_has_a_row(ambush):
    screen = screen_after()
    assert len(re.findall(r"Goblin \d .* 9/9", screen)) == 6


def test_copies_share_a_row_that_marks_the_changed(ambush):
    screen = screen_after("damage goblin-3 4", height=15)
    assert re.search(r"(?m)^   1 Goblin +1:9 2:9 3:5\* 4:9 5:9 6:9$", screen)


def test_a_copy_with_a_condition_keeps_its_row(ambush):
    screen = screen_after("c goblin-3 prone", height=15)
    assert re.search(r"Goblin +1:9 2:9 4:9 5:9 6:9\n", screen)
    assert re.search(r"Goblin 3 .* 9/9 .* Prone", screen)


def test_a_copy_whose_turn_it_is_keeps_its_row(ambush):
    screen = screen_after("initiative goblin-2 5", "turn goblin-2", height=15)
    assert re.search(r"▶  5 Goblin 2 .* 9/9", screen)
    assert "1:9 3:9 4:9 5:9 6:9" in screen


def test_a_dead_foe_keeps_a_row_only_while_no_living_one_shares_its_turn(example):
    example("foe add Goblin --hp 9 --count 2", "fight start --sides foes=6 party=1")

    one_dead = screen_after("kill goblin-1")
    both_dead = screen_after("kill goblin-2")

    assert "Dead: Goblin 1\n" in one_dead
    assert re.search(r"▶ .* dead", both_dead)


def test_neighbours_share_before_the_order_of_turns_is_given_up(ambush):
    ambush("initiative goblin-1 goblin-2 goblin-3 20")

    roomier = screen_after(height=14)
    shorter = screen_after(height=13)

    assert re.search(r"(?s)20 Goblin +1:9 2:9 3:9\n.*Wren.* 1 Goblin +4:9 5:9 6:9\n", roomier)
    assert re.search(r"(?m)^ +Goblin +1:9 2:9 3:9 4:9 5:9 6:9$", shorter)


def test_copies_with_the_same_condition_share_when_they_must(ambush):
    screen = screen_after("c goblins prone", height=15)
    assert "1:9* 2:9* 3:9* 4:9* 5:9* 6:9*  Prone" in screen


def test_copies_with_different_conditions_share_last_of_all(ambush):
    ambush("c goblin-1 prone", "c goblin-2 dazed", "c goblin-3 blinded")
    screen = screen_after(height=11)
    assert "1:9 (Prone) 2:9 (Dazed) 3:9 (Blinded) 4:9 5:9 6:9" in screen


def test_a_horde_is_counted_where_no_shared_row_could_hold_it(ambush):
    ambush("foe add Rat --hp 2 --count 200")
    screen = screen_after(height=16)
    assert "Marcus" in screen
    assert re.search(r"and\s+\d+\s+more", screen)


def test_the_players_shared_row_has_no_numbers(ambush):
    ambush("damage goblin-2 5")
    party = for_players(partyfile.load(ambush.file).party)
    screen = Screen()

    draw(screen, Report(party=party, players=True), 8, sentence_lines=0)

    last_line = "".join(segment.text for segment in screen.lines[-1])
    assert "1:well 2:bloodied 3:well" in last_line


def test_supplies_that_no_recovery_uses_go_first_and_then_the_daily_uses(ambush):
    ambush("set avery used_today=drink")
    ambush("supply whiskey=3 potions=1 arrows=40 rope=2 lamp-oil=3 iron-spikes=12 caltrops=20")

    whole = screen_after(height=21)
    shorter = screen_after(height=20)
    shortest = screen_after(height=19)

    assert "caltrops" in whole
    assert "Supplies: whiskey 3, potions 1\n" in shorter
    assert "Used today" in shorter
    assert "Supplies: whiskey 3, potions 1\n" in shortest
    assert "Used today" not in shortest


def test_the_daily_uses_stay_while_somebody_is_dying(ambush):
    screen = screen_after("drink avery", "damage marcus 4", height=15)
    assert "Used today" in screen


def test_outside_a_fight_supplies_and_daily_uses_stay(ambush):
    screen = screen_after("drink avery", "supply rope=2", "fight end", height=15)
    assert "Supplies: rope 2" in screen
    assert "Used today" in screen


def test_a_short_story_keeps_deaths_the_dying_and_only_the_present_turn(ambush):
    paste = ["damage goblin-6 9", "n", "damage marcus 4", "n", *["damage goblin-1 1"] * 8]

    screen = screen_after("\n".join(paste), height=15)

    assert "Goblin 6 dies" in screen
    assert "Marcus is dying" in screen
    assert "Wren is up" in screen
    assert "Avery is up" not in screen
    assert "PgUp has the rest" in screen


def test_sentences_share_lines_before_any_is_left_out(ambush):
    screen = screen_after("damage party 1\ndamage wren 1\ndamage avery 1\nn", height=15)
    assert "Wren takes 1 damage.  > damage avery 1  Avery takes 1 damage." in screen
    assert "PgUp" not in screen


def test_a_refused_line_of_a_paste_is_named(ambush):
    paste = [*["damage goblin-1 1"] * 8, "revive wren"]
    screen = screen_after("\n".join(paste), height=15)
    assert "> revive wren" in screen
    assert "Wren is not dead" in screen


def test_a_long_note_is_cut_with_an_ellipsis(ambush):
    screen = screen_after("note " + "word " * 300)
    assert screen.startswith("The Lantern Company")
    assert "…" in screen
    assert "PgUp has the rest" in screen


@pytest.mark.parametrize("line", ["log", "help damage", "status", "status party", "options wren"])
def test_a_request_for_something_long_opens_the_pager(ambush, line):
    screen = screen_after(line, height=15)
    assert screen.startswith(f"> {line}")
    assert "Esc for the table" in screen


def test_a_request_in_the_middle_of_a_paste_does_not(ambush):
    screen = screen_after("status party\ndamage wren 1")
    assert screen.startswith("The Lantern Company")
    assert "Wren takes 1 damage" in screen


def test_a_party_too_large_for_the_screen_says_what_shows_the_rest(example):
    example(*(f"add Hero{letter} --hp 9" for letter in "abcdefghij"))
    screen = screen_after("damage wren 1", height=10)
    assert "`status` shows 8 more lines." in screen


@pytest.mark.parametrize("width", [20, 33, 80])
@pytest.mark.parametrize("height", [1, 2, 3, 5, 9, 14])
def test_the_panes_fill_any_screen_and_no_more(ambush, width, height):
    paste = "c goblin-2 prone\ndamage party foes 4\ndamage g 1"
    lines = screen_after(paste, width=width, height=height).split("\n")
    assert len(lines) == height
    assert max(map(len, lines)) <= width


@pytest.mark.parametrize("width", [24, 40, 61, 80, 120])
def test_rows_drawn_one_by_one_look_as_if_drawn_together(ambush, monkeypatch, width):
    ambush("c marcus prone", "c marcus slowly-turning-to-stone --turns 3", "c goblin-3 dazed")
    ambush("damage goblin-2 4")
    one_by_one = screen_after(width=width, height=13)

    monkeypatch.setattr(OffScreen, "rows", Screen.rows)
    together = screen_after(width=width, height=13)

    assert one_by_one == together
