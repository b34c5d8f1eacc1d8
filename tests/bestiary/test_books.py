"""Stat blocks as books print them, and prose that has none."""

import random
from pathlib import Path

import pytest
from conftest import ROOT, seeds
from imports import entry, imported, numbers, write

ONE_LINERS = [
    "Gnawer: AC 6 [13], HD 2 (9hp), Att 1 \u00d7 bite (1d6), MV 120' (40'), SV D12 W13, ML 8",
    "**Gnawer** (3): **AC** 6 [13], **HD** 2*, **hp** 9, 8, 4, **ML** 8",
    "Gnawer: HD 2; AC 6[13]; Atk 1 bite (1d6); Move 9; Save 17; CL/XP 1/15; ML 8",
    "In the straw lie 3 gnawers (AC 13, HD 2, hp 9 each, #AT 1, D 1-6, ML 8), asleep.",
    "Gnawer AC 13 HD 2 ML 8",
    "**gnawer** HD 2 AC 13 1d6/1d6 F2 MV 12 ML 8",
    "**Gnawer**: AC6[13](9 asleep),HD2,1\u00d7bite(1d6),THAC0 18[+1],ML8",
    "# Cellar\n\nCombat: gnawer\nHD 2\nAC 13\nMorale 8",
    "Gnawer: AC 6 [13], HD 2 (9hp), Att 2 \u00d7 claw (1d4),\n1 \u00d7 bite (1d6), ML 8",
    "Gnawer: AC 6 [13], HD\n2 (9hp), Att 2 \u00d7 claw\n(1d4), MV 120'\nML 8",
    "# Cellar\n\nIt is dark.\n\nIt drips.\n\nGnawer\nAC 13, HD 2, ML 8",
    "## Gnawer\n\nA rat.\n\n| Armor Class | 6 [13] |\n|-|-|\n| Hit Dice | 2 |\n| Morale | 8 |",
    "## Gnawer\n\n| AC | HD | Morale |\n|---|---|---|\n| 13 | 2 | 8 |",
    "Gnawer\n\nArmor Class: 13\nHit Dice: 2\nNo. of Attacks: 1 bite\nDamage: 1d6\nMorale: 8",
    "It is dark.\n\n```text\nGnawer\n  AC 13, HD 2*\n  ML 8\n```",
]


@pytest.mark.parametrize("text", ONE_LINERS)
def test_an_old_school_stat_block(hp, text):
    shown = imported(hp, "m.md", text)
    assert shown["imported"] == {"gnawer": "added"}
    assert numbers("gnawer") == {"max_hp": "2d8", "armor": 13}
    assert entry("gnawer")["morale"] == 8


HOMEBREWERY = """
___
> ## Silt Eel
> *Large beast, unaligned*
> ___
> - **Armor Class** 12 (slime)
> - **Hit Points** 22 (4d8 + 4)
> - **Speed** 30 ft.
>___
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|10 (+0)|14 (+2)|12 (+1)|2 (-4)|10 (+0)|4 (-3)|
>___
> - **Saving Throws** Str +9, Dex +9, Con +9
> - **Damage Resistances** cold
> ___
> ***Damage Transfer.*** It shares its wounds.
> ### Actions
> ***Net (Recharge 5-6).*** It can be cut (AC 10; HP 5; immune to poison).
"""
VERSION_3 = """
{{monster,frame
## Silt Eel
*Large beast, unaligned*
___
**Armor Class** :: 12 (slime)
**Hit Points**  :: 22 (4d8 + 4)
___
|  STR  |  DEX  |  CON  |  INT  |  WIS  |  CHA  |
|:-----:|:-----:|:-----:|:-----:|:-----:|:-----:|
|10 (+0)|14 (+2)|12 (+1)|2 (-4)|10 (+0)|4 (-3)|
___
**Damage Resistances** :: cold
### Actions
***Net (Recharge 5-6).*** It holds.
}}
"""
FROM_A_PDF = """
The tunnel floods at night.
SILT EEL
Large beast, unaligned
Armor Class 12 (slime)
Hit Points 22 (4d8 + 4)
STR DEX CON INT WIS CHA
10 (+0) 14 (+2) 12 (+1) 2 (\u22124) 10 (+0) 4 (\u22123)
Damage Resistances cold
Actions
Net (Recharge 5\u20136). It holds whatever
swims into it.
"""
OF_2024 = """
### Silt Eel
*Large Beast, Unaligned*

**AC** 12 **Initiative** +2 (12)
**HP** 22 (4d8 + 4)

| | | MOD | SAVE | | | MOD | SAVE |
|-|-|-|-|-|-|-|-|
| Str | 10 | +0 | +0 | Dex | 14 | +2 | +5 |

**Resistances** Cold
#### Actions
***Net (Recharge 5-6).*** It holds.
"""
IN_HTML = """
### Silt Eel
**AC** 12 <br>
**HP** 22 (4d8 + 4) <br>

<table>
  <tr>
    <td><strong>STR</strong></td>
    <td>10</td>
    <td><strong>DEX</strong></td>
    <td>14</td>
  <td>CON</td><td>12</td></tr>
</table>

**Resistances** Cold <br>
#### Actions
**_Net (Recharge 5-6)._** It holds.
"""


