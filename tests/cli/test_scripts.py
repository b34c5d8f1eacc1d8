import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import EXAMPLE, ROOT, git


def test_a_script_is_one_transaction_one_table_and_one_undo(example):
    script = (
        "\ufeff# An ambush\r\n\r\nhp add 'Old Tom' --hp 9  # it's late\r\n  add No#1 --hp 2\r\n"
        'damage "old tom" 2\r\nstatus\r\nget old hp\r\ncheck --nobody dying\r\n'
    )
    Path("ambush.hp").write_bytes(script.encode())
    out = example("run ambush.hp")
    assert out.count("The Lantern Company") == 1
    assert example.sheet("no-1", "name") == "No#1"
    assert "Old Tom: hp is 7." in out

    example("undo")
    assert example.text == EXAMPLE


@pytest.mark.parametrize(
    ("line", "code", "cause"),
    [
        ("slap wren", 1, "not dying"),
        ("check --nobody bloodied", 1, "are bloodied"),
        ("damage nobody 1", 2, "Nobody is called"),
        ("damage 'wren 1", 2, "quote is not closed"),
        ("git bogus", 2, "commit or merge"),
        ("init", 2, "is unclear"),
        ("status --players", 2, "no --players"),
        ("damage wren 1 --json", 2, "whole script"),
        *(
            (line, 2, "makes no sense")
            for line in ("run", "hp run x", "watch", "undo", "init Us", "git setup")
        ),
    ],
)
def test_a_failing_line_is_numbered_and_nothing_is_written(example, line, code, cause):
    Path("s").write_text(f"damage wren 1\n\n{line}\nbogus")
    refusal = example.fails("run s", code)
    assert refusal.startswith("Error: s, line 3: ")
    assert cause in refusal


def test_a_script_from_standard_input(example):
    process = example.spawn("run - -q", stdin=subprocess.PIPE)
    output, errors = process.communicate(b"damage wren 1\ndamage wren 2")
    assert output == b""
    assert errors == b""
    assert example.sheet("wren", "hp") == 5


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("hp dam", ["damage"]),
        ("hp fight ", ["start", "end"]),
        ("hp damage avery M", ["Marcus"]),
        ("hp -f party.toml slap marcus --by w", ["wren"]),
        ("hp kill g", ["goblin-boss"]),
        ("hp condition add wren cu", ["cursed"]),
        ("hp damage wren 1 --type s", ["sharp", "sonic", "slashing", "silver"]),
        ("hp use b", ["bandage"]),
        ("hp status l", ["lurker"]),
        ("hp status --players l", []),
    ],
)
def test_completion(hp, line, offered):
    hp.party(
        "recoveries.bandage.heals = 1",
        foes={
            '"Goblin [boss]"': "max_hp = 1, immune = ['silver', 's$(x)'], conditions = 'cursed'",
            "lurker": "max_hp = 1, hidden = true",
        },
        **dict.fromkeys(("marcus", "avery", "wren"), "max_hp = 9"),
    )
    asked = {
        "_HP_COMPLETE": "complete_bash",
        "COMP_WORDS": line,
        "COMP_CWORD": str(line.count(" ")),
    }
    completions, _ = hp.spawn("", env=os.environ | asked).communicate()
    assert completions.decode().split() == offered


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_completion_in_other_shells(example, shell):
    asked = {
        "_HP_COMPLETE": f"complete_{shell}",
        "_TYPER_COMPLETE_ARGS": "hp drink ma",
        "_TYPER_COMPLETE_FISH_ACTION": "get-args",
    }
    completions, _ = example.spawn("", env=os.environ | asked).communicate()
    assert b"marcus" in completions


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_the_campaign_makefile_under_make_j(repo):
    shutil.copytree(ROOT / "docs/examples", repo.folder, dirs_exist_ok=True)
    done = subprocess.run(
        ["make", "-j", "-f", "campaign.mk", "session"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr

    recap = Path("recap.md").read_text(encoding="utf-8")
    assert "Avery takes" in recap
    assert "Wren takes" in recap
    assert "Marcus is Fatigued" in repo("log")
    assert "Day 2 begins" in recap
    assert git("status", "--short", "party.toml") == ""
