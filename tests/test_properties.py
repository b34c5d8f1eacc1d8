"""Seeded random play and fuzzing."""

import json
import random
import re
from contextlib import suppress
from pathlib import Path

from chaos import INLINE, random_command, random_party, sheets
from conftest import EXAMPLE, ROOT, seeds

from hpcli.files.toml_outline import comments, outline
from hpcli.files.toml_syntax import parse
from hpcli.model.dice import parse_amount
from hpcli.rules import BadInput, RandomDice


def check_invariants(command, before, after):
    assert tuple(before["clock"].values()) <= tuple(after["clock"].values())
    assert after["clock"]["minutes"] < 24 * 60
    assert min(after["supplies"].values(), default=0) >= 0
    for key, sheet in sheets(after).items():
        assert sheet["role"] == "marker" or 0 <= sheet["hp"] <= sheet["max_hp"]
        assert 0 <= sheet["sp"] <= sheet["max_sp"]
        assert 0 <= sheet["death_points"] <= 8
        assert all(0 <= counter["now"] <= counter["max"] for counter in sheet["counters"].values())
        assert sheet["slap_pending"] is None or sheet["state"] == "dying"
        old = sheets(before).get(key, sheet)
        assert old["state"] != "dead" or sheet["state"] == "dead" or command.startswith("revive")
        if sheet["lp"] is not None:
            assert sheet["lp"] <= sheet["max_lp"]
            assert sheet["lp"] <= max(old["lp"], 1) or command.startswith("potion")


def check_facts(events, before, after):
    """The events account for every point, and know whom they mention."""
    old, new = sheets(before), sheets(after)
    for key, sheet in (old | new).items():
        mentions = [
            event for event in events if re.search(rf"\b{sheet['name']}\b(?! \d)", event["text"])
        ]
        assert all(key in event["about"] for event in mentions)
    for key in old.keys() & new.keys():
        for pool in ("hp", "sp", "shield", "death_points"):
            told = sum(event["pools"].get(pool, 0) for event in events if event["who"] == key)
            assert told == (new[key][pool] or 0) - (old[key][pool] or 0), (pool, events)


def check_untouched_lines(before, after):
    old, new = (text.removeprefix("\ufeff") for text in (before, after))
    new_data, old_data = parse(new, "new"), parse(old, "old")

    def value(data, path):
        for key in path:
            data = data.get(key) if isinstance(data, dict) else data  # a whole array of tables
        return data

    rest = iter(
        statement.head + statement.value + statement.tail.rstrip() for statement in outline(new)
    )
    for statement in outline(old):
        if statement.value and value(old_data, statement.path) == value(new_data, statement.path):
            assert statement.head + statement.value + statement.tail.rstrip() in rest
    assert list(comments(old)) == list(comments(new))
    assert ("\r\n" in before) == ("\n" not in after.replace("\r\n", ""))


@seeds
def test_random_play_holds_the_invariants_and_can_all_be_undone(hp, seed):
    chaos = random.Random(seed)
    random_party(hp, chaos)
    texts, party = [hp.text], hp.json()["party"]
    for _ in range(60):
        command = random_command(chaos)
        result = hp.attempt(f"{command} --json")
        if result.code:
            assert result.code in (1, 2), (command, result.err)
            assert hp.text == texts[-1], (command, result.err)
            continue

        after = json.loads(result.out)["party"]
        check_facts(json.loads(result.out)["events"], party, after)
        assert re.sub(r".* (capped at|does nothing,|time has passed) .*\n", "", result.err) == ""
        assert hp.json()["party"] == after

        check_invariants(command, party, after)
        check_untouched_lines(texts[-1], hp.text)
        if hp.text != texts[-1]:
            texts.append(hp.text)
        party = after

    hp("status", "status party", "log --markdown", "log --chart")
    for text in reversed(texts[:-1]):
        hp("undo -q")
        assert hp.text == text

    hp(f"redo {len(texts) - 1}")
    assert hp.text == texts[-1]

    hp.file.write_bytes(hp.text.replace("name = ", "by_hand = 1 # kept\nname = ", 1).encode())
    hp(f"undo {len(texts) - 1}")
    assert parse(hp.text.removeprefix("\ufeff"), "") == parse(
        texts[0].removeprefix("\ufeff"), ""
    ) | {"by_hand": 1}
    assert sorted(comments(hp.text)) == sorted([*comments(texts[0]), "# kept"])