@pytest.mark.parametrize("text", [HOMEBREWERY, VERSION_3, FROM_A_PDF, OF_2024, IN_HTML])
def test_a_5e_stat_block(hp, text):
    shown = imported(hp, "m.txt", text)
    assert shown["imported"] == {"silt-eel": "added"}
    assert numbers("silt-eel") == {"max_hp": "4d8+4", "armor": 12, "awr": 2}
    assert entry("silt-eel")["affinity"] == ["cold"]
    assert entry("silt-eel")["counters"] == {"net": {"max": 1, "refill": "5-6"}}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Moss Ogre\n\n9 HP, 1 Armor, 16 STR, 14 DEX, 4 WIL, log (d10)", {"armor": 1}),
        ("Moss Ogre, Size: Huge, HP: 9, AC: 11, Speed: 30ft [18, 8, 16, 5, 7, 7], Log +4",
         {"armor": 11, "awr": -1}),
        ("Moss Ogre\nHP: 9\nAC: 11\nSpeed: 30\n|STR|DEX|CON|INT|WIS|CHA|\n|18|8|16|5|7|7|",
         {"armor": 11, "awr": -1}),
        ("# Moss Ogre\n9 HP, No Armor, 16 STR, 14 DEX, 4 WIL, log (d10)", {}),
        ("A **moss ogre** (9 HP, 16 STR, 14 DEX, 4 WIL, log (d10)) naps.", {}),
        ("MOSS OGRE\nBig and green.\nAC 11, HP 9, ATK 1 log +4 (1d10), S +4, D -1, C +2, LV 2",
         {"armor": 11, "awr": -1}),
        ("Moss Ogre: Init +3; Atk log +4 melee (1d10); AC 11; hp 9; SV Fort +2, Ref +0; AL C.",
         {"armor": 11, "awr": 3}),
        ("Moss Ogre CR 3\nXP 800\nInit +3; Senses scent\nDEFENSE\nAC 11, touch 8 (-1 Dex)\nhp 9",
         {"armor": 11, "awr": 3}),
    ],
)  # fmt: skip
def test_other_games(hp, text, expected):
    imported(hp, "m.md", text)
    assert numbers("moss-ogre") == {"max_hp": 9} | expected


def test_dice_after_the_armour_are_the_attacks(hp):
    imported(hp, "m.md", "**gnawer** HD 2 AC 13 1d6/1d6 ML 8")
    assert entry("gnawer")["remind"] == {"turn": "1d6/1d6"}


@pytest.mark.parametrize(
    ("name", "key"), [("four armed ape", "four-armed-ape"), ("four armed guards", "armed-guard")]
)
def test_a_number_may_be_a_part_of_a_name(hp, name, key):
    shown = imported(hp, "m.md", f"**{name}** HD 2 AC 13 ML 8")
    assert shown["imported"] == {key: "added"}


def test_a_monster_whose_hit_dice_are_no_number_is_reported(hp):
    shown = imported(hp, "m.md", "Hydra: AC 5, HD varies, ML 9\n\nGnawer: AC 13, HD 2, ML 8")
    assert shown["imported"] == {"gnawer": "added"}
    assert "HD 'varies'" in str(shown["skipped"])


