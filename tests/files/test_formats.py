"""A file in an old format means for good what it meant, and is upgraded only when it must be."""

import re
import shutil

import pytest
from conftest import ROOT, merged

# Release 1.2 wrote the files in these folders. They must never be regenerated.
FORMAT_3 = ROOT / "tests/format-3"
BESTIARY_3 = ROOT / "tests/bestiary-3"
CHRONICLE_1 = ROOT / "tests/chronicle-1"
# Release 2.0 wrote these, and the same holds.
FORMAT_4 = ROOT / "tests/format-4"
BESTIARY_4 = ROOT / "tests/bestiary-4"
CHRONICLE_1_ATTACKS = ROOT / "tests/chronicle-1-attacks"

OLD = "# Ours\n[characters.a]\nmax_hp = 9\nxp = 3\n"

CLASHES = {
    "a header": (
        "[table] # oak\nlegs = 4 # sturdy\n[table.top]\n",
        "[my_table] # oak\nlegs = 4 # sturdy\n[my_table.top]\n",
    ),
    "an array of tables": ("[[Table]]\nn = 1\n[[Table]]\n", "[[my_Table]]\nn = 1\n[[my_Table]]\n"),
    "a name that is taken": ("[table]\n[my_table]\n", "[my_my_table]\n[my_table]\n"),
}


def test_a_command_that_needs_no_new_key_leaves_format_1_alone(hp):
    hp.write(OLD + "[table]\nlegs = 4\n")
    hp("damage a 1", "fight start", "endturn", "columns none")
    assert "format" not in hp.data
    assert hp.data["table"] == {"legs": 4}
    assert hp.json()["party"]["format"] == 1


@pytest.mark.parametrize(("before", "after"), CLASHES.values(), ids=CLASHES)
def test_the_first_new_key_upgrades_the_file_and_undo_takes_it_all_back(hp, before, after):
    hp.write(OLD + before)
    told = hp.told("columns xp")
    assert "now in format 2" in told
    assert "is now my_" in told
    assert hp.text == f'format = 2\n{OLD}{after}\n[table]\ncolumns = ["xp"]\n'

    status = hp("status")
    assert re.search(r" xp\n.*\n.* 3\n", status)

    hp("undo")
    assert hp.text == OLD + before


def test_a_dotted_key_is_renamed_in_place(hp):
    hp.write("format = 1 # old\n'table' . legs = 4\n" + OLD)
    hp("columns xp")
    assert hp.text.startswith("format = 2 # old\nmy_table . legs = 4\n")


def test_a_key_that_format_2_would_switch_on_gets_one_line(hp):
    hp.write(OLD + "[table]\ncolumns = ['xp']\n")
    result = hp.attempt("status")
    assert result.err == "Warning: party.toml: `format = 2` at the top would switch on table.\n"
    assert " xp" not in result.out

    result = hp.attempt("damage a 1 -q")
    assert "would switch on table" in result.err

    hp.write("table = 4\n" + OLD)
    result = hp.attempt("status")
    assert result.err == ""


def test_a_merge_of_two_formats_gives_format_2(hp):
    base = OLD + "[table]\nlegs = 4\n"
    hp.write(base)
    hp("columns xp")
    exit_code, text = merged(hp, base, base.replace("legs = 4", "legs = 3"), hp.text)
    assert exit_code == 0
    assert text == hp.text.replace("legs = 4", "legs = 3")


def test_a_column_is_a_key_of_ones_own_and_foes_keep_theirs_from_the_players(example):
    refusal = example.fails("columns hp", 2)
    assert "is a built-in field" in refusal

    example.edit("[clock]", "[foes.orc]\nmax_hp = 9\narmor = 17\n[clock]")
    example("columns armor")
    status = example("status")
    assert "17" in status

    status = example("status --players")
    assert "14" in status  # Avery's
    assert "17" not in status


CLASHING = """\ufeff# All of format 2's words, as the user's own
timers = ["sand", "candle"]  # two
[characters]
a = { max_hp = 9, role = "cook", Away = 1, conditions = [{ name = "x", until = "dawn" }] }
b.max_hp = 9
b."remind".me = "of this"  # please
[fight]
turn = "a"
order = ["a", "b"]
sides = 4
[supplies]  # the cart
rope = "50 ft"
""".replace("\n", "\r\n")


