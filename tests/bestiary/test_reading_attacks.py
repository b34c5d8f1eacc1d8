"""The `attacks`, `not_counted` and `ascending` that an imported monster gets."""

import json
from pathlib import Path

import pytest
from imports import entry, imported, note, sheet_with, warnings_of

BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage."
CLAW = "Melee Attack Roll: +4, reach 5 ft. Hit: 5 (1d6 + 2) Slashing damage."
SPIT = "Ranged Weapon Attack: +5 to hit, range 30 ft., one target. Hit: 7 (2d6) acid damage."
BITES, CLAWS, SPITS = "bite +5 1d8+3 piercing", "claw +4 1d6+2 slashing", "spit +5 2d6 acid"


def from_cells(hp, **cells):
    imported(hp, "m.csv", sheet_with(HP="9", **cells))
    return entry("thing")


def from_actions(hp, actions, **others):
    listed = [{"name": name, "desc": text} for name, text in actions.items()]
    imported(hp, "m.json", json.dumps([{"name": "Thing", "hp": 9, "actions": listed, **others}]))
    return entry("thing")


def from_line(hp, line):
    imported(hp, "m.txt", f"Thing: {line}\n")
    return entry("thing")


@pytest.mark.parametrize(
    ("text", "attacks"),
    [
        ("2 claws +7 (1d6+4), bite +7 (1d8+2)", ["2 claws +7 1d6+4", "bite +7 1d8+2"]),
        ("Two hooks +5, 2d6+3", ["2 hooks +5 2d6+3"]),
        ("+1 flail +12/+7 (1d8+4/19\u201320/\u00d73)", ["flail +12 1d8+4", "flail +7 1d8+4"]),
        ("jab \u22121 melee (1d4\u20131)", ["jab -1 1d4-1"]),
        ("zap +3 (1d4 plus 1d6 electricity)", ["zap +3 1d4 + 1d6 lightning"]),
        ("zap +3 (2d4 force)", ["zap +3 2d4 [force]"]),
        ("1 dart (far) +2 (1) or 2 fist +1 (1d4 + 1)", ["2 fist +1 1d4+1"]),
        ("pike +9 (3d6) or jab +2 (1d4) and kick +2 (1d4)", ["pike +9 3d6"]),
        ("maul -3 (1d8) or knife +9 (1d6)", ["knife +9 1d6"]),
        ('[["nip", 3, 1, 4], ["nip", 3, 1, 4]]', ["2 nip +3 1d4+1"]),
        ("None", []),
        ("pike +9 (3d6) or jab +2 (1d4), kick +2 (1d4)", None),
        ("2 blades +9/+4 (1d6)", None),
        ("touch +4 (1d4 Str)", None),
        ("1d4 lashes +4 (1d6)", None),
        ("rock +4 (3d6, 3/day)", None),
        ("bite (1d6)", None),
        ("nip +1 (1d4) or2 paws +2 (1d6), kick +2 (1d4)", None),
        ("bite +4 (1d0)", None),
        ("mk2 saw +4 (1d6)", None),
    ],
)
def test_a_list_of_attacks(hp, text, attacks):
    assert from_cells(hp, Attacks=text).get("attacks") == attacks


@pytest.mark.parametrize(
    ("text", "damage", "attacks"),
    [
        ("2 \u00d7 paw (1d3), 1 \u00d7 nip (1d6)", "", ["2 paw +2 1d3", "nip +2 1d6"]),
        ("[2 x paw (1d3), 1 x nip (1d4)] or 1 x tail (3d6)", "", ["tail +2 3d6"]),
        ("paw/paw/nip 1d3/1d3/1d6", "", ["2 paw +2 1d3", "nip +2 1d6"]),
        ("3", "1-3/1-3/1-6", ["2 attack +2 1d3", "attack +2 1d6"]),
        ("2 hooves / 1 nip", "1d6 nip, 1d4 hoof", ["2 hooves +2 1d4", "nip +2 1d6"]),
        ("1 nip or breath/1 tail", "1d8 or 9d6/1d4", ["nip +2 1d8", "tail +2 1d4"]),
        ("2 paws, 1 hug", "1d4 paw, 2d8 hug", ["2 paws +2 1d4"]),
        ("1 weapon", "1d6 or by weapon", ["weapon +2 1d6"]),
        ("1 weapon", "by weapon", None),
        ("1 big axe", "1d8 + 4 axe", None),
        ("1-4", "1d6", None),
        ("1 to 3 + sap", "1d6", None),
        ("1 x swarm (2hp)", "", None),
        ("None", "Special", None),
        ("1 gore / 1 stamp", "1d8 or 2d6", None),
        ("1 sword +1 (1d8+1)", "", None),
    ],
)
def test_old_school_attacks(hp, text, damage, attacks):
    assert from_cells(hp, Att=text, Damage=damage, THAC0="17").get("attacks") == attacks


