"""What a hurried game master types."""

import random
from pathlib import Path

import pytest
from conftest import offers, seeds

from hpcli.model.words import slug

CAST = {
    "ana": "Ana",
    "guard": "Guard",
    "guard-2": "Guard 2",
    "s1": "Søren",
    "l1": "Łucja",
    "old-tom": "Old Tom",
}
FOES = [
    "Goblin",
    "Goblin Boss",
    *(f"Orc {n}" for n in (1, 2, 3, 4, 12)),
    "Orc Archer 1",
    "Orc Archer 2",
    "Ooze 1",
]


@pytest.fixture
def table(hp):
    sheet = "max_hp = 900, max_sp = 9, counters = { legendary = 3 }"
    foes = {slug(name): f"name = '{name}', {sheet}" for name in FOES}
    return hp.party(foes=foes, **{key: f"name = '{name}', {sheet}" for key, name in CAST.items()})


@pytest.mark.parametrize(
    ("words", "struck"),
    [
        *((words, "orc-3") for words in ("o3", "orc3", "orc 3", "or 3", "Orc#3")),
        ("orc1", "orc-1"),
        ("o12", "orc-12"),
        ("orc2-4", "orc-2 orc-3 orc-4"),
        ("o1,3", "orc-1 orc-3"),
        ("orc-2,3,4", "orc-2 orc-3 orc-4"),
        ("ana,o1,3,boss", "ana orc-1 orc-3 goblin-boss"),
        *((words, "orc-archer-1 orc-archer-2") for words in ("archers", "orc archers", "a1-2")),
        *((words, "orc-archer-2") for words in ("archer 2", "orc archer 2", "oa2")),
        ("guards", "guard guard-2"),
        ("guard 2", "guard-2"),
        *((words, "goblin-boss") for words in ("Goblin Boss", "goblin boss", "gob boss")),
        ("goblin,boss", "goblin goblin-boss"),
        ("goblin, ana", "goblin ana"),
        ("ana old tom orc 4", "ana old-tom orc-4"),
        ("soren lucja", "s1 l1"),
        ("orcs --except o12 --except orc1,2", "orc-3 orc-4"),
    ],
)
def test_names(table, words, struck):
    events = table.json(f"d {words} 1")["events"]
    assert [event["who"] for event in events] == struck.split()


def test_words_that_are_each_a_key_name_two(hp):
    hp.party(foes={"goblin": "max_hp = 9", "boss": "max_hp = 9", "goblin-boss": "max_hp = 9"})
    hp("d goblin boss 1")
    assert [hp.sheet(key, "hp") for key in ("goblin", "boss", "goblin-boss")] == [8, 8, 9]


def test_a_number_is_not_the_start_of_a_longer_one(table):
    table("remove orc-1")
    refusal = table.fails("d orc-1 5", 2)
    assert "Nobody is called 'orc-1'" in refusal


def test_a_dot_is_whoever_is_up(table):
    refusal = table.fails("d . 1", 2)
    assert "there is no fight" in refusal

    output = table("fight start ana=99")
    assert "Ana is up" in output

    told = table.told("d . 1")
    assert told == "Ana takes 1 damage."


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("d guard 2 7", "damage guard-2 7"),
        ("d guard 2 fire", "damage guard 2 --type fire"),
        ("d guard 2 7 fire", "damage guard-2 7 --type fire"),
        ("DMG ana 2d6 + 3", "damage ana 2d6+3"),
        ("hit ana 2d6 -1 fir", "damage ana 2d6-1 --type fire"),
        ("d ana 2d6 x 2", "damage ana 2d6*2"),
        ("d ana 7 '(2d6)' cold damage", "damage ana 2d6 --type cold"),
        ("d ana '8d6 fire'", "damage ana 8d6 --type fire"),
        ("d ana 2d6[fire]", "damage ana 2d6 --type fire"),
        ("d ana 7fire", "damage ana 7 -t fire -t FIRE"),
        ("d ana '1d8[sharp] + 1d6[fire]'", "d ana 1d8 sharp plus 1d6 fire"),
        ("d ana 3 sharp, 2 fire", "d ana 3 sharp 2 --type fire"),
        ("h orc 2 1d4 + 1 hp", "heal orc-2 1d4+1"),
        ("c orc 2 prone", "condition add orc-2 prone"),
        ("spend boss legendary 2", "spend goblin-boss 2 --counter legendary"),
        ("spend goblin boss 2 leg", "spend goblin-boss 2 --counter legendary"),
        ("spend orc 2 legendary", "spend orc-2 1 --counter legendary"),
        ("spend ana 2 sp", "spend ana 2"),
        ("set orc 2 ana hp=5", "set orc-2,ana hp=5"),
        ("add Young Tom --hp 3", "add 'Young Tom' --hp 3"),
        ("rm old tom", "remove old-tom"),
        ("rest --except ana", "rest guards s1 l1 old-tom"),
    ],
)
def test_a_line_means_what_its_long_form_does(table, line, meant):
    short_answer = table.json(f"{line} -n")
    long_answer = table.json(f"{meant} -n")
    assert short_answer == long_answer


