"""The file is the user's: read as people write it, and changed no more than it must be."""

from textwrap import dedent

import pytest
from conftest import EXAMPLE


def changed_lines(before, after):
    return [
        new for old, new in zip(before.splitlines(), after.splitlines(), strict=True) if old != new
    ]


def test_a_hit_changes_two_lines(example):
    example("damage marcus 5")
    assert [line.split("#")[0].strip() for line in changed_lines(EXAMPLE, example.text)] == [
        "hp = 0",
        "lp = 8",
    ]


def test_a_command_that_changes_nothing_does_not_write(example):
    before = example.file.stat()
    example("damage marcus 0")
    assert example.file.stat().st_ino == before.st_ino
    assert example.file.stat().st_mtime_ns == before.st_mtime_ns


LAYOUTS = {
    "a new key goes above the next table's comment": (
        "[characters.a]\n  max_hp = 9 # tough\n\n# B is next\n[characters.b]\nmax_hp = 9\n",
        "damage a 1",
        "[characters.a]\n  max_hp = 9 # tough\n  hp = 8\n\n# B is next\n"
        "[characters.b]\nmax_hp = 9\n",
    ),
    "a removed table leaves the comments around it": (
        "# Heroes\n[characters.a]\n# his own\nmax_hp = 9\n\n# B is next\n"
        "[characters.b]\nmax_hp = 9\n",
        "remove a",
        "# Heroes\n\n# B is next\n[characters.b]\nmax_hp = 9\n",
    ),
    "a new table follows its kind and their closing comments": (
        "[characters.a]\nmax_hp = 9\n[foes.x]\nmax_hp = 1\n# hp = 1\n\n# Loot\n[loot]\ngp = 3\n",
        "foe add y --hp 2",
        "[characters.a]\nmax_hp = 9\n[foes.x]\nmax_hp = 1\n# hp = 1\n\n"
        '[foes.y]\nname = "y"\nhp = 2\nmax_hp = 2\n'
        "\n# Loot\n[loot]\ngp = 3\n",
    ),
    "an inline table": (
        "[characters]\na = { max_hp = 9, dead = true, hp=0 } # RIP\n",
        "revive a",
        "[characters]\na = { max_hp = 9, hp=1 } # RIP\n",
    ),
    "a new foe beside inline ones": (
        "[foes]\nx = {max_hp=1}\n",
        "foe add y --hp 2",
        '[foes]\nx = {max_hp=1}\ny = { name = "y", hp = 2, max_hp = 2 }\n',
    ),
    "dotted keys": (
        "characters.a.max_hp = 9\nname = 'Us'\n",
        "set a counters.rage=1",
        "characters.a.max_hp = 9\n"
        'characters.a.counters = { rage = { now = 1, max = 1, refill = "rest" } }\n'
        "name = 'Us'\n",
    ),
    "a table split by another": (
        "[characters.a]\nmax_hp = 9\n[loot]\n[characters.a.counters.rage]\nmax = 2\n",
        "spend a 1 --counter rage",
        "[characters.a]\nmax_hp = 9\n[loot]\n[characters.a.counters.rage]\nmax = 2\nnow = 1\n",
    ),
    "a byte-order mark, CRLF and no last line end": (
        "\ufeff[characters.a]\r\nmax_hp = 9",
        "breath",
        "\ufeff[characters.a]\r\nmax_hp = 9\r\n\r\n[clock]\r\nminutes = 5",
    ),
    "the user's spelling": (
        "[Characters.A]\nMax-HP = '12'\n\"HP\"  =  12.0\nUsed_Today = 'Meal'\n",
        "set a hp=3 used_today+=drink",
        "[Characters.A]\nMax-HP = '12'\n\"HP\"  =  3\nUsed_Today = ['Meal', 'drink']\n",
    ),
    "comments in a list": (
        "[characters.a]\nmax_hp = 9\nconditions = [\n  'Cursed', # the ring\n"
        "  'bleeding', # an arrow\n"
        "  { name = 'dazed', turns = 2, why = 'a club' }\n]\n",
        "run script",
        "[characters.a]\nmax_hp = 9\nconditions = [\n  'Cursed', # the ring\n  # an arrow\n"
        "  { name = 'dazed', turns = 1, why = 'a club' },\n  'prone'\n]\n",
    ),
    "a deleted key's comment": (
        "[characters.a]\nmax_hp = 9\ndead = true # at the bridge\nhp = 0\n",
        "revive a",
        "[characters.a]\nmax_hp = 9\n# at the bridge\nhp = 1\n",
    ),
    "a key back at its default stays": (
        "[characters.a]\nmax_hp = 9\nshield = 2\nconditions = [ 'prone' ]\n",
        "set a shield=0 conditions=",
        "[characters.a]\nmax_hp = 9\nshield = 0\nconditions = []\n",
    ),
    "text that looks like TOML": (
        '[characters.a]\nnotes = """\n[characters.b]\nhp = 1 # \\"""\n"""\nodd = nan\nmax_hp = 9\n',
        "damage a 1",
        '[characters.a]\nnotes = """\n[characters.b]\nhp = 1 # \\"""\n"""\nodd = nan\n'
        "max_hp = 9\nhp = 8\n",
    ),
    "TOML 1.1": (
        "[characters]\na = {\n  max_hp = 9, # tough\n}\n",
        "damage a 1",
        "[characters]\na = {\n  max_hp = 9, # tough\n  hp = 8,\n}\n",
    ),
    "an array of tables": (
        "[characters.a]\nmax_hp = 9\n[[characters.a.conditions]]\nname = 'bleeding'\n"
        "[[characters.a.conditions]]\nname = 'dazed' # a club\nturns = 2\n",
        "run script",
        "[characters.a]\nmax_hp = 9\n[[characters.a.conditions]]\nname = 'dazed' # a club\n"
        "turns = 1\n"
        '\n[[characters.a.conditions]]\nname = "prone"\n',
    ),
    "the last of an array of tables": (
        "[characters.a]\nmax_hp = 9\n[[characters.a.conditions]]\nname = 'dazed' # a club\n"
        "turns = 1\n",
        "endturn",
        "[characters.a]\nmax_hp = 9\nconditions = []\n# a club\n",
    ),
    "a counter's own table": (
        "[characters.a]\nmax_hp = 9\n[characters.a.counters.rage] # old\n# twice a day\n"
        "max = 2 # at most\n",
        "set a counters.rage=",
        "[characters.a]\nmax_hp = 9\n# old\n# twice a day\n# at most\n",
    ),
    "a condition on several lines": (
        "[characters.a]\nmax_hp = 9\nconditions = [{\n  name = 'dazed', # a club\n  turns = 1,\n"
        "}]\n",
        "endturn",
        "[characters.a]\nmax_hp = 9\n# a club\nconditions = []\n",
    ),
    "a fight's comments and own keys": (
        "[characters.a]\nmax_hp = 9\n\n[fight] # the bridge\nturn = 'a' # slow\n"
        "order = ['a']\nground = 'mud'\n",
        "fight end",
        '[characters.a]\nmax_hp = 9\n\n# the bridge\n# slow\n# fight.ground = "mud"\n',
    ),
    "escapes of TOML 1.1 in a key": (
        '[characters."\\x61"]\n"max\\x5fhp" = 9\n"\\e" = 1\n',
        "set a max_hp=12",
        '[characters."\\x61"]\n"max\\x5fhp" = 12\n"\\e" = 1\nhp = 9\n',
    ),
    "a rule of equals signs in a string": (
        "[characters]\na = {\n  max_hp = 9, notes = '''\n=======\n''',\n}\n",
        "set a max_hp=8 hp=8",
        "[characters]\na = {\n  max_hp = 8, notes = '''\n=======\n''', hp = 8,\n}\n",
    ),
    "a pool that waited for its maximum": (
        "[characters.a]\nmax_hp = 9\nlp = 4\nAC = 1\nac = 2\n",
        "set a max_lp=10",
        "[characters.a]\nmax_hp = 9\nlp = 4\nAC = 1\nac = 2\nmax_lp = 10\n",
    ),
    "a pool goes with its maximum": (
        "[characters.a]\nmax_hp = 9\nlp = 4\nmax_lp = 5\n",
        "set a max_lp=",
        "[characters.a]\nmax_hp = 9\n",
    ),
}


