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
from hpcli.history.stories import latest_for_players
from hpcli.story.players import for_players
from hpcli.web.page import static_page


def page_of(hp):
    party = for_players(partyfile.load(hp.file).party)
    return static_page(party, latest_for_players(hp.file))


def words_in(hp, tag, attribute):
    """Return the text of the first element that has this tag, and this among its attributes.

    The meanings that need a tap are left out.
    """
    element = re.search(rf"(?s)<{tag} [^>]*{attribute}[^>]*>(.*?)</{tag}>", page_of(hp))
    text = re.sub(r"(?s)</summary>.*?</details>|<[^>]*>", "", element[1])
    return " ".join(html.unescape(text).split())


def card(hp, key):
    return words_in(hp, "article", f'data-key="{key}"')


def turns(hp):
    return words_in(hp, "section", 'class="turns"').replace(". Up now", " Up")


def order_of_play(hp):
    return words_in(hp, "section", 'class="order')


def meaning(hp, key, term):
    pattern = rf'(?s)data-key="{key}" data-wait.*?class="term">{term}.*?<p>(.*?)</p>'
    return html.unescape(re.sub(r"<[^>]*>", "", re.search(pattern, page_of(hp))[1]))


def list_items(hp, name):
    items = re.search(rf'(?s)class="{name}.*?</[ou]l>', page_of(hp))[0]
    return [html.unescape(item) for item in re.findall("<li>(.*?)</li>", items)]


def waits(hp):
    return dict(re.findall(r'data-key="(\w+)" data-wait="(.*?)"', page_of(hp)))


@pytest.fixture
def fight(example):
    example("foe add Troll --hp 4321", "fight start wren=20 troll=15 avery=10 marcus=5")
    return example


def test_a_card_has_the_pools_and_what_is_left_today(example):
    example("d wren 1", "meal wren")

    assert card(example, "wren") == (
        "Wren Well Hit Points 8/8 Life Points 10/10 Spell Points 4/6"
        " Left today: Drink Speak or slap Be inspired"
    )


def test_a_card_has_conditions_with_their_meanings_and_counters(hp):
    hp.party("system = 'mythcraft'", ana="max_hp = 9, shield = 2, counters.rage = 3")
    hp("c ana slowed --turns 2", "spend ana rage")

    text = card(hp, "ana")

    assert "Slowed (2 rounds)" in text
    assert meaning(hp, "ana", "Slowed") == "Moves at half speed."
    assert "Shield 2" in text
    assert "Rage 2/3" in text
    assert "Left today" not in text


def test_the_dying_have_death_points_and_rounds_to_live(example):
    example("d marcus 5", "endturn")

    text = card(example, "marcus")

    assert text.startswith("Marcus Dying 7 rounds to live")
    assert text.endswith("Hit Points 0/16 Life Points 8/10 Death Points 1/8")


def test_the_dead_have_no_numbers(example):
    example("kill marcus")

    assert card(example, "marcus") == "Marcus Dead"


def test_a_bar_is_empty_only_at_zero(hp):
    hp.party(ana="hp = 1, max_hp = 500, lp = -2, max_lp = 10")

    assert re.findall(r'<rect width="(.*?)"', page_of(hp)) == ["1%", "0%", "0%"]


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


def test_a_hidden_foes_turn_leaves_no_gap(fight):
    fight("set troll hidden=true", "n")

    assert turns(fight) == "Round 1 Up Avery Next Marcus"


def test_those_who_share_a_turn_share_a_row(example):
    example("foe add Goblin --hp 9 --count 5", "fight start --sides party=3 foes=9", "kill g2")

    assert turns(example) == "Round 1 Up The foes Next The party"
    assert order_of_play(example) == (
        "Order of play Up Goblin 1-5 4 well 1 dead Next Marcus Bloodied Avery Bloodied Wren Well"
    )


def test_foes_are_listed_outside_a_fight(example):
    example("foe add Wolf --hp 9 --count 3")

    assert order_of_play(example) == "Foes Wolf 1-3 3 well"


def test_supplies_and_timers_are_shown(example):
    example("supply rations=4", "timer ward 90m")

    text = words_in(example, "div", 'class="below"')

    assert text.startswith("Supplies Rations 4 Time left Ward 1 h 30 min")


def test_the_last_eight_things_are_shown_latest_first(example):
    for number in range(12):
        example(f"note Omen{number}")

    omens = re.findall(r"Omen(\d+)", page_of(example))

    assert omens == [str(number) for number in range(11, 3, -1)]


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


def test_each_player_is_told_when_their_turn_comes(fight):
    assert waits(fight) == {
        "wren": "You are up",
        "avery": "2 turns until yours",
        "marcus": "3 turns until yours",
    }

    fight("kill troll", "n")

    assert waits(fight) == {
        "avery": "You are up",
        "marcus": "You are next",
        "wren": "2 turns until yours",
    }


def test_a_wait_counts_no_turn_that_will_not_come(example):
    example("foe add Rat --hp 2 --count 5 --group", "foe add Lurker --hp 9 --hidden", "kill avery")
    example("fight start rats=9 lurker=8 marcus=7 wren=6 --surprised marcus --reroll")

    assert waits(example) == {
        "wren": "You are next",
        "marcus": "Your turn comes next round",
        "avery": "",
    }


