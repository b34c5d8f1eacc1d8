import random
import re
from collections import Counter

import pytest
from chaos import random_command, random_party, sheets
from conftest import EXAMPLE, merged, seeds

from hpcli.files.toml_outline import comments, line_end

BASE = "[characters.a]\nhp = 5\nmax_hp = 9\n"


MERGES = {
    "neighbouring lines": (
        "[characters.a]\nhp = 4\nmax_hp = 9\n",
        "[characters.a]\nhp = 5\nmax_hp = 12\n",
        "[characters.a]\nhp = 4\nmax_hp = 12\n",
    ),
    "the same change": (BASE.replace("9", "12"),) * 3,
    "new keys and tables with comments": (
        BASE + "xp = 1 # ours\n\n# Our B\n[characters.b]\nmax_hp = 1\n",
        BASE
        + "# their purse\ngp = 2\n\n# Their C\n[characters.c]\nmax_hp = 2 # frail\n# The end\n",
        BASE + "xp = 1 # ours\n# their purse\ngp = 2\n\n# Our B\n[characters.b]\nmax_hp = 1\n"
        "\n# Their C\n[characters.c]\nmax_hp = 2 # frail\n# The end\n",
    ),
    "a comment on a line that the other side changed": (
        "# Ours\n[characters.a]\nhp = 4\nmax_hp = 9 # a\n",
        "# Theirs\n[characters.a]\nhp = 5 # ouch\nmax_hp = 9 # b\n",
        "# Ours\n# Theirs\n[characters.a]\nhp = 4 # ouch\n# b\nmax_hp = 9 # a\n",
    ),
    "other line ends": (
        "[characters.a]\r\nhp = 4\r\nmax_hp = 9\r\n",
        BASE + "gp = 2",
        "[characters.a]\r\nhp = 4\r\nmax_hp = 9\r\ngp = 2\r\n",
    ),
    "another layout": (
        BASE.replace("5", "4"),
        "[characters]\na = { hp = 5, max_hp = 12 } # short\n",
        "[characters]\na = { hp = 4, max_hp = 12 } # short\n",
    ),
}


@pytest.mark.parametrize(("ours", "theirs", "result"), MERGES.values(), ids=MERGES)
def test_clean_merges(hp, ours, theirs, result):
    exit_code, text = merged(hp, BASE, ours, theirs)
    assert exit_code == 0
    assert text == result


def test_fields_of_one_inline_table_merge(hp):
    sides = (
        f"[characters]\na = {{ hp = {now}, max_hp = {most} }}\n"
        for now, most in ((5, 9), (4, 9), (5, 12))
    )
    exit_code, text = merged(hp, *sides)
    assert exit_code == 0
    assert text == "[characters]\na = { hp = 4, max_hp = 12 }\n"


def test_the_users_own_arrays_of_tables_merge_in_place(hp):
    base = BASE + "[[sessions]]\nn = 1 # first\n\n[[sessions]]\nn = 2\nx = 1\n"
    theirs = base.replace("first\n", "first\nx = 5\n") + "\n[[sessions]]\nn = 3 # new\n"
    exit_code, text = merged(hp, base, base.replace("5", "4"), theirs)
    assert exit_code == 0
    assert text == theirs.replace("hp = 5", "hp = 4")


def test_a_removed_and_changed_creature_is_shown_as_it_was_written(hp):
    rest = "[characters.b]\nmax_hp = 1\n"
    changed = BASE.replace("5", "4 # ouch")
    exit_code, text = merged(hp, BASE + rest, rest, changed + rest)
    assert exit_code == 1
    assert text == f"<<<<<<< ours\n=======\n{changed}>>>>>>> theirs\n{rest}"


def test_one_field_with_two_values_is_a_conflict_around_that_field(hp):
    exit_code, text = merged(
        hp, BASE, BASE.replace("5", "4"), BASE.replace("5", "3").replace("9", "12")
    )
    assert exit_code == 1
    assert (
        text
        == "[characters.a]\n<<<<<<< ours\nhp = 4\n=======\nhp = 3\n>>>>>>> theirs\nmax_hp = 12\n"
    )


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (BASE.replace("5", "4"), ""),
        (BASE + "[characters.b]\nmax_hp = 1\n", BASE + "[foes.b]\nmax_hp = 1\n"),
        (BASE + "[rules]\nsystem = 'mythcraft'\n", BASE + "not toml\n"),
    ],
    ids=["removed and changed", "not a valid party", "not TOML"],
)
def test_other_conflicts(hp, ours, theirs):
    exit_code, text = merged(hp, BASE, ours, theirs)
    assert exit_code == 1
    assert {"<<<<<<< ours", *ours.splitlines(), *theirs.splitlines()} <= set(text.splitlines())