def test_a_title_may_end_in_a_label(hp):
    shown = imported(hp, "m.txt", "Hound, 3 HD\nArmor Class: 14\nHit Dice: 3")
    assert shown["imported"] == {"hound-3-hd": "added"}


def test_several_in_one_paragraph_or_table(hp):
    text = (
        "Here are 2 thugs (AC 7, HD 1, hp 4) and a captain (AC 4, HD 3, hp 20).\n"
        "Mule: AC 7, HD 2, hp 12. Pony: AC 8, HD 2, hp 6.\n\n"
        "| | Black Bear | Cave Bear |\n|-|-|-|\n| Armor Class: | 14 | 15 |\n| Hit Dice: | 4 | 7 |"
    )
    shown = imported(hp, "m.md", text)
    assert list(shown["imported"]) == ["thug", "captain", "mule", "pony", "black-bear", "cave-bear"]
    assert numbers("captain") == {"max_hp": 20, "armor": 4}
    assert numbers("pony") == {"max_hp": 6, "armor": 8}
    assert numbers("cave-bear") == {"max_hp": "7d8", "armor": 15}


@pytest.mark.parametrize(
    "line",
    ["- Guard: 13 AC, 9 HP", "Guard (13 AC, 9 HP)", "Guard: AC 13, 9 hp", "Guard: 9HP, 13AC"],
)
def test_a_number_may_stand_before_its_label(hp, line):
    imported(hp, "m.md", line)
    assert numbers("guard") == {"max_hp": 9, "armor": 13}


def test_a_table_in_html_may_have_a_monster_in_each_column(hp):
    rows = [["", "Pup", "Sire"], ["Hit Dice:", "1d8", "4d8"], ["Armor Class:", "12", "15"]]
    html = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    imported(hp, "m.md", f"# Hounds\n\n<table>{html}</table>")
    assert numbers("pup") == {"max_hp": "1d8", "armor": 12}
    assert numbers("sire") == {"max_hp": "4d8", "armor": 15}


def test_a_table_in_html_may_have_no_cells(hp):
    shown = imported(hp, "m.md", "Eel: AC 12, HP 9\n\n<table><tr></tr><tr></tr></table>")
    assert shown["imported"] == {"eel": "added"}


def test_a_main_number_may_come_after_many_other_values(hp):
    others = "Speed 30\nStr 9\nSkills none\nSenses sight\nLanguages none\nResistances cold\nCR 1"
    imported(hp, "m.md", f"## Eel###\nAC 12\nHP 9\n{others}\n\nInitiative +3")
    assert entry("eel")["name"] == "Eel"
    assert numbers("eel") == {"max_hp": 9, "armor": 12, "awr": 3}


@pytest.mark.parametrize(
    "line",
    [
        "The door has AC 15 and 30 hit points. A potion restores 8 hp.",
        "A creature with AC 15 and HP 20 or more may resist.",
        "The rope has AC 20, HP 90, and it regains 1 HP every minute.",
        "**Necks.** Each neck is LV 1, AC 14, HP 7, and bites.",
        "**Net.** It holds.<br>It can be cut (AC 10, HP 5).",
    ],
)
def test_a_line_with_hp_and_armour_that_gives_no_monster_is_reported(hp, line):
    shown = imported(hp, "m.md", f"## Eel\n\nAC 12, HP 9\n\n{line}")
    [skipped] = shown["skipped"]
    assert shown["imported"] == {"eel": "added"}
    assert "reads as a sentence" in skipped


@pytest.mark.parametrize("label", ["Special Attacks", "**Special Attacks**", "Special Attacks:"])
def test_the_numbers_of_a_special_attack_are_no_monster(hp, label):
    lines = [
        "## Marsh Gulper",
        "AC 15, touch 9",
        "hp 40",
        "Melee bite +8 (2d6+4)",
        f"{label} drag under, gulp down (1d8 acid damage, AC 12, 4 hp)",
        "Str 19, Dex 14, Con 16, Int 1, Wis 9, Cha 5",
    ]

    shown = imported(hp, "m.md", "\n".join(lines))

    assert shown["imported"] == {"marsh-gulper": "added"}
    assert numbers("marsh-gulper") == {"max_hp": 40, "armor": 15, "awr": 2}
    assert entry("marsh-gulper")["not_counted"] == ["Special Attacks"]