def test_every_clash_is_renamed_in_place_and_undone_byte_for_byte(hp):
    hp.write(CLASHING)
    hp("supply torches=2")
    renamed = re.sub(
        r'\b(timers|role|Away|until|sides|supplies)\b(?= =|\])|"(remind)"', r"my_\1\2", CLASHING
    )
    assert (
        hp.text
        == renamed.replace("two\r\n", "two\r\nformat = 2\r\n") + "\r\n[supplies]\r\ntorches = 2\r\n"
    )

    result = hp.attempt("check")
    assert result.err == ""

    hp("undo")
    assert hp.text == CLASHING


def test_an_upgrade_tells_of_the_exceptions_that_it_switches_on(hp):
    hp.party(ana='max_hp = 20, immune = ["fire/cold"]')
    told = hp.told("timer torch 1h")
    assert "That switches on the exceptions in immune." in told


@pytest.fixture
def format_3(hp):
    """A party in the middle of a fight, with 15 commands to undo and one to redo."""
    hp.journal.parent.mkdir()
    shutil.copy(FORMAT_3 / "party.toml", hp.file)
    shutil.copy(FORMAT_3 / "party.toml.journal", hp.journal)
    return hp


def test_a_file_of_format_3_opens_without_a_warning(format_3):
    result = format_3.attempt("check")

    assert result.code == 0
    assert result.err == ""


def test_the_conditions_and_timers_of_format_3_keep_their_keys(format_3):
    party = format_3.json()["party"]

    (rot,) = party["characters"]["avery"]["conditions"]
    (stiffening,) = party["characters"]["wren"]["conditions"]
    (haunted,) = party["characters"]["marcus"]["conditions"]
    webbed, choking = party["foes"]["wight"]["conditions"]
    assert party["format"] == 3
    assert rot["every"] == "day"
    assert rot["no_healing"] is True
    assert rot["ends"] == ["magic"]
    assert rot["means"] == "The flesh crumbles"
    assert stiffening["then"] == "petrified"
    assert haunted["secret"] is True
    assert webbed["disables"] is True
    assert choking["death_points"] == 1
    assert choking["fatigue"] is True
    assert choking["when_hit"] == "It coughs"
    assert party["timers"]["wandering monsters"]["chance"] == "1in6"


def test_a_fight_of_format_3_remembers_who_acted_before_going_away(format_3):
    format_3("back avery", "initiative avery 12")

    fight = format_3.json("endturn")["party"]["fight"]

    assert fight["turn"] == "wren"


def test_the_log_of_format_3_reads(format_3):
    log = format_3("log")

    assert "Session 1: The barrow" in log
    assert "with a chance of 1in6" in log
    assert "Wight takes 4 damage." in log


@pytest.mark.parametrize("secret", ["Wandering", "Haunted", "ghoul", "Lurker"])
def test_the_log_of_format_3_keeps_its_secrets(format_3, secret):
    log = format_3("log")
    players_log = format_3("log --players")

    assert secret in log
    assert secret not in players_log


def test_redo_plays_the_undone_command_of_format_3(format_3):
    format_3("redo")

    assert format_3.sheet("marcus", "hp") == 1


def test_undo_walks_back_through_the_journal_of_format_3(format_3):
    format_3("undo 15")

    assert format_3.file.read_bytes() == (FORMAT_3 / "before.toml").read_bytes()


def test_a_party_with_a_chronicle_of_format_1_opens_without_a_warning(hp):
    shutil.copytree(CHRONICLE_1, hp.folder, dirs_exist_ok=True)

    result = hp.attempt("check")

    assert result.code == 0
    assert result.err == ""


def test_undo_leaves_a_chronicle_of_format_1_as_it_was(hp):
    shutil.copytree(CHRONICLE_1, hp.folder, dirs_exist_ok=True)
    hp("damage marcus 1")

    hp("undo")

    log = hp("log")
    assert log == (CHRONICLE_1 / "log.txt").read_text(encoding="utf-8")


@pytest.fixture
def bestiary_3(example):
    """The example party, with three imported monsters and a saved encounter."""
    shutil.copytree(BESTIARY_3, example.folder, dirs_exist_ok=True)
    return example


def test_the_entries_and_the_encounter_of_release_1_2_are_valid(bestiary_3):
    result = bestiary_3.attempt("check bestiary encounters")

    assert result.code == 0
    assert result.err == ""


