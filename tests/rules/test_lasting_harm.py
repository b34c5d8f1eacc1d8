"""Conditions as data: daily harm, blocked healing, what follows, secrets and meanings."""

import json

import pytest
from conftest import offers

from hpcli.model.condition_terms import built_in, built_in_names

PIM = "hp = 10, max_hp = 12"
ROT = "conditions.rot = { damage = 1, every = 'day', no_healing = true, ends = ['magic'] }"
STIFFENING = "conditions.stiffening = { turns = 1, then = 'petrified' }"


def test_a_defined_condition_is_only_a_name_in_the_file(hp):
    hp.party(ROT, pim=PIM)

    hp("c pim rot", "newday")

    assert hp.data["characters"]["pim"]["conditions"] == ["rot"]
    assert hp.sheet("pim", "hp") == 9
    assert "format" not in hp.data


def test_a_line_overrides_the_table(hp):
    hp.party(ROT, pim=PIM)

    hp("c pim rot --damage 4", "newday")

    assert hp.sheet("pim", "hp") == 6


def test_a_party_overrides_one_term_of_a_built_in_condition(hp):
    hp.party("conditions.petrified.no_healing = false", pim=PIM)

    hp("c pim petrified", "heal pim 1")

    assert hp.sheet("pim", "hp") == 11
    assert "is Petrified" in hp.told("meal")


def test_a_new_term_makes_format_3_and_renames_the_users_own(hp):
    hp.write(
        "format = 2\n[characters.pim]\nmax_hp = 9\n"
        'conditions = [{ name = "hexed", then = "ask Ro" }]\n'
        '[timers.bell]\nuntil.day = 3\nchance = "slim"\n'
    )

    told = hp.told("c pim charmed --secret")

    assert "now in format 3" in told
    assert hp.data["characters"]["pim"]["conditions"][0] == {"name": "hexed", "my_then": "ask Ro"}
    assert hp.data["timers"]["bell"]["my_chance"] == "slim"


def test_daily_damage_falls_after_the_rests_healing(hp):
    hp.party(pim=PIM)

    hp("c pim itch --damage 3 --every day", "n", "wait 1h", "rest")

    assert hp.sheet("pim", "hp") == 9


@pytest.mark.parametrize("command", ["wait 30d", "rest --days 30"])
def test_time_stops_on_the_day_that_leaves_somebody_dying(hp, command):
    hp.party(ROT, pim=PIM)
    hp("c pim rot")

    answer = hp.json(command)

    assert answer["party"]["clock"] == {"day": 11, "minutes": 0}
    assert hp.sheet("pim", "state") == "dying"
    assert "takes 10 damage from Rot in all" in json.dumps(answer["events"])


def test_a_wait_stops_when_what_follows_hurts_each_turn(hp):
    hp.party(pim=PIM)

    hp("c pim diving --for 3m --then suffocating", "wait 1h")

    assert hp.json()["party"]["clock"]["minutes"] == 3


@pytest.mark.parametrize(
    "command",
    ["heal pim 3", "meal", "drink pim", "speech", "slap pim", "breath", "recoup", "rest pim"],
)
def test_a_recovery_that_cannot_heal_says_why_and_spends_nothing(hp, command):
    hp.party(ROT, pim="hp = 0, max_hp = 12, conditions = ['rot']", bo="max_hp = 9, cha = 3")
    hp("supply rations=1 whiskey=1")

    told = hp.told(command)

    assert "pim is healed only by magic, because of Rot." in told
    assert hp.sheet("pim", "hp used_today") == (0, [])
    assert hp.sheet("bo", "used_today") == []
    assert hp.data["supplies"] == {"rations": 1, "whiskey": 1}


def test_magic_heals_and_ends_what_it_ends(hp):
    hp.party(ROT, pim=PIM + ", conditions = ['rot']")

    hp("heal pim 1 --magic")

    assert hp.sheet("pim", "hp conditions") == (11, [])


def test_options_and_odds_count_blocked_healing(hp):
    hp.party(ROT, pim="hp = 2, max_hp = 12, conditions = ['rot']", bo="max_hp = 9")

    options = hp("options pim")
    odds = hp("odds pim --hit 1 --rounds 1")

    assert "drink        pim is healed only by magic" in options
    assert "drink-now is not available" in odds
    assert "100%" in odds.partition("dying")[0]  # the day's damage is no turn's


def test_the_disabled_eat_nothing_and_drink_only_from_a_friend(hp):
    hp.party(pim="hp = 1, max_hp = 12, conditions = ['paralyzed']", bo="max_hp = 9")

    meal = hp.told("meal")
    alone = hp.told("c bo asleep --disables \\; drink pim")
    poured = hp.told("c rm bo asleep \\; drink pim")

    assert "pim is Paralyzed, and has no meal." in meal
    assert "with no friend who is able" in alone
    assert "from bo's drink" in poured


@pytest.mark.parametrize("command", ["n", "wait", "rest", "fight start \\; n"])
def test_what_follows_comes_however_the_time_passes(hp, command):
    hp.party(STIFFENING, pim=PIM)

    hp("c pim stiffening", command)

    assert hp.sheet("pim", "hp conditions") == (10, ["petrified"])


