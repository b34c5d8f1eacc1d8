"""What every command shares: names, options, JSON and exit codes. And the Party group."""

import json
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import EXAMPLE, ROOT

from hpcli import __version__, rules
from hpcli.cli import dispatch
from hpcli.cli.actions import Options
from hpcli.model.errors import BadInput


@pytest.mark.parametrize(
    ("name", "struck"),
    [
        ("DAN", ["dan"]),
        ("dani", ["daniel"]),
        ("'old tom'", ["tom"]),
        ("old_t", ["tom"]),
        ("boss", ["goblin-boss"]),
        ("dan,tom", ["dan", "tom"]),
        ("ZOE\u0308", ["zoë"]),
        ("zoe", ["zoë"]),
        ("'Goblin [boss]'", ["goblin-boss"]),
        ("goblins goblin-1", ["goblin-1"]),
        ("'gob*'", ["goblin-1", "goblin-boss"]),
        ("'*[boss]'", ["goblin-boss"]),
        ("foes dan", ["goblin-1", "goblin-boss", "dan"]),
    ],
)
def test_names(hp, name, struck):
    hp.party(dan="max_hp = 9", daniel="max_hp = 9", tom="name = 'Old Tom', max_hp = 9")
    hp(
        "add Zoë --hp 9",
        "foe add goblin --hp 9 --count 2",
        "foe add 'Goblin [boss]' --hp 9",
        "kill goblin-2",
    )
    events = hp.json(f"damage {name} 1")["events"]
    assert [event["who"] for event in events] == struck


@pytest.fixture
def goblins(hp):
    """Goblins 1, 2, 4 and 5, with no third."""
    hp.party(a="max_hp = 9", foes={f"goblin-{number}": "max_hp = 9" for number in (1, 2, 4, 5)})
    return hp


@pytest.mark.parametrize(
    ("name", "numbers"),
    [("g1,4", [1, 4]), ("g2-4", [2, 4]), ("g4-2", [2, 4]), ("g4-9", [4, 5]), ("g1,3-4", [1, 4])],
)
def test_a_range_of_copies_may_have_gaps_or_run_backwards(goblins, name, numbers):
    events = goblins.json(f"damage {name} 1")["events"]
    assert [event["who"] for event in events] == [f"goblin-{number}" for number in numbers]


@pytest.mark.parametrize("name", ["g3", "g1,3", "g3,1", "g6-9", "g1-2,6-9"])
def test_nobody_is_hit_if_any_part_of_a_list_of_copies_names_nobody(goblins, name):
    refusal = goblins.fails(f"damage {name} 1", 2)
    assert "Nobody is called" in refusal
    assert "goblin-5" in refusal


@pytest.mark.parametrize(
    ("command", "mend"),
    [
        ("damage avery marcsu 1", "Did you mean marcus?"),
        ("damage '' 1", "Choose from marcus, avery, wren, party or foes"),
        ("damage marcus -3", "hp heal marcus 3"),
        ("damage marcus -1d6", "hp heal marcus 1d6"),
        ("damage marcus", "hp damage NAME... AMOUNT"),
        ("damage marcus lots", "such as 7"),
        ("dmage marcus 1", "Try `hp damage marcus 1`"),
        ("git bogus", "comes setup, commit or merge"),
        ("set marcus max_hp=+6", "max_hp+=6"),
        ("set marcus counters=3 counters.a=2", "is a single value"),
        ("damage marcus 1 --type fire,cold", "several types"),
        ("speech --cha-roll 99999999", "to 1,000,000"),
        ("spend wren rage", "counters.rage=2"),
        ("slap party", "Name one creature"),
        ("speech --roll 9", "--roll marcus=9"),
        ("add party --hp 3", "Choose another"),
        ("add ' ' --hp 3", "The name is blank"),
        ("add Tom --hp 0", "from 1 to"),
        ("init --system dnd", "goblin-punch"),
        ("set marcus notes", "FIELD=VALUE"),
        ("set marcus mx_hp=3", "Did you mean max_hp?"),
        ("set marcus hp-=9", "from 0 to"),
        ("set marcus sp=3", "Set max_sp too"),
        ("set marcus name+=x", "not a number"),
        ("set marcus counters.rage.refil=day", "Did you mean refill?"),
        ("get marcus stat", "Did you mean state?"),
    ],
)
def test_a_bad_command_line_names_the_mend(example, command, mend):
    refusal = example.fails(command, 2)
    assert mend in refusal


