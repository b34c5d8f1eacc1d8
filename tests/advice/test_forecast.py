"""`hp odds` for the whole party."""

import shutil
from collections import Counter
from itertools import islice

import pytest
from conftest import ROOT, offers, posix

from hpcli.advice import fighters, forecast
from hpcli.advice.tray import Tray
from hpcli.cli.actions import Options
from hpcli.model.dice import parse_amount
from hpcli.shell.session import Session

QUICK = "odds --fights 20"
ORC = 'max_hp = 9, armor = 12, attacks = ["axe +3 1d8"]'
HERO = 'max_hp = 9, armor = 12, attacks = ["sword +3 1d8"]'


@pytest.fixture
def ambush(example):
    shutil.copy(ROOT / "docs/examples/ambush.toml", example.folder)
    return example


def plans(hp, options=""):
    return hp.json(f"{QUICK} {options}")["forecast"]["plans"]


def add_entry(hp, name, sheet):
    (hp.folder / "bestiary").mkdir(exist_ok=True)
    (hp.folder / f"bestiary/{name}.toml").write_text(f"foes.{name} = {{ {sheet} }}")


def test_the_example_works_out_of_the_box_and_saves_nothing(ambush):
    before = ambush.text

    shown = ambush("odds --against ambush --fights 200")

    assert "against Goblin 1-4, Shaman and Lurker, in 200 fights each" in shown
    assert "As you are, Marcus falls in" in shown
    assert ambush.text == before
    assert not ambush.journal.exists()


def test_a_seed_repeats_an_answer(ambush):
    first, again, other = (plans(ambush, f"--against ambush --seed {seed}") for seed in "aab")

    assert first == again != other


def test_there_is_a_row_for_each_recovery_that_would_change_something(ambush):
    assert list(plans(ambush, "--against ambush")) == [
        "now", "drink", "speech", "meal", "recoup", "rest",
    ]  # fmt: skip
    ambush("rest")
    assert list(plans(ambush, "--against ambush")) == ["now"]


def test_a_row_has_its_price_and_a_short_supply_goes_to_those_hurt_most(ambush):
    ambush("supply rations=9 whiskey=1 potions=0")

    rows = plans(ambush, "--against ambush")

    assert (rows["meal"]["minutes"], rows["meal"]["supplies"]) == (60, {"rations": 2})
    assert rows["drink"]["supplies"] == {"whiskey": 1}
    assert "potion" not in rows
    assert "1 h, 2 rations" in ambush(f"{QUICK} --against ambush")


def test_a_potions_row_has_the_price_of_magic(ambush, monkeypatch):
    monkeypatch.setenv("COLUMNS", "140")

    shown = ambush("supply potions=1", f"{QUICK} --against ambush")

    assert "1 potion, 1 pound and a 5% chance to mutate" in shown


def test_the_rows_follow_the_rules_and_the_supplies(hp):
    rules = 'system = "mythcraft"\nrecoveries.bandage = { heals = "1d4", minutes = 2 }'
    hp.party(rules, ada=f"{HERO}, hp = 0", bo=f"{HERO}, hp = 1", foes={"orc": ORC})
    hp("supply potions=1")

    assert list(plans(hp)) == ["now", "potion", "bandage", "breath", "recoup", "rest"]


def test_a_fight_goes_on_from_the_present_turn_and_a_drink_costs_a_turn(hp):
    killer = 'max_hp = 9, hp = 8, attacks = ["blow 100% 99"]'
    hp.party(ada=killer, foes={"orc": killer})
    hp("fight start ada=9 orc=1")

    assert {name: plan["win"] for name, plan in plans(hp).items()} == {"now": 1, "drink": 0}
    hp("endturn")
    assert plans(hp)["now"]["win"] == 0
    assert "with orc yet to act in this turn" in hp(QUICK)


def test_a_lost_fight_is_the_death_of_all_and_the_winners_save_their_dying(hp):
    foe = 'max_hp = 1, attacks = ["blow 100% 9"], awr = 50'
    hp.party(ada='max_hp = 9, attacks = "tap 100% 1"', foes={"orc": foe})
    assert plans(hp)["now"]["characters"] == {"ada": {"falls": 1, "dies": 1}}

    hp("rules drink.enabled=false slap.enabled=false", "add Bo --hp 99 --set attacks='tap 100% 1'")
    assert plans(hp, "--focus")["now"]["characters"]["ada"] == {"falls": 1, "dies": 0}


def test_with_focus_the_foes_finish_the_dying(hp):
    foe = 'max_hp = 1, attacks = ["5 blows 100% 1"], awr = 50'
    heroes = {"ada": "max_hp = 1, attacks = []", "bo": 'max_hp = 99, attacks = "tap 100% 1"'}
    hp.party("drink.enabled = false\nslap.enabled = false", foes={"orc": foe}, **heroes)

    assert plans(hp)["now"]["death"] == 0
    assert plans(hp, "--focus")["now"]["death"] == 1


def test_a_fight_that_never_ends_is_not_won_and_is_reported(hp):
    hp.party(ada="max_hp = 9, attacks = []", foes={"orc": "max_hp = 9, attacks = []"})

    now = plans(hp)["now"]

    assert (now["win"], now["death"], now["unfinished"], now["rounds"]) == (0, 0, 1, 100)
    assert "nobody has won after 100 rounds" in hp(QUICK)


