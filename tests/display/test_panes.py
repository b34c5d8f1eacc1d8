"""The table and the story where rows are short."""

import re

import pytest

from hpcli.cli.actions import Options
from hpcli.display.panes import Answer, OffScreen, Panes
from hpcli.display.report import Report, draw
from hpcli.display.terminal import Screen
from hpcli.files import partyfile
from hpcli.shell.session import Session
from hpcli.story.players import for_players


def screen_after(*typed, width=80, height=22):
    """Return the panes' text once each line or paste has been played."""
    session = Session(Options(), "utf-8")
    session.panes.resize(width, height)
    for text in typed:
        session.play(text)
    return text_of(session.panes)


def text_of(panes):
    return "\n".join("".join(segment.text for segment in line) for line in panes.lines())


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


def test_a_shared_row_lists_the_copies_by_their_conditions(ambush):
    ambush("c goblin-2 goblin-5 prone")
    screen = screen_after("c goblin-3 dazed --turns 2", height=15)
    assert "1:9 4:9 6:9 · 3:9* Dazed (2 rounds) · 2:9 5:9 Prone\n" in screen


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


def test_copies_with_different_initiatives_share_a_row_that_shows_none(ambush):
    ambush("initiative goblin-1 goblin-2 goblin-3 20")
    screen = screen_after(height=14)
    assert re.search(r"(?m)^ +Goblin +1:9 2:9 3:9 4:9 5:9 6:9$", screen)


def test_those_furthest_from_their_turn_are_left_out_first(ambush):
    ambush("foe add Ogre --hp 30", "foe add Troll --hp 40", "initiative ogre 0")
    ambush("initiative troll 5")

    screen = screen_after(height=11)

    assert re.search(r"(?s)Marcus .*Avery .*Wren .*Troll ", screen)
    assert "`status` shows 7 more: Goblin 1-6 and Ogre\n" in screen


def test_whoever_is_up_the_dying_and_the_changed_are_left_out_last(ambush):
    ambush("damage wren 9", "initiative goblin-2 5", "turn goblin-2")

    screen = screen_after("c marcus prone", height=10)

    assert re.search(r"▶  5 Goblin 2 ", screen)
    assert re.search(r"Wren .* DYING", screen)
    assert re.search(r"Marcus .* Prone\*", screen)
    assert "`status` shows 6 more: Avery and Goblin 1, 3-6\n" in screen


def test_a_horde_is_counted_and_its_changed_part_stays(ambush):
    ambush("foe add Rat --hp 2 --count 200")

    screen = screen_after("damage rat-150 1", height=16)

    shown = len(re.findall(r"\d:\d", screen))
    assert re.search(r"Marcus .* 3/16", screen)
    assert "150:1*" in screen
    assert f"`status` shows {206 - shown} more: " in screen


def test_the_players_shared_row_has_no_numbers(ambush):
    ambush("damage goblin-2 5")
    party = for_players(partyfile.load(ambush.file).party)
    screen = Screen()

    draw(screen, Report(party=party, players=True), 8, sentence_lines=0)

    last_line = "".join(segment.text for segment in screen.lines[-1])
    assert "1:well 2:bloodied 3:well" in last_line


def test_in_a_fight_supplies_and_daily_uses_go_before_any_row(ambush):
    ambush("set avery used_today=drink", "supply whiskey=3", "timer torch 1h")

    whole = screen_after(height=20)
    shorter = screen_after(height=19)

    assert "Supplies: whiskey 3" in whole
    assert "Used today" in whole
    assert "Supplies" not in shorter
    assert "Used today" not in shorter
    assert "Time left: torch 1 h" in shorter
    assert len(re.findall(r"Goblin \d .* 9/9", shorter)) == 6


def test_the_daily_uses_stay_while_somebody_is_dying(ambush):
    screen = screen_after("drink avery", "damage marcus 4", height=15)
    assert "Used today" in screen


def test_outside_a_fight_supplies_and_daily_uses_stay(ambush):
    screen = screen_after("drink avery", "supply rope=2", "fight end", height=15)
    assert "Supplies: rope 2" in screen
    assert "Used today" in screen


def test_a_long_answer_keeps_its_end_and_says_how_to_see_the_rest(ambush):
    paste = ["n", *["damage goblin-1 1"] * 8, "damage marcus 4"]

    screen = screen_after("\n".join(paste), height=15)

    assert "Marcus is dying" in screen
    assert "Avery is up" not in screen
    assert "PgUp has the rest" in screen


def panes_after(answer_to, height):
    """Return the text of panes that have no table, once a function has filled in an answer."""
    panes = Panes()
    panes.resize(80, height)
    answer = Answer(panes.screen())
    answer_to(answer)
    panes.tell(answer)
    return text_of(panes)


def test_a_warning_at_the_start_of_a_long_answer_is_not_cut():
    def answer_to(answer):
        answer.warn("Warning: mind the gap.")
        answer.say("word " * 300)

    screen = panes_after(answer_to, height=5)

    assert "Warning: mind the gap." in screen
    assert "PgUp has the rest" in screen


def test_an_error_outlasts_warnings_and_the_rule_tells_of_those_that_are_cut():
    def answer_to(answer):
        answer.warn("Warning: mind the gap.\n" * 40)
        answer.refuse("Wren is not dead.")

    screen = panes_after(answer_to, height=5)

    assert "Wren is not dead." in screen
    assert "PgUp has the rest, with more warnings" in screen


def test_sentences_share_lines_before_any_is_left_out(ambush):
    screen = screen_after("damage party 1\ndamage wren 1\ndamage avery 1\nn", height=15)
    assert "Wren takes 1 damage.  > damage avery 1  Avery takes 1 damage." in screen
    assert "PgUp" not in screen


def test_a_refused_line_of_a_paste_is_named(ambush):
    paste = [*["damage goblin-1 1"] * 8, "revive wren"]
    screen = screen_after("\n".join(paste), height=15)
    assert "> revive wren" in screen
    assert "Wren is not dead" in screen


def test_a_long_note_is_cut_and_leaves_the_table(ambush):
    screen = screen_after("note " + "word " * 300)
    assert screen.startswith("The Lantern Company")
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
    assert "`status` shows 10 more: Heroa, " in screen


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