@pytest.mark.parametrize(
    ("line", "readings"),
    [
        ("d o2 5", ["d orc-2 5", "d orc-archer-2 5"]),
        ("d gua 5", ["d guard 5", "d guard-2 5"]),
        ("d goblin bo 5", ["d goblin-boss 5", "d goblin,bo 5"]),
        ("d guard 2 +3", ["d guard-2 +3", "d guard '2 +3'"]),
        ("d ana 7 --type sharp -t fire", ["d ana 7 --type sharp", "d ana 7 -t fire"]),
        ("d ana 12 sharp + 5", ["d ana 12+5 sharp", "d ana 12 sharp + 5 untyped"]),
        ("d ana 5 co", ["d ana 5 cold", "d ana 5 corrosive"]),
        ("d ana 5 fier", ["d ana 5 fire", "d ana 5 --type fier"]),
        ("d anna,guard 7", ["d ana,guard 7"]),
        ("d all 7", ["d party 7", "d foes 7", "d party,foes 7"]),
        ("d ana 7 --hlaf", ["d ana 7 --half"]),
        (
            "spend guard 2 legendary",
            ["spend guard 2 --counter legendary", "spend guard-2 1 --counter legendary"],
        ),
        ("set ana max_hpp=3", ["set ana max_hp=3"]),
        ("d ana -5", ["damage ana 5", "heal ana 5"]),
        ("d ana 7 crit", ["damage ana 7", "damage ana 14"]),
        ("d ana 7 --crit", ["d ana 7", "d ana 14"]),
    ],
)
def test_a_line_that_is_refused_offers_lines_that_work(table, line, readings):
    refusal = table.fails(line, 2)
    assert offers(refusal) == readings

    table(*(f"{reading} -n" for reading in readings))


def test_the_last_of_a_common_option_wins(table):
    table("-f nowhere.toml d ana 1 -f elsewhere.toml -f party.toml")
    assert table.sheet("ana", "hp") == 899


def test_a_script_reads_lines_alike_and_corrects_its_own(table):
    Path("script").write_text("d o3 7 fire\nc goblin boss prone\nn")
    table("run script")
    assert table.sheet("orc-3", "hp") == 893
    assert table.sheet("goblin-boss", "conditions") == ["prone"]

    Path("script").write_text("d o3 7 fier")
    refusal = table.fails("run script", 2)
    assert "d o3 7 fire" in offers(refusal)


SPELLINGS = {
    "orc-3": ["o3", "orc 3", "orc3", "'Orc 3'"],
    "orc-2 orc-3 orc-4": ["o2-4", "orc-2,3,4", "orc 2-4", "o2,3-4"],
    "orc-archer-1 orc-archer-2": ["archers", "orc archers", "archer 1-2"],
    "goblin-boss": ["Goblin Boss", "boss"],
    "old-tom": ["old tom", "tom"],
    "s1": ["soren", "Søren"],
}


@seeds
def test_the_long_form_and_each_short_form_give_the_same_party(table, seed):
    chaos = random.Random(seed)
    for _ in range(12):
        who = chaos.sample(list(SPELLINGS), chaos.randint(1, 3))
        dice, bonus = f"{chaos.randint(1, 3)}d{chaos.choice([4, 6])}", chaos.randint(1, 9)
        type = chaos.choice(["fire", "slashing", "radiant"])
        amounts = [
            f"{dice}+{bonus}",
            f"{dice} + {bonus}",
            f"{dice} +{bonus}",
            f"'9 ({dice} + {bonus})'",
        ]
        amount = chaos.choice(amounts)
        names = " ".join(chaos.choice(SPELLINGS[keys]) for keys in who)
        typed = chaos.choice(
            [f" {type}", f" {type[:3]}", f" -t {type}", f"[{type}]", f" {type} damage"]
        )
        long, short = chaos.choice(
            [
                (
                    f"damage WHO {amounts[0]} --type {type}",
                    f"{chaos.choice(['d', 'dmg', 'hit'])} {names} {amount}{typed}",
                ),
                (f"heal WHO {amounts[0]}", f"h {names} {amount}"),
                ("condition add WHO prone", f"c {names} prone"),
                ("endturn WHO", f"{chaos.choice(['n', 'next'])} {names}"),
            ]
        )
        short_party = table.json(f"{short} -n")["party"]
        long_party = table.json(long.replace("WHO", " ".join(who)))["party"]
        assert short_party == long_party, short


def test_a_foe_without_a_number_is_not_the_first_copy(example):
    example("foe add Goblin Boss --hp 50")
    for line in ("d goblin-1 7", "d g1 7", "remove goblins", "d boss 1 2"):
        example.fails(line, 2)
    example("foe add Goblin --hp 9 --count 3")
    told = example.told("d g1 7")
    assert told.startswith("Goblin 1 takes 7")


@pytest.mark.parametrize(
    "line", ["h marcus - 5", "d marcus - 5", "d goblin 2 - 1", "d goblin 2 / 2", "d goblin 2+ 3"]
)
def test_a_sign_does_not_vanish_into_a_name(example, line):
    example("foe add Goblin --hp 9 --count 3")
    refusal = example.fails(line, 2)
    assert "Error" in refusal


def test_an_unlike_option_is_not_offered(example):
    refusal = example.fails("add Bran --hp 9 --arms 16", 2)
    assert "--awr 16" not in refusal

    refusal = example.fails("set marcus xp=1,000", 2)
    assert "xp=1000" in refusal


def test_naming_the_speaker_as_a_listener_points_to_by(example):
    refusal = example.fails("speech wren", 1)
    assert "--by wren" in refusal


@pytest.mark.parametrize("blow", ["7 fire", "2d6[fire]", "3 cold + 4 fire"])
def test_a_type_option_that_contradicts_a_written_type_is_refused(table, blow):
    refusal = table.fails(f"d ana {blow} --type cold", 2)
    assert "has a type, and --type gives another" in refusal


def test_a_type_option_may_repeat_a_written_type(table):
    told = table.told("d ana 7 fire --type FIRE")
    assert told == "Ana takes 7 fire damage."
