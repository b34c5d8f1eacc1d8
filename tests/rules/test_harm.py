import pytest


@pytest.mark.parametrize(
    ("now", "most", "state"), [(8, 16, "bloodied"), (8, 17, "bloodied"), (9, 17, "well")]
)
def test_the_bloodied_line(hp, now, most, state):
    hp.party(a=f"hp = {now}, max_hp = {most}")
    assert hp.sheet("a", "state") == state


def test_death_points_come_by_turn_and_by_hit_and_stop_at_the_limit(hp):
    hp.party(a="hp = 5, max_hp = 16", b="max_hp = 9")
    hp("damage a 9")
    assert hp.sheet("a", "state death_points turns_left lp") == ("dying", 0, 8, None)

    told = hp.told("endturn")
    assert "A round passes for everybody" in told

    hp("endturn b", "damage a 0", "damage a 1", "damage a 1", "damage a 1")
    assert hp.sheet("a", "death_points turns_left") == (7, 1)

    hp("damage a 1")
    assert hp.sheet("a", "state death_points") == ("dead", 8)
    assert hp.data["characters"]["a"]["dead"] is True


def test_only_revive_helps_the_dead(hp):
    hp.party(a="hp = 0, max_hp = 9, lp = -2, max_lp = 5, death_points = 3", b="max_hp = 9")
    hp("kill a")
    for command in (
        "damage a 1",
        "potion a 9",
        "rest a",
        "drink a",
        "kill a",
        "shield a 1",
        "endturn a",
    ):
        refusal = hp.fails(command, 1)
        assert "hp revive a" in refusal

    hp("rest", "damage party 1")
    assert hp.sheet("a", "state hp") == ("dead", 0)

    refusal = hp.fails("revive b", 1)
    assert "not dead" in refusal

    hp("revive party")
    assert hp.sheet("a", "state hp lp death_points") == ("bloodied", 1, 1, 0)
    assert "dead" not in hp.text


@pytest.mark.parametrize(
    ("rules", "commands", "expected"),
    [
        ("", ["damage a 9"], ("dying", -1, 0)),
        ("", ["damage a 13"], ("dead", -5, 0)),
        ("death.at_lp = -10", ["damage a 17"], ("dying", -9, 0)),
        ("death.at_lp = -10", ["damage a 18"], ("dead", -10, 0)),
        (
            "death.at_lp = 'never'",
            ["damage a 1000000", "damage a 1000000"],
            ("dying", -1_000_000, 2),
        ),
        ("life_points = false", ["damage a 99"], ("dying", None, 0)),
        ("dying_at = 'lp'", ["damage a 7"], ("bloodied", 1, 0)),
        ("dying_at = 'lp'", ["damage a 8"], ("dying", 0, 0)),
        ("death.points = 2", ["damage a 3", "endturn", "endturn"], ("dead", 5, 2)),
        ("death.per_turn = 3", ["damage a 3", "endturn"], ("dying", 5, 3)),
        ("death.per_hit = 5", ["damage a 3", "damage a 1"], ("dying", 4, 5)),
        ("death.bleed = 2", ["damage a 3", "endturn"], ("dying", 3, 1)),
        ("system = 'mythcraft'", ["damage a 12"], ("dying", None, 0)),
        ("system = 'mythcraft'", ["damage a 13"], ("dying", None, 4)),
        ("system = 'mythcraft'", ["damage a 3", "damage a 10"], ("dying", None, 6)),
        ("system = 'goblin-punch'", ["damage a 11", "endturn"], ("dying", -4, 0)),
        ("system = 'goblin-punch'", ["damage a 11", "endturn", "endturn"], ("dead", -5, 0)),
    ],
)
def test_death_settings(hp, rules, commands, expected):
    hp.party(rules, a="hp = 3, max_hp = 10, max_lp = 5")
    hp(*commands)
    assert hp.sheet("a", "state lp death_points") == expected