def test_a_monster_whose_hp_are_a_footnote_is_reported(hp):
    write("m.md", "## Hydra\n\n**AC** 14\n**HP** *")
    assert "its HP '*' is neither" in hp.fails("bestiary import m.md", 2)


PROSE = [
    "## Fighter\n**Hit Dice:** 1d10 per level\n**Hit Points at 1st Level:** 10\n**Armor:** All",
    "Armor Class measures how hard you are to hit.\n\nHit Points measure how long you last.",
    "Sleep affects 2d8 HD of creatures, of at most HD 4. Morale is checked twice.",
    "| Size | HP | AC |\n|---|---|---|\n| Tiny | 20 | 18 |\n| Small | 25 | 16 |",
    "You start with 6 HP, a torch and 10 feet of rope.",
    "He is down to 2 HP, no doubt, 3 STR being what it is.",
]


@pytest.mark.parametrize("text", PROSE)
def test_prose_imports_nothing(hp, text):
    write("m.md", text)
    assert "holds no stat block" in hp.fails("bestiary import m.md", 2)
    assert not Path("bestiary").exists()


def test_the_reference_on_rules_imports_nothing(hp):
    page = ROOT / "docs/reference/rules.md"
    assert "holds no stat block" in hp.fails(["bestiary", "import", str(page)], 2)


NOISE = [
    *"()[]|*#>\n,;:\\`<",
    "\n\n",
    " AC ",
    " HD ",
    " hp ",
    "9" * 30,
    "d0",
    "\0",
    "½",
    "²",
    "٣",
    "-",
]


@seeds
def test_a_mangled_text_gives_only_foes_that_can_be_played(example, seed):
    chaos = random.Random(seed)
    texts = [*ONE_LINERS, HOMEBREWERY, VERSION_3, FROM_A_PDF, OF_2024, *PROSE]
    for number, text in enumerate(texts):
        for _ in range(chaos.randint(1, 6)):
            start = chaos.randrange(len(text) + 1)
            text = text[:start] + chaos.choice(NOISE) + text[start + chaos.choice([0, 1, 9]) :]
        write(f"texts/{number}.md", text)
    write("texts/whole.md", FROM_A_PDF)

    shown = example.json("bestiary import texts")
    for key in shown["imported"]:
        result = example.attempt(["foe", "add", key, "--dry-run", "--quiet"])
        assert result.code == 0, result.err


def test_a_table_in_a_room_is_named_by_its_own_heading(hp):
    rows = "\n|-|-|\n| AC | 13 |\n| HD | 2 |\n| Ml | 8 |\n\n"
    tables = [f"| Statistic | {name} |{rows}" for name in ("5 Gnawers", "Gnawer King")]
    write("book.md", f"## 3. Cellar\n\n{''.join(tables)}## Newt\n\n| Stat | Value |{rows}")

    shown = hp.json("bestiary import book.md")

    assert list(shown["imported"]) == ["gnawer", "gnawer-king", "newt"]


def test_a_table_of_ages_is_no_monster(hp):
    block = "## Wyrm\n\n| | Wyrm |\n|-|-|\n| AC | 20 |\n| Hit Dice | 9 |\n| Treasure Type | |\n\n"
    ages = "| | | | |\n|-|-|-|-|\n| Age | 1 | 2 | 3 |\n| Hit Dice | 7 | 8 | 9 |\n"
    write("book.md", f"{block}{ages}| Attack Bonus | +7 | +8 | +8 |\n")

    assert list(hp.json("bestiary import book.md")["imported"]) == ["wyrm"]


def test_an_armour_in_words_is_no_name(example):
    example(["foe", "add", "Grey Ooze: AC always hit, HD 2, #At 1, Ml 12, HP 5"])

    assert example.sheet("grey-ooze", "name hp") == ("Grey Ooze", 5)


def test_a_monster_in_three_sizes_still_comes(hp):
    rows = "| AC | 12 | 14 | 16 |\n| Hit Dice | 3 | 5 | 7 |\n| Morale | 7 | 8 | 9 |\n"
    write("book.md", f"## Newt\n\n| | | | |\n|-|-|-|-|\n{rows}")

    assert list(hp.json("bestiary import book.md")["imported"]) == ["newt"]
