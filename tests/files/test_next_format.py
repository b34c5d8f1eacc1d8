"""The next format changes nothing for files that do not need it.

These tests run a copy of the package in which format 5 exists, and gives creatures `luck`.
"""

import re
import shutil
from pathlib import Path

import pytest
import tomli
from conftest import ROOT, Result, merged

WREN = "[characters.wren]\nmax_hp = 9\n"
BOTH_CLASHES = WREN + 'role = "cook"\nluck = "poor"\n[characters.ash]\nmax_hp = 9\n'
TROLL = "[foes.troll]\nmax_hp = 30\nawr = 4\n"


def substitute(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(encoding="utf-8"), flags=re.M)
    assert count == 1
    path.write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    """Return a folder that holds the package as it would be with format 5."""
    folder = tmp_path_factory.mktemp("next")
    package = shutil.copytree(ROOT / "hpcli", folder / "hpcli")
    substitute(package / "model/kinds.py", r"^FORMAT = 4\b", "FORMAT = 5")
    luck = "    luck: Annotated[int, natural, Since(5), Merge.TIED, Show.AS_ROW] = 0\n"
    substitute(package / "model/party.py", r"^(?=    pounds_gained:)", luck)
    return folder


@pytest.fixture
def hp(hp, next_release, monkeypatch):
    """Return the usual table, with its commands run by the next release."""

    def attempt(command):
        process = hp.spawn(command, encoding="utf-8")
        out, err = process.communicate()
        return Result(process.returncode, out, err)

    monkeypatch.setenv("PYTHONPATH", str(next_release))
    monkeypatch.setattr(hp, "attempt", attempt)
    return hp


def write_entry(text):
    Path("bestiary").mkdir()
    Path("bestiary/troll.toml").write_text(text)


def test_a_format_2_file_with_supplies_stays_in_format_2(hp):
    hp.write(f"format = 2\n{WREN}[supplies]\nrations = 3\n")

    told = hp.told("d wren 1")

    assert hp.data["format"] == 2
    assert "format" not in told


def test_a_format_2_encounter_still_inherits_through_from(hp):
    hp.write(f"format = 2\n{WREN}")
    write_entry(f"format = 2\n{TROLL}")
    Path("cave.toml").write_text('format = 2\n[foes.troll]\nfrom = "troll"\nmax_hp = 50\n')

    hp("foe load cave")

    troll = hp.data["foes"]["troll"]
    assert troll["awr"] == 4
    assert troll["max_hp"] == 50
    assert "from" not in troll


def test_format_1_goes_only_to_2_if_that_is_enough(hp):
    hp.write(BOTH_CLASHES)

    told = hp.told("supply torches=2")

    assert hp.data["format"] == 2
    assert hp.data["characters"]["wren"] == {"max_hp": 9, "my_role": "cook", "luck": "poor"}
    assert "now in format 2. Play goes on as before, but older versions of hp cannot" in told
    assert told.endswith("Among your own keys, role is now my_role.")


def test_format_1_goes_to_5_with_the_keys_of_both_formats_renamed(hp):
    hp.write(BOTH_CLASHES)

    told = hp.told("set ash luck=2")

    assert hp.data["format"] == 5
    assert hp.data["characters"]["ash"]["luck"] == 2
    assert hp.data["characters"]["wren"] == {"max_hp": 9, "my_role": "cook", "my_luck": "poor"}
    assert "now in format 5." in told


def test_format_2_goes_to_5_with_only_the_new_key_renamed(hp):
    hp.write("format = 2\n" + BOTH_CLASHES.replace("cook", "ally"))

    told = hp.told("set ash luck=2")

    assert hp.data["format"] == 5
    assert hp.data["characters"]["wren"] == {"max_hp": 9, "role": "ally", "my_luck": "poor"}
    assert "now in format 5." in told
    assert told.endswith("Among your own keys, luck is now my_luck.")


@pytest.mark.parametrize(("line", "needed"), [("away = false", 2), ("luck = 1", 5)])
def test_a_notice_names_the_format_that_has_the_key(hp, line, needed):
    hp.write(f"{WREN}{line}\n")

    result = hp.attempt("status")

    assert f"`format = {needed}` at the top would switch on" in result.err


def test_markers_and_exceptions_still_work_in_format_2(hp):
    hp.write(f'format = 2\n{WREN}immune = ["fire/silver"]\n[foes.lair]\nrole = "marker"\n')

    hp("damage wren 3 --type fire")

    assert hp.data["characters"]["wren"].get("hp", 9) == 9


def test_a_format_2_entry_keeps_a_key_of_its_own(hp):
    hp.write(f"format = 2\n{WREN}")
    write_entry(f"format = 2\n{TROLL}luck = 7\n")

    hp("foe add troll")

    assert hp.data["format"] == 2
    assert hp.data["foes"]["troll"]["luck"] == 7


@pytest.mark.parametrize(
    ("entry", "encounter", "field", "own"), [(5, 2, 7, 1), (2, 5, 1, 7)], ids=["entry", "encounter"]
)
def test_from_keeps_an_own_key_apart_from_the_newer_files_field(hp, entry, encounter, field, own):
    hp.write(f"format = 2\n{WREN}")
    write_entry(f"format = {entry}\n{TROLL}luck = 7\n")
    Path("cave.toml").write_text(f'format = {encounter}\n[foes.troll]\nfrom = "troll"\nluck = 1\n')

    hp("foe load cave")

    assert hp.data["format"] == 5
    assert hp.data["foes"]["troll"]["luck"] == field
    assert hp.data["foes"]["troll"]["my_luck"] == own


def test_a_new_entry_is_in_format_2(hp):
    Path("monsters.csv").write_text("name,hp\nTroll,30\n")

    hp("init", "bestiary import monsters.csv")

    entry = tomli.loads(Path("bestiary/troll.toml").read_text())
    assert entry["format"] == 2


def test_a_merge_of_formats_1_and_2_gives_format_2(hp):
    ours = BOTH_CLASHES.replace("poor", "good")
    theirs = "format = 2\n" + BOTH_CLASHES.replace("role", "my_role")

    code, text = merged(hp, BOTH_CLASHES, ours, theirs)

    assert code == 0
    assert text == theirs.replace("poor", "good")


def test_a_new_tied_field_conflicts_with_a_change_to_hp(hp):
    base = f"format = 5\n{WREN}hp = 9\nluck = 1\n"
    ours = base.replace("\nhp = 9", "\nhp = 5")
    theirs = base.replace("luck = 1", "luck = 0")

    code, text = merged(hp, base, ours, theirs)

    assert code == 1
    assert "<<<<<<<" in text


def test_a_new_field_gets_its_row_on_the_sheet(hp):
    hp.write(f"format = 5\n{WREN}luck = 7\n")

    sheet = hp("status wren")

    assert re.search(r"Luck +7", sheet)