@pytest.mark.parametrize(
    ("defences", "options", "taken", "classic"),
    [
        ("awr = 0", "--half", 6, 6),
        ("awr = 0", "--half --saved a", 6, 6),
        ("immune = 'elemental'", "", 0, 0),
        ("immune = 'cold'", "", 11, 11),
        ("threshold = 11", "", 11, 11),
        ("threshold = 11", "--half", 0, 0),
        ("affinity = 'fire', reduction = 2, absorb = { fire = 1, elemental = 3 }", "", 1, 1),
        ("resist = 'Fire'", "", 11, 6),
        ("resist = 'fire'", "--saved a", 0, 3),
        (
            "vulnerable = 'fire', immune = 'fire', resist = 'fire', threshold = 50, reduction = 5",
            "",
            11,
            22,
        ),
        ("vulnerable = 'fire', affinity = 'fire', absorb = { fire = 2 }", "", 4, 10),
        ("reduction = 20", "", 0, 0),
    ],
)
def test_defences(hp, defences, options, taken, classic):
    for rules, expected in (("system = 'mythcraft'", taken), ("", classic)):
        hp.party(rules, a=f"max_hp = 40, {defences}")
        hp(f"damage a 11 --type FIRE {options}")
        assert hp.sheet("a", "hp") == 40 - expected


def test_an_area_attack_rolls_once_and_shows_each_sum(hp):
    hp.party(
        a="max_hp = 40, shield = 2",
        b="max_hp = 40, reduction = 1",
        c="max_hp = 40, resist = 'fire'",
    )
    told = hp.told("damage party a 4d6 --roll 15 --type fire --saved b")
    assert told == (
        "Rolled 4d6 = 15. a takes 15 fire damage: 2 Shield HP and 13 HP. "
        "b takes 7 fire damage (15, halved to 8, cut to 7 by a reduction of 1). "
        "c takes 8 fire damage (15, halved to 8 by resistance)."
    )

    refusal = hp.fails("damage a 1 --saved b", 2)
    assert "not a target" in refusal

    told = hp.told("damage a 1 --type fier")
    assert "Did you mean fire?" in told


def test_a_shield_does_not_stack_and_spares_the_dying_a_death_point(hp):
    hp.party(a="hp = 0, max_hp = 9")
    hp("shield a 7", "damage a 4", "shield a 2")
    assert hp.sheet("a", "shield death_points") == (3, 0)

    hp("damage a 4")
    assert hp.sheet("a", "shield death_points") == (0, 2)


def test_a_foe_dies_at_0_hp(hp):
    hp.party(foes={"rat": "max_hp = 3, max_lp = 9"})
    hp("damage rat 3")
    assert hp.sheet("rat", "state lp death_points") == ("dead", None, 0)


def test_turns_left_counts_bleeding_as_a_hit(hp):
    hp.party(a="hp = 0, max_hp = 9, conditions = { name = 'bleeding', damage = '1d4' }")
    assert hp.sheet("a", "turns_left") == 3

    hp("endturn", "endturn")
    assert hp.sheet("a", "state") == "dying"

    hp("endturn")
    assert hp.sheet("a", "state") == "dead"


def test_spell_points_neither_overdraw_nor_overflow(hp):
    hp.party(a="max_hp = 9, max_sp = 4", b="max_hp = 9")
    hp("spend a 3")
    refusal = hp.fails("spend a 2", 1)
    assert "only 1 SP" in refusal

    told = hp.told("regain a 9")
    assert "regains 3 SP: 4 of 4" in told

    refusal = hp.fails("spend b 1", 1)
    assert "no Spell Points" in refusal

    refusal = hp.fails("spend b 1 --counter rage", 2)
    assert "counters.rage=2" in refusal


def test_a_counter_is_spent_by_its_name(hp):
    hp.party(a="max_hp = 9, counters = { blessing = 5, rage = 2 }")
    refusal = hp.fails("spend a 1", 1)
    assert "blessing or rage" in refusal

    hp("spend a rage", "spend a 3 --counter bless", "regain a --counter blessing")
    assert hp("get a counters.rage.now") == "1\n"
    assert hp("get a counters.blessing.now") == "3\n"


@pytest.mark.parametrize(
    ("family", "members"),
    [
        ("physical", "blunt sharp"),
        ("elemental", "cold corrosive fire lightning toxic"),
        ("energy", "necrotic psychic radiant sonic"),
    ],
)
def test_a_family_of_damage_covers_its_members(hp, family, members):
    hp.party(a=f"max_hp = 9, immune = '{family}'")
    hp(*(f"damage a 1 --type {name}" for name in members.split()))
    assert hp.sheet("a", "hp") == 9


