"""Spoken lines that are not played, and what is said of them."""

import pytest
from conftest import offers
from spoken_parties import make_camp, make_fight

from hpcli.reader.parts import MOST_WORDS


@pytest.mark.parametrize(
    ("line", "readings"),
    [
        ("marcus 5", ["damage marcus 5", "heal marcus 5"]),
        ("marcus posoned", ["condition add marcus poisoned", "condition add marcus posoned"]),
        ("marcsu -5", ["damage marcus 5"]),
        ("marcus soaked", ["condition add marcus soaked"]),
        ("kil o1", ["kill o1"]),
        ("200 gp", ["supply gold+=200", "supply gold-=200", "supply gold=200"]),
        ("everyone takes 3", ["damage party 3", "damage foes 3", "damage party foes 3"]),
        ("crit chief for 16", ["damage orc-chief 16", "damage orc-chief 32"]),
        ("marcus is right", ["condition add marcus right"]),
        ("chief -5-4", ["damage orc-chief 5+4", "damage orc-chief 5-4"]),
        ("avery level up 4", ["levelup avery 4", "set avery level=4"]),
        ("o1 prone 5 dmg", [r"damage orc-1 5 \; condition add orc-1 prone"]),
        (
            "o1 poisoned 4 dmg",
            [
                r"damage orc-1 4 \; condition add orc-1 poisoned",
                "condition add orc-1 poisoned --damage 4",
            ],
        ),
        (
            "o1 burning, 4 dmg",
            [
                r"condition add orc-1 burning \; damage orc-1 4",
                "condition add orc-1 burning --damage 4",
            ],
        ),
        ("party takes 2, wren savs", ["damage party 2 --saved wren"]),
        ("o1 -4; wren 5", [r"damage orc-1 4 \; damage wren 5", r"damage orc-1 4 \; heal wren 5"]),
    ],
)
def test_a_line_in_doubt_is_offered_and_each_offer_works(hp, line, readings):
    fight = make_fight(hp)

    refusal = fight.fails(line, 2)

    assert offers(refusal) == readings
    for reading in readings:
        result = fight.attempt(f"-n {reading}")
        assert result.code in (0, 1), result.err  # no resting in a fight


@pytest.mark.parametrize(
    "line",
    [
        "marcus hits for 6",  # it is not Marcus who is hurt
        "marcus deals 6",
        "buy 2 potions 100gp",
        "buy potion 50",
        "marcus takes 8 minus 2",
        "troll takes 10 minus 2 armor",
        "o1, o2 take 4, 6",
        "marcus scared of the troll",
        "marcus drinks one potion",
        r"marcus drinks wren\'s potion 5",
        "2 orcs left",
        "i take 3",
        "orcs take 8 fire save for half",
        "marcus hits troll d20+5",
        "gold 50 more",
        "marcus is out",
        "marcus is ready",
        "wren stunned in 2 rounds",
        "we are paid 20 gold",
        "chief pays 50 gold",
        "o1 drains 3 from marcus",
        "rest of the orcs take 2",
        "marcus hits o1 on a 15",
        "marcus attacks o1 with 17",
        "orcs hit marcus for 2 each",
        "marcus is next",
        "marcus is fine",
        "spend wren 1 --counter rage",  # she has none, and it must not cost a Spell Point
        "remove rat-1",  # nor a ration
        "damage marcus all 2d6",
        "potion 1d8",
        "set one group=pack",
        "o1 flees the troll",
        "marcus is given the slip",
        "wren casts sleep",
        "marcus turns 3 skeletons",
        "wren -1; help party",
        "marcus gains a level and 8 max hp",
        "''",
        "endturn ''",
        "the troll chases wren for 60",
        "wren casts cure on hob for 4",
        "marcus pushed away",
        "marcus escapes",
        "marcus travels 2 days",
        "marcus -2 hit",
        "the bounty is 50 gold",
        "hob +4",
        "foes roll 15",
        "3 orcs take damage",
        "marcus loses 5 silver",
        "o1 secretly dazed and prone",
        "cure avery poison, wren blinded",
        "wren bless",
        "marcus str 15",
        "wren cha 14",
        "marcus 18 ac",
        "chief morale 2d6",
        "potions 2d4",
        "marcus hits troll 18",
        "marcus troll 5 damage",
        "orcs chief takes 7",
        "o1 takes 3/4",
        "5 to o1 and o3 prone",
        "kill %1",
        "rm *",
        "foe two wolves hp 11",
        "foe 2 wolves arrive hp 11",
        "foe ogre appears 29hp",
        "foe ogre hiden hp 29",
        "foe ogre sneaking 29hp",
        "hire one Hob 4hp 4lp",
        "timer patrol evry 20m hidden",
        "hal: marcus +5 temp",
        "marcus +1 magic",
        "troll -2 damage",
        "the rest",
        "timer hidden ambush in 20m",
        "heroes march for 3 days",
        "orcs take 6 except o2 half",
        "foe invisible ogre 29hp",
        "who\\'s next",
        "is o1 dead",
        "o1 dead?",
        "next round?",
        "c o1 prone?",
        "marcus hits the trap for 6",
        "wren heals her for 5",
        "marcus is totally prone",
        "marcus 5 hit points",
        "marcus is not not prone",
        "wren delays",  # Marcus is up
        "marcus takes 5 tomorrow",
        "o1 -hidden 5",
        "two orcs hit marcus for 5",
        "marcus hits 2 orcs",
        "does 15 hit marcus",
        "wren hits avery with a potion for 7",
        "marcus hits o1 with a 17 for 9",
        "marcus adds 2",
        "marcus gets +2",
        "troll grabs wren for 7",
        "troll bleeds for 3",
        "troll knocks her unconscious",
        "marcus flanks the troll",
        "troll turns on wren",
        "wren resists the poison",
        "marcus goes after the troll",
        "marcus hits troll for 5 and wren for 7",
    ],
)
def test_a_line_that_would_be_misread_is_refused(hp, line):
    refusal = make_fight(hp).fails(line, 2)
    assert refusal.startswith("Error: ")