def test_an_ambiguous_name_offers_the_plural(example):
    example("foe add goblin --hp 3 --count 2")
    refusal = example.fails("damage marcus 2 1", 2)
    assert "'1' is not understood" in refusal

    refusal = example.fails("damage gob 1", 2)
    assert "goblin-1 or goblin-2. Type more of the name, or goblins" in refusal


def test_json_has_the_promised_shape(example):
    shown = example.json("damage marcus 5")
    assert shown["events"][0] == {
        "kind": "damage",
        "who": "marcus",
        "text": "Marcus takes 5 damage: 3 HP and 2 LP.",
        "amount": 5,
        "pools": {"hp": -3, "lp": -2},
        "roll": None,
        "about": ["marcus"],
        "secret": False,
    }

    party = shown["party"]
    promised = {
        "name": "Marcus",
        "state": "dying",
        "bloodied": True,
        "hp": 0,
        "max_hp": 16,
        "lp": 8,
        "max_lp": 10,
        "sp": 0,
        "max_sp": 0,
        "shield": 0,
        "death_points": 0,
        "conditions": [],
        "used_today": [],
        "slap_pending": None,
        "mutations": [],
        "pounds_gained": 0,
        "counters": {},
    }
    characters = party.pop("characters")
    assert promised.items() <= characters["marcus"].items()

    clock = {"day": 1, "minutes": 0}
    assert party == {
        "format": 4,
        "table": {"columns": []},
        "supplies": {},
        "timers": {},
        "name": "The Lantern Company",
        "system": "combined",
        "clock": clock,
        "foes": {},
        "fight": None,
    }


@pytest.mark.parametrize(
    ("command", "code"), [("slap wren", 1), ("damage --bogus", 2), ("-f nowhere.toml", 3)]
)
def test_errors_in_json(example, command, code):
    result = example.attempt(f"{command} --json")
    error = json.loads(result.out)["error"]
    assert result.code == code
    assert error["code"] == code
    assert f"Error: {error['message']}\n" == result.err


@pytest.mark.parametrize(
    "command", ["-qn condition add wren prone", "condition -q add wren prone -n"]
)
def test_common_options_work_anywhere(example, command):
    output = example(command)
    assert output == ""
    assert example.text == EXAMPLE


@pytest.mark.parametrize("command", ["-h damage", "damage -h", "help damage"])
def test_help_works_before_and_after(hp, command):
    help_text = hp(command)
    assert help_text.startswith("Usage: hp damage NAME... AMOUNT")


def test_the_version(hp):
    output = hp("--version")
    assert output == f"hp {__version__}\n"


def test_reading_creates_nothing(example):
    reads = (
        "",
        "status wren",
        "rules",
        "get wren hp",
        "check",
        "log",
        "options wren",
        "odds wren --hit 1",
    )
    example(*reads, "damage wren 1 --dry-run")
    assert [path.name for path in example.folder.iterdir()] == ["party.toml"]


def everything_in(folder):
    """Return each path under the folder, with its bytes if it is a file."""
    # After a commit, git may take and drop this lock in the background.
    paths = [path for path in folder.rglob("*") if path.name != "maintenance.lock"]
    return {path: path.read_bytes() if path.is_file() else None for path in paths}