@pytest.mark.parametrize(
    ("defences", "blow", "taken"),
    [
        ("affinity = 'physical'", "12 sharp + 5 radiant", 11),
        ("threshold = 10, reduction = 2", "6 blunt 6 fire", 10),
        ("threshold = 10, immune = 'fire'", "6 blunt 6 fire", 0),
        ("threshold = 20, vulnerable = 'fire'", "6 blunt 6 fire", 12),
        ("reduction = 5", "2 blunt 6 fire", 3),
        ("absorb = { fire = 3 }", "4 fire 4 fire", 5),
        ("absorb = { fire = 3, elemental = 3 }", "8 fire", 5),
        ("awr = 0", "5 blunt 5 fire --half", 5),
        ("immune = 'toxic'", "9 poison", 0),
        ("immune = 'Poison'", "9 toxic", 0),
        (
            "immune = ['acid', 'electric', 'thunder', 'bludgeoning']",
            "1 corrosive 1 lightning 1 sonic 1 blunt",
            0,
        ),
        ("immune = 'physical'", "4 slashing 4 piercing", 0),
        ("immune = 'slashing'", "4 slashing 4 piercing 1 sharp", 5),
        ("resist = 'Fire 3'", "8 fire --half", 2),
    ],
)
def test_each_part_of_a_blow_meets_its_own_defences(hp, defences, blow, taken):
    hp.party(a=f"max_hp = 40, {defences}")
    hp(f"d a {blow}")
    assert hp.sheet("a", "hp") == 40 - taken


def test_what_a_blow_says_of_types(hp):
    hp.party(a="max_hp = 40, affinity = 'physical', immune = 'holy'")
    told = hp.told("d a 12 sharp + 5 rad")
    assert told == "a takes 11 damage (12 sharp, halved to 6 by affinity; 5 radiant)."

    told = hp.told("d a 1")
    assert "defences that were not applied" in told

    told = hp.told("d a 1 hol")
    assert "no holy damage" in told

    result = hp.attempt("d a 1 -t rad -q")
    assert "Did you mean radiant?" in result.err


def test_absorption_counts_once_for_a_blow(hp):
    hp.party(ana="max_hp = 20, absorb = { sharp = 3 }")
    hp("d ana 2 slashing + 4 piercing")
    assert hp.sheet("ana", "hp") == 17


@pytest.mark.parametrize("now", [8, 3])
@pytest.mark.parametrize("command", ["d a 8", "set a hp=0"])
def test_dropping_to_0_hp_is_told_where_that_is_not_dying(hp, now, command):
    hp.party("system = 'goblin-punch'", a=f"hp = {now}, max_hp = 8, max_lp = 9")

    told = hp.told(command)

    assert "a is critical, at 0 HP with" in told
    assert "a is critical, at 0 HP." in hp("log --players")
    assert "- a dropped to 0 HP." in hp("log --players --markdown")


def test_only_the_drop_to_0_hp_is_told_as_critical(hp):
    hp.party(
        "system = 'goblin-punch'", a="hp = 0, max_hp = 8, max_lp = 9", b="max_hp = 2, max_lp = 2"
    )

    assert "critical" not in hp.told("d a 1")
    assert "critical" not in hp.told("d b 4")


@pytest.mark.parametrize(
    ("system", "defence", "words"),
    [
        ("combined", "vulnerable = 'blunt'", "(4, doubled to 8 by vulnerability)"),
        ("combined", "threshold = 5", "(4, stopped by a threshold of 5)"),
        ("combined", "absorb = { blunt = 3 }", "(4, cut to 1 by absorbing 3)"),
        ("mythcraft", "vulnerable = 'blunt'", "(4, since vulnerability only gets past defences)"),
        ("mythcraft", "resist = 'blunt'", "(4, since resistance only changes the attack roll)"),
    ],
)
def test_a_blow_is_explained_in_ordinary_words(hp, system, defence, words):
    hp.party(f"system = '{system}'", a=f"max_hp = 40, {defence}")

    assert words in hp.told("d a 4 blunt")