@pytest.mark.parametrize("command", ["c rm pim stiffening", "c rm pim --all", "heal pim 1 --magic"])
def test_nothing_follows_a_condition_that_is_removed(hp, command):
    hp.party(STIFFENING, pim=PIM)

    hp("c pim stiffening --ends magic", command)

    assert hp.sheet("pim", "conditions") == []


def test_turns_to_live_count_what_follows(hp):
    hp.party(pim="hp = 0, max_hp = 12, death_points = 2")

    hp("c pim sinking --turns 1 --then suffocating")

    assert hp.sheet("pim", "turns_left") == 4


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("conditions = { a.then = 'b', b.then = 'a' }", "this leads back to a"),
        ("conditions.venom.then = 'dead'", "Dead is not a condition"),
        ("conditions.rot.dammage = 1", "Did you mean damage?"),
        ("conditions.rot.every = 'week'", '"turn" or "day"'),
    ],
)
def test_a_wrong_definition_is_refused(hp, rules, cause):
    hp.party(rules, pim=PIM)

    assert cause in hp.fails("status", 3)


def test_only_the_conditions_in_a_circle_are_blamed_for_it(hp):
    links = "a.then = 'b', b.then = 'C', c.then = 'b', d.then = 'a', e.then = 'e', f.then = 'g'"
    hp.party(f"conditions = {{ {links} }}", pim=PIM)

    blamed = [name for name in "abcdef" if f"back to {name}," in hp.fails("status", 3)]

    assert blamed == ["b", "c", "e"]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("--then petrified", "never runs out"),
        ("--every day", "no damage or healing"),
        ("--turns 0", "0"),
    ],
)
def test_a_term_that_could_never_act_is_refused(hp, terms, cause):
    hp.party(pim=PIM)

    assert cause in hp.fails(f"c pim hexed {terms}", 2)


def test_a_condition_may_end_with_the_fight(hp):
    hp.party(pim=PIM)

    hp("fight start", "c pim raging --ends fight", "fight end")

    assert hp.sheet("pim", "conditions") == []


def test_a_night_ends_what_cannot_last(hp):
    hp.party(pim=PIM + ", conditions = ['prone', 'pinned', 'cursed']")

    hp("rest")

    assert hp.sheet("pim", "conditions") == ["cursed"]


@pytest.mark.parametrize("view", ["status", "status pim", "status --json", "log", "log --markdown"])
def test_a_secret_condition_is_in_no_players_view(hp, view):
    hp.party("conditions.thrall = { secret = true, damage = 1, turns = 2 }", pim=PIM)
    hp("c pim thrall", "c pim charmed --secret", "n", "c rm pim charmed")

    shown = hp(f"{view} --players").lower()

    assert "thrall" not in shown
    assert "charmed" not in shown


def test_a_meaning_is_shown_when_added_at_the_turn_and_on_the_sheet(hp):
    hp.party("system = 'mythcraft'", pim=PIM)

    added = hp.told("c pim stunned")
    at_turn = hp.told("fight start")
    sheet = hp("status pim")

    for shown in (added, at_turn, sheet):
        assert "Has 1 AP at most" in shown


def test_only_mythcraft_has_meanings_and_each_is_one_short_line():
    meanings = {name: built_in(name, "mythcraft").means for name in built_in_names()}

    assert [name for name, means in meanings.items() if not means] == ["concentrating", "surprised"]
    assert max(len(means or "") for means in meanings.values()) <= 76
    assert not any(built_in(name, "combined").means for name in built_in_names())


@pytest.mark.parametrize(
    ("condition", "reminder"), [("helpless", "takes all their HP"), ("unconscious", "is critical")]
)
def test_a_hit_recalls_what_mythcraft_makes_of_it(hp, condition, reminder):
    hp.party("system = 'mythcraft'", pim=f"{PIM}, conditions = ['{condition}']")

    assert reminder in hp.told("d pim 1")


def test_the_conditions_are_listed_with_their_credit(hp):
    hp.party(f"system = 'mythcraft'\n{ROT}", pim=PIM)

    listed = hp("rules conditions")
    data = hp.json("rules conditions")["conditions"]

    assert "rot*" in listed
    assert "MythCraft SRD" in listed
    assert data["petrified"]["no_healing"]


@pytest.mark.parametrize(
    ("words", "pim", "bo"),
    [
        ("pim prone dazed", ["cursed"], ["prone"]),
        ("pim bo prone", ["dazed", "cursed"], []),
        ("pim bo prone,cur", ["dazed"], []),
        ("pim --all", [], ["prone"]),
    ],
)
def test_removing_several_conditions(hp, words, pim, bo):
    hp.party(
        pim=f"{PIM}, conditions = ['prone', 'dazed', 'cursed']", bo=f"{PIM}, conditions = ['prone']"
    )

    hp(f"c rm {words}")

    assert hp.sheet("pim", "conditions") == pim
    assert hp.sheet("bo", "conditions") == bo