@pytest.mark.parametrize(
    "command",
    [
        "damage wren 1",
        "damage wren 1 --commit",
        "undo",
        "redo",
        "note Rain",
        "session",
        "run script",
        "init -f other.toml",
        "init -f other.toml --commit",
        "bestiary import monsters.csv",
        "git setup",
        "git commit",
        "git merge base.toml ours.toml party.toml",
    ],
)
def test_a_dry_run_writes_nothing_where_the_real_run_does(repo, command):
    repo("damage avery 1", "damage avery 2", "undo")
    shutil.copy(ROOT / "docs/examples/monsters.csv", ".")
    Path("script").write_text("damage wren 1")
    Path("base.toml").write_text(EXAMPLE, encoding="utf-8")
    Path("ours.toml").write_text(EXAMPLE, encoding="utf-8")
    before = everything_in(repo.folder)
    repo(f"{command} --dry-run")
    assert everything_in(repo.folder) == before

    repo(command)
    assert everything_in(repo.folder) != before


def test_which_file(example, monkeypatch):
    (example.folder / "deep/er").mkdir(parents=True)
    monkeypatch.chdir("deep/er")
    example("damage wren 1", "init --example -f other.toml")
    monkeypatch.setenv("HP_FILE", "other.toml")
    assert example("get wren hp") == "8\n"
    assert example("get wren hp -f ../../party.toml") == "7\n"


def test_init_never_overwrites(hp):
    refusal = hp.fails("status", 3)
    assert "hp init" in refusal

    hp("init --example")
    assert hp.text == EXAMPLE
    assert (ROOT / "hpcli/party.example.toml").read_text(encoding="utf-8") == EXAMPLE

    refusal = hp.fails("init", 1)
    assert "already exists" in refusal


def test_a_party_of_ones_own(hp):
    hp(
        "init Larks --system Goblin_Punch",
        "add 'Old Tom' --hp 14 --lp 9 --sp 2 --level 2 --hit-die 8 --cha -1",
    )
    assert hp.data["name"] == "Larks"
    assert hp.data["rules"] == {"system": "goblin-punch"}
    assert hp.text.endswith(
        '\n\n[characters.old-tom]\nname = "Old Tom"\nlevel = 2\nhit_die = "d8"\ncha = -1\n'
        "hp = 14\nmax_hp = 14\n"
        "lp = 9\nmax_lp = 9\nsp = 2\nmax_sp = 2\ndeath_points = 0\nconditions = []\n"
        "used_today = []\n",
    )

    refusal = hp.fails("add old_tom --hp 1 --lp 1", 1)
    assert "here already" in refusal

    refusal = hp.fails("add Ann --hp 1", 2)
    assert "Add --lp" in refusal


@pytest.mark.parametrize(
    ("changes", "field", "value"),
    [
        ("max_hp=30", "hp", "16"),
        ("max_hp=5", "hp", "5"),
        ("hp=20 MAX-HP+=4d1", "hp", "20"),
        ("hp=99", "hp", "16"),
        ("hp-=16", "state", "dying"),
        ("death_points=99", "death_points", "8"),
        ("max_sp=3", "sp", "3"),
        ("max_lp=4", "lp", "4"),
        ("cha=-2", "cha", "-2"),
        ("name=12", "name", "12"),
        ("hidden=true", "hidden", "true"),
        ("immune=fire,Cold immune+=toxic immune-=FIRE", "immune", "cold\ntoxic"),
        ("'mutations+=horns, small'", "mutations", "horns, small"),
        ("absorb.fire=3 absorb.fire+=1", "absorb.fire", "4"),
        ("counters.rage=3 counters.rage-=1", "counters.rage.now", "2"),
        (
            "'counters.rage={ max = 2, refill = \"day\" }' counters.rage=1",
            "counters.rage",
            "now 1, max 2, refill day",
        ),
        ("counters.rage=3 counters.rage=", "counters", "none"),
        ("'notes=5 # gold'", "notes", "5 # gold"),
        ("notes=nan", "notes", "nan"),
        ("""'mutations=["scar #2", "a, b"]'""", "mutations", "scar #2\na, b"),
        ("xp+=50", "xp", "150"),
        ("'notes=owes 5 # gold'", "notes", "owes 5 # gold"),
    ],
)
def test_set_and_get(hp, changes, field, value):
    hp.party(a="max_hp = 16, xp = 100")
    hp(f"set a {changes}")
    assert hp(f"get a {field}") == f"{value}\n"