@pytest.mark.parametrize("group", ["--group", ""])
def test_ten_goblins_take_one_row_with_their_states_counted(example, group):
    example(f"foe add Goblin --hp 9 --count 10 {group}", "fight start goblins=30")

    example("kill g1,5,9", "d g2,7 5", "c g3,4 prone")

    assert "Goblin 1-10 5 well 2 bloodied 3 dead Prone (Goblin 3, 4)" in order_of_play(example)


@pytest.mark.parametrize(
    ("system", "term", "explained"),
    [
        ("combined", "Hit Points", "at 0 you are dying"),
        ("goblin-punch", "Hit Points", "at 0 it goes on to your Life Points"),
        ("goblin-punch", "Life Points", "At 0 you are dying. At -10 you die."),
        ("combined", "Spell Points", "You spend them on spells"),
        ("combined", "Meal", "heals all your Hit Points. It takes 1 h, outside a fight."),
        ("combined", "Drink", "The drink heals 1d6."),
        ("combined", "Be inspired", "A friend's speech or slap can heal you."),
        ("combined", "Prone", "You are on the ground"),
        ("goblin-punch", "Prone", "You are on the ground"),
        ("mythcraft", "Prone", "Each TD, or Tactical Disadvantage, is -1 to an attack. Each TA,"),
        ("mythcraft", "Poisoned", "Poison is at work in you."),
        ("combined", "Hexed", "Ask the game master"),
    ],
)
def test_a_meaning_follows_the_rules_in_force(example, system, term, explained):
    example(f"rules system={system}", "c wren prone", "c wren poisoned", "c wren hexed")

    assert explained in meaning(example, "wren", term)


def test_a_condition_says_what_its_number_is_of(example):
    example("c wren cursed --damage 1 --every day")

    assert "Cursed (1 damage a day)" in card(example, "wren")


def test_a_daily_use_is_not_offered_without_its_supply(example):
    example("supply whiskey=0")

    assert "Left today: Meal Speak or slap" in card(example, "wren")


DRINK = "Avery or Wren can pour you a drink (1d6)."
SLAP = "Avery or Wren can slap you awake (1d6). It is quicker with two."
MAGIC = "Healing magic can get you up, if anybody has some."


@pytest.mark.parametrize(
    ("commands", "lifelines"),
    [
        ([], [DRINK, SLAP, MAGIC]),
        (["supply whiskey=0 potions=2"], [SLAP, "One of the party's potions can get you up."]),
        (["set marcus used_today=inspired"], [DRINK, MAGIC]),
        (["set marcus death_points=7", "turn marcus"], [DRINK, "Two friends together", MAGIC]),
        (["slap marcus"], [DRINK, "Avery can join in the slap", MAGIC]),
        (["c avery paralyzed"], ["Wren can pour", "Wren can slap", MAGIC]),
        (["add Cai --hp 5", "add Di --hp 5"], ["Any friend on their feet can pour", "Any", MAGIC]),
        (["c marcus rot --no-healing", "supply potions=0"], ["Nothing that the party has"]),
        (["rules system=mythcraft"], [MAGIC]),
        (
            ["rules system=mythcraft", "fight end"],
            ["Catching your breath (5 min)", "A short", "A n"],
        ),
        (["fight end"], [DRINK, SLAP, "Avery or Wren can rouse you with a speech (2d8)."]),
        (["rules recoveries.salve.heals=2"], [DRINK, "The salve can get you up (2).", SLAP]),
    ],
)
def test_the_dying_are_told_only_what_can_save_them_now(fight, commands, lifelines):
    fight("d marcus 5", *commands)

    shown = list_items(fight, "lifelines")

    assert len(shown) == len(lifelines)
    assert all(map(str.startswith, shown, lifelines)), shown
    assert "Meal" not in card(fight, "marcus")


def test_the_news_keeps_the_blow_that_felled_somebody(fight):
    fight("d avery 7", *["n"] * 12, *["d troll 1"] * 9)

    news = list_items(fight, "news")

    assert news == [*["Troll is struck."] * 8, "Avery takes 7 damage. Avery is dying."]


def test_the_news_leaves_out_the_turns(fight):
    fight("d avery 7", *["n"] * 12)

    assert list_items(fight, "news")[:2] == [
        "Avery takes 7 damage. Avery is dying.",
        "A fight begins.",
    ]


def test_an_areas_hits_are_one_line(example):
    example("foe add Goblin --hp 9 --count 5", "d goblins 9 fire")

    assert list_items(example, "news")[0] == "Goblin 1-5 are struck. Goblin 1-5 die."


def test_a_party_that_is_surprised_by_the_hidden_is_not_told_that_it_is_up(example):
    example("foe add Lurker --hp 9 --hidden", "fight start wren=30 --surprised party")

    assert turns(example) == "Round 1 Up Somebody unseen Next Wren"
    assert waits(example)["wren"] == "You are next"


def test_the_dying_have_the_first_cards(example):
    example("d wren 9")

    assert list(waits(example)) == ["wren", "marcus", "avery"]