def test_a_word_that_is_a_condition_and_starts_a_name_is_refused(hp):
    hp.party(pim=f"{PIM}, conditions = ['rot', 'prone']", rotgut=f"{PIM}, conditions = ['prone']")

    refusal = hp.fails("c rm pim rot prone", 2)

    assert offers(refusal) == ["c rm pim rot,prone", "c rm pim rotgut prone"]


@pytest.mark.parametrize(
    ("commands", "shown"),
    [
        (["c pim charmed --secret", "c pim charmed --for 2h"], []),
        (["c pim bitten --secret --for 1h --then lycanthropy", "wait 1h"], []),
        (["c pim stiffening --secret --turns 1 --then petrified", "n"], ["petrified"]),
    ],
)
def test_a_secret_is_not_lost_by_the_way(hp, commands, shown):
    hp.party(pim=PIM)

    hp(*commands)

    sheet = hp.json("status --players")["party"]["characters"]["pim"]
    assert [condition["name"] for condition in sheet["conditions"]] == shown


def test_revealing_a_condition_keeps_its_terms(hp):
    hp.party(pim=PIM)

    hp("c pim charmed --secret --for 1h", "c pim charmed --no-secret")

    assert "Charmed (1 h)" in hp("status --players")
    assert "pim is Charmed." in hp("log --players")


def test_removing_several_conditions_as_it_is_said(hp):
    hp.party(pim=f"{PIM}, conditions = ['prone', 'dazed', 'cursed']")

    hp("remove prone and dazed from pim")

    assert hp.sheet("pim", "conditions") == ["cursed"]


@pytest.mark.parametrize("command", ["d pim 99", "kill pim", "c pim paralyzed", "rest"])
def test_concentration_ends_with_a_fall_or_a_rest(hp, command):
    hp.party(pim=PIM + ", conditions = ['concentrating']")

    hp(command)

    assert "concentrating" not in hp.sheet("pim", "conditions")


def test_any_condition_can_end_with_a_fall(hp):
    hp.party(pim=PIM)("c pim trance --ends fall --disables", "d pim 1")
    assert hp.sheet("pim", "conditions") == ["trance"]
    assert hp.data["format"] == 4

    hp("d pim 99")
    assert hp.sheet("pim", "conditions") == []


def test_a_level_with_a_sign_is_added_or_taken_and_the_other_terms_stay(hp):
    hp.party(pim=PIM)("c pim exhausted 2 --for 2h")

    assert "is Exhausted 3 (2 h)" in hp.told("c pim exhausted +1")
    assert "is Exhausted 1 (2 h)" in hp.told("c pim exhausted -2")
    assert "no longer Exhausted" in hp.told("c pim exhausted -1")
    assert "not among the conditions" in hp.fails("c pim exhausted -1", 1)
    assert "is Exhausted 1." in hp.told("c pim exhausted +1")


def test_a_second_drain_gives_nothing_back_unasked(hp):
    hp.party(pim="max_hp = 20")("c pim drained --max-hp -6", "c pim drained --for 2h")
    assert hp.sheet("pim", "max_hp") == 14

    in_all, instead = offers(hp.fails("c pim drained --max-hp -4", 2))

    assert hp.json(f"-n {in_all}")["party"]["characters"]["pim"]["max_hp"] == 10
    assert hp.json(f"-n {instead}")["party"]["characters"]["pim"]["max_hp"] == 16


def test_a_number_after_burning_is_no_level(hp):
    hp.party(pim=PIM)

    refusal = hp.fails("c pim burning 3", 2)

    assert offers(refusal) == ["c pim burning --damage 3", "c pim burning --rounds 3"]


def test_a_minute_of_burning_outside_a_fight_ends_after_six_rounds(hp):
    hp.party(pim="max_hp = 20")("c pim burning --damage 1 --for 1m", *["n"] * 7)

    assert hp.sheet("pim", "hp conditions") == (14, [])


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("c pim fatiged", "c pim fatigued"),
        ("c pim slowed --rounds 1 --then paralysed", "c pim slowed --rounds 1 --then paralyzed"),
        ("check --nobody dieing", "check --nobody dying"),
    ],
)
def test_a_slip_for_a_name_that_has_rules_is_refused(hp, line, meant):
    hp.party(pim=PIM)

    assert offers(hp.fails(line, 2))[0] == meant


def test_such_a_name_is_kept_once_it_is_defined(hp):
    hp.party("conditions.dread.means = 'Afraid of the dark'", pim=PIM)

    assert "pim is Dread." in hp.told("c pim dread")


@pytest.mark.parametrize("line", ["pim is stable", "stabilize pim", "c pim stabilised"])
def test_nobody_is_stable(hp, line):
    hp.party(pim="hp = 0, max_hp = 9")

    assert "no stabilising" in hp.fails(line, 2)


@pytest.mark.parametrize(("sheet", "code"), [("hp = 1", 0), ("hp = 0", 1), ("dead = true", 1)])
def test_down_means_dying_or_dead(hp, sheet, code):
    hp.party(pim=f"max_hp = 9, {sheet}")

    assert hp.attempt("check --nobody down").code == code