def test_a_characters_name_has_no_plural(hp):
    hp.party(jo="max_hp = 9", josephine="max_hp = 9")
    told = hp.told("damage jos 1")
    assert told == "josephine takes 1 damage."


def test_set_changes_the_dead_only_by_name(example):
    example("kill marcus", "set party level+=1", "set marcus cha=5")
    assert example.sheet("marcus", "level cha") == (2, 5)
    assert example.sheet("wren", "level") == 3


def test_set_does_not_half_revive(hp):
    hp.party(a="max_hp = 9")
    hp("set a death_points=8")
    refusal = hp.fails("set a dead=false", 1)
    assert "hp revive a" in refusal


def test_check(example):
    example("check --nobody dying --nobody prone", "damage marcus 3", "condition add wren prone")
    refusal = example.fails("check --nobody Dying --nobody prone", 1)
    assert "Marcus is dying. Wren is prone." in refusal

    refusal = example.fails("check --nobody bloodied", 1)
    assert "Marcus and Avery are bloodied" in refusal


def imported(code):
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)"], capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return set(done.stdout.decode().split())


def test_heavy_libraries_load_only_where_they_are_used(example):
    modules = imported("import hpcli.advice.odds, hpcli.rules.editing")
    assert not modules & {"typer", "rich", "tomlkit"}

    modules = imported("from hpcli.main import run; assert not run('damage marcus 1 -q'.split())")
    assert not modules & {"rich", "tomlkit", "yaml", "csv", "prompt_toolkit"}


def test_damage_loads_no_module_of_another_command(example):
    others = {
        "rules": "rests recoveries inspiration timers passing_time turns fights resources",
        "advice": "aids odds",
        "bestiary": "sources",
        "history": "stories chronicle git merge undo",
        "cli": "commands_fight commands_scripts completion help spoken",
    }
    unwanted = {f"hpcli.{folder}.{name}" for folder in others for name in others[folder].split()}

    modules = imported("from hpcli.main import run; assert not run('damage marcus 1'.split())")

    assert all(map(find_spec, unwanted))
    assert not modules & unwanted


def test_a_question_does_not_load_what_saves_a_file(example):
    modules = imported("from hpcli.main import run; assert not run(['status'])")
    assert not modules & {"hpcli.files.toml_patch", "hpcli.history.journal"}


def test_the_public_library():
    promised = (
        "BadInput BadParty Creature Event HpError Outcome Party RandomDice Refused "
        "add_condition attack breath damage end_fight end_turn heal read_party recoup "
        "remove_condition rest slap speech start_fight state use wait"
    )
    assert rules.__all__ == promised.split()

    party = rules.read_party({"characters": {"a": {"max_hp": 9}}})
    after, events = rules.damage(party, rules.RandomDice(), "a", 4)
    assert party.creatures["a"].hp == 9
    assert after.creatures["a"].hp == 5
    assert events[0].amount == 4

    with pytest.raises(rules.BadParty, match="max_hp is missing"):
        rules.read_party({"characters": {"a": {}}})