def test_the_entries_of_release_1_2_load(bestiary_3):
    bestiary_3("foe add troll --average", "foe add barrow-wight --average")

    assert bestiary_3.sheet("troll", "max_hp") == 45
    assert bestiary_3.sheet("troll", "conditions") == ["regenerating"]
    assert bestiary_3.sheet("barrow-wight", "affinity") == ["cold", "physical/magic/silver"]


def test_an_import_knows_the_source_file_of_an_entry_of_release_1_2(bestiary_3):
    source = bestiary_3.folder / "sources/monsters.csv"
    source.write_text("Name,HP\nTroll,50\n", encoding="utf-8")

    statuses = bestiary_3.json("bestiary import sources --replace")["imported"]

    assert statuses == {"troll": "replaced"}


def test_a_saved_list_of_maximum_hp_gives_one_foe_for_each_number(bestiary_3):
    foes = bestiary_3.json("foe load fen")["party"]["foes"]

    maximums = {key: foe["max_hp"] for key, foe in foes.items()}
    assert maximums == {"mire-hound-1": 13, "mire-hound-2": 14, "mire-hound-3": 7, "troll": 45}


@pytest.mark.parametrize(
    ("format", "news"),
    [
        (1, ["Avery is no longer Burning"]),
        (2, ["Marcus is no longer Blessed", "Wandering came round 24 times", "Torch ran out"]),
        (3, ["Wren is Petrified", "Avery takes 1 damage from Rot", "came round 24 times"]),
    ],
)
def test_the_timers_and_conditions_of_a_released_format_play_on(hp, format, news):
    folder = ROOT / f"tests/format-{format}"
    hp.journal.parent.mkdir()
    shutil.copy(folder / "party.toml", hp.file)
    shutil.copy(folder / "party.toml.journal", hp.journal)
    hp("n", "fight end --clear", "heal party 3")

    told = hp.told("rest")

    assert "A Rest for the party: 8 h." in told
    assert [sentence for sentence in news if sentence not in told] == []
    hp("undo 4")
    assert hp.file.read_bytes() == (folder / "party.toml").read_bytes()


@pytest.fixture
def format_4(hp):
    """A party in a fight with a slap under way, 13 commands to undo and one to redo."""
    hp.journal.parent.mkdir()
    shutil.copy(FORMAT_4 / "party.toml", hp.file)
    shutil.copy(FORMAT_4 / "party.toml.journal", hp.journal)
    return hp


def test_a_file_of_format_4_opens_without_a_warning(format_4):
    result = format_4.attempt("check")

    assert result.code == 0
    assert result.err == ""


def test_a_slap_of_format_4_waits_for_the_next_round(format_4):
    format_4("endturn")
    assert format_4.json()["party"]["fight"]["turn"] == "wren"
    assert format_4.sheet("marcus", "hp") == 0

    format_4("endturn --whole-round", "endturn", "endturn")
    assert format_4.sheet("marcus", "hp") == 4


def test_a_condition_of_format_4_ends_when_its_owner_falls(format_4):
    format_4("damage wren 7")
    assert format_4.sheet("wren", "conditions") == ["chanting"]

    format_4("damage wren 1")
    assert format_4.sheet("wren", "conditions") == []


def test_only_what_format_4_marks_goes_by_the_calendar(format_4):
    """The siege and the poison have 10 hours left, and the ward has 12."""
    format_4("fight end --clear", "heal marcus 3")

    party = format_4.json("rest")["party"]

    assert party["characters"]["avery"]["conditions"] == []
    assert list(party["timers"]) == ["ward"]
    assert party["timers"]["ward"]["minutes_left"] == 4 * 60


def test_the_attacks_and_the_low_armour_of_format_4_can_be_played(format_4):
    told = format_4.told("attack avery --at ringer")

    assert told.count("armor 8") == 2


def test_the_log_of_format_4_reads(format_4):
    log = format_4("log")

    assert "Session 1: The bell tower" in log
    assert "Ringer hits Marcus with clapper" in log
    assert "Wren starts to slap Marcus" in log


@pytest.mark.parametrize("secret", ["sexton", "Lurker", "clapper"])
def test_the_log_of_format_4_keeps_its_secrets(format_4, secret):
    log = format_4("log")
    players_log = format_4("log --players")

    assert secret in log
    assert secret not in players_log