@pytest.mark.parametrize(("before", "command", "after"), LAYOUTS.values(), ids=LAYOUTS)
def test_only_what_changed_is_rewritten(hp, before, command, after):
    script = "endturn\ncondition remove a bleeding\ncondition add a prone"
    (hp.folder / "script").write_text(script)
    hp.write(before)
    hp(command)
    assert hp.text == after

    hp("undo")
    assert hp.text == before


def test_all_problems_are_listed_at_once(hp):
    hp.write("""
        [rules]
        death.pionts = 3
        recoveries.drink.heals = 2
        [characters.a]
        max_hp = 9
        MAX-HP = 10
        hp = -1
        hit_die = "2d8"
        conditions = ["bloodied", { turns = 2 }]
        [characters.b]
        level = true
        resist = "fire, cold"
        [foes.A]
        max_hp = 1000001
    """)
    lines = hp.fails("damage a 1", 3).removeprefix("Error: ").splitlines()
    expected = """
        rules.death.pionts: there is no such setting. Did you mean points?
        rules.recoveries.drink: that name is built in.
        characters.a.MAX-HP: this is a second key for max_hp.
        characters.a.hp: -1 will not do. Write a whole number from 0
        characters.a.hit_die: '2d8' will not do. Write one die
        characters.a.conditions: name is missing.
        characters.a.conditions: take bloodied out
        characters.b.level: true will not do.
        characters.b.resist: 'fire, cold' will not do.
        characters.b: max_hp is missing.
        foes.A.max_hp: 1000001 will not do.
        foes.A: a character has this key too.
    """
    for line, start in zip(lines, dedent(expected).strip().splitlines(), strict=True):
        assert line.startswith(f"party.toml: {start}")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"format = 5\nfuture = {}", "Upgrade hp"),
        (b"# ok\nname = Us", "line 2 is not TOML"),
        ("name = \u201cUs\u201d".encode(), "straight"),
        ("name\u00a0= 'Us'".encode(), "invisible character U+00A0"),
        (b"# old Mac\rname = 'Us'\r", "bare CR"),
        (b"name = 'a'\nname = 'b'", "only once"),
        ("# ok\nname = 'Zoë'".encode("cp1252"), "line 2 is not UTF-8"),
        ("name = 'Us'".encode("utf-16"), "not UTF-8"),
        (b"# ok\n<<<<<<< ours\n=======\n>>>>>>> theirs\n", "line 2 is a git conflict marker"),
        (b"[[characters]]\nmax_hp = 3", "a table of keys"),
        (b"rules.system = 'goblin-punch'\ncharacters.a.max_hp = 3", "nothing could kill them"),
        (b"#" * (1024 * 1024 + 1), "1 MiB"),
        (b"notes = " + b"[" * 5000 + b"]" * 5000, "nested"),
        (b"a." * 40_000 + b"a = 1", "nested"),
        (b"[a]\n[b]\nc = { d = 1, }\n[a]\n", "line 4 is not TOML"),
        (b"notes = " + b"9" * 5000, "too many digits"),
        (b"notes = 0x" + b"f" * 5000, "too many digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read(hp, content, cause):
    hp.file.write_bytes(content)
    refusal = hp.fails("status", 3)
    assert cause in refusal


def test_a_blank_name_is_the_key(hp):
    hp.party(a="name = '', max_hp = 9")
    assert hp.sheet("a", "name") == "a"


def test_warnings(hp):
    hp.write("""
        [characters.a]
        max_hp = 9
        hp = 12
        max_hpp = 1
        deathpoints = 1
        lp = 3
        used_today = "drnk"
        resistances = "fire"
        xp = 1
        gp = 1
        notes = [1, { any = 2001-01-01 }]
        [stray]
        max_hp = 4
    """)
    result = hp.attempt("get a hp")
    expected = [
        "mean max_hp?",
        "mean death_points?",
        "mean resist?",
        "counts as 9",
        "without max_lp",
        "[foes.stray]",
        "mean drink?",
    ]
    assert result.out == "9\n"
    assert all(words in line for words, line in zip(expected, result.err.splitlines(), strict=True))

    status = hp("status a")
    assert "2001-01-01" in status
    assert hp.json("get a notes")["value"] == [1, {"any": "2001-01-01"}]

    hp("set a max_hp=20")
    assert hp.sheet("a", "hp") == 9


def test_a_wrong_rewrite_is_caught_before_it_is_saved(example, monkeypatch):
    monkeypatch.setattr("hpcli.files.toml_patch.edit_value", lambda *_: "1")
    refusal = example.fails("damage marcus 1", 3)
    assert "cannot change safely" in refusal


def test_a_rewrite_that_does_not_read_back_is_not_saved(example, monkeypatch):
    monkeypatch.setattr("hpcli.files.toml_patch.edit_value", lambda *_: "'junk'")
    refusal = example.fails("damage marcus 1", 3)
    assert "would not be a valid party" in refusal