def test_set_makes_keys_of_ones_own_but_not_of_slips(hp):
    hp.party(a="max_hp = 9, ar = 13, armor = 1", b="max_hp = 9")
    result = hp.attempt("set party xp+=200 ac=12 gold=5")
    assert result.err == ""
    assert hp.data["characters"]["b"] == {"max_hp": 9, "xp": 200, "armor": 12, "gold": 5}

    for slip, meant in (("armorr", "armor"), ("max", "max_hp"), ("temp_hp", "shield")):
        refusal = hp.fails(f"set b {slip}=2", 2)
        assert (
            f"Did you mean {meant}? To make a key of your own with that name, add --new" in refusal
        )

    refusal = hp.fails("set b initiative=2", 2)
    assert "hp initiative" in refusal

    hp("set b armour=2 --new")
    assert hp("get b armour") == "2\n"


def test_set_warns_of_a_cap_and_tells_only_what_changed(hp):
    hp.party(a="max_hp = 9, counters = { rage = 2, luck = 3 }")
    result = hp.attempt("set a hp=12 -q")
    assert "Raise max_hp" in result.err

    result = hp.attempt("set a counters.rage=5")
    assert "Raise counters.rage.max" in result.err

    told = hp.told("set a counters.rage=1")
    assert told == "a: counters.rage.now 2 -> 1."


def test_house_rules_are_set_and_cleared(example):
    told = example.told("rules rest.lp=1 drink.heals=1d8")
    assert told == "Rules: rest.lp 0 -> 1. Rules: drink.heals 1d6 -> 1d8."

    example("rules system=mythcraft drink.heals=")
    overrides = example.json("rules")["overrides"]
    assert overrides == ["rest.lp"]
    assert example.data["rules"]["system"] == "mythcraft"

    refusal = example.fails("rules death.pionts=3", 2)
    assert "Did you mean points?" in refusal

    refusal = example.fails("rules death.points=0", 1)
    assert "nothing could kill" in refusal

    example("undo 2")
    assert example.text == EXAMPLE


def test_an_encounter_is_found_by_its_name_and_checked_as_one(example, monkeypatch):
    Path("encounters").mkdir()
    Path("notes").mkdir()
    shutil.copy(ROOT / "docs/examples/ambush.toml", "encounters")
    for given in ("ambush", "encounters/ambush.toml", "-f encounters/ambush.toml"):
        output = example(f"check {given}")
        assert "a valid encounter of 6 foes" in output

    output = example("check party.toml")
    assert "party file is valid" in output

    monkeypatch.chdir("notes")
    refusal = example.fails("foe load ambsh", 2)
    assert "Try `hp foe load ambush`" in refusal

    example("foe load ambush")
    assert len(example.data["foes"]) == 6


@pytest.mark.parametrize(
    ("wanted", "other"),
    [
        ("notes/crypt", "notes/crypt.toml"),
        ("notes/crypt.toml", "crypt"),
        ("crypt.toml", "encounters/crypt"),
        ("notes/crypt.toml", "notes/crypt/upstairs.toml"),
        ("encounters/crypt.toml", "crypt/upstairs.toml"),
    ],
)
def test_the_nearest_file_of_an_encounters_name_is_loaded_and_never_a_folder(
    example, monkeypatch, wanted, other
):
    Path("notes").mkdir()
    for name, foe in ((wanted, "ghoul"), (other, "rat")):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(f"[foes.{foe}]\nmax_hp = 3")
    monkeypatch.chdir("notes")
    example("foe load crypt")
    assert list(example.data["foes"]) == ["ghoul"]


def test_the_help_lists_each_short_command_beside_its_own(hp):
    help_text = hp("help all")
    assert "  damage, d, dmg, hit " in help_text
    assert "  endturn, n, next " in help_text
    assert "  undo, u " in help_text


@pytest.mark.parametrize("line", ["bestiary import -", "add --from -"])
def test_the_shell_does_not_read_standard_input(example, line):
    options = Options().for_shell_line(line.split())
    with pytest.raises(BadInput, match="not an ordinary file"):
        dispatch.run_line(options)


def test_the_shell_is_not_opened_in_the_shell(example):
    with pytest.raises(BadInput, match="a terminal of its own"):
        dispatch.run_line(Options().for_shell_line(["shell"]))