def test_what_has_no_part_in_the_fight_is_named(hp):
    powers = 'morale = 7, counters.roar = 1, not_counted = ["Rend"], remind.hit = "Halve it"'
    hp.party(ada=f"{HERO}, max_sp = 2, conditions = ['prone']", foes={"orc": f"{ORC}, {powers}"})
    hp.write(f"format = 4\n{hp.text}")

    assert hp.json(QUICK)["forecast"]["not_counted"] == [
        "spells (ada)", "being Prone (ada)", "Rend (orc)", "Roar (orc)", "morale (orc)",
        "reminders (orc)",
    ]  # fmt: skip


def test_armor_and_defences_that_no_attack_meets_are_named(hp):
    wight = "max_hp = 9, armor = 2, immune = 'physical', attacks = []"
    hp.party(ada="max_hp = 9, attacks = 'axe 100% 1d8'", foes={"wight": wight})

    assert hp.json(QUICK)["forecast"]["not_counted"] == [
        "armor against a percentage (wight)",
        "defences against damage with no type (wight)",
    ]
    assert "defences that were not applied (physical)" in hp("attack ada --at wight")


def test_against_takes_monsters_with_a_count_in_place_of_the_files_foes(ambush):
    add_entry(ambush, "orc", f'name = "Orc", {ORC}')
    ambush("foe add Rat --hp 1", "fight start")

    shown = ambush(f"{QUICK} --against '2 orcs' --against orc=2 --against orc")

    assert "against Orc 1-5, in" in shown
    assert "After a meal" in shown


def test_a_name_of_both_an_encounter_and_a_monster_is_refused(ambush):
    add_entry(ambush, "ambush", ORC)

    lines = offers(ambush.fails(f"{QUICK} --against ambush", 2))

    assert ["Lurker" in ambush(line) for line in lines] == [True, False]


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("odds", 1, "There are no foes to fight. Add some with `hp foe add`"),
        ("odds --against ambuhs", 2, "Did you mean ambush?"),
        ("odds --against '2 ambush'", 2, "The bestiary has no 'ambush'"),
        ("odds --against 4 orcs", 2, 'as in --against "4 orcs"'),
        ("odds --against ambush --hit 3", 2, "are for the whole party"),
        ("odds marcus", 2, "need a name and --hit"),
        ("odds --rounds 2", 2, "need a name and --hit"),
        ("odds --against ambush --fights 0", 2, "--fights"),
        ("odds --against ambush --fights 1000000", 2, "Ask for fewer, with --fights 10000"),
    ],
)
def test_a_bad_question_is_refused(ambush, line, code, said):
    assert said in ambush.fails(line, code)


def test_every_gap_is_told_at_once_and_a_foe_from_a_file_is_mended_there(ambush):
    add_entry(ambush, "orc", 'name = "Orc", max_hp = 4, armor = 6')
    ambush("set wren attacks=")

    refusal = ambush.fails("odds --against '3 orcs'", 1)

    assert 'Wren has no attacks. Give some, as in `hp set wren attacks="axe' in refusal
    assert "Orc 1-3 have no attacks. In " in refusal
    assert "orc.toml, write `armor = 13` or else `ascending = true`." in refusal


def test_forgetting_what_was_remembered_changes_no_answer(ambush, monkeypatch):
    remembered = plans(ambush, "--against ambush")
    monkeypatch.setattr(fighters, "_MOST_ANSWERS_KEPT", 50)

    assert plans(ambush, "--against ambush") == remembered


@pytest.mark.parametrize("line", ["odds --against ambush", "ODDS --against ambush; n"])
def test_the_preview_never_runs_it(ambush, monkeypatch, line):
    runs = []
    monkeypatch.setattr(forecast, "forecast_fight", lambda *given, **named: runs.append(line))

    Session(Options(), "utf-8").preview(line)

    assert runs == []


@posix
def test_long_work_shows_a_bar_and_ctrl_c_stops_it(ambush, open_shell):
    terminal = open_shell(ambush)
    terminal.until("Marcus")
    terminal.type("odds --against ambush --fights 30000\r", until=r"Fighting \[")

    terminal.type("\x03", until="Stopped")

    assert "Party wins" not in "".join(terminal.lines)


@pytest.mark.parametrize("dice", ["1d20", "2d6-3", "4d6kh3", "2d4!"])
def test_the_trays_dice_are_fair(dice):
    import icepool

    exact = {
        "1d20": icepool.d20,
        "2d6-3": 2 @ icepool.d6 - 3,
        "4d6kh3": icepool.d6.highest(4, 3),
        "2d4!": 2 @ icepool.d4.explode(),
    }[dice]

    seen = Counter(islice(Tray("seed").stream(parse_amount(dice)), 20_000))

    for total in {*seen, *exact.outcomes()}:
        assert seen[total] / 20_000 == pytest.approx(float(exact.probability(total)), abs=0.01)


def test_one_characters_odds_leave_out_a_drink_that_the_rules_lack(hp):
    hp.party('system = "mythcraft"', ada="max_hp = 9")

    assert "drink" not in hp("odds ada --hit 1d6")