def test_an_unknown_word_is_named_beside_the_crib(example):
    refusal = example.fails("marcus takes 5 tomorrow", 2)
    assert "does not know the word 'tomorrow'" in refusal
    assert "crib" in refusal
    assert "`hp help`" in refusal


@pytest.mark.parametrize(
    "line",
    [
        "will anybody die",
        "will marcus",
        "group orcs",
        "rm party.toml",
        "kill party.txt",
        "rm ../wren",
        "kill nux",
        "marcus done",
        "marcus hit for 3",
        "nux dies",
    ],
)
def test_a_suggestion_kills_nobody_and_brings_in_no_other_command(hp, line):
    refusal = make_fight(hp).fails(line, 2)
    assert offers(refusal) == []


def test_outside_a_fight_the_next_turn_has_two_lengths(example):
    assert offers(example.fails("next turn", 2)) == ["endturn", "wait"]


def test_outside_a_fight_a_conditions_turns_have_two_lengths(example):
    refusal = example.fails("wren paralyzed 3 turns", 2)
    assert offers(refusal) == [
        "condition add wren paralyzed --rounds 3",
        "condition add wren paralyzed --for 30m",
    ]


def test_a_line_that_the_rules_refuse_is_not_read_again(example):
    refusal = example.fails("spend wren 9", 1)
    assert offers(refusal) == []


def test_a_spoken_line_that_the_rules_refuse_has_their_exit_code(example):
    refusal = example.fails("wren -9sp", 1)
    assert "SP" in refusal


@pytest.mark.parametrize("line", ["init", "init sides"])
def test_a_scripts_init_never_starts_a_fight(example, line):
    refusal = example.fails(line, 1)
    assert offers(refusal)[0].startswith("fight start")


def test_a_creature_called_by_a_filler_is_never_dropped(hp):
    hp.party(a="max_hp = 9", b="max_hp = 9")
    refusal = hp.fails("damage a 1 --saved b", 2)
    assert "--half" not in refusal


def test_a_commands_own_option_is_not_taken_for_another(example):
    refusal = example.fails("speech --roll 9", 2)
    assert "--roll marcus=9" in refusal


def test_a_command_is_not_offered_as_a_new_name(example):
    refusal = example.fails("wait 1 2", 2)
    assert offers(refusal) == []


def test_the_players_are_offered_nothing(hp):
    refusal = make_fight(hp).fails("status shad 5 --players", 2)
    assert "shade" not in refusal.lower()


def test_a_line_past_the_limit_is_refused_unread(hp):
    refusal = make_camp(hp).fails("marcus " * 500 + "takes 5", 2)
    assert f"The limit is {MOST_WORDS} words" in refusal


def test_a_spelled_out_line_has_no_limit(example):
    told = example.told("damage " + "marcus " * 500 + "1")
    assert told == "Marcus takes 1 damage."


def test_a_broken_party_file_is_blamed_and_not_the_name(example):
    example.edit('name = "Wren"', 'name = "Wren')
    refusal = example.fails("wren takes 2", 3)
    assert "wren" not in refusal
    assert "party.toml" in refusal


def test_dice_need_no_party_file(hp):
    answer = hp.json("2d1")
    assert answer["total"] == 2


def test_a_recovery_that_is_turned_off_is_not_suggested(hp):
    hp.party("system = 'mythcraft'", ada="max_hp = 9")
    refusal = hp.fails("use drnk ada", 2)
    assert "drink" not in refusal


def test_a_name_that_is_a_helping_verb_is_not_taken_unasked(hp):
    hp.party(zoe="max_hp = 9", will="max_hp = 9")
    refusal = hp.fails("zoe will take 3", 2)
    assert "is unclear" in refusal


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("foe vampire spawn 30hp", "use quotes"),
        ("foe time thief 9hp", "use quotes"),
        ("foe the hidden one 9hp", "is unclear"),
        ("avery gives marcus a drink", "`hp drink -h`"),
        ("set marcus hd=3", "Give level=3 or hit_die=d3."),
    ],
)
def test_a_refusal_shows_the_way(example, line, said):
    assert said in example.fails(line, 2)


def test_capitals_keep_a_name_together_even_with_a_verb_in_it(example):
    assert "Vampire Spawn appears" in example("foe Vampire Spawn 30hp")