@pytest.mark.parametrize(
    ("line", "attacks"),
    [
        ("AC 6 [13], HD 3, Att 1 x axe (1d6), THAC0 17 [+3]", ["axe +3 1d6"]),
        ("AC 6 [13], HD 1, Att 1 x axe (1d6), THAC0 19 [0]", ["axe +0 1d6"]),
        ("HD 4+1; AC 5[14]; Atk 1 club (1d10); Save 13; CL/XP 4/120", ["club +4 1d10"]),
        ("AC 6, HD 4, THAC0 16\nAttacks [2 x paw (1d4)] or breath", ["2 paw +3 1d4"]),
        ("AC 6, HD 4, Att 1 x axe (1d6), ML 8", None),
        ("AC 6, HD 4, Att 1 x axe +1 (1d6+1), ML 8", None),
        ("4 HP, 1 Armor, 12 STR, hooks (d8+d8), nip (d6)", ["hooks 100% 2d8kh1"]),
        ("14 HP, 16 AC, nip (d6)", None),
        ("Init +1; Atk nip +2 melee (1d4); AC 12; HD 1d8; Act 1d20", ["nip +2 1d4"]),
        ("Init +1; Atk nip +2 melee (1d4); AC 12; HD 1d8; Act 2d20", None),
        ("AC 15, HP 9\nAttack: paw +3 (1d4)\nFull Attack: 2 paws +3 (1d4)", ["2 paws +3 1d4"]),
        ("AC 15, HP 9\nMelee jaws +9 (agile), Damage 1d8+2 piercing", None),
    ],
)
def test_each_game_has_its_own_way_to_hit(hp, line, attacks):
    assert from_line(hp, line).get("attacks") == attacks


def test_a_column_for_the_bonus_is_no_thac0(hp):
    assert from_cells(hp, attack_bonus="3", Damage="1d6")["attacks"] == ["attack +3 1d6"]


@pytest.mark.parametrize(
    ("text", "attacks"),
    [
        (
            "It makes three attacks: one with its bite and two with its claws.",
            [BITES, f"2 {CLAWS}"],
        ),
        ("It makes one Bite attack and two Claw attacks.", [BITES, f"2 {CLAWS}"]),
        ("It can use its Howl. It then makes two claw attacks.", [f"2 {CLAWS}"]),
        ("It makes two attacks, using Claw or Spit in any combination.", [f"2 {SPITS}"]),
        ("It makes two melee attacks or three ranged attacks.", [f"3 {SPITS}"]),
        ("It makes two claw attacks. Or it makes two spit attacks.", [f"2 {SPITS}"]),
        ("It makes two attacks: one with its spit and one with its claw or bite.", [SPITS, BITES]),
        ("It makes two Claw attacks, or it makes five Claw attacks if it ran.", [f"2 {CLAWS}"]),
        ("It makes four attacks: one with its bite and two with its claws.", None),
        ("It makes two attacks, only one of which can be a bite.", None),
        ("It makes two attacks with its bite and claws.", None),
        ("It makes two tail attacks.", None),
        ("It makes 1d4 claw attacks.", None),
        ("While angry, it makes two claw attacks.", None),
        ("It makes two claw attacks. It then makes two claw attacks.", None),
    ],
)
def test_a_multiattack(hp, text, attacks):
    actions = {"Multiattack": text, "Bite": BITE, "Claw": CLAW, "Spit": SPIT}
    assert from_actions(hp, actions).get("attacks") == attacks


def test_actions_in_one_cell(hp):
    text = f"Multiattack. It makes two claw attacks. Bite. {BITE} Claw. {CLAW}"
    assert from_cells(hp, Actions=text)["attacks"] == [f"2 {CLAWS}"]


def test_a_multiattack_that_was_not_found_leaves_no_single_attack(hp):
    assert "attacks" not in from_actions(hp, {"Bite": BITE}, multiattack="2 bites")


def test_mythcraft_takes_its_best_action_again(hp):
    turn = "It can take TWO of the following actions, or take the same action twice"
    actions = {"Nip": "+3 vs AR. Hit: 1d4 sharp and 1d6 fire.", "Leer": "+3 vs WILL. Hit: 4d6."}
    sheet = from_actions(hp, actions, turn=turn)
    assert sheet["attacks"] == ["2 nip +3 1d4 sharp + 1d6 fire"]
    assert sheet["not_counted"] == ["Leer"]