SCRAPS = [
    *"[]{}=,.#'\"\\\n\r\t -+*0\x00\x1b\u2028é",
    *[
        "d6",
        "-1",
        "1e99",
        "nan",
        "true",
        "[]",
        "{}",
        '""',
        "2001-01-01",
        "9" * 30,
        "'''",
        "[[a]]",
        "\n[fight]\n",
    ],
]


def mangled(chaos, text):
    """The text with a few lines, values or characters replaced."""
    for _ in range(chaos.randint(1, 3)):
        pattern = chaos.choice([r"(?s).", r"\w+", r"(?<== )[^,}\n]+", r"(?<== )[^,}\n]+", r".*\n"])
        spans = list(re.finditer(pattern, text)) or [re.match("", text)]
        span = chaos.choice(spans)
        text = (
            text[: span.start()]
            + chaos.choice([chaos.choice(SCRAPS), chaos.choice(spans)[0], ""])
            + text[span.end() :]
        )
    return text


@seeds
def test_any_amount_is_read_or_refused(seed):
    chaos = random.Random(seed)
    for _ in range(500):
        with suppress(BadInput):
            amount = parse_amount(
                "".join(
                    chaos.choices(
                        [*"0123469dD+-% ", *"*/()!x", "kh", "dl", "d6"], k=chaos.randint(0, 8)
                    )
                )
            )
            if not amount.explodes:
                roll = RandomDice(seed).roll(amount)
                assert amount.least <= roll.total <= amount.most
            assert parse_amount(str(amount)) == amount


@seeds
def test_any_party_file_is_read_or_refused(hp, seed):
    chaos = random.Random(seed)
    samples = [
        (ROOT / "tests/format-1/party.toml").read_text(encoding="utf-8"),
        INLINE.replace("SYSTEM", "combined"),
    ]
    for _ in range(25):
        hp.file.write_bytes(mangled(chaos, chaos.choice(samples)).encode())
        readable = hp.attempt("status").code
        assert readable in (0, 3)

        for command in ("endturn", random_command(chaos), "status party --players"):
            result = hp.attempt(command)
            assert (result.code == 3) == bool(readable), (command, result.err)


@seeds
def test_any_script_or_encounter_is_played_or_refused(example, seed):
    chaos = random.Random(seed)
    encounter = (ROOT / "docs/examples/ambush.toml").read_text(encoding="utf-8")
    for _ in range(25):
        script = random_command(chaos).partition(" --seed")[0]
        for command, text in (("run", script), ("foe load", encounter)):
            Path("input").write_bytes(mangled(chaos, text).encode())
            example.write(EXAMPLE)
            exit_code = example.attempt(f"{command} input").code
            assert exit_code in (0, 1, 2)
            if exit_code:
                assert example.text == EXAMPLE


@seeds
def test_any_journal_undoes_only_what_happened(example, seed):
    chaos = random.Random(seed)
    example("damage marcus 1", "damage avery 1", "damage wren 1", "undo", "damage wren 2")
    played, journal = example.text, example.journal.read_text(encoding="utf-8")
    for _ in range(10):
        example.write(played)
        example.journal.write_bytes(mangled(chaos, journal).encode())
        example("log --markdown")
        exit_codes = {example.attempt("undo").code for _ in range(3)}
        assert exit_codes <= {0, 1}

        hurt = [example.sheet(key, "hp") for key in ("marcus", "avery", "wren")]
        assert all(now in known for now, known in zip(hurt, ((2, 3), (5, 6), (6, 8)), strict=True))