def test_a_table_that_the_sides_laid_out_in_two_ways_keeps_our_layout(hp):
    ours, theirs = BASE + "gear = { rope = 1 }\n", BASE + "[characters.a.gear] # theirs\nlamp = 2\n"
    exit_code, text = merged(hp, BASE, ours, theirs)
    assert exit_code == 0
    assert text == BASE + "gear = { rope = 1, lamp = 2 }\n# theirs\n"


def played(hp, base, *commands):
    hp.write(base)
    hp(*commands)
    return hp.text


def halves(text):
    """A conflict settled all our way, and all their way."""
    hunk = re.compile(r"(?ms)^<{7} ours\r?\n(.*?)^={7}\r?\n(.*?)^>{7} theirs\r?\n")
    return hunk.sub(r"\1", text), hunk.sub(r"\2", text)


def standings(hp, text):
    fields = ("hp", "lp", "shield", "death_points", "state", "slap_pending")
    return {
        key: [sheet[f] for f in fields]
        for key, sheet in sheets(hp.write(text).json()["party"]).items()
    }


@pytest.mark.parametrize(
    ("setup", "ours", "theirs"),
    [
        ([], ["damage avery 9"], ["damage avery 6"]),
        ([], ["shield avery 3"], ["damage avery 1"]),
        (["set avery hp=0 death_points=7"], ["endturn"], ["heal avery 9"]),
        (["fight start marcus=3 avery=2 wren=1"], ["endturn"] * 3, ["endturn"]),
        (["set avery counters.rage=3"], ["spend avery rage"], ["set avery counters.rage.max=5"]),
        ([], ["set avery max_hp=7"], ["heal avery 9"]),
        (["condition add wren dazed --turns 3"], ["endturn"], ["condition remove wren dazed"]),
    ],
)
def test_what_belongs_together_is_not_mixed(hp, setup, ours, theirs):
    base = played(hp, EXAMPLE, "status", *setup)
    sides = played(hp, base, *ours), played(hp, base, *theirs)
    exit_code, text = merged(hp, base, *sides)
    assert exit_code == 1
    assert halves(text) == sides


def test_a_house_rule_that_would_kill_is_a_conflict(hp):
    ours = EXAMPLE.replace("# death.points", "death.points")
    theirs = played(hp, EXAMPLE, "set wren death_points=7")
    exit_code, text = merged(hp, EXAMPLE, ours, theirs)
    assert exit_code == 1
    assert halves(text) == (ours, theirs)


def test_lists_of_names_and_clocks_need_no_conflict(hp):
    base = played(hp, EXAMPLE, "condition add wren cursed", "set wren resist=fire")
    ours = played(
        hp, base, "condition add wren prone", "set wren resist= used_today=meal,drink", "breath"
    )
    theirs = played(
        hp,
        base,
        "condition add wren dazed",
        "set wren resist+=cold used_today=drink",
        "recoup wren",
    )
    for sides in ((ours, theirs), (theirs, ours)):
        exit_code, text = merged(hp, base, *sides)
        hp.write(text)
        lists = hp.sheet("wren", "conditions resist used_today")
        assert exit_code == 0
        assert hp.data["clock"]["minutes"] == 60
        assert list(map(sorted, lists)) == [
            ["cursed", "dazed", "prone"],
            ["cold"],
            ["drink", "meal"],
        ]


ENTRIES = (
    BASE
    + "[[characters.a.conditions]]\nname = 'dazed'\n[[characters.a.conditions]]\nname = 'prone'\n"
)
REMARKS = {
    "one contains the other": (
        BASE,
        BASE.replace("5", "5 # owes 50 gp"),
        BASE.replace("5", "5 # owes 5"),
        BASE.replace("hp = 5", "# owes 5\nhp = 5 # owes 50 gp"),
    ),
    "both add a table below the last": (
        BASE + "# end\n",
        BASE + "# end\n\n[foes.x]\nmax_hp = 1\n",
        BASE + "# end\n\n[foes.y]\nmax_hp = 1\n",
        BASE + "# end\n\n[foes.x]\nmax_hp = 1\n\n[foes.y]\nmax_hp = 1\n",
    ),
    "its entry is removed": (
        ENTRIES,
        ENTRIES.replace("[[characters.a.conditions]]\nname = 'dazed'\n", ""),
        ENTRIES.replace("'dazed'", "'dazed' # a club").replace("'prone'", "'prone' # tripped"),
        BASE + "[[characters.a.conditions]]\nname = 'prone' # tripped\n# a club\n",
    ),
}


