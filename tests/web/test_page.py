"""What the page says, as one static file."""

import html
import random
import re
import subprocess
import sys
import zipfile

import pytest
from chaos import random_command, random_party
from conftest import ROOT, seeds

from hpcli.files import partyfile
from hpcli.history.stories import recent_for_players
from hpcli.story.players import for_players
from hpcli.web.page import RECENT_COUNT, static_page


def page_of(hp):
    party = for_players(partyfile.load(hp.file).party)
    return static_page(party, recent_for_players(hp.file, RECENT_COUNT))


def words_in(hp, tag, attribute):
    """Return the text of the first element that has this tag, and this among its attributes."""
    element = re.search(rf"(?s)<{tag} [^>]*{attribute}[^>]*>(.*?)</{tag}>", page_of(hp))
    text = re.sub(r"<[^>]*>", "", element[1])
    return " ".join(html.unescape(text).split())


def card(hp, key):
    return words_in(hp, "article", f'data-key="{key}"')


def turns(hp):
    return words_in(hp, "section", 'class="turns"').replace("Up nowYour turn", "Up")


def order_of_play(hp):
    return words_in(hp, "section", 'class="order')


@pytest.fixture
def fight(example):
    example("foe add Troll --hp 4321", "fight start wren=20 troll=15 avery=10 marcus=5")
    return example


def test_a_card_has_the_pools_and_what_is_left_today(example):
    example("d wren 1", "meal wren")

    assert card(example, "wren") == (
        "Wren Well HP 8/8 LP 10/10 SP 4/6 Left today: Drink, Speak or slap, Be inspired"
    )


def test_a_card_has_conditions_with_their_meanings_and_counters(hp):
    hp.party("system = 'mythcraft'", ana="max_hp = 9, shield = 2, counters.rage = 3")
    hp("c ana slowed --turns 2", "spend ana rage")

    text = card(hp, "ana")

    assert "Slowed (2 rounds) Moves at half speed." in text
    assert "Shield 2" in text
    assert "Rage 2/3" in text
    assert "Left today" not in text


def test_the_dying_have_death_points_and_rounds_to_live(example):
    example("d marcus 5", "endturn")

    text = card(example, "marcus")

    assert text.startswith("Marcus Dying HP 0/16 LP 8/10")
    assert "7 rounds to live Death Points 1/8" in text


def test_the_dead_have_no_numbers(example):
    example("kill marcus")

    assert card(example, "marcus") == "Marcus Dead"


def test_a_bar_is_empty_only_at_zero(hp):
    hp.party(ana="hp = 1, max_hp = 500, lp = -2, max_lp = 10")

    assert re.findall(r'<rect width="(.*?)"', page_of(hp)) == ["1%", "0%"]


def test_a_fight_is_in_order_of_play_and_foes_have_only_a_state(fight):
    fight("c troll prone")

    assert turns(fight) == "Round 1 Up Wren Next Troll"
    assert order_of_play(fight) == (
        "Order of play Up Wren Well Next Troll Well Prone Avery Bloodied Marcus Bloodied"
    )
    assert "4321" not in page_of(fight)


def test_the_dead_are_never_next(fight):
    fight("kill troll")

    assert turns(fight) == "Round 1 Up Wren Next Avery"


def test_after_the_last_comes_the_first(fight):
    fight("n", "n", "n")

    assert turns(fight) == "Round 1 Up Marcus Next Wren"


def test_nobody_is_next_before_a_new_roll_for_initiative(fight):
    fight("n", "n", "n")
    fight.edit("[fight]", "[fight]\nreroll = true")

    assert turns(fight) == "Round 1 Up Marcus"


def test_nobody_is_up_or_next_while_a_hidden_foe_acts(fight):
    fight("set troll hidden=true", "n")

    assert turns(fight) == "Round 1"


def test_copies_that_share_a_turn_and_a_state_share_a_row(example):
    example("foe add Goblin --hp 9 --count 5", "fight start --sides party=3 foes=9", "kill g2")

    assert turns(example) == "Round 1 Up The foes Next The party"
    assert "Up Goblin 1, 3-5 Well Goblin 2 Dead" in order_of_play(example)


def test_foes_are_listed_outside_a_fight(example):
    example("foe add Wolf --hp 9 --count 3")

    assert order_of_play(example) == "Foes Wolf 1-3 Well"


def test_supplies_and_timers_are_shown(example):
    example("supply rations=4", "timer ward 90m")

    text = words_in(example, "div", 'class="below"')

    assert text.startswith("Supplies Rations 4 Time left Ward 1 h 30 min")


def test_the_last_ten_things_are_shown_latest_first(example):
    for number in range(12):
        example(f"note Omen{number}")

    omens = re.findall(r"Omen(\d+)", page_of(example))

    assert omens == [str(number) for number in range(11, 1, -1)]


def test_an_empty_party_says_so(hp):
    hp.party()

    assert "Nobody is in the party yet." in page_of(hp)


def test_markup_and_control_characters_stay_text(hp):
    hp.write(r"""
        format = 3
        name = "</title><b>"
        supplies."a<i>" = 1
        [characters.'a" onclick="x']
        name = "<u>\u202e\u001b"
        max_hp = 9
        conditions = [{ name = "odd", means = "<s>one\ntwo" }]
    """)

    page = page_of(hp)

    assert "&lt;/title&gt;&lt;b&gt;" in page
    assert "&lt;i&gt;" in page
    assert r"&lt;u&gt;\u202e\x1b" in page
    assert r"&lt;s&gt;one\ntwo" in page
    assert '" onclick' not in page


def test_parties_that_differ_only_in_secrets_give_the_same_page(hp):
    hp.party(ana="max_hp = 9", foes={"orc": "hp = 30, max_hp = 30"})
    plain = page_of(hp)
    hp.party(
        ana="max_hp = 9, notes = 'a changeling'",
        foes={"orc": "hp = 70, max_hp = 80", "lurker": "max_hp = 5, hidden = true"},
    )

    assert page_of(hp) == plain


@seeds
def test_the_page_can_be_drawn_after_any_play(hp, seed):
    chaos = random.Random(seed)
    random_party(hp, chaos)
    hp("foe add Lurker --hp 9 --hidden", "fight start")

    for _ in range(20):
        hp.attempt(random_command(chaos))
        page = page_of(hp)

        assert "Lurker" not in page


def test_the_static_page_has_its_own_policy_and_follows_no_server(example):
    page = html.unescape(page_of(example))

    assert """"Content-Security-Policy" content="default-src 'none';""" in page
    assert "<body>" in page
    assert re.findall(r'(?:src|href)="(?!data:)', page) == []


def test_a_built_wheel_has_the_pages_files(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)

    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    needed = {f"hpcli/web/files/{path.name}" for path in (ROOT / "hpcli/web/files").iterdir()}
    assert needed <= packed


def test_status_prints_the_page_as_one_file(example):
    example("note We go down", "note --secret A trap")

    page = example("status --players --html")

    assert page.lower().startswith("<!doctype html>")
    assert "We go down" in page
    assert "A trap" not in page
    assert "--players --html" in example.fails("status --html", 2)


def test_the_order_of_play_has_only_the_dead_of_this_fight(example):
    example("foe add Rat --hp 1", "kill rat", "foe add Bat --hp 1", "foe add Orc --hp 5")

    example("fight start", "kill bat")

    assert "Rat" not in order_of_play(example)
    assert "Bat Dead" in order_of_play(example)