def test_redo_plays_the_undone_command_of_format_4(format_4):
    format_4("redo")

    assert format_4.sheet("ringer", "hp") == 20


def test_undo_walks_back_through_the_journal_of_format_4(format_4):
    format_4("undo 13")

    assert format_4.file.read_bytes() == (FORMAT_4 / "before.toml").read_bytes()


@pytest.mark.parametrize(
    "line", ["timer siege 1d", "c a poisoned --for 1d", "c a chanting --ends fall", "slap b --by a"]
)
def test_each_key_of_format_4_upgrades_a_file_of_format_3(hp, line):
    hp.write("format = 3\n[characters]\na.max_hp = 9\nb = { max_hp = 9, hp = 0 }\n")
    hp("foe add Orc --hp 5", "fight start orc=3 a=2 b=1")

    hp(line)

    assert hp.data["format"] == 4


def test_play_that_needs_no_key_of_format_4_leaves_format_3_alone(format_3):
    format_3("set marcus 'attacks=axe 100% 1d4'", "attack marcus --at wight", "fight end --clear")
    format_3("timer ward 12h", "c marcus concentrating", "rest")

    assert format_3.data["format"] == 3


@pytest.mark.parametrize(
    ("command", "name"), [("log", "log.txt"), ("log --players --markdown", "recap.txt")]
)
def test_a_chronicle_with_attacks_still_reads_the_same(hp, command, name):
    shutil.copytree(CHRONICLE_1_ATTACKS, hp.folder, dirs_exist_ok=True)

    result = hp.attempt(command)

    assert result.err == ""
    assert result.out == (CHRONICLE_1_ATTACKS / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("secret", ["sexton", "Lurker", "clapper", "armor 10"])
def test_a_chronicle_with_attacks_keeps_its_secrets(hp, secret):
    shutil.copytree(CHRONICLE_1_ATTACKS, hp.folder, dirs_exist_ok=True)

    log = hp("log")
    players_log = hp("log --players")

    assert secret in log
    assert secret not in players_log


@pytest.fixture
def bestiary_4(example):
    """The example party, with four imported monsters and a saved encounter."""
    shutil.copytree(BESTIARY_4, example.folder, dirs_exist_ok=True)
    return example


def test_the_entries_and_the_encounter_of_release_2_0_are_valid(bestiary_4):
    result = bestiary_4.attempt("check bestiary encounters")

    assert result.code == 0
    assert result.err == ""


@pytest.mark.parametrize("line", ["foe add belfry-shrike --average", "foe load belfry"])
def test_a_monster_of_release_2_0_comes_whole(bestiary_4, line):
    shrike = bestiary_4.json(line)["party"]["foes"]["belfry-shrike"]

    assert shrike["max_hp"] == 22
    assert shrike["affinity"] == ["cold"]
    assert shrike["vulnerable"] == ["fire"]
    assert shrike["remind"]["hit"] == "resist: weapons while in shadow"

    attacks = bestiary_4.told("-n attack shrike --at marcus")
    assert attacks.count("with beak (1d20+5") == 1
    assert attacks.count("with talons (1d20+4") == 2

    forecast = bestiary_4.json("odds --fights 1")["forecast"]
    assert "Knell" in str(forecast["not_counted"])


def test_a_low_armour_of_release_2_0_is_known_to_be_ascending(bestiary_4):
    bestiary_4("foe add wax-lump")

    told = bestiary_4.told("attack marcus --at wax-lump")

    assert "armor 7" in told


def test_an_entry_of_release_2_0_with_no_attacks_is_a_bystander(bestiary_4):
    forecast = bestiary_4.json("odds --against dust-moth --fights 5")["forecast"]

    assert forecast["plans"]["now"]["death"] == 0


def test_the_encounter_of_release_2_0_keeps_its_numbers_and_its_condition(bestiary_4):
    foes = bestiary_4.json("foe load belfry")["party"]["foes"]

    maximums = {key: foe["max_hp"] for key, foe in foes.items()}
    (knitting,) = foes["belfry-shrike"]["conditions"]
    assert maximums == {"belfry-shrike": 22, "tallow-slug-1": 14, "tallow-slug-2": 7}
    assert knitting["ends"] == ["fall"]
