"""What holds for any spoken line, tried on lines made at random."""

import json
import random
import re
import shlex
from string import ascii_lowercase

from conftest import offers, seeds
from spoken_parties import make_fight

from hpcli.reader import vocabulary

# Each way to name somebody, and the keys that it stands for.
NAMES = {
    "marcus": ["marcus"],
    "wren": ["wren"],
    "hal": ["brother-hal"],
    "the troll": ["ice-troll"],
    "chief": ["orc-chief"],
    "o3": ["orc-3"],
    "avery and wren": ["avery", "wren"],
}
# N is a number.
SHAPES = """
WHO -N | WHO N | WHO +N | WHO takes N fire | N to WHO | d WHO N sharp N fire | heal N WHO
WHO hits WHO for N | WHO +Nd6+N | d WHO N WHO N | WHO stunned N rds | WHO burning Nd4 Nr
WHO poisoned N days | WHO exhausted N | WHO -prone | WHO is soaked for N turns | WHO ac N
WHO +N xp | WHO hp = N | WHO shield N | WHO init N | gold +N | pay N gp | bolts N | WHO dies
buy N torches for N gp | foe N wolves hp N ac N | foe ogre Nhp dr N | hire Hob Nhp Nlp
timer patrol every Nm hidden | WHO takes N and is prone | WHO -N; WHO +N | WHO posoned
damge WHO N | WHO N fier | WHO -N half
"""
LINES_PER_SEED = 25
TABLES = (vocabulary.WORDS, vocabulary.OPTIONS, vocabulary.UNITS, vocabulary.CONDITION_VERBS)
VOCABULARY = [word for table in TABLES for listed in table.values() for word in listed.split(", ")]
# None of these names anybody, as `m` or `foes` would.
STRAY_WORDS = sorted({*vocabulary.WORDS, *vocabulary.CONDITION_VERBS} - {"foes"})
ODDITIES = [
    *";,.!?*-+=()[]'\"\\#xd0 \xe9\xdf\xb2\u202e\U0001d7d7",
    *(
        "",
        "--",
        "d0",
        "1d",
        "9d9",
        "1.5",
        "1,000",
        "99999999999",
        "{1..3}",
        "o1-9",
        "--saved",
        "-t",
    ),
]


def random_line(chaos):
    """Return a line's words, the numbers in it, and the keys of those whom it names."""
    numbers = chaos.sample(range(21, 99), 4)
    names = chaos.sample(list(NAMES), 2)
    shape = chaos.choice(re.split(r" \| |\n", SHAPES.strip()))
    numbers = numbers[: shape.count("N")]
    names = names[: shape.count("WHO")]
    for number in numbers:
        shape = shape.replace("N", str(number), 1)
    for name in names:
        shape = shape.replace("WHO", name, 1)
    line = shape.split()
    if chaos.random() < 0.3:
        line.insert(chaos.randint(0, len(line)), chaos.choice(STRAY_WORDS))
    if chaos.random() < 0.3:
        line.append(line.pop(0))
    keys = {key for name in names for key in NAMES[name]}
    return line, numbers, keys


def accepted_lines(fight, seed):
    """Yield each random line that is played as spoken, with its numbers and its answer."""
    chaos = random.Random(seed)
    for _ in range(LINES_PER_SEED):
        line, numbers, _ = random_line(chaos)
        result = fight.attempt(["-n", "--json", *line])
        answer = json.loads(result.out)
        if "read_as" in answer:
            yield line, numbers, answer


@seeds
def test_every_number_in_an_accepted_line_is_in_its_reading(hp, seed):
    accepted = list(accepted_lines(make_fight(hp), seed))

    assert accepted
    for line, numbers, answer in accepted:
        read = re.findall(r"[0-9]+", " ".join(answer["read_as"]))
        assert {str(number) for number in numbers} <= set(read), (line, answer["read_as"])


@seeds
def test_a_reading_typed_back_does_the_same(hp, seed):
    fight = make_fight(hp)

    for line, _, answer in accepted_lines(fight, seed):
        typed_back = fight.json("-n " + " \\; ".join(answer["read_as"]))
        assert typed_back["party"] == answer["party"], line
        assert typed_back.get("read_as", answer["read_as"]) == answer["read_as"], line


@seeds
def test_no_suggestion_touches_a_creature_that_was_not_named(hp, seed):
    fight = make_fight(hp)
    chaos = random.Random(seed)
    party = fight.json()["party"]
    before = party["characters"] | party["foes"]

    for _ in range(LINES_PER_SEED):
        line, _, named = random_line(chaos)
        for suggestion in offers(fight.attempt(["-n", *line]).err):
            answer = json.loads(fight.attempt(["--json", *shlex.split(suggestion)]).out)
            if "error" in answer:
                continue
            after = answer["party"]["characters"] | answer["party"]["foes"]
            touched = {key for key in before if after.get(key) != before[key]}
            assert touched <= named, (line, suggestion)


@seeds
def test_no_line_ends_in_a_traceback(hp, seed):
    fight = make_fight(hp)
    chaos = random.Random(seed)
    pools = [VOCABULARY, VOCABULARY, list(NAMES), ["3", "-7", "+2", "d6", "2h", "9hp"], ODDITIES]

    for _ in range(2 * LINES_PER_SEED):
        pieces = [chaos.choice(chaos.choice(pools)) for _ in range(chaos.randint(1, 7))]
        text = "".join(piece + chaos.choice("    \0") for piece in pieces).replace("\0", "")
        result = fight.attempt(["-n", *text.strip().split(" ")])
        assert result.code in (0, 1, 2), text


# Each has a small word that one slip turns into the start of somebody's name.
LINES_WITH_SMALL_WORDS = """
hit troll for 3 | heal avery for 2 | d avery and wren 2 | c rm avery poisoned | 3 to troll
wren and avery are prone | troll is prone | c troll prone | troll hp -3 | avery max hp +2
d the troll 3 | avery not poisoned | cure avery of poison | wren takes 3 and is prone
troll hits wren for 2 | h avery 2 | wren sp -1 | xp wren +5 | pot avery d4 | heal avery d4+1
"""


def slips(line, chaos):
    """Yield the line with a letter dropped, or changed to one that begins somebody's name."""
    for place, letter in enumerate(line):
        if letter in ascii_lowercase:
            for other in ("", chaos.choice("abchimnostw")):
                yield line[:place] + other + line[place + 1 :]


def changed_by(fight, line, before):
    answer = json.loads(fight.attempt(["-n", "--json", *line.split()]).out)
    if "party" not in answer:
        return set()
    after = answer["party"]["characters"] | answer["party"]["foes"]
    return {key for key in before if after.get(key) != before[key]}


@seeds
def test_a_slip_of_one_letter_changes_nobody_whom_the_line_did_not_name(hp, seed):
    fight = make_fight(hp)
    chaos = random.Random(seed)
    party = fight.json()["party"]
    before = party["characters"] | party["foes"]

    for line in chaos.sample(re.split(r" \| |\n", LINES_WITH_SMALL_WORDS.strip()), 3):
        named = changed_by(fight, line, before)
        assert named, line
        for slipped in slips(line, chaos):
            assert changed_by(fight, slipped, before) <= named, (line, slipped)