@pytest.mark.parametrize(("base", "ours", "theirs", "result"), REMARKS.values(), ids=REMARKS)
def test_comments_stay_once_and_in_place(hp, base, ours, theirs, result):
    exit_code, text = merged(hp, base, ours, theirs)
    assert exit_code == 0
    assert text == result


def annotated(chaos, text, remarks):
    """The text with each comment put on a line of its own, or at the end of one that has none."""
    newline = line_end(text)
    lines = text.split(newline)
    for remark in remarks:
        number = chaos.randrange(1, len(lines))
        if "#" in lines[number] or chaos.random() < 0.5:
            lines.insert(number, remark)
        else:
            lines[number] += f" {remark}"
    return newline.join(lines)


@seeds
@pytest.mark.parametrize("length", [1, 2, 6])
def test_any_two_evenings_merge_into_what_one_side_had_or_conflict_into_valid_halves(
    hp, seed, length
):
    chaos = random.Random(f"{seed} {length}")
    random_party(hp, chaos)
    for _ in range(chaos.randint(0, 8)):
        hp.attempt(random_command(chaos))
    base, sides = annotated(chaos, hp.text, ["# owes", "# owes", "# owes 5"]), []
    for remarks in (["# owes 50", "# owes 50", "# owes"], ["# owes 5", "# owes 50 gp", "# ow"]):
        hp.write(base)
        for _ in range(length):
            hp.attempt(random_command(chaos))
        edited = hp.text.replace("max_hp = 16", f"max_hp = {chaos.choice([16, 16, 5, 30])}", 1)
        sides.append(annotated(chaos, edited, remarks))
    exit_code, text = merged(hp, base, *sides)
    assert exit_code in (0, 1)
    assert ("<<<<<<<" in text) == (exit_code == 1)

    results = [standings(hp, half) for half in halves(text)]
    known = [standings(hp, side) for side in sides]
    old, ours, theirs = (Counter(comments(version)) for version in (base, *sides))
    if exit_code:
        assert (ours - old) + (theirs - old) <= Counter(comments(text))
    else:
        assert all(
            standing in [side.get(key) for side in known] for key, standing in results[0].items()
        )
        assert Counter(comments(text)) == old + (ours - old) + (theirs - old) - (
            (old - ours) | (old - theirs)
        )


def test_a_merge_knows_the_keys_of_an_expedition(hp):
    base = played(hp, EXAMPLE, "supply torches=4 whiskey=3", "timer alarm 1h")
    ours = played(hp, base, "timer torch 2h", "away wren")
    theirs = played(hp, base, "drink avery", "wait")
    hp.write(merged(hp, base, ours, theirs)[1])
    party = hp.json()["party"]
    assert party["supplies"] == {"torches": 3, "whiskey": 2}
    assert party["timers"]["torch"]["minutes_left"] == 110

    for one, other in (
        ("timer alarm 2d", "timer alarm 2h"),
        ("supply whiskey=9", "drink avery"),
        ("away wren", "d wren 8"),
    ):
        exit_code, _ = merged(hp, base, played(hp, base, one), played(hp, base, other))
        assert exit_code == 1


def test_a_timer_merges_as_a_whole(hp):
    base = played(hp, EXAMPLE, "timer alarm 1h")
    ours = played(hp, base, "timer alarm 2h")
    theirs = played(hp, base, "timer alarm 1h --repeat")

    exit_code, text = merged(hp, base, ours, theirs)
    assert exit_code == 1
    assert halves(text) == (ours, theirs)


def test_who_has_delayed_stays_with_the_order_of_the_same_side(hp):
    base = played(hp, EXAMPLE, "fight start marcus=3 avery=2 wren=1")
    ours = played(hp, base, "endturn")
    theirs = played(hp, base, "delay")

    exit_code, text = merged(hp, base, ours, theirs)
    assert exit_code == 1

    our_half, their_half = halves(text)
    hp.write(our_half)
    assert hp.data["fight"]["order"] == ["marcus", "avery", "wren"]
    assert "delayed" not in hp.data["fight"]

    hp.write(their_half)
    assert hp.data["fight"]["order"] == ["avery", "wren", "marcus"]
    assert hp.data["fight"]["delayed"] == ["marcus"]