@pytest.mark.parametrize(
    ("hit", "damage", "not_counted"),
    [
        ("4 (1d8) fire damage, or 5 (1d10) fire damage if used with two hands.", "1d8 fire", None),
        ("1 cold damage plus 3 (1d6) acid damage.", "1 cold + 1d6 acid", None),
        ("4 (1d8) fire damage, plus 2 (1d4) fire damage if it ran.", "1d8 fire", ["Jab Effect"]),
        ("4 (1d8) fire damage, and it must save or take 2d6 more.", "1d8 fire", ["Jab Effect"]),
    ],
)
def test_only_the_damage_of_every_hit_counts(hp, hit, damage, not_counted):
    sheet = from_actions(hp, {"Jab": f"Melee Weapon Attack: +2 to hit, one target. Hit: {hit}"})
    assert sheet["attacks"] == [f"jab +2 {damage}"]
    assert sheet.get("not_counted") == not_counted


def test_what_is_left_out_is_named_once(hp):
    actions = {
        "Claw": CLAW,
        "Stamp": BITE.replace("one target", "one prone creature"),
        "Spit (Recharge 6)": SPIT,
        "Howl": "All who hear it make a DC 11 Wisdom saving throw.",
    }
    traits = [{"name": "Spellcasting", "desc": "It hums."}, {"name": "Nosy", "desc": "It sniffs."}]
    sheet = from_actions(hp, actions, traits=traits)
    assert sheet["attacks"] == [CLAWS]
    assert sheet["not_counted"] == ["Stamp", "Spellcasting", "Howl"]


def test_special_attacks_and_unapplied_regeneration_are_named(hp):
    cells = {"special_attacks": "breath (9d6)", "Spells Known": "-", "Regen": "1d4 by night"}
    sheet = from_cells(hp, Att="2 paws + sleep", Damage="1d4", THAC0="19", **cells)
    assert sheet["not_counted"] == ["Paws Effect", "Regeneration", "Special Attacks"]


def test_cairns_armor_is_named_as_not_counted(hp):
    sheet = from_line(hp, "4 HP, 2 Armor, 12 STR, 8 WIL, nip (d6)")
    assert sheet["not_counted"] == ["Armor"]
    assert "ascending" not in sheet


@pytest.mark.parametrize(
    ("cells", "ascending"),
    [
        ({"AC": "10 [9]"}, True),
        ({"AAC": "8"}, True),
        ({"AC": "4, touch 4, flat-footed 4"}, True),
        ({"AC": "8", "CR": "1/4"}, True),
        ({"AC": "8", "Dex": "-2"}, True),
        ({"AC": "12", "CR": "1"}, None),
        ({"AC": "8"}, None),
        ({"AC": "8", "Dex": "14", "Init": "+1"}, None),
        ({"AC": "8", "CR": "1", "THAC0": "19"}, None),
    ],
)
def test_a_low_armour_is_marked_only_if_it_is_surely_ascending(hp, cells, ascending):
    assert from_cells(hp, **cells).get("ascending") == ascending


def test_the_report_names_those_whose_attacks_were_not_read(hp):
    shown = imported(hp, "m.csv", "Name,HP,Attacks\nAsp,3,nip +1 1d4\nBat,2,odd\nCow,9,\n")
    assert shown["unarmed"] == ["bat"]
    assert "No attacks could be read for bat." in [event["text"] for event in shown["events"]]


def test_an_heir_keeps_its_ancestors_attacks_unless_it_changes_them(hp):
    imported(hp, "a.md", note("hp: 9\nattack: nip +1 (1d4)", name="Asp"))
    imported(hp, "b.md", note("extends: Asp\nhp: 12", name="Boa"))
    imported(hp, "c.md", note("extends: Asp\nactions+:\n  - Coil: It squeezes.", name="Cobra"))
    assert entry("boa")["attacks"] == ["nip +1 1d4"]
    assert "attacks" not in entry("cobra")


def test_a_pasted_foe_can_attack(hp):
    hp.json("init Band")
    hp.json('foe add "Orc: AC 6 [13], HD 1 (4hp), Att 1 x axe (1d6), THAC0 19 [0]"')
    assert 'attacks = ["axe +0 1d6"]' in Path("party.toml").read_text(encoding="utf-8")


def test_an_initiative_with_its_sign_behind_it_is_not_taken(hp):
    shown = imported(hp, "m.csv", sheet_with(HP="9", Init="1-"))
    assert "awr" not in entry("thing")
    assert "is no number" in warnings_of(shown)[0]
